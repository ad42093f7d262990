"""The bootstrap: its table, and the model whose conclusions rest on it."""

from dataclasses import dataclass, fields, replace

from regdesk.analyses.models.fitted import OwnBasis
from regdesk.analyses.models.headings import SIG, B, bounds, cells, model_notes
from regdesk.analyses.models.model import Model
from regdesk.analyses.regression.model import LinearModel, linear
from regdesk.data.cells import Floats
from regdesk.results.blocks import Block, Level, Notice
from regdesk.results.conclusions import Basis
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form
from regdesk.stats.estimates import Estimates, Vcov, VcovKind
from regdesk.stats.linear.bootstrap import BcaEstimates, Bootstrap, bootstrap
from regdesk.work import Checkpoint

BIAS = Heading("Bias", "Bootstrap", Form.ESTIMATE)
SPREAD = Heading("Std. Error", "Bootstrap", Form.ESTIMATE)


@dataclass(frozen=True, eq=False, kw_only=True)
class Bootstrapped(LinearModel):
    resamples: Bootstrap

    def estimates(self, contrasts: Floats | None = None) -> Estimates:
        found = self.resamples
        return BcaEstimates.of(
            found if contrasts is None else found.of_contrasts(contrasts, self.cases)
        )


def resample(
    fitted: LinearModel, count: int, seed: int, checkpoint: Checkpoint
) -> Bootstrap | Notice:
    """The last model's bootstrap, or why it has none."""
    if fitted.fit.perfect:
        words = "There is no bootstrap of a perfect fit: every resample gives the same equation."
        return Notice("bootstrap", words, Level.INFO)
    found = bootstrap(fitted.cases, count, seed, checkpoint)
    if 2 * found.failed > count:
        return Notice(
            "bootstrap",
            f"The bootstrap failed: {found.failed:,} of {count:,} resamples could not be fitted, "
            "because some coefficient rests on very few cases. Merge rare categories, or use fewer "
            "predictors.",
        )
    return found


def with_bootstrap(
    model: Model, found: Bootstrap | Notice, seed: int
) -> tuple[Model, tuple[Block, ...]]:
    """The model resting on the resamples if it can, and else what must be shown beside it."""
    if isinstance(found, Notice):
        return model, (found,)
    fitted = linear(model.fitted)
    table = _table(fitted, found, model.conclusions.confidence, seed)
    if objection := _objection(model):
        return model, (replace(table, notes=(*table.notes, objection)),)
    count = f"{len(found.shifts):,}"
    said = OwnBasis(
        "The sentences rest on the bootstrap's BCa intervals.",
        f"Intervals are bias-corrected and accelerated, from {count} bootstrap resamples.",
        tables=(table,),
    )
    members = {field.name: getattr(fitted, field.name) for field in fields(fitted)}
    vcov = Vcov(found.vcov_root, fitted.fit.df, VcovKind.BOOTSTRAP)
    members |= {"vcov": vcov, "basis": Basis.BOOTSTRAP, "own_basis": said}
    return model.resting_instead_on(Bootstrapped(**members, resamples=found)), ()


def _objection(model: Model) -> str:
    if model.trusted.basis is Basis.SELECTED:
        return "The choice of predictors was not repeated, so the intervals are optimistic."
    if model.trusted.basis is Basis.IMPUTED:
        return "Only the complete cases were resampled, so the sentences do not rest on this."
    weighted = model.trusted.frame.spec.rescaled
    if weighted or model.trusted.basis in (Basis.CLUSTERED, Basis.SERIAL):
        return "Resampling takes the cases as independent, so the sentences do not rest on this."
    return ""


def _table(fitted: LinearModel, found: Bootstrap, confidence: float, seed: int) -> Table:
    percentile, bca = (bounds(confidence, kind=kind) for kind in ("Percentile", "BCa"))
    headings = (B, BIAS, SPREAD, SIG, *percentile, *bca)
    ends = (*found.percentile(confidence / 100), *found.bca(confidence / 100))
    lines = zip(found.coefficients, found.bias, found.errors, found.p, *ends, strict=True)
    rows = tuple(
        Row((str(fitted.last.number), label), cells(headings, *line))
        for label, line in zip(fitted.last.labels, lines, strict=True)
    )
    notes = [
        f"From {len(found.shifts):,} resamples of the cases, with seed {seed}. Sig. follows the "
        "BCa interval."
    ]
    if found.failed:
        notes.append(
            f"Another {found.failed:,} could not be fitted, as when a rare category was not "
            "drawn. Intervals that rest on such cases are too narrow."
        )
    title, stubs = "Bootstrap for Coefficients", ("Model", "")
    return Table("bootstrap", title, stubs, headings, rows, model_notes(fitted), tuple(notes))
