"""E-mail addresses, however they are escaped or disguised."""

import html
import re
from functools import cache
from urllib.parse import unquote

from privsieve.detect.text.candidates import Candidate, CheckResult
from privsieve.detect.text.folding import INVISIBLE
from privsieve.resources.folders import shipped

_AT = re.compile(
    r"(?:<[^<>@]*>)* ?(?:@|%(?:25)?40|&(?:amp;)?(?:#0*64|#x0*40|commat);|\\+(?:u0040|x40|@)) ?(?:<[^<>@]*>)*"
    r"| *[\[({<] *(?:at|@|ät|arroba|собака) *[\])}>] *"
    r"|[ _-]at[ _-]| arroba |\(a\)|[#★☆]",
    re.IGNORECASE,
)
_DOT = re.compile(
    r" *[\[({<] *(?:dot|\.|punkt|point|punto|ponto|punt|kropka|точка) *[\])}>] *|[ _-]dot[ _-]| (?:punto|punkt|\.) "
    r"|%2e|&(?:amp;)?(?:#0*46|#x0*2e|period);|\\+(?:u002e|x2e)| ?\. ?|[, ]",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"[A-Za-z0-9.+]++@[A-Za-z0-9.-]++")
_LEADING_ESCAPE = re.compile(r"u00[0-9a-fA-F]{2}|x[0-9a-fA-F]{2}|[nrt]")
_LEADING_JUNK = re.compile(
    r"(?:.*(?:\.\.|--|[\u0400-\u04ff](?=[a-z\d])|%(?!2[bBeE]|5[fF]|2[dD])[0-9a-fA-F]{2}))?[._+'%-]*"
)
_USER_INFO = re.compile(r"[a-z]://[^\s/@?#]*\Z")
_COMMAND = re.compile(r"\b(?:ssh|scp|sftp|rsync|ssh-copy-id|mosh)(?: +-\w+(?: +[\w./~-]+)?)* +\Z")
_SENTENCE = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Za-z]{2})(?=[\d\u0400-\u04ff-])")
_UNSEEN = re.compile(rf"{INVISIBLE}|=\r?\n")
_MESSAGE_ID = re.compile(
    r"(?:(?:message|content)-id: *<?|(?:in-reply-to|references):(?:\s*<[^<>\s]+>)*\s*<)[\w$.-]*\Z|\bcid:\Z",
    re.IGNORECASE,
)
_SCRIPT = re.compile(r"[^.]+\.(?:sh|py|md|rs|so|pl|pm|ps|cc|mk|tf|ml)")
_FILE_BEFORE = re.compile(
    r"(?:\./|/[\w.-]+/|\b(?:chmod [\w+=]+|cp|mv|rm|cat|bash|sh|source|python3?|touch|COPY|ADD)(?: -\w+)* )\Z"
)
_HEADER_BEFORE = re.compile(r"(?i)(?:(?:\A|\n)(?:from|to|cc)|\b(?:author|maintainer|contact|reply-to)): +\Z|mailto:\Z")
_NAME_BEFORE = re.compile(r"[A-Z][a-z][\w'-]*,? [(\[]\Z")
_ARCHIVED_AFTER = re.compile(r" \([A-Z][\w.'-]+(?: [\w.'-]+){1,3}\)|  ?(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) [A-Z][a-z]{2} ")
_FILE_NAME = re.compile(r".*\.(?:\w{1,3}|html|json|yaml|toml|conf|java|info)")
_ANOTHER_AT = re.compile(r"[\w.+]*(?:@| ?[\[({](?:at|@)[\])}])", re.IGNORECASE)
_CALL = re.compile(r"\w*\([)'\"]")
_METHOD = re.compile(r"(?:to|is|as|at|do)[A-Z]")
_GLUED = re.compile(r"(com|org|net|edu|gov)(?=[a-z]{2})")
_COMMON_ENDINGS = ("com", "org", "net", "edu", "gov")
_NOT_MAIL = re.compile(
    r"(?:git|hg)@.*|.*@(?:openssh\.com|libssh\.org|lysator\.liu\.se$(?<=cbc@lysator\.liu\.se))|.*@\d(?:\.\d)?x\.\w+"
    r"|[0-9a-f]{32}@.*sentry.*|.*@.*\.gserviceaccount\.com|.*@(?:latest|v?\d+(?:\.\d+)+[\w-]*)\.[a-z]+"
)


