"""One rule applied to one window: pattern, boundaries, context words, check."""

import re
from operator import itemgetter

from privsieve.detect.text.candidates import Candidate, CheckResult, Window
from privsieve.detect.text.checks import load_check
from privsieve.detect.text.checksums import is_piece_of_base64
from privsieve.detect.text.packs import DIGITS, Rule
from privsieve.detect.text.patterns import CodePoints, compiled, matches_whole

_ESCAPE = re.compile(r"(?:\\[nrt]|%[0-9A-Fa-f]{2}|\\x[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4})\Z")
_NUMBER_GOES_BACK = re.compile(r"(?:\d\.|\b[0-9A-Fa-f]{4}-|\d-|0x)\Z")
_NUMBER_GOES_ON = re.compile(r"[.-]\d|-[0-9A-Fa-f]{4}-|-[A-Z]\b")
_WHOLE_PART, _FRACTION = re.compile(r"(?<![\w,])\d,\Z"), re.compile(r",\d\d?(?![\d,/|])")
_WORD = re.compile(rb"[^A-Za-z0-9\x80-\xff]*(?:[A-Za-z0-9]+|[\x80-\xff]*)")
_RETRY_UP_TO = 80
_CUE_AFTER_WITHIN = 12


def apply_rule(rule: Rule, window: Window, start: int, end: int) -> list[tuple[Candidate, CheckResult]]:
    """Judge each match between two places in the window."""
    pattern, text = compiled(rule.pattern), window.text[start:end]
    data = text.encode("utf-8", "surrogatepass")
    if not (spans := pattern.search(data)):
        return []
    points = None if text.isascii() else CodePoints(data, False)
    judged, place = [], 0
    while spans:
        opening, closing = first, last = spans[0]
        # Of the groups, the value is the outermost one that ends last.
        if len(spans) > 1 and (group := max(spans[1:], key=itemgetter(1)))[1] >= 0:
            first, last = group
        left, right = (points.at(first), points.at(last)) if points else (first, last)
        candidate = Candidate(rule, window, start + left, start + right)
        verdict = judge(candidate) if last > first else "the value is empty"
        judged.append((candidate, verdict))
        if not isinstance(verdict, str):
            place = last if last > place else place + 1
        elif (rule.boundary == "none" and rule.trigger != DIGITS) or closing - opening > _RETRY_UP_TO:
            # A refused match may hide a good one that starts in its last word, as in "me @ ada.l@x.org".
            place = data.rfind(b" ", opening, closing) + 1 or max(closing, place + 1)
        else:
            place = _WORD.match(data, opening).end()  # type: ignore[union-attr]
        spans = pattern.search(data, place) if place < len(data) else None
    return judged


def judge(candidate: Candidate) -> CheckResult:
    rule, window = candidate.rule, candidate.window
    if rule.boundary != "none" and _is_part_of_more(candidate):
        return "it is part of a longer word or number"
    cue = None
    is_telling = rule.alone is not None and matches_whole(rule.alone, candidate.text)
    # Most numbers of a telling shape fail their checksum, which is quicker to learn than the words around them.
    verdict = _checked(candidate) if is_telling else None
    if isinstance(verdict, str):
        return verdict
    if rule.cues:
        cue = window.label(candidate.start, rule.cues) or window.word_after(candidate.end, rule.cues, _CUE_AFTER_WITHIN)
        if not cue and not is_telling:
            return f"no word of the list {' or '.join(rule.cues)} is near"
    label = window.label(candidate.start, rule.cues + rule.against) if rule.against else None
    if label and label.lists.isdisjoint(rule.cues) and window.introduces(label, candidate.start):
        # In "card account: ..." the second word only qualifies the first.
        is_compound = cue is not None and cue.end + 1 == label.start and window.text[cue.end : label.start] in " _-"
        if not is_compound and not (cue and is_telling and not candidate.text.isdigit()):
            return f"it is labelled '{label.text}'"
    is_bare = rule.trigger == DIGITS and not any(map(str.isalpha, candidate.text))
    if is_bare and window.around.is_opaque and not cue:
        return "bare digits do not count in an id, key, path or number field"
    verdict = verdict or _checked(candidate)
    if not isinstance(verdict, str) and is_piece_of_base64(candidate):
        return "it is a piece of a checksum or of other Base64"
    if cue and not isinstance(verdict, str):
        for hit in verdict:
            hit.why += f", near '{cue.text}'"
    return verdict


def _checked(candidate: Candidate) -> CheckResult:
    check = candidate.rule.check
    return load_check(check)(candidate) if check else candidate.hit("the pattern matches")


def _is_part_of_more(candidate: Candidate) -> bool:
    """Only ASCII counts: Chinese, Japanese and Thai put no space around a value."""
    text, before, after = candidate.text, candidate.before(6), candidate.after(6)
    if candidate.rule.trigger == DIGITS and _is_in_a_number(text, before, after):
        return True
    joins = str.isdigit if candidate.rule.boundary == "digit" else str.isalnum
    left, right = before[-1:], after[:1]
    if left.isascii() and joins(left) and text[0].isalnum() and not _ESCAPE.search(before):
        return True
    return right.isascii() and joins(right) and text[-1].isalnum()


def _is_in_a_number(text: str, before: str, after: str) -> bool:
    """A comma is a decimal one only beside bare digits, and never between two cells of a row."""
    if _NUMBER_GOES_BACK.search(before) or _NUMBER_GOES_ON.match(after):
        return True
    if not text.isdigit() or (before.endswith(",") and re.match(r",\S", after)):
        return False
    return bool(_WHOLE_PART.search(before) or _FRACTION.match(after))
