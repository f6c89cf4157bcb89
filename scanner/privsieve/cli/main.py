"""The `privsieve` command: it finds the subcommand, and turns failures into messages and exit codes."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING

from privsieve.cli.early_start import workers_at_a_glance
from privsieve.core.errors import PrivsieveError, describe
from privsieve.execution.startup import collect_seldom
from privsieve.version import __version__

if TYPE_CHECKING:
    import typer

# Each is a module of `privsieve.cli`, which holds a function of that name or, with subcommands, an `app`.
_COMMANDS = (
    "run",
    "check",
    "verify",
    "diff",
    "disclose",
    "status",
    "find",
    "removals",
    "review",
    "leakage",
    "explain",
    "rules",
    "models",
    "index",
    "compare",
    "demo",
)


def build_app(only: str | None = None) -> "typer.Typer":
    """With `only`, the other commands are not even imported."""
    import typer

    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback(invoke_without_command=True)
    def privsieve(version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
        """Audit and curate pretraining corpora: personal data, secrets, faces and benchmark overlap."""
        if version:
            print(f"privsieve {__version__}")
            raise typer.Exit

    for name in [only] if only in _COMMANDS else _COMMANDS:
        module = import_module(f"privsieve.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(getattr(module, str(name)))
    return app


def main() -> None:
    collect_seldom()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every package's metadata
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")  # or NumPy's idle threads spin through the start-up
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a batch job's locale may be ASCII
    try:
        with workers_at_a_glance(sys.argv[1:]):
            build_app(only=sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="privsieve")
    except Exception as error:
        if os.environ.get("PRIVSIEVE_TRACEBACK"):
            raise
        print(f"privsieve: {describe(error)}", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, PrivsieveError) else PrivsieveError.exit_code)
    finally:
        gc.freeze()  # or the exit spends up to half a second collecting what the system is about to take back
