"""A comparison as a regression, through which it shares the models' checks and their errors."""

from dataclasses import replace

import numpy as np

from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.samples import Samples
from regdesk.analyses.models.model import Model, analyse
from regdesk.analyses.models.scenarios import rows_at
from regdesk.analyses.option import Term, TermBlock
from regdesk.analyses.regression import Regression
from regdesk.analyses.regression.family import LeastSquares
from regdesk.analyses.run import Run
from regdesk.data.cells import Cells, Floats
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.stats.means import TTest
from regdesk.work import Checkpoint, Refusal


def regressed(
    samples: Samples, options: Compare, data: Dataset, checkpoint: Checkpoint
) -> Model | None:
    """What is tested, on the groups if there are any. None with too few cases to check."""
    groups = [replace(samples.group, kind=Kind.NOMINAL)] if samples.group else []
    own = {column.id for column in (*samples.measures, *groups)}
    if options.cluster in own:
        raise Refusal(
            f"{data[options.cluster].name} is being compared, so it cannot also say how cases are "
            "grouped. Take it out of “Cases are grouped by”."
        )
    if data.weight in own:
        return None
    tested = np.full(data.row_count, np.nan)
    tested[samples.rows] = samples.values
    others = (column for column in data.columns if column.id not in own)
    columns = (_as_outcome(tested, samples), *groups, *others)
    asked = Regression(
        samples.outcome.id,
        (TermBlock(tuple(Term((group.id,)) for group in groups)),),
        confidence=options.confidence,
        cluster=options.cluster,
        classical=options.classical,
    )
    try:
        return analyse(LeastSquares(), asked, replace(data, columns=columns), Run(checkpoint))
    except Refusal:
        if options.cluster is not None:
            raise
        return None


def _as_outcome(values: Floats, samples: Samples) -> Column:
    return Column(samples.outcome.id, samples.outcome.name, Kind.SCALE, Cells.of_numbers(values))


def mean_contrasts(samples: Samples, model: Model) -> Floats:
    """For each group, the combination of coefficients that is its mean."""
    (group,) = model.trusted.variables
    places = np.array([group.levels.index(name) for name in samples.names], dtype=np.float64)
    (means,) = model.trusted.linear_predictors(rows_at(model.trusted, {group: places}))
    return means.gradient


def mean_of(measure: Column, samples: Samples, model: Model) -> TTest:
    """Of one measure among the same cases, with the model's kind of error."""
    frame = model.trusted.frame
    data = frame.data.with_column(_as_outcome(measure.values, samples))
    try:
        found = model.refit(replace(frame, data=data).changed(frame.spec))
    except Refusal:
        # One of a pair may be the same in every case.
        return TTest.of(float(measure.values[samples.rows[0]]), 0, np.nan, model.conclusions.level)
    return TTest.each_of(found.effects, found.level)[0]
