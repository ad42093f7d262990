"""The table of bootstrap intervals."""

from regdesk.analyses.regression.headings import bounds, cells, model_notes
from regdesk.analyses.regression.model import Model
from regdesk.analyses.regression.options import Regression
from regdesk.results.blocks import Level, Notice
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form
from regdesk.stats.linear.bootstrap import Bootstrap, bootstrap
from regdesk.work import Checkpoint

B = Heading("B", form=Form.ESTIMATE)
BIAS = Heading("Bias", "Bootstrap", Form.ESTIMATE)
SPREAD = Heading("Std. Error", "Bootstrap", Form.ESTIMATE)


def resample(options: Regression, model: Model, checkpoint: Checkpoint) -> Bootstrap | Notice:
    """The last model's bootstrap, or why it has none."""
    if model.fit.perfect:
        words = "There is no bootstrap of a perfect fit: every resample gives the same equation."
        return Notice("bootstrap", words, Level.INFO)
    found = bootstrap(model.cases, int(options.resamples), int(options.seed), checkpoint)
    if 2 * found.failed > options.resamples:
        return Notice(
            "bootstrap",
            f"The bootstrap failed: {found.failed:,} of {int(options.resamples):,} resamples could "
            "not be fitted, because some coefficient rests on very few cases. Merge rare "
            "categories, or use fewer predictors.",
        )
    return found


def bootstrap_table(options: Regression, model: Model, found: Bootstrap) -> Table:
    intervals = (bounds(options.confidence, kind=kind) for kind in ("Percentile", "BCa"))
    headings = (B, BIAS, SPREAD, *(heading for pair in intervals for heading in pair))
    ends = (*found.percentile(options.level), *found.bca(options.level))
    lines = zip(found.coefficients, found.bias, found.errors, *ends, strict=True)
    rows = tuple(
        Row((str(model.last.number), label), cells(headings, *line))
        for label, line in zip(model.last.labels, lines, strict=True)
    )
    notes = [f"From {len(found.shifts):,} resamples of the cases, with seed {int(options.seed)}."]
    if found.failed:
        notes.append(
            f"Another {found.failed:,} could not be fitted, as when a rare category was not "
            "drawn. Intervals that rest on such cases are too narrow."
        )
    if model.selected:
        notes.append("The choice of predictors was not repeated, so the intervals are optimistic.")
    title, stubs = "Bootstrap for Coefficients", ("Model", "")
    return Table("bootstrap", title, stubs, headings, rows, model_notes(model), tuple(notes))
