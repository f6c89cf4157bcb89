import numpy as np
import pytest

from privsieve.measures.benchmarks.verdicts import judge_benchmark
from privsieve.measures.coverage.estimate import measure
from privsieve.measures.coverage.reference import calibrate, load_pack, write_pack
from privsieve.measures.coverage.verdict import judge_coverage
from privsieve.measures.embeddings import gpu_search, search
from privsieve.measures.embeddings.embedded import Embedded, EncoderId
from privsieve.measures.embeddings.pooling import unit
from privsieve.measures.embeddings.search import VectorSearch
from privsieve.measures.report import CurvePoint

ENCODER = EncoderId("text", "invented", "0")
TOPICS = unit(np.random.default_rng(0).normal(size=(400, 64)))
MEDICINE = range(390, 400)


def about(topics, count, seed, spread=0.09):
    rng = np.random.default_rng(seed)
    return unit(TOPICS[rng.choice(topics, count)] + rng.normal(0, spread, (count, 64)))


def embedded(vectors, owners=None):
    return Embedded(ENCODER, vectors, np.arange(len(vectors)) if owners is None else owners)


def reference_of(vectors, owners=None, domains=None):
    sample = embedded(vectors, owners)
    return calibrate(sample, domains or [None] * len(sample.leads), len(vectors), 0, "cpu")


@pytest.fixture(scope="module")
def web():
    return reference_of(
        about(range(30), 2000, 1), domains=["big.example"] * 1500 + [f"{n}.example" for n in range(500)]
    )


def test_more_of_the_corpus_scores_one_and_another_domain_nothing(web):
    same = measure(embedded(about(range(30), 300, 2)), [None] * 300, web)
    other = measure(embedded(about(MEDICINE, 300, 3)), [None] * 300, web)
    assert (same.verdict, other.verdict) == ("in-distribution", "not seen in this sample")
    assert same.coverage > 0.9
    assert other.coverage == other.low == 0 < other.high < 0.05
    assert [point.sample_size for point in same.curve] == [112, 225, 450, 900, 1800]
    assert min(point.control for point in same.curve) > 0.8
    assert sum(same.histogram.benchmark) == 300
    assert list(same.by_domain) == ["big.example", "(other)"]


def test_classes_are_measured_apart_and_small_ones_are_not_named(web):
    items = embedded(np.concatenate([about(range(30), 200, 2), about(MEDICINE, 303, 3)]))
    mixed = measure(items, ["web"] * 200 + ["clinic"] * 300 + ["rare"] * 3, web)
    assert mixed.verdict == "partly covered"
    assert {name: round(part.coverage) for name, part in mixed.by_class.items()} == {"clinic": 0, "web": 1}


def test_duplicates_and_a_records_own_passages_do_not_raise_the_bar():
    vectors = about(range(30), 500, 1)
    passages = unit(np.repeat(vectors, 20, axis=0) + np.random.default_rng(0).normal(0, 0.04, (10_000, 64)))
    items = embedded(about(range(30), 300, 2))
    assert measure(items, [None] * 300, reference_of(np.tile(vectors, (3, 1)))).coverage > 0.85
    assert measure(items, [None] * 300, reference_of(passages, np.repeat(np.arange(500), 20))).coverage > 0.85
    assert reference_of(np.tile(vectors[:1], (50, 1))) is None


def test_a_medical_slice_of_a_thousandth_shows_only_as_the_sample_grows():
    corpus = np.concatenate([about(range(390), 39_960, 1), about(MEDICINE, 40, 2, spread=0.075)])
    np.random.default_rng(3).shuffle(corpus)
    items = embedded(about(MEDICINE, 300, 4, spread=0.075))
    small, large = (measure(items, [None] * 300, reference_of(corpus[:size])) for size in (1000, 40_000))
    assert small.verdict == "not seen in this sample"
    assert "not ruled out" in small.reason
    assert large.coverage > max(0.25, large.curve[0].coverage + 0.2)
    assert large.verdict != "not seen in this sample"


