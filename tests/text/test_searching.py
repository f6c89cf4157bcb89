"""The shortcuts in searching lose nothing."""

import json
import random
import string
import uuid

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import privsieve
from privsieve.core.batch import Batch
from privsieve.core.fields import value_field
from privsieve.core.records import Record, Role
from privsieve.detect.long_runs import near_long_words
from privsieve.detect.registry import findings_of
from privsieve.detect.text.examples import fill_example
from privsieve.detect.text.forms import Value
from privsieve.detect.text.spellings import Spellings
from privsieve.detect.text.triage import Triage
from privsieve.detect.text.triggers import PatternSet, compile_patterns
from support import EMAIL, write

FILLER = "Plain words and слова, nothing more. " * 500
LONG_WORD = PatternSet(compile_patterns([r"<.{7}[A-Za-z0-9]{23}.{7}>", r"[A-Za-z0-9]{23}"]))


@given(st.lists(st.tuples(st.integers(0, 40), st.text(string.ascii_letters + string.digits, min_size=23, max_size=40))))
def test_narrowing_to_long_words_keeps_every_match(plants):
    planted = "".join(f"{' ' * gap}<       {word}       >" for gap, word in plants)
    for text in (f"{planted}{FILLER}", f"{FILLER}{planted}", f"{planted}{'www.a-long.name/of/a-page ' * 999}{planted}"):
        batch = Batch.of_texts([text])
        assert near_long_words(batch, LONG_WORD.ends) == LONG_WORD.ends(batch.utf8)


@pytest.mark.parametrize("shift", range(8))
def test_every_long_word_rule_fires_in_a_large_text(fast, shift):
    rules = [rule for rule in fast.rules.values() if rule.long_word]
    assert len(rules) >= 3
    for rule in rules:
        example = fill_example(rule.examples[0], rule, random.Random(shift)).text
        texts = [f"{FILLER}{' ' * shift}{example}", f"{example} {FILLER}"]
        assert [one.row for one in findings_of(fast, Batch.of_texts(texts)) if one.rule == rule.id] == [0, 1]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("tel", 0),
        ("a tel: 1", 2),
        ("7tel7", 1),
        ("homeTel", 4),
        ("telHome", 0),
        (r"a\ntel", 3),
        ("語TEL語", 1),
        ("éTel", 1),
    ],
)
def test_a_short_word_is_found_at_any_kind_of_boundary(fast, text, start):
    assert [(word.start, word.end) for word in fast.engine.words.find(text) if word.text == "tel"] == [
        (start, start + 3)
    ]


@pytest.mark.parametrize("text", ["hotel", "HOTEL", "tell", "TELL", "myHotel", "hôtel", "telé"])
def test_a_short_word_is_not_found_inside_another(fast, text):
    assert "tel" not in [word.text for word in fast.engine.words.find(text)]


def test_a_repeated_string_is_judged_by_each_records_own_origin(fast):
    fields = [value_field("note"), value_field("url")]
    sites = ["moorpost.de", "moorpost.org", "tarn.de", "tarn.org"]
    records = [Record(row, None, fields, ["0171 28461597", f"https://{site}/"]) for row, site in enumerate(sites)]
    together = findings_of(fast, Batch.of_records(records))
    assert together == [finding for record in records for finding in findings_of(fast, Batch.of_records([record]))]
    assert [finding.row for finding in together] == [0, 2]


@pytest.mark.parametrize(
    "id", ["<urn:uuid:4ff00174-7332-4323-b7ec-8f7e98b7ca69>", "ee08568b-0033-4120-9970-7fddbafc7684"]
)
def test_the_digits_of_a_uuid_are_no_phone_number(fast, id):
    assert findings_of(fast, Batch.of_texts([id], Role.IDENTIFIER)) == []


def test_an_id_that_is_no_machines_is_still_read(fast):
    found = findings_of(fast, Batch.of_texts(["+49 30 90182744", "2023-03-21 +49 30 90182744"], Role.IDENTIFIER))
    assert [(finding.row, finding.type) for finding in found] == [(0, "PHONE_NUMBER"), (1, "PHONE_NUMBER")]


