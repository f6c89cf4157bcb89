"""Names, street addresses and birth dates, as far as patterns and the words before them can tell."""

import re
import unicodedata

from privsieve.core.findings import Audience
from privsieve.detect.text.candidates import Candidate, CheckResult
from privsieve.detect.text.folding import BLANK

NAME_WORD = r"[^\W\d_]+(?:['’-][^\W\d_]{2,})*"

PARTICLES = frozenset(
    re.findall(r"\w+", "al bin da das de del della den der di do dos du el ibn la le ten ter van von")
)
_TOKEN = re.compile(rf"{NAME_WORD}\.?|\S")
_GAPS = (" ", ". ", ".")
_TO_PARENTS = re.compile(r"[^\n.]{0,60}? to [A-Z][\w .'’-]{1,40} (?:and|&) [A-Z]")
_LONGEST_NAME = 6
_NOTICE, _A_CHILDS_YEAR = 130, 2005
_MONTHS = tuple(f"month_{number}" for number in range(1, 13))


def canonical_name(text: str) -> str:
    return " ".join(re.findall(r"[^\s,.]+", unicodedata.normalize("NFKC", text).casefold()))


def in_reading_order(name: str) -> str:
    """For "Varnholt, Ilse"."""
    return " ".join(reversed(re.split(", ?", name, maxsplit=1)))


def name_words(name: str) -> list[str]:
    """The words of a canonical name that are telling enough to look for again."""
    return [word for word in name.split() if len(word) > 2 and word not in PARTICLES]


