"""SPSS's tables for Cox regression and the log-rank test. Each block is a numbered model."""

from collections.abc import Sequence
from dataclasses import replace

from regdesk.analyses.common.headings import PERCENT, N, cells
from regdesk.analyses.generalized.tables import MINUS_TWO_LL, equation_table, test_cells
from regdesk.analyses.modelling.tables import model_table
from regdesk.analyses.survival.observed import Observed, log_rank_row
from regdesk.models.families.cox_fit import CoxModel
from regdesk.models.families.follow_up import FollowUp
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form
from regdesk.stats.estimates import FTest
from regdesk.stats.survival.residuals import Proportionality
from regdesk.work import Checkpoint, watched

Steps = Sequence[CoxModel]

_CHI_SQUARE, _ERROR = Heading("Chi-square"), Heading("SE", form=Form.ESTIMATE)
_CONCORDANCE = Heading("Concordance", form=Form.BOUNDED)


def case_processing(follow_up: FollowUp) -> Table:
    total = float(follow_up.sets.mass.sum())
    counts = {"Event": follow_up.events, "Censored": total - follow_up.events, "Total": total}
    rows = {name: cells((N, PERCENT), n, 100 * n / total) for name, n in counts.items()}
    note = f"The event is {follow_up.event.name}."
    return Table.of("case processing summary", "Case Processing Summary", rows, note)


def log_rank(fitted: CoxModel, observed: Observed) -> Table:
    row = log_rank_row(observed)
    return model_table(fitted, "Overall Comparisons", row.cells, [row], *_strata_notes(fitted))


def omnibus(steps: Steps) -> Table:
    """With the method Enter a step is a block, so SPSS's columns for it would only repeat that."""

    def under(spanner: str, test: FTest) -> dict[Heading, float]:
        return {replace(h, spanner=spanner): x for h, x in test_cells(_CHI_SQUARE, test).items()}

    rows, before = [], steps[0].null
    for number, step in enumerate(steps, 1):
        row = {MINUS_TWO_LL: -2 * step.log_likelihood} | under("Overall (score)", step.score_test)
        row |= under("Change From Previous Block", step.fit.against(before))
        rows.append(Row((str(number),), row))
        before = step.fit
    return model_table(steps[-1], "Omnibus Tests of Model Coefficients", rows[0].cells, rows)


def model_summary(steps: Steps, checkpoint: Checkpoint) -> Table:
    numbered = enumerate(watched(steps, checkpoint), 1)
    rows = [Row((str(number),), {_CONCORDANCE: step.concordance}) for number, step in numbered]
    note = (
        "How often the case with the higher predicted hazard had the event first. Chance gives .5."
    )
    return model_table(steps[-1], "Model Summary", (_CONCORDANCE,), rows, note)


def variables_in(steps: Steps, confidence: float) -> Table:
    last, spanner = steps[-1], f"{confidence:g}% CI for Exp(B)"
    note = f"Exp(B) is the hazard ratio for {last.follow_up.event.name}."
    return equation_table(steps, _ERROR, spanner, confidence / 100, note, *_strata_notes(last))


def proportional_hazards(fitted: CoxModel, found: Proportionality) -> Table:
    names = [*(term.name for term in fitted.terms), "Global"]
    tests = zip(names, (*found.terms, found.overall), strict=True)
    rows = [Row((name,), test_cells(_CHI_SQUARE, test)) for name, test in tests]
    note = "A small Sig. suggests a hazard ratio that changes over time."
    periods = "Each test is within the two periods." if len(fitted.equations) > 1 else ""
    return model_table(fitted, "Test of Proportional Hazards", rows[0].cells, rows, note, periods)


def _strata_notes(fitted: CoxModel) -> list[str]:
    return [f"Cases are compared within each {column.name}." for column in fitted.follow_up.strata]