@given(st.data())
def test_triage_passes_every_number_that_the_rules_would_confirm(fast, data):
    rng = random.Random(data.draw(st.integers(0, 10**6)))
    rules = [rule for rule in fast.rules.values() if rule.trigger == "digits"]
    padding = st.text("ab .\né語ж", max_size=90)
    texts = [
        f"{data.draw(padding)} {fill_example(rng.choice(rule.examples), rule, rng).text} {data.draw(padding)}"
        for rule in rng.sample(rules, 5)
    ]
    triaged = findings_of(fast, Batch.of_texts(texts))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Triage, "_have_signs", lambda self, batch, values, ends: True)
        assert triaged == findings_of(fast, Batch.of_texts(texts)) != []


def test_a_window_that_held_nothing_is_judged_again_for_another_origin(fast):
    def found(site):
        record = Record(0, None, [value_field("note"), value_field("url")], ["0171 28461597", f"https://{site}/"])
        return len(findings_of(fast, Batch.of_records([record])))

    assert list(map(found, ["moorpost.org", "moorpost.de", "moorpost.org"])) == [0, 1, 0]


def test_a_value_among_a_column_of_machine_ids_is_found_and_so_are_those_after_it():
    ids = [str(uuid.UUID(int=number * 7919**9)) for number in range(100)]
    table = pa.table({"uuid": ids, "ref_id": [*ids[1:], EMAIL], "text": ["plain"] * 99 + [f"Mail {EMAIL}"]})
    found = privsieve.Sieve().find(table)
    assert [(one.row, one.field, one.start) for one in found] == [(99, "ref_id", 0), (99, "text", 5)]


@pytest.mark.parametrize("rows", [1, 100])
def test_a_users_rule_finds_a_uuid_in_a_column_of_ids(tmp_path, rows):
    ids = [f"{number:08x}-7332-4323-b7ec-8f7e98b7ca69" for number in range(rows)]
    rule = {"id": "device", "type": "DEVICE_ID", "pattern": "[0-9a-f]{8}-7332-[0-9a-f-]{22}"}
    rule |= {"examples": ids[:1], "near_misses": ["x"]}
    pack = write(tmp_path / "pack.yaml", json.dumps({"version": 1, "rules": [rule]}))
    found = privsieve.Sieve(text={"packs": [str(pack)]}).find(pa.table({"device_id": ids}))
    assert [(one.row, one.type) for one in found] == [(row, "DEVICE_ID") for row in range(rows)]


def test_labels_are_found_alike_among_all_words_and_among_their_own(fast):
    words, rng = fast.engine.words, random.Random(0)
    vocabulary = [entry[0] for entry in words._table]

    def labels(text, only_labels):
        found = words.find(text, only_labels)
        return [(w.start, w.end, w.lists & words.in_labels) for w in found if w.lists & words.in_labels]

    for _ in range(3000):
        text = rng.choice([" ", ": ", "", "_"]).join(rng.choices(vocabulary, k=4))
        assert labels(text, True) == labels(text, False)


@pytest.mark.parametrize("after", ["Tel", "T", "T9 ", "T02606"])
def test_only_a_time_keeps_digits_before_a_t_from_being_looked_at(fast, after):
    assert len(fast.book.trigger_ends(Batch.of_texts([f"x 5032846159{after}"]))[0])
    assert not len(fast.book.trigger_ends(Batch.of_texts(["on 2023-03-27T22:07:42Z"]))[0])


@pytest.mark.parametrize("copy", ["503 284 6159", "５０３２８４６１５９", "503\u200b2846159", "503%2D284%2D6159"])
@pytest.mark.parametrize("shift", range(0, 256, 51))
def test_a_repeat_is_found_anywhere_in_a_long_text(copy, shift):
    text = f"{'я' * shift}{FILLER}ref {copy} {FILLER}{copy}"
    found = Spellings([Value("PHONE_NUMBER", "(503) 284-6159", "+15032846159")]).find(text)
    assert [text[start:end] for start, end, _ in found] == [copy, copy]
