"""A comparison as a regression, through which it shares the models' checks and their errors."""

from dataclasses import replace

import numpy as np

from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.samples import Samples
from regdesk.analyses.models.model import Model, analyse
from regdesk.analyses.models.scenarios import rows_at
from regdesk.analyses.option import Term, TermBlock
from regdesk.analyses.regression.embedded import EmbeddedRegression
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
    if samples.group and data.weight == samples.group.id:
        return None
    tested = np.full(data.row_count, np.nan)
    tested[samples.rows] = samples.values
    unused = 1 + max(column.id for column in data.columns)
    outcome = Column(unused, samples.outcome.name, Kind.SCALE, Cells.of_numbers(tested))
    for column in (outcome, *groups):
        data = data.with_column(column)
    asked = EmbeddedRegression(
        outcome.id,
        (TermBlock(tuple(Term((group.id,)) for group in groups)),),
        confidence=options.confidence,
        cluster=options.cluster,
        classical=options.classical,
        needed=tuple(measure.id for measure in samples.measures),
    )
    try:
        return analyse(LeastSquares(), asked, data, Run(checkpoint))
    except Refusal:
        if options.cluster is not None:
            raise
        return None


def mean_contrasts(samples: Samples, model: Model) -> Floats:
    """For each group, the combination of coefficients that is its mean."""
    (group,) = model.trusted.variables
    places = np.array([group.levels.index(name) for name in samples.names], dtype=np.float64)
    (means,) = model.trusted.linear_predictors(rows_at(model.trusted, {group: places}))
    return means.gradient


def mean_of(measure: Column, model: Model) -> TTest:
    """Of one measure among the same cases, with the model's kind of error."""
    frame = model.trusted.frame
    try:
        found = model.refit(frame.changed(replace(frame.spec, dependent=measure.id)))
    except Refusal:
        # One of a pair may be the same in every case.
        return TTest.of(float(measure.values[frame.rows[0]]), 0, np.nan, model.conclusions.level)
    return TTest.each_of(found.effects, found.level)[0]
