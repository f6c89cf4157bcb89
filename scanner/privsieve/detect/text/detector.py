"""The detector of personal data and secrets in text: rules and, beyond `fast`, a model for names."""

from collections.abc import Collection, Mapping

from privsieve.core.batch import Batch
from privsieve.core.detectors import Span
from privsieve.core.findings import Category
from privsieve.core.settings import Device, Profile
from privsieve.detect.text import exemptions, scope
from privsieve.detect.text.candidates import RuleHit
from privsieve.detect.text.engine import Engine
from privsieve.detect.text.folding import Placeholders
from privsieve.detect.text.rulebook import RuleBook
from privsieve.detect.text.selection import all_rules, chosen_rules
from privsieve.detect.text.settings import TextSettings
from privsieve.detect.text.spans import disjoint


class RuleDetector:
    """One per process, for one thread at a time."""

    name = "text-rules"

    def __init__(
        self,
        settings: TextSettings,
        profile: Profile,
        models_dir: str | None = None,
        device: Device = "auto",
        more_types: Collection[str] = (),
    ) -> None:
        """`more_types` are those of other detectors, whose placeholders are no findings either."""
        self.book = RuleBook.load(settings, profile != "fast", more_types)
        every_rule = all_rules(self.book, settings)
        self.rules = chosen_rules(every_rule, settings, profile)
        placeholders = Placeholders([*(rule.type for rule in every_rule.values()), *more_types])
        self.engine = Engine(self.book, list(self.rules.values()), settings.regions, placeholders)
        self._people = None
        if profile != "fast":
            from privsieve.detect.text.people.finder import PeopleFinder

            self._people = PeopleFinder(self.engine, self.rules, settings, profile == "deep", models_dir, device)
        self.version = self.book.digest
        self.types: Mapping[str, Category] = {rule.type: rule.category for rule in self.rules.values()}
        models = self._people.versions if self._people else {}
        self.components = scope.versions(self.version, settings, profile) | models
        self.not_checked = tuple(scope.not_checked(every_rule, self.rules, profile))

    def hits(self, batch: Batch) -> dict[int, list[RuleHit]]:
        """By string index, disjoint and in order. Unlike spans, they say why."""
        hits = {
            index: disjoint(found, batch[index]) if len(found) > 1 else found
            for index, found in self.engine.scan(batch).items()
        }
        hits = self._people.complete(batch, hits) if self._people else hits
        exemptions.note(batch, self.engine.exempt, hits, self.book.samples)
        return hits

    def find(self, texts: Batch) -> dict[int, list[Span]]:
        return {index: list(map(as_span, hits)) for index, hits in self.hits(texts).items()}


def as_span(hit: RuleHit) -> Span:
    rule = hit.rule
    return Span(
        hit.start, hit.end, rule.type, hit.score, rule.id, hit.audience, hit.severity, hit.value, hit.linked, hit.topic
    )
