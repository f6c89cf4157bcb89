"""Imported by the fork server alone: what nearly every worker would otherwise load for its first shard."""

import gc
from importlib import import_module
from pkgutil import resolve_name

from privsieve.execution import startup

_CHECKS = ("emails", "held", "labelled", "messengers", "network", "numbers", "phones", "secrets", "wallets")
_MODULES = (
    *(f"detect.text.checks.{name}" for name in _CHECKS),
    *("detect.consent.signals", "detect.visual.sidecars", "formats.arrow.parquet", "formats.json.lines"),
    *("formats.json.one_shape", "cli.main", "execution.pool", "measures.registry", "steps.curate"),
)
_LIBRARIES = ("llvmlite.binding", "numpy.char", "numpy.ma", "stdnum.iban")

startup.collect_seldom()
startup.spare_pandas()
for name in (*(f"privsieve.{module}" for module in _MODULES), *_LIBRARIES):
    import_module(name)
resolve_name("privsieve.detect.text.regions:load_usual_plans")()
for model in ("sieve.settings:SieveSettings", "policy.model:Policy"):
    resolve_name(f"privsieve.{model}").model_rebuild()
gc.freeze()  # or a collection in a worker copies the pages that it shares with the server
