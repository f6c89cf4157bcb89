"""`privsieve disclose`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from privsieve.cli import options as o
from privsieve.cli.options import Text, Texts, option
from privsieve.core.errors import PrivsieveError, UsageError

if TYPE_CHECKING:
    from privsieve.job import Job


def _print_schema(asked: bool) -> None:
    if asked:
        from privsieve.disclosure.schema import json_schema

        print(json_schema(), end="")
        raise typer.Exit


def _is_statement(assignment: str) -> bool:
    key = assignment.partition("=")[0]
    is_of_a_source = key.startswith("sources.") and key.count(".") == 2 and not key.endswith((".path", ".policy"))
    return is_of_a_source or key.startswith("disclosure.")


def _restated(job: "Job", config: str | None, assignments: list[str]) -> "Job":
    """With the statements of a job file, and then those of --set."""
    from_file = o.build_job(o.job_file(config), {}, source=config or "settings")
    named = [*from_file.sources, *(one.split(".")[1] for one in assignments if one.startswith("sources."))]
    if name := next((name for name in named if name not in job.sources), None):
        raise UsageError(f"the run had no source named {name}; to add one, run the job again")
    stated = job.model_dump(include={"disclosure", "sources"})
    stated["disclosure"] |= from_file.disclosure.model_dump(exclude_unset=True)
    for name, source in from_file.sources.items():
        stated["sources"][name] |= source.model_dump(exclude_unset=True, exclude={"path", "policy"})
    new = o.build_job(stated, {}, assignments=assignments)
    return job.model_copy(update={"disclosure": new.disclosure, "sources": new.sources})


def disclose(
    out: o.OutputFolder,
    audit_dir: o.AuditDir = None,
    assignments: Annotated[Texts, option("--set", "KEY=VALUE", "A statement, such as disclosure.epsilon=8.")] = None,
    config: Annotated[Text, option("--config", "JOB.yaml", "Take the statements in this job file.")] = None,
    merge_card: Annotated[Text, option("--merge-card", "README.md", "Also put the section into this card.")] = None,
    eu_summary: Annotated[
        bool, typer.Option("--eu-summary", help="Also draft the EU's public summary of training content.")
    ] = False,
    name_domains: Annotated[Text, option("--name-domains", "FILE", "Domains that the EU summary may name.")] = None,
    workers: Annotated[int, option("--workers", "N", "Count on local workers, for a very large audit.")] = 0,
    scheduler: Annotated[Text, option("--scheduler", "ADDRESS", "Count on a running Dask cluster.")] = None,
    schema: Annotated[
        bool,
        typer.Option(
            "--schema", help="Print the JSON Schema of disclosure.json.", callback=_print_schema, is_eager=True
        ),
    ] = False,
) -> None:
    """Make a run's disclosure again from its audit, without reading the corpus."""
    from contextlib import ExitStack

    from privsieve.accounting.shuffling import count_run
    from privsieve.audit import lock
    from privsieve.cli.progress import progress_display
    from privsieve.disclosure.card import merge_section, read_card, section_of, write_card
    from privsieve.execution.startup import spare_pandas
    from privsieve.resources import storage
    from privsieve.steps import eu_summary as eu
    from privsieve.steps import publish
    from privsieve.steps.pipeline import open_runner

    spare_pandas()
    given = [
        assignment if "." in assignment.partition("=")[0] else f"disclosure.{assignment}"
        for assignment in assignments or ()
    ]
    if others := [assignment.partition("=")[0] for assignment in given if not _is_statement(assignment)]:
        raise UsageError(
            f"only disclosure.* settings and what is stated of a source can change after a run; for {others[0]}, "
            "run the job again"
        )
    if name_domains and not eu_summary:
        raise UsageError("--name-domains is for the EU summary; add --eu-summary")
    reviewed = eu.read_reviewed(name_domains) if name_domains else []
    _, workspace = publish.load_result(out, audit_dir)
    if merge_card and storage.normalise(merge_card).startswith(f"{workspace.release}/"):
        raise UsageError("the release's own card is written anew; name a card outside the release")
    with lock.holding(workspace), progress_display() as progress, ExitStack() as stack:
        result, _ = publish.load_result(out, audit_dir)  # again, now that no job can change it
        if eu_summary:
            eu.refuse_edited_draft(workspace)
        result.job = _restated(result.job, config, given)
        where = result.job.model_copy(update={"workers": workers, "scheduler": scheduler})
        runner = stack.enter_context(open_runner(where, len(result.shards), progress))
        publish.publish(result, workspace, count_run(result, workspace, runner))
        if merge_card:
            section = section_of(storage.read_bytes(f"{workspace.release}/README.md").decode())
            write_card(Path(merge_card), merge_section(read_card(Path(merge_card)), section))
            print(f"Merged into {merge_card}")
        drafted = eu.draft_eu_summary(result, workspace, runner, reviewed) if eu_summary else None
    print(f"Disclosure: {out.rstrip('/')}/release/disclosure.html")
    if drafted:
        print(f"EU summary: {drafted.url} (a draft, with {drafted.open_items} items for you to state)")
        if drafted.withheld:
            print(f"Leading domains withheld as possibly personal: {drafted.withheld:,}, in {drafted.withheld_url}")
    if not result.complete:
        raise PrivsieveError("the release is incomplete and will not verify; the disclosure says what is missing")