def email(candidate: Candidate) -> CheckResult:
    candidate = _without_lead(candidate)
    written = candidate.text
    at = _plain_at(written) or max(_AT.finditer(written), key=lambda found: "@" in found[0], default=None)
    if not at or at.start() == 0:
        return "it has no mailbox name"
    if at[0].endswith(" ") and _ANOTHER_AT.match(candidate.after(48)):
        return "what follows the at-sign is itself a mailbox name"
    labels, end = _domain(written, at.end())
    if not labels:
        return "its domain has no known ending"
    candidate = candidate.part(0, end)
    if not (local := written[: at.start()]).isalnum():
        local = _DOT.sub(".", unquote(html.unescape(local))).replace("\\", "")
    address = _UNSEEN.sub("", f"{local}@{'.'.join(labels)}").lower()
    if doubt := _doubt(candidate, at, address):
        return doubt
    return _classified(candidate, address)


def broken_email(candidate: Candidate) -> CheckResult:
    """An address with a space or a slip in its domain, or with no ending at all."""
    domain = _AT.split(candidate.text)[-1]
    labels = _DOT.split(domain.lower())
    if any(map(_is_ending, labels[1:-1])) and labels[-2] not in ("co", "com"):
        return "the address ends before the break"
    is_provider = _is_provider(candidate, ".".join(labels))
    if len(labels) == 1 and is_provider and not re.match(r"[\w-]|\.\w", candidate.after(2)):
        candidate = _without_lead(candidate)
        return _classified(candidate, f"{candidate.text.lower()}.com")
    if not (is_provider or labels[-1] in _COMMON_ENDINGS):
        return "nothing says that the word after the break belongs to it"
    return email(candidate)


