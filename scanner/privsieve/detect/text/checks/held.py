"""Passwords and keys that are known by the name, the call or the option that holds them."""

import re
from collections.abc import Callable

from privsieve.detect.text.candidates import Candidate, CheckResult, RuleHit
from privsieve.detect.text.folding import BLANK
from privsieve.detect.text.holding import looks
from privsieve.detect.text.holding.names import Claim, Name, name_around, names_a_message
from privsieve.detect.text.holding.ties import Tie, next_item, values_of
from privsieve.detect.text.holding.values import Value, value_at

_Doubt = Callable[[str, Name, Tie, Value], str | None]
"""Why a value in a text is no secret, if it is none."""

_TOKEN = re.compile(r"[\w+/~%.:|=-]+", re.ASCII)
_PUBLIC_VALUE = re.compile(
    r"-----|pk[_.]|0x[0-9a-fA-F]{40}$|(?:sha\d+|md5)[-:=]|ssh-|AAAA[BCE]|MII.{8,40}AQEFAAO|6L[\w-]{6}AAAA|age1"
)
_HEXADECIMAL = re.compile(r"[0-9a-fA-F-]+")
_SIGNING_IN = re.compile(
    r"(?i)log_?in|auth|api|client|secret|cred|crypt|cipher|hmac|https?://|(?:\A|\n)\s*(?:\w+ ){0,2}\$?\Z"
)
_MY_KEY_IS = re.compile(r"(?i)\b(?:my|our|your) key is:? .?\Z")
_ACCOUNT = re.compile(r"(?i)(?:user(?:_?name)?|login|e-?mail|ssid|account)\W{0,3}[:=] ?\W?(?!user|login|e-?mail)[a-z]")
_DESCRIPTION = re.compile(
    r"(?i)\b(?:the|an?|your?|is|are|be|to|of|for|not?|must|please|enter|or|and|with|in|at|if|pass\w*|characters?)\b|[:.?]$|%[sd(]"
)
_STATE = re.compile(
    r"(?:ed|ing|tion|sion|[ai]ble|ment|ity|ly|ive|ous|less|ory|[ea]n[ct]e?|al)$|^(?:contrase|wachtw|kennw|in[cv]|some|any)"
)
_ARGUMENT = re.compile(r"""\s*(?:[bru]?(["'])(?:(?!\1)[^\\\n]|\\.){0,200}\1|[^,()"'\n]{1,60}(?:\(\))?)\s*([,)])""")
_MINIFIED = re.compile(r"&&|\|\||>>|[=!]=.|=>|\.[a-z]\w*\(|^(?:null|void|![01]|[\w$]{1,2})[,;]|,[\w$]{1,2}[=.]")
_ENDS_A_SETTING = re.compile(r"""["']|[&;]\w+=""")
_JOINED = re.compile(r"""["'] ?(?:[+%]|\.\w)""")
_THIRD = re.compile(r"(?i)mysqli?(?:_p?connect)?$|pdo$|sequelize$|connect(?:ion)?$|ftp(?:_tls)?$|ldap_bind$")
_MOST_ITEMS = 50
_KEY_ARGUMENT = re.compile(r"(?=[\w-]*[A-Za-z0-9]{16})[\w-]{24,}", re.ASCII)


def held_password(candidate: Candidate) -> CheckResult:
    """The candidate is a word for passwords."""
    return _held(candidate, _password_doubt, "a literal value under a word for passwords")


def held_key(candidate: Candidate) -> CheckResult:
    """The candidate is a word such as key, token or secret."""
    return _held(candidate, _key_doubt, "a random value under a secret's name")


def _held(candidate: Candidate, doubt: _Doubt, why: str) -> CheckResult:
    text = candidate.window.text
    name = name_around(text, candidate.start, candidate.end)
    if name.claim is Claim.NONE or text.endswith(":secret:", 0, name.end + 1):
        return "the name is of something public, or only tells about a secret"
    reasons = []
    for tie, value in values_of(text, name):
        if not (reason := doubt(text, name, tie, value)):
            hits = _hit(candidate, value, why)
            while doubt is _key_doubt and (item := next_item(text, value)) and not doubt(text, name, tie, item):
                hits, value = [*hits, *_hit(candidate, item, why)], item
                if len(hits) == _MOST_ITEMS:
                    break
            return hits
        reasons.append(reason)
    return reasons[0] if reasons else "the name holds no value"


