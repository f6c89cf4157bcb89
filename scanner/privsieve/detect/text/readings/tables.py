"""Tables inside text, read as "header: cell", so that a header is the label of its whole column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from privsieve.detect.text.candidates import RuleHit
from privsieve.detect.text.readings.reading import Reading
from privsieve.detect.text.words import CueWords

_TELLING = "ssn|phone|mobile|telefon|passport|password|licen[cs]e|number|token|secret|key|birth|dob|skype|card|iban"
TWO_ROWS = r"[,;\t|][A-Za-z\"\xc3-\xef][^\n\x00,;\t|(){}=]*\n[^\n\x00,;\t|]*[,;\t|][^ \n]"
TRIGGERS = (
    TWO_ROWS,
    r"--[: ]*[|+][-:|+ ]*\r?\n[^\n\x00|]*\|",
    # With a space after the delimiter, only a header's words tell a table from prose.
    rf"(?i)(?:{_TELLING})(?: ?[,;|][\w ,;|]*)?\r?\n[^\n\x00,;|]*[,;|] ",
)
"""For Hyperscan: a match ends at the first delimiter of a row."""
HTML_TRIGGERS, SQL_TRIGGERS = (r"(?i)<(?:table|tr)[ >]",), (r"(?i)\)\s*values\s*\(",)

_Cell = tuple[int, int]
_LONGEST_LINE, _LONGEST_CELL = 8000, 400
_HEADER = re.compile(r"[*_`\[]{0,2}([^\W\d](?:[^\d\n<>{}=\"]|\d{1,2}(?!\d)){0,47}?)[*_`\]:]{0,3}")
_RULE = re.compile(r"[\s|:+=-]*")
_HTML = re.compile(r"(?i)<(/?)(table|tr|t[dh])(\s[^<>]{0,1000}+)?>")
_SPANS = re.compile(r"""(?i)(col|row)span=["']?(\d\d?)""")
_TAG = re.compile(r"<[^<>]*>|&nbsp;")
_SQL_HEADER = re.compile(r"(?i)\(([^()]{1,2000})\)\s*values\s*\(\Z")
_SQL_CELL = re.compile(
    r"""\s*+(?:N?'((?:[^'\\]|\\.|''){0,4000}+)'|"([^"]{0,4000}+)"|((?:[^,()']|\([^()]{0,80}\)){0,200}+))\s*+(,|\)(?:\s*+,\s*+\()?)"""
)
_OTHER_LABELS = re.compile(
    r"(?i)pass|pw|psk|secret|token|key|credential|kennwort|wachtwoord|contraseña|senha|hasło|şifre|parola|пароль|密[码碼]"
    r"|パスワード|비밀번호|user|login|name|birth|address|skype|telegram|wechat|discord"
)
_OF_NUMBERS = frozenset(["other_number", "unit", "version"])
_LONG_NUMBER = re.compile(r"\d(?:\D{0,3}\d){6}")
_MOST_COLUMNS = 500
_MOST_ODD_LINES = 3


@dataclass(slots=True)
class _Labelled(Reading):
    lists: frozenset[str]
    """Those that have a word of the header."""

    def place(self, hit: RuleHit, start: int, end: int) -> tuple[int, int] | None:
        shift = self.end - len(self.text)
        return (start + shift, end + shift) if start + shift >= self.start else None

    def amend(self, hit: RuleHit) -> bool:
        """Under "order number", a phone number stands only if it is found with that label too."""
        if hit.rule.type != "PHONE_NUMBER" or hit.end > self.end:
            return True
        return "other_number" not in self.lists or not self.lists.isdisjoint(hit.rule.cues)


def delimited(text: str, spots: Sequence[int], words: CueWords) -> Iterator[Reading]:
    """CSV, TSV, Markdown and what database shells print. The line above a spot may be a header."""
    done = 0
    for spot in spots:
        if spot <= done or (above := text.rfind("\n", max(spot - _LONGEST_LINE, 0), spot - 1)) < 0:
            continue
        start, done = text.rfind("\n", max(above - _LONGEST_LINE, 0), above) + 1, spot
        if _RULE.fullmatch(text, start, above) and start:
            above, start = start - 1, text.rfind("\n", max(start - _LONGEST_LINE, 0), start - 1) + 1
        if above - start > _LONGEST_LINE:
            continue
        line = text[start:above]
        delimiter = max("|\t;,", key=line.count)
        headers = [_header(text[first:last]) for first, last in _cells(text, start, above, delimiter)]
        if len(headers) < 2 or 2 * sum(map(bool, headers)) < max(len(headers) - 2 * (delimiter == "|"), 1):
            continue
        if not any(_lists_of(header, words) for header in headers):
            continue
        for end, cells in _rows(text, above + 1, delimiter, len(headers)):
            done = end
            yield from _labelled(text, headers, cells, words)


