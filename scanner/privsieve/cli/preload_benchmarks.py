"""Imported by the fork server alone, for a job with benchmarks."""

import gc

import privsieve.measures.benchmarks.probe  # noqa: F401
from privsieve.measures.hashing.compiled import warm_up

warm_up()
gc.freeze()