def plain_letters(text: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", text.casefold()))


def spells(address: str, name: str, strictly: bool = False) -> bool:
    """Whether a mailbox is made of a name. `strictly` asks for its first and last word, or an initial for one."""
    mailbox, words = plain_letters(address.partition("@")[0]), [plain_letters(word) for word in name.split()]
    if not strictly:
        return any((word and word == mailbox) or (len(word) > 3 and word in mailbox) for word in words)
    first, last = words[0], words[-1]
    shortest = min(len(first), len(last))
    forms = (first + last, last + first, first[:1] + last, first + last[:1], last + first[:1])
    return (shortest > 1 and mailbox in forms) or (shortest > 2 and first in mailbox and last in mailbox)


def trimmed_name(candidate: Candidate, needs_capitals: bool = False, may_be_inverted: bool = False) -> Candidate | None:
    """The first stretch of name-like words: no titles, labels, digits or placeholders, and on one line."""
    text, window = candidate.text, candidate.window
    listed = window.around.words.find(text)
    if any("organisation" in word.lists for word in listed) or BLANK in text[:1]:
        return None
    barred = {word.start for word in listed if not word.lists.isdisjoint(("title", "not_a_name", "public_role"))}
    is_lower = text.islower() and not needs_capitals
    kept: list[tuple[int, int]] = []
    gaps: tuple[str, ...] = _GAPS
    for token in _TOKEN.finditer(text):
        word = token[0].rstrip(".").removesuffix("'s").removesuffix("’s")
        if word == "," and may_be_inverted and _is_surname([text[slice(*span)] for span in kept]):
            gaps, may_be_inverted = (", ", ","), False
            continue
        is_particle = word.partition("-")[0] in PARTICLES
        fits = word[:1].isalpha() and token.start() not in barred and (is_lower or is_particle or not word[0].islower())
        if kept and (not fits or text[kept[-1][1] : token.start()] not in gaps):
            break
        if fits and (kept or not is_particle or is_lower or token.start() == 0):
            kept.append((token.start(), token.start() + len(word)))
            gaps = _GAPS
            if token[0].endswith(".") and len(word) > 2:
                break
    while kept and (last := text[slice(*kept[-1])]) and (last in PARTICLES or last == "I"):
        kept.pop()
    if not kept or len(kept) > _LONGEST_NAME or kept[-1][1] - kept[0][0] < 2:
        return None
    name = candidate.part(kept[0][0], kept[-1][1])
    if any(kept[0][0] <= word.start < kept[-1][1] and "determiner" in word.lists for word in listed):
        return None
    if len(set(filter(str.isalpha, name.text.lower()))) < 2:
        return None
    is_in_a_token = re.search(r"[\d@/_=#]\Z|\w\.\Z", name.before(2)) or re.match(r"[\d@_=]|\.[a-z]{2}", name.after(3))
    return None if is_in_a_token and not needs_capitals and " " not in name.text else name


def _is_surname(words: list[str]) -> bool:
    return sum(word.lower() not in PARTICLES for word in words) == 1


def person_name(candidate: Candidate) -> CheckResult:
    """A name after a label, an introduction or a title; or the value of a field, for a rule on fields."""
    audience: Audience | None = None
    if candidate.rule.cues:
        listed = [
            word
            for word in candidate.window.around.words.find(candidate.text)
            if not word.lists.isdisjoint(candidate.rule.cues)
        ]
        # The pattern takes in a capitalised label or title along with the name.
        if listed and listed[0].end < len(candidate.text) and not _cue_before(candidate):
            rest = re.compile(r"[\W_]*").match(candidate.text, listed[0].end)
            candidate = candidate.part(rest.end() if rest else 0, len(candidate.text))
        if not _cue_before(candidate):
            return "no label, introduction or title stands directly before it"
        audience = "person" if candidate.window.label(candidate.start, ["introduction", "speaker"], 12) else None
    is_in_a_form = not candidate.rule.cues or ":" in candidate.before(4)
    name = trimmed_name(candidate, bool(candidate.rule.cues), is_in_a_form and candidate.after(1) != ":")
    if name and name.start > candidate.start and name.text.islower():
        name = None
    if not name or (" " not in name.text and (name.after(1) == ":" or "addressing" in candidate.rule.cues)):
        return "it does not read as a name"
    return name.hit("it reads as a name", canonical_name(in_reading_order(name.text)), audience)


def _cue_before(candidate: Candidate) -> bool:
    label = candidate.window.label(candidate.start, candidate.rule.cues, 6)
    return (
        label is not None
        and re.fullmatch(r"[\s:,\"'*]*", candidate.window.text[max(label.end, 0) : candidate.start]) is not None
    )


def street_address(candidate: Candidate) -> CheckResult:
    text = candidate.text.rstrip(" ,.;-")
    candidate, window = candidate.part(0, len(text)), candidate.window
    label = window.label(candidate.start, ("home", *candidate.rule.cues), 40)
    if candidate.rule.cues and not (
        label and window.introduces(label, candidate.start) and candidate.before(3) != " a "
    ):
        return "no label stands directly before it"
    if (
        BLANK in text
        or len(text) > 160
        or not re.search(r"\d|\bs/?n\b", text, re.IGNORECASE)
        or sum(map(str.isalpha, text)) < 3
    ):
        return "it lacks a street or a number"
    if window.word_after(candidate.end, ["unit"], 1):
        return "it ends in an amount"
    if re.match(r"(?:19|20)\d\d\b", text) and re.search(r"\b(?:[Ii]n|[Ss]ince|the|of|[Ee]n) \Z", candidate.before(8)):
        return "it starts with a year"
    plain_words = [word for word in re.findall(NAME_WORD, text)[1:] if word.islower() and len(word) > 2]
    allowed = 2 if any(map(str.isupper, text)) else 1
    if sum(word not in PARTICLES for word in plain_words) > allowed and not label and not candidate.rule.fields:
        return "it reads as a sentence"
    is_home = label is not None
    return candidate.hit("a street and a number", canonical_name(text), "person" if is_home else None)


def birth_date(candidate: Candidate) -> CheckResult:
    window = candidate.window
    label = window.label(candidate.start, candidate.rule.cues, 32)
    if label is None:
        if not window.word_after(candidate.end, ["born_after"], 1) and not candidate.rule.fields:
            return "no word for birth is just before it"
    elif re.search(r"\d|[a-z]{3}[.;] ", window.text[max(label.end, 0) : candidate.start]):
        return "the word for birth belongs to something else"
    date = canonical_date(candidate)
    if date is None:
        return "it is no date of the last 125 years"
    is_own = label is None or "own_birth" in label.lists
    return candidate.hit("a date after a word for birth", date, "person" if is_own else None)


def is_announced(date: Candidate) -> bool:
    """A biography names parents too, so they make a notice only of a recent birth. A case file counts too."""
    nearby = date.window.around.words.find(date.before(_NOTICE) + date.text + date.after(_NOTICE))
    lists = {name for word in nearby for name in word.lists}
    year = int((canonical_date(date) or "0").partition("-")[0])
    has_parents = "kin" in lists or _TO_PARENTS.match(date.after(_NOTICE)) is not None
    is_a_case = date.window.label(date.start, ["private_role"]) is not None
    return is_a_case or "birth_notice" in lists or (has_parents and year >= _A_CHILDS_YEAR)


def announced_birth(candidate: Candidate) -> CheckResult:
    before = candidate.before(_NOTICE)
    cues = [
        word for word in candidate.window.around.words.find(before) if word.lists & {"birth", "birth_notice", "newborn"}
    ]
    if not cues or re.search(r"\d{4}|[a-z]{3}[.;!] ", before[cues[-1].end :]) or not is_announced(candidate):
        return "its sentence announces no birth"
    date = canonical_date(candidate)
    return candidate.hit("a date in a birth notice", date) if date else "it is no date of the last 125 years"


def canonical_date(candidate: Candidate) -> str | None:
    """Year, then month and day with the smaller first, since 03/04 is written both ways round."""
    text = candidate.text
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 1 and len(numbers[0]) == 8:
        numbers = (
            [text[:4], text[4:6], text[6:]]
            if text[:2] in ("19", "20") and text[4] in "01"
            else [text[:2], text[2:4], text[4:]]
        )
    months = [
        n
        for word in candidate.window.around.words.find(text)
        for n, name in enumerate(_MONTHS, 1)
        if name in word.lists
    ]
    if len(numbers) == 2 and months:
        numbers.insert(1, str(months[0]))
    if len(numbers) != 3:
        return None
    year = numbers.pop(0 if len(numbers[0]) == 4 else 2)
    low, high = sorted(map(int, numbers))
    if not (1 <= low <= 12 and high <= 31 and (len(year) == 2 or 1900 <= int(year) <= 2099)):
        return None
    return f"{year}-{low:02}-{high:02}"