def _hit(candidate: Candidate, value: Value, why: str) -> list[RuleHit]:
    return Candidate(candidate.rule, candidate.window, value.start, value.end).hit(why)


def login_argument(candidate: Candidate) -> CheckResult:
    """The candidate runs to the bracket of a call that signs in. A password follows the user's name."""
    text, place, hits = candidate.window.text, candidate.end, []
    name = Name(candidate.start, candidate.end, Claim.LIKELY, ())
    is_key = candidate.rule.type == "API_KEY"
    first = 0 if is_key else 2 if _THIRD.search(candidate.text.rstrip("( =")) else 1
    for number in range(4):
        if not (argument := _ARGUMENT.match(text, place)):
            break
        if argument[1] and number >= first and (value := value_at(text, argument.start(1), argument.start(1))):
            if is_key and _KEY_ARGUMENT.fullmatch(value.text) and not _not_a_key(value.text):
                hits += _hit(candidate, value, "a random argument of a client")
            elif not is_key and not _password_doubt(text, name, Tie.BESIDE, value):
                return _hit(candidate, value, "a login's argument")
        if argument[2] == ")":
            break
        place = argument.end()
    return hits or "no argument looks like a secret"


def password(candidate: Candidate) -> CheckResult:
    """The candidate is a whole field, or starts where a command takes its password."""
    text = candidate.window.text
    if candidate.rule.fields:
        value: Value | None = Value(candidate.start, candidate.end, candidate.text, True, True)
    else:
        value = value_at(text, candidate.start, candidate.start)
    if not value:
        return "the name holds no value"
    name = Name(value.start, value.start, Claim.SURE, ())
    doubt = _password_doubt(text, name, Tie.ASSIGNED, value)
    return doubt or _hit(candidate, value, "a literal password")


def assigned_key(candidate: Candidate) -> CheckResult:
    """The candidate is the value itself."""
    if candidate.rule.fields:
        field = candidate.window.around.field.name
        head = re.search(r"(?i)(?:key|token|secret)(?!.*(?:key|token|secret))", field)
        if head and name_around(field, *head.span()).claim is Claim.NONE:
            return "it is a public or short-lived value"
    if candidate.after(1) == "(":
        return "it refers to a value kept elsewhere"
    return _not_a_key(candidate.text) or candidate.hit("a random value under a secret's name")


def _password_doubt(text: str, name: Name, tie: Tie, value: Value) -> str | None:
    written = value.text
    if not 6 <= len(written) <= 256:
        return "it is too short or too long"
    if looks.is_placeholder(written):
        return "it is a placeholder"
    if looks.is_reference(written) or (not value.is_quoted and _is_code(text, name, value)):
        return "it refers to a value kept elsewhere"
    is_firm = name.claim is Claim.SURE and tie is not Tie.BESIDE and not names_a_message(name)
    if " " in written:
        words = written.split()
        is_phrase = is_firm and tie is Tie.ASSIGNED and len(words) > 2 and written.islower() and written.isascii()
        is_phrase = is_phrase and all(map(str.isalpha, words))
        is_odd = tie is not Tie.BESIDE and len(words) <= 4 and any(map(_is_strong, words))
        return None if (is_phrase or is_odd) and not _DESCRIPTION.search(written) else "it reads as a message"
    if looks.is_figure(written):
        return "it reads as code or a description"
    if _is_strong(written) and (is_firm or not _is_technical(written)):
        return None
    if not is_firm or not written.isascii():
        return "it reads as ordinary words"
    if written.isdigit() or _is_plain_password(text, name, tie, value):
        return None
    return "it reads as ordinary words"


def _is_code(text: str, name: Name, value: Value) -> bool:
    if value.is_whole_line and text[name.end : value.start] == "=" and text[name.start : name.end].isupper():
        return value.text[-1] in ")]" and looks.is_expression(value.text)  # the shell has no bare variables
    if looks.is_expression(value.text) or (not value.is_whole_line and _MINIFIED.search(value.text)):
        return True
    # A short name with one digit, such as `user2`, in an assignment or a list of arguments.
    is_in_code = " =" in text[name.end : value.start] or text[value.end : value.end + 1] in (",", ")", ";", "}")
    return is_in_code and re.fullmatch(r"[a-z]+\d?", value.text) is not None


