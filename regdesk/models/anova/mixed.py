"""The same effects from a mixed model, which keeps the cases that lack some measurements."""

from dataclasses import replace
from math import prod

import numpy as np

from regdesk.data.cells import Cells, Rows
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.sample import complete_cases
from regdesk.data.study_design import StudyDesign
from regdesk.models.anova.errors import StackedErrors, cell_contrasts
from regdesk.models.anova.experiment import Experiment, cells_of, crossings
from regdesk.models.families.mixed import RandomEffects
from regdesk.models.frame import frame_of
from regdesk.models.inference import VcovReason
from regdesk.models.study import Study
from regdesk.models.terms import Specification, Term, TermBlock
from regdesk.models.vcov import VcovChoice, with_vcov
from regdesk.stats.estimates import VcovKind
from regdesk.work import Checkpoint, Refusal

MOST_MEANS = 200


def measured_rows(experiment: Experiment) -> Rows:
    """Return the cases that have their groups, their covariates and at least one measurement."""
    needed = {column for term in experiment.terms() for column in term.columns}
    unmeasured = np.all([measure.missing for measure in experiment.measures], axis=0)
    return complete_cases(experiment.data, needed, {"": np.asarray(unmeasured)}).rows


def mixed_errors(
    experiment: Experiment, groups: tuple[Column, ...], checkpoint: Checkpoint
) -> StackedErrors:
    """Give each case a level of its own. `groups` are any that the cases themselves lie in.

    That alone would assume sphericity and equal spread, so each test must hold under CR2 too.
    """
    if (means := prod(map(len, experiment.factors))) > MOST_MEANS:
        raise Refusal(f"It takes at most {MOST_MEANS} means, and this design has {means:,}.")
    long, outcome, case, within = _stacked(experiment, groups)
    repeated = dict(zip(experiment.within, within, strict=True))
    terms = [
        Term((*(repeated[factor] for factor in some), *term.columns))
        for some in crossings(experiment.within)
        for term in (Term(()), *experiment.terms())
    ]
    family = RandomEffects(case)
    spec = Specification(outcome, (TermBlock(tuple(terms[1:])),), needed=(case,))
    fitted = family.fit(frame_of(spec, long, checkpoint), checkpoint)
    study = Study.of(fitted, StudyDesign(groups=tuple(group.id for group in groups)))
    choice = VcovChoice(VcovKind.CR2, VcovReason.GROUPS, study)
    reported = with_vcov(fitted, choice, family.fit, checkpoint)
    return StackedErrors(reported, cell_contrasts(reported, experiment, *within))


def _stacked(
    experiment: Experiment, groups: tuple[Column, ...]
) -> tuple[Dataset, ColumnId, ColumnId, list[ColumnId]]:
    """Return a row for each measurement, with the ids of the outcome, the case and the factors."""
    data, rows, times = experiment.data, measured_rows(experiment), len(experiment.measures)
    cases = np.repeat(rows, times)
    kept = {*(c for term in experiment.terms() for c in term.columns), *(g.id for g in groups)}
    columns = [replace(data[c], cells=data[c].cells.take(cases)) for c in sorted(kept)]
    outcome, case, *within = (data.new_id() + i for i in range(2 + len(experiment.within)))
    values = np.column_stack([measure.values[rows] for measure in experiment.measures]).ravel()
    columns.append(Column(outcome, experiment.outcome, Kind.SCALE, Cells.of_numbers(values)))
    columns.append(Column(case, "case", Kind.SCALE, Cells.of_numbers(cases.astype(np.float64))))
    for column, factor in zip(within, experiment.within, strict=True):
        levels = [cell[factor] for cell in cells_of(experiment.within)]
        columns.append(factor.as_column(column, np.tile(levels, len(rows))))
    return Dataset(tuple(columns)), outcome, case, within
