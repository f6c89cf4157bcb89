"""The disclosure: aggregates only, never a value, a fingerprint or a local path."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from privsieve.audit.editions import EarlierRelease
from privsieve.core.findings import Category, RecordTier, Severity
from privsieve.disclosure.leakage import ModelLeakage
from privsieve.disclosure.second_opinion import SecondOpinion
from privsieve.disclosure.source_statement import SourceStatement
from privsieve.disclosure.statement import Statement
from privsieve.measures.report import BenchmarkReport, DuplicateReport

Status = Literal["incomplete", "audit only", "findings remain", "exceptions kept", "curated", "nothing found"]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Change(_Part):
    """A count before and after curation. If no shards were written, `after` is what the policy would leave."""

    before: int = 0
    after: int = 0


class Dataset(_Part):
    """As the publisher states it."""

    name: str | None
    url: str | None
    license: str | None
    version: str | None = None
    date: str | None = None
    """Unless stated, these count from the releases before, and give the day on which this one was first written."""
    previous_release_sha256: str | None = None


class ReleaseVerdict(_Part):
    status: Status
    """The first that applies, in the order listed."""
    headline: str
    reasons: list[str]


class Outcomes(_Part):
    """Kept, changed, dropped and unreadable add up to the total."""

    total: int
    kept: int
    changed: int
    dropped: int
    unreadable: int
    images: int

    @property
    def released(self) -> int:
        return self.kept + self.changed


class TypeFigures(_Part):
    category: Category
    findings: Change
    records: Change
    distinct_values: Change | None
    """Null for a type that has no value to compare, such as a face."""
    most_repeated: Change | None
    """The most records that hold one value."""


class Group(_Part):
    records: int
    """Readable records, before curation."""
    records_with_findings: Change
    findings: Change


class Repeats(_Part):
    """Distinct values that occur in `fewest` to `most` records."""

    fewest: int
    most: int | None
    values: Change


class Findings(_Part):
    total: Change
    records: Change
    """Records with at least one finding."""
    by_type: dict[str, TypeFigures]
    by_severity: dict[Severity, Change]
    records_by_tier: dict[RecordTier, Change]
    by_language: dict[str, Group]
    """By the language that records declare."""
    by_domain: dict[str, Group]
    smallest_group: int
    """A language needs this many records to be named; a domain, this many flagged records and distinct identifiers."""
    repeats: list[Repeats]
    most_records_per_identifier: Change
    """The most records that hold one personal identifier."""

    @property
    def exposing_records(self) -> Change:
        """Records with a detected personal identifier or secret."""
        exposing = [change for tier, change in self.records_by_tier.items() if tier != "none"]
        return Change(before=sum(c.before for c in exposing), after=sum(c.after for c in exposing))


class Source(_Part):
    """One source of the corpus. Files that are in none are listed as `(no source)`."""

    stated: SourceStatement
    policy: str
    policy_sha256: str
    records: Outcomes
    input_bytes: int
    released_bytes: int | None
    """Of the files as they are stored. Null if no shards were written."""
    text_bytes: Change
    words: Change
    """Of the records' main text as it came in. `after` leaves out the records that the policy drops."""
    images: Change
    licenses: dict[str, Change]
    """Records by the licence that they declare."""
    findings: Change
    by_type: dict[str, Change]
    exempted: dict[str, int]
    drops: dict[str, int]


class OptOuts(_Part):
    records: Change
    """Records with an opt-out signal, on a list, or without the required licence or consent."""
    lists: list[str]
    """The kinds of list that were applied."""
    without_url: int
    """Records to which robots.txt snapshots and block lists could not be applied."""
    without_snapshot: int
    """Records whose site had no robots.txt snapshot."""


class Action(_Part):
    """What one policy rule did about one type. For overlap, `type` is the benchmark."""

    policy_rule: str
    action: str
    category: str
    type: str
    findings: int
    characters: int
    """Replaced or stripped."""


class Benchmark(BenchmarkReport):
    """The inherited figures describe the corpus as it came in. To be named, a domain must meet `smallest_group`."""

    copied_items_after: int
    matched_records_after: int


class Duplicates(DuplicateReport):
    """The inherited figures describe the corpus as it came in."""

    copies_after: int


class PeopleOfSize(_Part):
    """People who have `fewest` to `most` records."""

    fewest: int
    most: int | None
    people: Change


