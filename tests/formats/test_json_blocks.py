"""Reading many lines at once gives what reading each alone does."""

import io
import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from privsieve.core import limits
from privsieve.core.batch import Batch
from privsieve.core.records import Record
from privsieve.formats import streams
from privsieve.formats.json.line_blocks import LineBlock, filled_lines
from privsieve.formats.json.one_shape import batch_of_one_shape
from privsieve.formats.json.parsing import parse
from support import EMAIL, json_lines, read_lines, run, write

texts = st.text('"\\ :,{}é語a\n', max_size=8) | st.sampled_from(["https://www.moorpost.net/a", "de-AT"])
keys = st.sampled_from(["id", "ID", "text", "url", "language", "phone", "score", '"', "\\"])
scalars = texts | st.none() | st.booleans() | st.integers(-9, 10**10) | st.floats(-1, 1)
documents = st.dictionaries(keys, scalars | st.dictionaries(keys, scalars, max_size=3) | st.lists(texts), max_size=4)


@st.composite
def blocks(draw):
    """Often of one shape, and often of the same keys in another order."""
    kinds = st.sampled_from([texts, texts | st.none(), st.booleans(), st.integers(-9, 10**10), st.floats(-1, 1)])
    flat = st.dictionaries(keys, kinds, min_size=1, max_size=3).map(st.fixed_dictionaries)
    alike = st.fixed_dictionaries(draw(st.dictionaries(keys, kinds | flat, min_size=1, max_size=3)))
    shuffled = alike.map(lambda row: dict(reversed(row.items())))
    rows = draw(st.lists(draw(st.sampled_from([alike, alike | shuffled, alike | documents | texts])), min_size=1))
    return [json.dumps(row, ensure_ascii=draw(st.booleans())).encode() + b"\n" for row in rows]


def in_columns(lines):
    block = LineBlock.of(lines)
    return batch_of_one_shape(block, range(5, 5 + len(lines))) if block.holds_whole_objects() else None


@settings(max_examples=300)
@given(blocks())
def test_the_columns_hold_each_lines_own_strings(lines):
    if (batch := in_columns(lines)) is not None:
        own = [Record(row, one.id, one.fields, one.texts) for row, one in enumerate(map(parse, lines), 5)]
        for record, seen in zip(own, batch.records(), strict=True):
            strings = [Counter(zip(one.fields, one.texts, strict=True)) for one in (record, seen)]
            assert (record.row, record.id, strings[0]) == (seen.row, seen.id, strings[1])


@given(blocks())
def test_a_batch_says_of_its_records_what_they_say_themselves(lines):
    records = [Record(row, one.id, one.fields, one.texts) for row, one in enumerate(map(parse, lines))]
    batch = Batch.of_records(records)
    assert list(batch) == [text for record in records for text in record.texts]
    assert batch.domains == [record.domain for record in records]
    assert batch.languages == [record.language for record in records]


def test_dolmas_shape_is_read_in_columns():
    row = {"id": "a", "text": "é", "added": None, "metadata": {"length": 3, "perplexity": 0.5, "url": "https://a.org/"}}
    assert in_columns([json.dumps(row).encode() + b"\r\n"] * 3).domains == ["a.org"] * 3


@given(blocks(), texts, texts, st.data())
def test_a_repeated_key_is_never_taken_for_plain(lines, hidden, shown, data):
    line = f'{{"text": {json.dumps(hidden)}, "text": {json.dumps(shown)}}}\n'.encode()
    lines.insert(data.draw(st.integers(0, len(lines))), line)
    assert in_columns(lines) is None


@pytest.mark.parametrize(
    "odd",
    [
        *(b"", b'{"a": "b"}{"a": "c"}\n', b'{"a":\n', b'{"a": NaN}\n', b"{}\n", b'{"a": "b", "c": "d"}\n'),
        *(
            b'{"a": "\\ud83d"}\n',
            b'{"a": "\\udc00"}\n',
            b'{"a": "\xff"}\n',
            b'{"a": null, "a": "b"}\n',
            b'{"a": "b",}\n',
        ),
    ],
)
def test_an_odd_line_leaves_the_block_to_the_careful_reader(odd):
    assert in_columns([b'{"a": "b"}\n', odd]) is None


def test_keys_in_another_order_are_edited_in_their_own(tmp_path):
    def rows(address):
        plain = [{"title": f"Page {n}", "text": f"Mail {address}"} for n in range(50)]
        return [*plain, {"text": f"Mail {address}", "title": "Turned"}, {"text": "Turned", "title": address}]

    for name, options in (("once", {}), ("twice", {"overlap": {"duplicates": True}})):
        run(write(tmp_path / "a.jsonl", json_lines(rows(EMAIL))), tmp_path / name, **options)
        assert (tmp_path / name / "release/shards/a.jsonl").read_text() == json_lines(rows("<EMAIL_ADDRESS>"))


@given(st.lists(st.sampled_from([b"\n", b"\r", b"ab", b"x" * 9])).map(b"".join), st.integers(1, 40))
def test_blocks_of_any_size_give_the_same_lines(content, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_RECORD_BYTES", 20)
        lines = [
            line
            for data, is_cut in streams.blocks_of_lines(io.BytesIO(content), size)
            for line in [*io.BytesIO(data), *[None] * is_cut]
        ]
    assert lines == [line if len(line) <= 20 else None for line in io.BytesIO(content)]


def test_edits_land_on_their_rows_across_blocks(tmp_path):
    def rows(address):
        return [{"id": str(n), "text": f"{'word ' * 200}{address if n % 97 == 0 else n}"} for n in range(5000)]

    lines = json_lines(rows(EMAIL)).splitlines(keepends=True)
    lines[2500:2500] = ["\n", '{"text": "cut\n']
    summary = run(write(tmp_path / "a.jsonl", "".join(lines)), tmp_path / "out")
    assert read_lines(tmp_path / "out/release/shards/a.jsonl") == rows("<EMAIL_ADDRESS>")
    assert ["line 2502" in problem for problem in summary.problems] == [True]


def test_records_revised_together_keep_their_keys_apart(tmp_path):
    rows = [{"id": EMAIL, EMAIL: "a", f"x{EMAIL}": "b"}] * 2
    run(write(tmp_path / "a.jsonl", json_lines(rows)), tmp_path / "out")
    first, second = read_lines(tmp_path / "out/release/shards/a.jsonl")
    assert (first[first["id"]], second[second["id"]]) == ("a", "a")
    assert len(first.keys() | second.keys()) == 5


def test_many_short_lines_come_in_several_blocks_and_keep_their_numbers():
    lines = [b"\n" if number % 9000 == 0 else b'{"n": %d}\n' % number for number in range(1, 140_000)]
    blocks = list(filled_lines(io.BytesIO(b"".join(lines))))
    assert len(blocks) > 2
    numbered = [pair for numbers, block in blocks for pair in zip(numbers, block.lines(), strict=True)]
    assert numbered == [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