def _rows(text: str, start: int, delimiter: str, width: int) -> Iterator[tuple[int, list[_Cell]]]:
    odd = 0
    while start < len(text) and odd < _MOST_ODD_LINES:
        if (end := text.find("\n", start, start + _LONGEST_LINE)) < 0:
            end = min(start + _LONGEST_LINE, len(text))
        if end - start < 2:
            return
        if not _RULE.fullmatch(text, start, end):
            cells = _cells(text, start, end, delimiter)
            # Writers leave empty cells off the end of a row.
            odd = 0 if len(cells) == width else odd + 1
            if max(width - 2, 2) <= len(cells) <= width:
                yield end, cells
        start = end + 1


@cache
def _cell_pattern(delimiter: str) -> re.Pattern[str]:
    sign = re.escape(delimiter)
    return re.compile(rf""" *+(?:"((?:[^"]++|"")*+)" *+\r?|((?:[^{sign}\\]++|\\\|?)*+))(?:({sign})|\Z)""")


def _cells(text: str, start: int, end: int, delimiter: str) -> list[_Cell]:
    cells = []
    for cell in _cell_pattern(delimiter).finditer(text, start, end):
        cells.append(cell.span(1) if cell[1] is not None else cell.span(2))
        if not cell[3]:
            break
    return cells


def in_html(text: str, spots: Sequence[int], words: CueWords) -> Iterator[Reading]:
    for headers, cells in _html_rows(text, spots[0]):
        yield from _labelled(text, headers, cells, words)


def in_sql(text: str, spots: Sequence[int], words: CueWords) -> Iterator[Reading]:
    """The columns that an INSERT names are the header of its rows."""
    done = 0
    for spot in spots:
        for end, headers, cells in _sql_rows(text, spot) if spot > done else ():
            done = end
            yield from _labelled(text, headers, cells, words)


def _sql_rows(text: str, place: int) -> Iterator[tuple[int, list[str], list[_Cell]]]:
    opening = text.rfind("(", max(place - 2100, 0), place - 1)
    if opening < 0 or not (names := _SQL_HEADER.match(text, opening, place)):
        return
    headers = [_header(name.strip().strip('"')) for name in names[1].split(",")]
    cells: list[_Cell] = []
    while len(cells) < len(headers) and (cell := _SQL_CELL.match(text, place)):
        # A bare value may be a variable or a parameter.
        is_literal = cell[3] is None or cell[3].isdigit()
        cells.append(max(map(cell.span, (1, 2, 3))) if is_literal else (place, place))
        place = cell.end()
        if cell[4] != ",":
            yield place, headers, cells
            if cell[4] == ")":
                return
            cells = []


def _html_rows(text: str, place: int) -> Iterator[tuple[list[str], list[_Cell]]]:
    """Of all the tables from here on. The first row names the columns, and so does any later one without data cells."""
    headers: list[str] = []
    cells: list[_Cell] = []
    spanned: dict[int, int] = {}
    opened, width, has_data = None, 1, False
    for tag in _HTML.finditer(text + "</table>", place):
        name = tag[2].lower()
        if opened is not None:
            cells += [(opened, tag.start())] * min(width, _MOST_COLUMNS - len(cells))
            opened = None
        if name in ("td", "th") and not tag[1]:
            while spanned.get(len(cells)):
                spanned[len(cells)] -= 1
                cells.append((0, 0))
            spans = {kind.lower(): int(count) for kind, count in _SPANS.findall(tag[3] or "")}
            opened, width, has_data = tag.end(), spans.get("col", 1), has_data or name == "td"
            if spans.get("row", 1) > 1:
                spanned[len(cells)] = spans["row"] - 1
        elif name in ("tr", "table"):
            if headers and has_data:
                yield headers, cells
            elif len(set(cells)) > 1 or (cells and not has_data and not headers):
                headers = [
                    _header(_TAG.sub(" ", text[start : min(end, start + _LONGEST_CELL)])) for start, end in cells
                ]
            cells, has_data = [], False
            if name == "table":
                headers, spanned = [], {}


def _header(cell: str) -> str:
    cell = cell.strip().lstrip("#\ufeff").strip()
    found = cell.count(" ") < 5 and _HEADER.fullmatch(cell)
    return found[1] if found else ""


@lru_cache(maxsize=4096)
def _lists_of(header: str, words: CueWords) -> frozenset[str]:
    """The word lists that have a word of a header. Labels that rules spell out themselves count as one more."""
    own = ["label"] if _OTHER_LABELS.search(header) else []
    return frozenset([*own, *(name for word in words.find(header) for name in word.lists)])


def _labelled(text: str, headers: Sequence[str], cells: Sequence[_Cell], words: CueWords) -> Iterator[Reading]:
    for header, (start, end) in zip(headers, cells, strict=False):
        if 3 <= end - start <= _LONGEST_CELL and (lists := _lists_of(header, words)):
            if lists <= _OF_NUMBERS and not _LONG_NUMBER.search(text, start, end):
                continue
            cell = text[start:end].lstrip()
            start, cell = end - len(cell), cell.rstrip()
            yield _Labelled(f"{header}: {cell}", start, start + len(cell), lists)
