"""What is published about overlap: aggregates only, with small groups left out."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

from privsieve.core.findings import MatchTier

Modality = Literal["text", "image"]
OverlapVerdict = Literal["contaminated", "in-distribution", "partly covered", "not seen in this sample", "inconclusive"]

SMALLEST_GROUP = 10
"""A class with fewer items, or a source domain with fewer records, is not named."""
OTHER = "(other)"
"""Stands for the groups that are not named, and for records without a domain."""


class _Figures(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Coverage(_Figures):
    """Coverage with its 95% bootstrap interval."""

    coverage: float
    """The share of items with a corpus neighbour as close as the corpus's own lower quartile, over 0.75; at most 1."""
    low: float
    high: float


class CurvePoint(Coverage):
    sample_size: int
    """Corpus records searched. Each sample holds the smaller ones."""
    control: float
    """The coverage of held-out records of the corpus itself. About 1 when the measure is sound."""


class ClassCoverage(Coverage):
    items: int


class Histogram(_Figures):
    """Cosine similarity to the nearest corpus neighbour."""

    edges: list[float]
    """One more than there are counts."""
    benchmark: list[int]
    corpus: list[int]
    """The corpus's own records, without duplicates and passages of the same record."""


class ZeroShot(_Figures):
    """What the image encoder scores from the class names alone, with no private data at all."""

    accuracy: float
    majority: float
    """The accuracy of always naming the commonest class."""
    classes: int
    items: int


class Distribution(Coverage):
    """Whether the corpus holds data like the benchmark's, whether or not it holds the items."""

    verdict: OverlapVerdict
    """From coverage alone, so never `contaminated`."""
    reason: str
    modality: Modality
    encoder: str
    items: int
    """Benchmark items measured."""
    sample_size: int
    """Corpus records searched."""
    population: int
    """Corpus records of this modality, from which the sample was drawn."""
    seed: int
    quartile: float
    """The lower quartile of the corpus's own nearest-neighbour similarities."""
    curve: list[CurvePoint]
    """By growing sample size. The last point is the headline figure."""
    histogram: Histogram
    by_class: dict[str, ClassCoverage] = {}
    by_domain: dict[str, int] = {}
    """Covered items, by the source domain of their nearest neighbour."""
    zero_shot: ZeroShot | None = None
    search_recall: float | None = None
    """The measured recall of approximate search; absent if the search was exact."""


class SemanticSearch(_Figures):
    """How far the search for paraphrases, crops and look-alikes went."""

    encoder: str
    threshold: float
    """The cosine similarity from which a match is reported."""
    calibrated: bool
    """Whether the threshold was measured for this encoder."""
    records: int
    """Corpus records that were embedded and searched."""
    population: int
    search_recall: float | None = None
    """The lowest measured recall of approximate search; absent if the search was exact."""


class ClassMatches(_Figures):
    items: int
    copied_items: int


class ClassMentions(_Figures):
    """How many of the benchmark's class names the corpus's captions use."""

    mentioned: int
    classes: int
    captions: int


class BenchmarkReport(_Figures):
    """Matches are counted in the corpus as it came in, before any policy."""

    verdict: OverlapVerdict
    reason: str
    """One or two plain sentences."""
    items: int
    too_short: int = 0
    """Items too short to judge. They are neither matched nor clean."""
    with_instructions: int = 0
    """Items that hold instructions shared by many others. Those words do not count as overlap."""
    copied_items: int = 0
    """Items with an exact, contained or near match."""
    clean_items: int = 0
    """Items that were judged and have no match of any tier."""
    matched_records: int = 0
    items_by_tier: dict[MatchTier, int] = {}
    """Each item counts once, under its strongest tier."""
    records_by_tier: dict[MatchTier, int] = {}
    """Each record counts once, under its strongest tier."""
    by_class: dict[str, ClassMatches] = {}
    by_domain: dict[str, int] = {}
    """Matched records by source domain."""
    class_mentions: ClassMentions | None = None
    semantic: SemanticSearch | None = None
    distribution: Distribution | None = None


class ClusterSizes(_Figures):
    """Clusters of `smallest` to `largest` records, the kept one included."""

    smallest: int
    largest: int
    clusters: int
    records: int


class DuplicateReport(_Figures):
    """Repetition within the corpus as it came in. A copy is any record of a cluster but its first."""

    records: int
    """Records compared: those with text or an image."""
    exact_copies: int
    near_copies: int
    semantic_copies: int | None = None
    """Crops and re-edits, found by an image encoder and confirmed from pixels. Absent if no such encoder ran."""
    image_copies: int
    """The copies, of any tier, that hold an image."""
    clusters: int
    largest_cluster: int
    """The most records in one cluster; 0 if there is none."""
    sizes: list[ClusterSizes]
    threshold: float
    """The Jaccard similarity from which texts are near copies."""


class OverlapReport(_Figures):
    """What the measures found."""

    benchmarks: dict[str, BenchmarkReport] = {}
    duplicates: DuplicateReport | None = None
    """Absent if duplicates were not searched for."""
    versions: dict[str, str] = {}
    """Encoders, indexes and the text normalisation, by name."""
    not_checked: list[str] = []
    """Sentences on what the measures left out."""
    figures: dict[str, dict[str, int | float | str]] = {}
    """By measure, for those without a part of their own: what the disclosure shows as a plain table."""

    @classmethod
    def joined(cls, parts: Iterable["OverlapReport"]) -> "OverlapReport":
        whole = cls()
        for name, value in (member for part in parts for member in part if member[1]):
            known = getattr(whole, name)
            value = known | value if isinstance(known, dict) else known + value if isinstance(known, list) else value
            whole = whole.model_copy(update={name: value})
        return whole
