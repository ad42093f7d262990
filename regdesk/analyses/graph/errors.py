"""The error bars of means: how long they are under the study's design, and what they say."""

from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.common.cases import Counted
from regdesk.analyses.graph import Graph
from regdesk.analyses.graph.cases import Cases
from regdesk.analyses.graph.roles import Roles
from regdesk.data.cells import Floats
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.models.families.linear import LeastSquares
from regdesk.models.frame import frame_of
from regdesk.models.grouping import clusters_of
from regdesk.models.proposals import may_have_a_design, study_of
from regdesk.models.study import Proposal, Study
from regdesk.models.terms import Specification
from regdesk.stats.cell_means import CellMeans, Dependence, by_design, repeats_within
from regdesk.work import Checkpoint, Refusal, stage


@dataclass(frozen=True, eq=False)
class ErrorBars:
    found: CellMeans
    kind: str = "ci"
    confidence: float = 95
    allowance: str = ""
    """What their length allows for, as the end of a sentence."""
    question: Proposal | None = None

    @property
    def ends(self) -> tuple[Floats, Floats]:
        means = self.found.means
        if self.kind == "ci":
            return means.interval(self.confidence / 100)
        reach = {"se": means.errors, "sd": self.found.sds}.get(self.kind, np.nan)
        return means.values - reach, means.values + reach

    def notes(self, drawn_as: str = "Error bars") -> tuple[str, ...]:
        lacking = np.isnan(self.ends[0][self.found.n > 0])
        if self.kind == "none" or (lacking.all() and not self.allowance):
            return ()
        what = {"se": "± 1 standard error", "sd": "± 1 standard deviation"}.get(
            self.kind, f"{self.confidence:g}% confidence intervals"
        )
        few = "Means with too few independent cases have none." if lacking.any() else ""
        return f"{drawn_as}: {what}{self.allowance}.", few


def plain_means(cases: Cases) -> CellMeans:
    return CellMeans.of(cases.y, cases.cells, len(cases.sizes), cases.counts)


def error_bars(
    cases: Cases,
    options: Graph,
    roles: Roles,
    counted: Counted,
    data: Dataset,
    checkpoint: Checkpoint,
) -> ErrorBars:
    checkpoint(0)
    bars = ErrorBars(plain_means(cases), options.error_bars, options.confidence)
    if bars.kind not in ("ci", "se") or cases.sizes.max() < 2:
        return bars
    study = _study(options, roles, counted, data, stage(checkpoint, 0, 0.5))
    each = ((group, clusters_of(group, cases.rows).codes) for group in study.groups)
    groupings = {group: codes for group, codes in each if repeats_within(cases.cells, codes)}
    if groupings:
        allowance = f", allowing for the grouping by {listed(group.name for group in groupings)}"
    elif study.is_series:
        order = "of the rows" if study.is_series_in_doubt else "in time"
        allowance = f", allowing for the order {order}"
    elif not cases.are_counts:
        allowance = ", allowing for the weights"
    else:
        return bars
    times = study.times(data, cases.rows) if study.is_series else None
    dependence = Dependence(list(groupings.values()), times)
    rest = stage(checkpoint, 0.5, 1)
    found = by_design(bars.found, cases.y, cases.cells, cases.weights, dependence, rest)
    question = study.question
    is_idle = question and not (groupings or study.is_series or question.weight)
    return replace(bars, found=found, allowance=allowance, question=None if is_idle else question)


def _study(
    options: Graph, roles: Roles, counted: Counted, data: Dataset, checkpoint: Checkpoint
) -> Study:
    """As a regression of the amounts on the other variables would take it."""
    measure, frequency = roles.y or roles.x[0], data.weight
    frequency = frequency if options.frequency is None else options.frequency
    sorting = [
        c.id for c in roles.columns if c is not measure and not (roles.is_wide and c in roles.x)
    ]
    used = [column.id for column in roles.columns]
    # Groups that are each given a mean of their own are no sample of groups.
    design = data.design.declining(*(c for c in sorting if data[c].is_category))
    groups = tuple(group for group in design.groups if group not in sorting)
    data = replace(data, design=replace(design, groups=groups))
    if counted.weight_kind and not may_have_a_design(data, counted.sample.rows, [*used, frequency]):
        return Study()
    for predictors in (sorting, []):
        spec = Specification.of(measure.id, *predictors)
        spec = replace(spec, frequency=frequency, needed=tuple(used))
        try:
            frame = frame_of(replace(spec, rescaled=counted.has_survey_weights), data, checkpoint)
            return study_of(LeastSquares().fit(frame, checkpoint), None, checkpoint)
        except Refusal:
            continue  # Predictors that do not vary, or are too many, leave the design what it is.
    return Study()
