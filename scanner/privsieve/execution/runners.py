"""Running a step's tasks, and what becomes of one that fails."""

import os
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Generic, NamedTuple, Protocol, TypeVar

from privsieve.core.errors import PrivsieveError, UsageError, describe
from privsieve.resources.owners.site import Site, Uses, working_at

Task = TypeVar("Task")
Result = TypeVar("Result")


class Failure(NamedTuple):
    cause: str
    stops_the_job: bool = False


KILLED = Failure("it crashes its worker every time, perhaps for lack of memory")


class Progress(Protocol):
    def __call__(self, step: str, done: int, total: int) -> None: ...


def no_progress(step: str, done: int, total: int) -> None:
    """For callers that show none."""


def prefers_gpu(function: Callable[[Task], Result]) -> Callable[[Task], Result]:
    """Marks a step that does little but run a model. A cluster gives it to the nodes that have a GPU."""
    vars(function)["prefers_gpu"] = True
    return function


def guarded(function: Callable[[Task], Result], task: Task) -> Result | Failure:
    """Nothing is raised, because a scheduler would log the exception's text, and that may quote the corpus."""
    try:
        return function(task)
    except Exception as error:
        if os.environ.get("PRIVSIEVE_TRACEBACK") and not isinstance(error, PrivsieveError):
            traceback.print_exc()
        return Failure(describe(error), stops_the_job=isinstance(error, UsageError))


class _AtSite(Generic[Task, Result]):
    """A step's function that may use the job's owners, and also gives the devices that its models ran on."""

    def __init__(self, function: Callable[[Task], Result], site: Site | None) -> None:
        self._function, self._site = function, site
        self.__name__, self.prefers_gpu = getattr(function, "__name__", "task"), hasattr(function, "prefers_gpu")

    def __call__(self, task: Task) -> tuple[Result, Uses]:
        with working_at(self._site) as uses:
            return self._function(task), uses


class Runner(ABC):
    """Runs a plain function on each task. Tasks carry paths and settings, never records or keys."""

    def __init__(self, progress: Progress = no_progress, site: Site | None = None) -> None:
        """Without a `site`, each process runs the models that it needs."""
        self._progress, self._site = progress, site
        self._uses = Uses()

    @property
    def devices(self) -> dict[str, list[str]]:
        """By model, where it has run."""
        return {model: [device for _, device in uses] for model, uses in groupby(sorted(self._uses), itemgetter(0))}

    @abstractmethod
    def _execute(
        self, function: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """Every task with its outcome, in any order."""

    def attempt(
        self, label: str, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """Like `map`, but the other tasks go on when one fails."""
        if not (listed := list(tasks)):
            return iter(())
        self._progress(label, 0, len(listed))
        return self._noted(label, len(listed), self._execute(_AtSite(function, self._site), listed))

    def _noted(
        self, label: str, total: int, outcomes: Iterator[tuple[Task, tuple[Result, Uses] | Failure]]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        for done, (task, outcome) in enumerate(outcomes, 1):
            if not isinstance(outcome, Failure):
                self._uses |= outcome[1]
                yield task, outcome[0]
            elif outcome.stops_the_job:
                raise UsageError(outcome.cause)
            else:
                yield task, outcome
            self._progress(label, done, total)

    def map(self, label: str, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Results in any order. A task that fails raises PrivsieveError. `label` names the progress bar.

        Local workers begin at once, so a caller may do something else before it asks for the first result.
        """
        return (_insisting(label, outcome) for _, outcome in self.attempt(label, function, tasks))


def _insisting(label: str, outcome: Result | Failure) -> Result:
    if isinstance(outcome, Failure):
        raise PrivsieveError(f"{label} failed: {outcome.cause}")
    return outcome


class InlineRunner(Runner):
    """Runs tasks one after another in this process."""

    def _execute(
        self, function: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        return ((task, guarded(function, task)) for task in tasks)
