"""Imported by the server that local workers are forked from. It does once what each of them would do first."""

import atexit
import os
from importlib import import_module

from privsieve.stages.startup import importing, spare_pandas

with importing():
    for _name in ("privsieve.stages.curate", "privsieve.stages.canaries", "privsieve.stages.cluster"):
        import_module(_name)
    spare_pandas()
    import_module("pyarrow.parquet")
    import_module("distributed.versions").get_versions()
    import_module("privsieve.detect.text.checks").load_all()

# The server has nothing to put away, and whoever reads the command's output waits for it to end.
atexit.register(os._exit, 0)
