"""Which strings may spell out an image. Ordinary text takes this path, so it is all native passes."""

import threading
from weakref import WeakKeyDictionary

import hyperscan
import numpy as np

from privsieve.core.batch import Batch
from privsieve.detect.long_runs import near_unbroken_runs
from privsieve.detect.narrowing import Matches
from privsieve.imaging.kinds import CLUES

_local = threading.local()
_searched: WeakKeyDictionary[Batch, list[int]] = WeakKeyDictionary()


def values_with_clues(batch: Batch) -> list[int]:
    """One native pass over the batch, whoever asks."""
    if (values := _searched.get(batch)) is None:
        ends = [end for end, _ in near_unbroken_runs(batch).search(clue_ends)]
        values = _searched[batch] = np.unique(batch.starts.searchsorted(ends, "right") - 1).tolist() if ends else []
    return values


def clue_ends(utf8: bytes) -> Matches:
    if not hasattr(_local, "clues"):
        database = hyperscan.Database()
        database.compile([clue.encode() for clue in CLUES], ids=[0] * len(CLUES), literal=True)
        _local.clues = database
    ends: Matches = []
    _local.clues.scan(utf8, lambda number, start, end, flags, context: ends.append((end, number)))
    return ends
