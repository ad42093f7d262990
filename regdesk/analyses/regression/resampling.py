"""The bootstrap: its table, and the model whose conclusions rest on it."""

from dataclasses import replace

from regdesk.analyses.common.headings import SIG, B, bounds, rows_from
from regdesk.analyses.modelling.tables import model_table, whole_model_note
from regdesk.models.families.linear_fit import LinearModel, linear
from regdesk.models.model import Model
from regdesk.results.blocks import Block, Level, Notice
from regdesk.results.table import Heading, Table
from regdesk.results.wording import Form
from regdesk.stats.linear.bootstrap import Bootstrap, bootstrap
from regdesk.stats.resampling import MOST_UNITS, is_bundled
from regdesk.work import Checkpoint

BIAS = Heading("Bias", "Bootstrap", Form.ESTIMATE)
ERROR = Heading("Std. Error", "Bootstrap", Form.ESTIMATE)


def with_bootstrap(
    model: Model, count: int, seed: int, checkpoint: Checkpoint
) -> tuple[Model, tuple[Block, ...]]:
    """Return the model, resting on the resamples if it can, and their table or why it has none."""
    fitted = linear(model.fitted)
    if fitted.fit.perfect:
        words = "There is no bootstrap of a perfect fit: every resample gives the same equation."
        return model, (Notice("bootstrap", words, Level.INFO, is_fact=True),)
    if fitted.frame.groups:
        words = "There is no bootstrap within groups: resampling single cases would break them up."
        return model, (Notice("bootstrap", words, Level.INFO, is_fact=True),)
    found = bootstrap(fitted.cases, count, seed, checkpoint)
    if 2 * found.failed > count:
        words = (
            f"The bootstrap failed: {found.failed:,} of {count:,} resamples could not be fitted, "
            "because some coefficient rests on very few cases. Merge rare categories, or use fewer "
            "predictors."
        )
        reported = "The bootstrap failed in most resamples, so its intervals are not reported."
        return model, (Notice("bootstrap", words, reported=reported, is_fact=True),)
    table = _table(fitted, found, model.conclusions.confidence, seed)
    if objection := _objection(model):
        return model, (replace(table, notes=(*table.notes, objection)),)
    model = model.reporting(fitted.bootstrapped(found))
    notes = filter(None, (*table.notes, whole_model_note(model.conclusions)))
    return model, (replace(table, notes=tuple(notes)),)


def _objection(model: Model) -> str:
    if model.inference.after_selection:
        return "The choice of predictors was not repeated, so the intervals are optimistic."
    if model.inference.imputations:
        return "Only the complete cases were resampled, so the sentences do not rest on this."
    weighted = model.reported.frame.spec.rescaled
    if weighted or model.vcov_choice.is_dependent:
        return "Resampling takes the cases as independent, so the sentences do not rest on this."
    return ""


def _table(fitted: LinearModel, found: Bootstrap, confidence: float, seed: int) -> Table:
    percentile, bca = (bounds(confidence, kind=kind) for kind in ("Percentile", "BCa"))
    columns = {B: found.coefficients, BIAS: found.bias, ERROR: found.errors, SIG: found.p}
    columns.update(zip(percentile, found.percentile(confidence / 100), strict=True))
    columns.update(zip(bca, found.bca(confidence / 100), strict=True))
    rows = rows_from(fitted.last.labels, columns, str(fitted.last.number))
    notes = [
        f"From {len(found.shifts):,} resamples of the cases, with seed {seed}. Sig. follows the "
        "BCa interval."
    ]
    if is_bundled(len(fitted.frame.rows), fitted.frame.design.frequencies):
        notes.append(f"The cases were drawn in {MOST_UNITS:,} random bundles.")
    if found.failed:
        notes.append(
            f"Another {found.failed:,} could not be fitted, as when a rare category was not "
            "drawn. Intervals that rest on such cases are too narrow."
        )
    title = "Bootstrap for Coefficients"
    return model_table(fitted, title, columns, rows, *notes, key="bootstrap", stub="Model")