@pytest.mark.parametrize(
    ("earlier", "last", "control", "items", "verdict"),
    [
        (0.7, (0.6, 0.7, 0.8), 1, 100, "in-distribution"),
        (0.7, (0.55, 0.65, 0.75), 1, 100, "inconclusive"),
        (1.0, (0.6, 0.7, 0.8), 1, 100, "inconclusive"),
        (0.7, (0.3, 0.4, 0.5), 1, 100, "inconclusive"),
        (0.4, (0.3, 0.4, 0.5), 1, 100, "partly covered"),
        (0.1, (0.3, 0.4, 0.5), 1, 100, "inconclusive"),
        (0.1, (0.05, 0.1, 0.2), 1, 100, "not seen in this sample"),
        (0.1, (0.05, 0.15, 0.3), 1, 100, "inconclusive"),
        (0.0, (0.1, 0.15, 0.2), 1, 100, "inconclusive"),
        (0.0, (0.0, 0.0, 0.1), 0.3, 100, "inconclusive"),
        (0.7, (0.6, 0.7, 0.8), 1, 5, "inconclusive"),
    ],
)
def test_cut_offs(earlier, last, control, items, verdict):
    first = CurvePoint(coverage=earlier, low=0, high=1, sample_size=250, control=1)
    final = CurvePoint(low=last[0], coverage=last[1], high=last[2], sample_size=1000, control=control)
    assert judge_coverage([first, first, final], items)[0] == verdict


def test_a_few_short_matches_are_no_contamination():
    verdicts = [judge_benchmark(1000, copied, long, 5, None)[0] for copied, long in ((0, 0), (3, 0), (10, 0), (1, 1))]
    assert verdicts == ["inconclusive", "inconclusive", "contaminated", "contaminated"]


def test_a_pack_names_no_small_site(tmp_path, web):
    with (tmp_path / "web.pspack").open("wb") as sink:
        write_pack(sink, {"text": web})
    assert set(load_pack(str(tmp_path / "web.pspack"))["text"].domains) == {"big.example", "(other)"}


def test_approximate_search_states_its_true_recall():
    vectors, queries = about(range(400), 20_000, 1, 0.15), about(range(400), 1000, 2, 0.15)
    exact, approximate = VectorSearch(vectors), VectorSearch(vectors, largest_exact=1000)
    agreeing = np.mean(exact.nearest(queries, 1)[1] == approximate.nearest(queries, 1)[1])
    assert exact.recall is None
    assert agreeing > 0.9
    assert approximate.recall == pytest.approx(agreeing, abs=0.05)
    assert VectorSearch(vectors[:2]).nearest(queries, 5)[1].shape == (1000, 2)


@pytest.mark.parametrize("stored_as", [np.float16, np.float32])
def test_the_pytorch_product_agrees_with_faiss(monkeypatch, stored_as):
    monkeypatch.setattr(search, "_BLOCK", 700)
    vectors, queries = about(range(400), 2000, 1).astype(stored_as), about(range(400), 50, 2)
    expected = VectorSearch(vectors).nearest(queries, 3)
    monkeypatch.setattr(search, "_is_on_gpu", lambda device: True)
    found = VectorSearch(vectors).nearest(queries, 3)
    assert np.array_equal(found[1], expected[1])
    assert np.allclose(found[0], expected[0], atol=1e-5)


def test_a_full_gpu_leaves_the_search_to_the_cpu_unless_it_was_asked_for(monkeypatch):
    def full(*_):
        raise RuntimeError("CUDA error: out of memory")

    monkeypatch.setattr(gpu_search, "on_gpu", lambda *_: True)
    monkeypatch.setattr(gpu_search.ExactSearch, "_search", full)
    assert [gpu_search.ExactSearch(device).device for device in ("auto", "cuda")] == ["cpu", "cuda"]