def _is_strong(value: str) -> bool:
    """Letters with digits or signs, as people choose passwords, or letters at random."""
    if not any(map(str.isalpha, value)):
        return False
    if re.search(r"\d", value):
        return value.isascii() or not re.search(r"[^\x00-\u052f]", value)
    return value.isascii() and (re.search(r"[!@#$%^&*+].|[@#$%^&*+]$", value) is not None or looks.is_random(value))


def _is_technical(value: str) -> bool:
    return looks.is_compound_name(value) or bool(
        re.fullmatch(r"[A-Za-z_]+\d|0x[0-9a-fA-F]{1,8}|\*+\w+\(.*|#[0-9a-fA-F]+|[a-z_.-]+=.*|.*==.*|\W.*\W", value)
    )


def _is_plain_password(text: str, name: Name, tie: Tie, value: Value) -> bool:
    """Words count only where nothing else could stand: in quotes, in the environment, or beside an account's name."""
    written = value.text
    if not re.fullmatch(r"[A-Za-z]+(?:-[a-z]+){2,}|[A-Z]?[a-z]+(?:[A-Z][a-z]+)*!?", written) or _STATE.search(written):
        return False
    if len(written) < 8 or written.lower() in name.words or _JOINED.match(text, value.end):
        return False
    is_setting = text[name.end : value.start] == "=" and (value.is_whole_line or _ENDS_A_SETTING.match(text, value.end))
    if tie is Tie.ASSIGNED and (value.is_quoted or is_setting):
        return True
    around = text[max(name.start - 100, 0) : value.end + 60]
    ends_line = text[value.end : value.end + 1] in ("", "\r", "\n")
    is_alone = value.is_quoted or (ends_line and (tie is Tie.LABELLED or "value:" in text[name.end : value.start]))
    is_alone = is_alone and written.islower() and around.count(written) == 1
    return is_alone and (len(written) >= 14 or _ACCOUNT.search(around) is not None)


def _key_doubt(text: str, name: Name, tie: Tie, value: Value) -> str | None:
    written = value.text
    is_firm = name.claim is Claim.SURE and tie is not Tie.BESIDE
    if not value.is_quoted and (looks.is_expression(written) or (written[:2] == "0x" and len(written) < 66)):
        return "it refers to a value kept elsewhere"
    # People choose a "secret" as they do a password.
    may_be_chosen = is_firm and "secret" in name.words[-2:] and len(written) >= 8
    if may_be_chosen and not _password_doubt(text, name, Tie.BESIDE, value) and not looks.invented(written):
        return None
    if len(written) < (12 if is_firm and name.words[-1] != "token" else 16 if name.claim is Claim.SURE else 20):
        return "it is too short"
    if not _TOKEN.fullmatch(written):
        is_literal = is_firm and (value.is_quoted or value.is_whole_line) and "token" not in name.words
        if not is_literal or not written.isascii() or looks.is_figure(written) or _DESCRIPTION.search(written):
            return "it reads as code or a description"
    elif not is_firm and (looks.word_share(written) > 0.5 or re.search(r"[:|]|=[^=]|\.[a-z]{2,4}$", written)):
        return "it is not random"
    if name.claim is Claim.FAINT or (tie is Tie.BESIDE and name.claim is Claim.LIKELY):
        is_set = tie is not Tie.BESIDE and not text.endswith(('"', "'"), 0, name.start)
        is_to_sign_in = is_set and _SIGNING_IN.search(text, max(name.start - 80, 0), name.start)
        is_to_sign_in = is_to_sign_in or _MY_KEY_IS.search(text, max(name.start - 5, 0), value.start)
        if not is_to_sign_in and (tie is Tie.BESIDE or _HEXADECIMAL.fullmatch(written)):
            return "a value like this is more often an id or a checksum"
    return _not_a_key(written)


def _not_a_key(value: str) -> str | None:
    if _PUBLIC_VALUE.match(value):
        return "it is a public or short-lived value"
    if BLANK in value or (looks.is_reference(value) and (value[0] != "/" or looks.word_share(value) > 0.3)):
        return "it refers to a value kept elsewhere"
    if not looks.is_random(value) or (len(value) < 100 and looks.is_figure(value)):
        return "it is not random"
    return looks.invented(value)