def encoded_email(candidate: Candidate) -> CheckResult:
    written = candidate.text
    if "&" in written:
        address = html.unescape(written)
    else:
        key, *scrambled = bytes.fromhex(written[: len(written) // 2 * 2])
        address = bytes(byte ^ key for byte in scrambled).decode(errors="replace")
    address = address.lower().removeprefix("mailto:").partition("?")[0]
    if not re.fullmatch(r"[\w.+'-]+@[\w.-]+", address) or not _is_ending(address.rpartition(".")[2]):
        return "it does not decode to an address"
    return _classified(candidate, address)


def _without_lead(candidate: Candidate) -> Candidate:
    """Drops what the pattern took in before the mailbox name: an escape's letters, dots, Markdown."""
    written = candidate.text
    escape = _LEADING_ESCAPE.match(written) if candidate.before(1) == "\\" else None
    at = _plain_at(written) or _AT.search(written)
    junk = _LEADING_JUNK.match(written[: at.start() if at else 0], escape.end() if escape else 0)
    return candidate.part(junk.end() if junk else 0, len(written))


def _plain_at(written: str) -> re.Match[str] | None:
    """The at-sign of an address that is not disguised at all, as most are not."""
    return _AT.match(written, written.index("@")) if _PLAIN.fullmatch(written) else None


def _domain(written: str, start: int) -> tuple[list[str], int]:
    """The labels up to the last one that can end a domain, and where that is. Text is often glued on."""
    spans, place = [], start
    for dot in _DOT.finditer(written, start):
        spans.append((place, dot.start()))
        place = dot.end()
    spans.append((place, len(written)))
    labels = [written[first:last] for first, last in spans]
    labels = [_UNSEEN.sub("", label) for label in labels] if _UNSEEN.search(written) else labels
    for count in range(len(labels), 1, -1):
        label, (first, last) = labels[count - 1], spans[count - 1]
        starts_a_sentence = label.istitle() and labels[count - 2] in _COMMON_ENDINGS and count > 2
        if _is_ending(label) and not starts_a_sentence:
            return labels[:count], last
        cut = _SENTENCE.search(label) or _GLUED.match(label)
        if cut and not _METHOD.match(label) and _is_ending(label[: cut.end()]) and not starts_a_sentence:
            return [*labels[: count - 1], label[: cut.end()]], first + cut.end()
    return [], 0


def _is_ending(label: str) -> bool:
    return label.lower() in _endings() or label.startswith("xn--")


@cache
def _endings() -> frozenset[str]:
    _, _, names = (shipped("rules") / "top-level-domains.txt").read_text("utf-8").partition("\n")
    # Slips for .com and the endings of company networks name people too.
    return frozenset([*names.split(), "con", "cmo", "ocm", "local", "corp"]) - {"zip", "mov", "java", "map", "data"}


def _doubt(candidate: Candidate, at: re.Match[str], address: str) -> str | None:
    before, after = candidate.before(60), candidate.after(2)
    local, _, domain = address.rpartition("@")
    if _NOT_MAIL.fullmatch(address) or (_SCRIPT.fullmatch(domain) and _FILE_BEFORE.search(before)):
        return "it names a service or a file"
    if ("://" in before and _USER_INFO.search(before)) or _is_in_a_command(before) or after in (":~", ":/"):
        return "it is a login on a host"
    if before.endswith("@") and not before[-2:-1].isalnum():
        return "it is a handle on a federated network"
    if ("<" in before or "id:" in before.lower()) and _MESSAGE_ID.search(before):
        return "it is a message's id"
    if _CALL.match(candidate.after(16)):
        return "it is a call in code"
    is_loose = at[0].strip(" _-").isalpha() or (at[0].strip() == "@" and at[0] != "@")
    if is_loose and not _is_meant_as_address(candidate, at, local, domain):
        return "it reads as ordinary words"
    return None


def _is_in_a_command(before: str) -> bool:
    return any(map(before.__contains__, ("sh", "scp", "sftp", "rsync"))) and _COMMAND.search(before) is not None


def _is_meant_as_address(candidate: Candidate, at: re.Match[str], local: str, domain: str) -> bool:
    """For a spelled-out "at", or an at-sign beside a space: "meet us at moorpost.net" has the same shape."""
    if candidate.window.around.words.is_listed(local, "before_at") or domain.startswith(("www.", "the.", "a.")):
        return False
    has_spelled_dot = any(
        dot[0].strip(" ,") not in ("", ".") or dot[0] == " . " for dot in _DOT.finditer(candidate.text, at.end())
    )
    if has_spelled_dot or at[0] in (" AT ", "_at_", "_AT_"):
        return True
    is_name_like = not local.isalpha() and not local.isdigit()
    window = candidate.window
    is_announced = bool(window.label(candidate.start, ["email"], 30) or window.word_after(candidate.end, ["email"], 8))
    if at[0] == " at " and _is_archived(candidate, local):
        return True
    is_spaced_out = " " in candidate.text[at.end() :] and _is_provider(candidate, domain)
    if at[0] == " @" and not is_spaced_out:
        return is_announced and (is_name_like or candidate.before(2) == ": ")
    is_telling = _is_provider(candidate, domain) or (domain.endswith(".edu") and domain.count(".") > 1)
    return is_telling or is_announced or (is_name_like and "@" in at[0])


def _is_archived(candidate: Candidate, local: str) -> bool:
    """Mailing list archives and source headers write "at", in the places where an address stands."""
    before, after = candidate.before(40), candidate.after(48)
    if after.startswith("/"):
        return False
    is_enclosed = before.endswith(("<", "&lt;")) and after.startswith((">", "&gt;"))
    is_enclosed = is_enclosed or bool(_NAME_BEFORE.search(before) and after.startswith((")", "]")))
    is_full_name = re.fullmatch(r"[a-z]+\.[a-z]+\d*", local) and not _FILE_NAME.fullmatch(local)
    is_named = (name := _ARCHIVED_AFTER.match(after)) and re.search(r" [A-Z]", name[0][3:])
    return bool(is_enclosed or is_full_name or is_named or _HEADER_BEFORE.search(before))


def _is_provider(candidate: Candidate, domain: str) -> bool:
    return any("mail_provider" in word.lists for word in candidate.window.around.words.find(domain))


def _classified(candidate: Candidate, address: str) -> CheckResult:
    """Only a mailbox named for a role alone, at a domain that is not a public provider, is an organisation's."""
    local, _, domain = address.rpartition("@")
    is_role = candidate.window.around.words.is_listed(local.partition("+")[0].replace(".", " "), "role_mailbox")
    if is_role and not _is_provider(candidate, domain):
        return candidate.hit("a role mailbox", address, "organisation")
    return candidate.hit("a mailbox at a plausible domain", address, "unknown" if is_role else "person")
