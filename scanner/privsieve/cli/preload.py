"""Imported by the fork server alone: what nearly every worker would otherwise load for its first shard."""

import gc
from importlib import import_module

from privsieve.execution import startup

_MODULES = (
    *(f"detect.text.checks.{name}" for name in ("emails", "held", "network", "numbers", "phones", "secrets")),
    *("detect.consent.signals", "detect.visual.sidecars", "formats.arrow.parquet", "formats.json.lines"),
    *("cli.main", "execution.pool", "measures.registry", "steps.curate"),
)

startup.collect_seldom()
startup.spare_pandas()
for name in (*(f"privsieve.{module}" for module in _MODULES), "llvmlite.binding", "phonenumbers"):
    import_module(name)
gc.freeze()  # or a collection in a worker copies the pages that it shares with the server
