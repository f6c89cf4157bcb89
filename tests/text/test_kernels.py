"""The loops over bytes agree with plain Python, stay within their arrays, and compile to what they say."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from privsieve.core.batch import Batch
from privsieve.detect import long_runs, narrowing
from privsieve.detect.text import view
from privsieve.detect.text.folded_bytes import Letters, folded_around
from privsieve.detect.text.folding import fold
from privsieve.detect.text.packs import Pack
from privsieve.detect.text.patterns import encode
from privsieve.detect.text.rulebook import shipped_packs
from privsieve.detect.text.slow_triggers import SLOW_TRIGGERS, apart, where_slow_triggers_can_match
from privsieve.detect.text.stretches import code_points_at, lengths_of, stretches_around
from privsieve.detect.text.triggers import PatternSet, compile_patterns
from privsieve.resources import kernel_parts, kernels
from privsieve.resources.kernels import Kernel

PIECES = ["a", "F", "7", " ", "-", "=", "\0", "é", "я", "٣", "５", "Ａ", "–", "ー", "語", "😀", "\ud800", "ab12" * 9]
PIECES += ["%", "%4a", "&amp;", "&#64;", "\\n"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=120).map("".join)
TEXTS = st.lists(TEXT, min_size=1, max_size=4)


class Bounded:
    """Fails where compiled code would touch foreign memory."""

    def __init__(self, items):
        self._items = items.data if isinstance(items, np.ndarray) else items

    def __getitem__(self, place):
        assert place >= 0
        return self._items[place]

    def __setitem__(self, place, item):
        assert place >= 0
        self._items[place] = item


@pytest.fixture(autouse=True, scope="module", params=["compiled", "bounded"])
def way_to_run(request):
    def bounded(kernel, *arguments):
        return kernel.function(*(one if isinstance(one, int) else Bounded(one) for one in arguments))

    with pytest.MonkeyPatch.context() as patch:
        for module in (long_runs, narrowing):
            patch.setattr(module, "WORTH_NARROWING", kernel_parts.LOADED)
        if request.param == "compiled":
            patch.setattr(kernels, "_WORTH_LOADING", 0)
        else:
            patch.setattr(Kernel, "__call__", bounded)
        yield


def spots_in(texts, data):
    """A batch, and rising places in it as triggers give them: anywhere, up to the NUL that closes a value."""
    batch = Batch.of_texts(texts)
    ends = np.array(sorted(data.draw(st.lists(st.integers(1, len(batch.utf8)), min_size=1, max_size=12))))
    return batch, batch.starts.searchsorted(np.maximum(ends - 1, 1), "right") - 1, ends


def decoded(data):
    return data.decode("utf-8", "surrogatepass")


@given(TEXTS, st.integers(1, 9))
def test_lengths_are_code_points(texts, times):
    batch = Batch.of_texts([text * times for text in texts])
    assert lengths_of(batch)[batch.values].tolist() == [len(text) * times for text in texts]


@given(TEXTS, st.integers(1, 12), st.integers(0, 5), st.data())
def test_stretches_hold_whole_tokens_within_reach_of_every_spot(texts, reach, margin, data):
    batch, values, ends = spots_in(texts, data)
    ends, points = code_points_at(batch, values, ends)
    assert points.tolist() == [len(decoded(batch.utf8[a:b])) for a, b in zip(batch.starts[values], ends, strict=True)]
    rows = stretches_around(batch, values, np.zeros_like(values), ends, points, np.full_like(values, reach), margin)
    read = set()
    for spot, first, last, offset, start, end in rows.tolist():
        text = batch.text_of(values[spot])
        assert offset == max(offset + start - margin, 0)
        assert decoded(batch.utf8[first:last]) == text[offset : offset + end + margin]
        assert not re.match(r"[\w+/=.~%-]", text[offset + end :], re.ASCII)
        own = {(values[spot], place) for place in range(offset + start, offset + end)}
        assert read.isdisjoint(own)
        read |= own
    for value, point in zip(values, points, strict=True):
        near = range(max(point - reach, 0), min(point + reach, len(batch.text_of(value))))
        assert {(value, place) for place in near} <= read


@given(TEXTS, st.integers(1, 9), st.data())
def test_the_text_around_a_spot_is_folded_as_the_rules_see_it(texts, reach, data):
    batch, values, ends = spots_in([text.replace("ー", "3ー") for text in texts], data)
    folded, firsts, lasts = folded_around(batch, values, ends, reach + 2, reach)
    for value, point, first, last in zip(values, code_points_at(batch, values, ends)[1], firsts, lasts, strict=True):
        assert fold(batch.text_of(value))[max(point - reach, 0) : point + reach] in decoded(folded[first : last - 1])


@given(TEXT, st.integers(1, 9), st.data())
def test_letters_lead_back_to_their_text(text, times, data):
    found = Letters.of(text := text * times)
    assert found.letters.decode() == re.sub(r"[^a-z0-9\0]", "", fold(text).lower())
    assert found.may_hold_a_digest == bool(re.search("[0-9a-fA-F]{32}", text))
    assert found.may_hold_an_escape or view.unescaped(text).text == text
    start = data.draw(st.integers(0, len(found.letters)))
    cores = [found.letters[start : start + data.draw(st.integers(0, 70))] + more for more in (b"7", b"", b"fa")]
    for some in (cores[:1], cores[1:2], cores[::2]):
        sought = b"".join(core + b" " for core in some)
        assert Letters.of(text, sought).holds_a_core == any(core in found.letters for core in some)
    [(first, last)] = found.spans_holding([(start, start + 5)])
    assert len(Letters.of(text[:first]).letters) <= start
    assert len(Letters.of(text[:last]).letters) >= min(start + 5, len(found.letters))


@given(TEXTS)
def test_every_long_word_is_kept_in_its_place(texts):
    def word_ends(data):
        return [(word.end(), 0) for word in re.finditer(rb"[A-Za-z0-9]{23,}", data)]

    batch = Batch.of_texts(texts)
    assert set(long_runs.near_long_words(batch, word_ends)) >= set(word_ends(batch.utf8))


@given(TEXTS)
def test_every_unbroken_run_is_kept_with_its_margins(texts):
    batch = Batch.of_texts(texts)
    kept = long_runs.near_unbroken_runs(batch).data
    for run in re.finditer(rb"[%-\x7f]{23,}", batch.utf8):
        assert batch.utf8[max(run.start() - 64, 0) : run.end() + 32] in kept


SLOW = PatternSet(compile_patterns(SLOW_TRIGGERS))
FILLERS = st.sampled_from([*PIECES, *",;\t|\n:'\"", "word ", "X" * 40, "Ä" * 33])
MATCHES = st.one_of([st.from_regex(pattern.encode(), fullmatch=True) for pattern in SLOW_TRIGGERS])


@settings(max_examples=300)
@given(st.lists(FILLERS.map(encode) | MATCHES | MATCHES.map(lambda match: match[:-2]), max_size=14))
def test_slow_triggers_fire_in_the_narrowed_text_just_as_in_the_whole(pieces):
    utf8 = b"".join([b"\0", *pieces, b"\0"])
    assert where_slow_triggers_can_match(utf8).search(SLOW.ends) == SLOW.ends(utf8)


@pytest.mark.parametrize(
    "match", ["=" + "zoo " * 12, "\n " + "umbrella " * 12, "a,b\nc,d", ";b\n;d", "aWxzZUBtb29yLmQ= ", "\0i\0l\0s\0e\0"]
)
def test_a_slow_trigger_fires_wherever_the_masks_are_cut(match):
    for before in range(130):
        for after in (0, 1, 70):
            utf8 = encode(f"\0{'.' * before}{match}{'.' * after}\0")
            assert where_slow_triggers_can_match(utf8).search(SLOW.ends) == SLOW.ends(utf8) != []


@pytest.mark.parametrize("way_to_run", ["compiled"], indirect=True)
def test_the_trigger_for_bare_seed_phrases_is_narrowed():
    triggers = {rule.get("id"): rule.get("trigger") for path in shipped_packs() for rule in Pack.from_yaml(path).rules}
    quick, slow = apart(triggers["seed-phrase"])
    assert slow
    assert f"{quick}|{slow}" == triggers["seed-phrase"]
    assert apart(f"(?i)seed|{slow}") == (f"(?i)seed|{slow}", "")


@pytest.mark.parametrize("way_to_run", ["compiled"], indirect=True)
def test_machine_code_is_stored_and_made_again_if_it_is_damaged(tmp_path):
    script = (
        "import sys; from privsieve.detect.text.folded_bytes import Letters;"
        "print(Letters.of('A b ' * 9999).letters[:4].decode(), 'numba' in sys.modules)"
    )

    def output():
        environment = os.environ | {"PRIVSIEVE_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
        return subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True).stdout

    assert [output(), output()] == ["abab True\n", "abab False\n"]
    [stored] = (tmp_path / "kernels").iterdir()
    stored.write_bytes(stored.read_bytes()[:-40])
    assert output() == "abab True\n"


@pytest.mark.parametrize("way_to_run", ["compiled"], indirect=True)
def test_an_array_of_another_kind_is_refused():
    with pytest.raises(TypeError, match="contiguous array of int64"):
        code_points_at(Batch.of_texts(["text"]), np.zeros(1, np.int32), np.ones(1, np.int64))