class People(_Part):
    """A person is a set of records that are joined, directly or through others, by personal identifiers."""

    max_per_person: int | None
    """The cap that the job applied."""
    people: Change
    records: Change
    """Those tied to a person. A released record counts even if its identifier was replaced."""
    other_records: Change
    """Those with no detected identifier that joins records, which no cap bounds."""
    most_records: Change
    """Of one person."""
    sizes: list[PeopleOfSize]
    shared_values: int
    """Values that tie nobody because they stand beside many different people's own identifiers."""
    most_records_per_shared_value: int
    caveat: str


class Rescan(_Part):
    """Each changed record is scanned again until the policy has nothing left to change."""

    records: int
    removed: dict[str, int]
    """By type, findings that an edit exposed. They were removed too, and are in no other count."""
    kept: dict[str, int]
    """By type, what the last rescan saw and the policy keeps."""


class Interval(_Part):
    low: float
    high: float


class Caught(_Part):
    planted: int
    caught: int
    recall: Interval
    """The 95% Wilson interval."""


class Canaries(Caught):
    """Invented values of one type, planted in an in-memory sample of the corpus."""

    found_in_corpus: int
    likely_missed: Interval | None
    """A floor: it counts only values in formats that the rules know. Null if no canary was caught."""


class AfterCuration(_Part):
    rescan: Rescan | None
    """Null if no shards were written."""
    canaries: dict[str, Canaries]
    likely_missed: Interval | None
    """A floor: the sum over the types with canaries. Null if there is no bound."""
    assumptions: list[str]
    canaries_by_surroundings: dict[str, Caught] = {}
    second_opinion: SecondOpinion | None = None
    """Null unless a tagger read a sample of this very release."""


class Problem(_Part):
    kind: Literal["record", "shard", "file"]
    shard: str
    place: str | None
    cause: str


class Completeness(_Part):
    complete: bool
    tolerated_unreadable: float
    """The stated tolerance: a number of records (1 or more) or a share of them (below 1)."""
    problems: list[Problem]
    """Every unreadable shard and file, and the first few unreadable records of each shard."""
    excluded: dict[str, int]
    """By pattern, files and folders that were neither scanned nor released."""
    left_out: dict[str, int]
    """By reason, parts of shards that are not records and were not carried over."""
    renamed: list[str]
    """The new names of shards whose own name held a finding."""


class Versions(_Part):
    tool: str
    profile: str
    policy: str
    policy_sha256: str
    """Of the policy's rules, with those it extends, and then those of the sources' own policies."""
    components: dict[str, str]
    """Rule packs, models and indexes."""
    types: dict[str, Category]
    """Every type that was searched for."""


class Shard(_Part):
    name: str
    format: str
    source: str | None = None
    records: Outcomes
    findings: Change
    by_type: dict[str, Change]
    files: int
    bytes: int
    path: str | None
    """Within the release, if the shard is one file."""
    sha256: str | None
    """Of its one file or, for several, of their lines in `sha256sum`'s format, sorted by path."""


class Subset(_Part):
    """Released files that Hugging Face `datasets` loads with one call."""

    name: str
    builder: str
    splits: dict[str, list[str]]
    """By split, glob patterns within the release."""
    options: dict[str, Any]
    is_config: bool
    """It is among the card's `configs`, which must all have one builder."""


class Disclosure(_Part):
    """What privsieve found in a corpus, what it did, and what it cannot promise."""

    schema_version: Literal[1] = 1
    dataset: Dataset
    verdict: ReleaseVerdict
    not_checked: list[str]
    shards_written: bool
    records: Outcomes
    findings: Findings
    exempted: dict[str, int] | None = None
    """By type, the values that the publisher's allow-lists let through, in the corpus as it came in.

    Null if the scan, by 0.1.1, did not count them.
    """
    exempted_samples: dict[str, int] | None = None
    """The same for the built-in list of customary samples, such as addresses at example.com."""
    sources: dict[str, Source] = {}
    """Empty unless the job names its sources."""
    opt_outs: OptOuts
    drops: dict[str, int]
    """Dropped records by the first reason for each."""
    actions: list[Action]
    duplicates: Duplicates | None
    """Null if duplicates were not searched for."""
    people: People | None = None
    """Absent from the disclosures of 0.1.1."""
    benchmarks: dict[str, Benchmark]
    measures: dict[str, dict[str, int | float | str]] = {}
    """The figures of any further measures, by name."""
    remains: AfterCuration
    leakage: dict[str, ModelLeakage] = {}
    """By name, the language models that were tested on this run's findings."""
    differential_privacy: Statement
    completeness: Completeness
    versions: Versions
    release_sha256: str | None
    """Of the lines of all released shard files in `sha256sum`'s format, sorted by path."""
    history: list[EarlierRelease] = []
    """The releases before this one, the latest first."""
    shards: list[Shard]
    subsets: list[Subset] = []
