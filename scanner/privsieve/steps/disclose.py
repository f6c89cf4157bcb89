"""The disclose step: the release's documents, from the run's result and the audit's tables alone."""

from privsieve.accounting.build import build_disclosure
from privsieve.accounting.results import RunResult
from privsieve.accounting.second_opinion import opinion_figures
from privsieve.accounting.totals import Totals
from privsieve.audit.workspace import Workspace
from privsieve.disclosure.card import render_card
from privsieve.disclosure.croissant import render_croissant
from privsieve.disclosure.history import with_edition
from privsieve.disclosure.leakage_sections import with_leakage
from privsieve.disclosure.model import Disclosure
from privsieve.disclosure.page import render_page
from privsieve.steps.canaries import stored_canaries
from privsieve.steps.leakage_results import fitting_results
from privsieve.steps.second_opinion import stored_opinion


def disclosure_of(result: RunResult, workspace: Workspace, totals: Totals) -> Disclosure:
    disclosure = build_disclosure(result, totals, stored_canaries(workspace))
    if opinion := stored_opinion(result, workspace):
        remains = disclosure.remains.model_copy(update={"second_opinion": opinion_figures(opinion, result)})
        disclosure = disclosure.model_copy(update={"remains": remains})
    disclosure = with_edition(disclosure, result.stated_edition)
    tested = fitting_results(result, workspace)
    return with_leakage(disclosure, tested.models, tested.outdated)


def documents(result: RunResult, workspace: Workspace, totals: Totals) -> dict[str, bytes]:
    """By name. The same run gives the same bytes."""
    disclosure = disclosure_of(result, workspace, totals)
    texts = {
        "disclosure.json": disclosure.model_dump_json(indent=1) + "\n",
        "disclosure.html": render_page(disclosure),
        "README.md": render_card(disclosure),
        "croissant.json": render_croissant(disclosure),
    }
    return {name: text.encode() for name, text in texts.items()}
