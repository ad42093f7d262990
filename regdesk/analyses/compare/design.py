"""Works out which design the boxes and the study describe, and tests one outcome by it."""

from dataclasses import dataclass, replace
from math import nan

from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.boxes import measures_of
from regdesk.analyses.compare.comparison import Comparison, compared
from regdesk.analyses.compare.factorial.layout import Layout, wide_layout
from regdesk.analyses.compare.factorial.long import long_layout
from regdesk.data.dataset import Dataset
from regdesk.models.anova.experiment import Effect
from regdesk.models.anova.findings import Findings
from regdesk.models.anova.fit import anova
from regdesk.models.anova.mixed import measured_rows, mixed_errors
from regdesk.models.model import Model
from regdesk.models.study import Proposal
from regdesk.results.actions import Redirection, SetOptions
from regdesk.stages import Run
from regdesk.work import Checkpoint, Refusal

COMPLETE_CASES = SetOptions("Use complete cases", {"mixed": False})


@dataclass(frozen=True, eq=False)
class Factorial:
    options: Compare
    layout: Layout
    findings: Findings
    incomplete: int
    """How many further cases have some of the repeated measurements."""
    is_mixed: bool
    """Whether the findings rest on a mixed model, which keeps those."""
    question: Proposal | None = None
    """The open question that the rows were read by, if they are several for each case."""

    @property
    def model(self) -> Model:
        return self.findings.anova.model

    @property
    def n(self) -> float:
        """Survey weights do not count people."""
        return self.model.checked.frame.design.n + self.incomplete * self.is_mixed

    @property
    def is_superseded(self) -> bool:
        """Whether SPSS's tests take cases as separate that are not, or leave some out."""
        return self.is_mixed or self.model.vcov_choice.is_by_design

    def effect_size(self, effect: Effect) -> float:
        """Return partial eta squared, or NaN where the test is not of the complete cases' means."""
        if self.is_mixed or self.model.reported.in_levels:
            return nan
        return self.findings.anova.squares(effect).partial_eta_squared


def tested(options: Compare, data: Dataset, checkpoint: Checkpoint) -> Comparison | Factorial:
    if layout := long_layout(options, data):
        return factorial(layout, options, checkpoint)
    found: Comparison | Factorial
    if _has_one_factor(options, data):
        found = compared(options, data, checkpoint)
    else:
        found = factorial(wide_layout(options, data), options, checkpoint)
    study = found.model.vcov_choice.needed.study if found.model else None
    if study and study.question and (layout := long_layout(options, study.imposed_on(data))):
        return replace(factorial(layout, options, checkpoint), question=study.question)
    return found


def factorial(layout: Layout, options: Compare, checkpoint: Checkpoint) -> Factorial:
    experiment = layout.experiment
    fitted = anova(experiment, options.errors(), Run(checkpoint))
    errors, choice = fitted.errors(options.classical), fitted.model.vcov_choice
    incomplete = 0
    if experiment.within and experiment.data.weight is None and not choice.study.is_series:
        incomplete = len(measured_rows(experiment)) - len(experiment.rows)
    if is_mixed := bool(options.mixed and incomplete):
        try:
            errors = mixed_errors(experiment, choice.study.groups, checkpoint)
        except Refusal as refusal:
            raise Redirection(f"The mixed model has no fit. {refusal}", COMPLETE_CASES) from refusal
    return Factorial(options, layout, Findings(fitted, errors, options.level), incomplete, is_mixed)


def as_experiment(options: Compare, data: Dataset, checkpoint: Checkpoint) -> Findings:
    """Return a comparison of one factor in the form that contrasts need."""
    return factorial(wide_layout(options, data), options, checkpoint).findings


def _has_one_factor(options: Compare, data: Dataset) -> bool:
    """A pair gets its t test, unless the user has named what is repeated."""
    if options.covariates:
        return False
    if options.repeated:
        return len(measures_of(options, data)) == 2 and not (
            options.group or options.within_factors.strip()
        )
    return len(options.group) < 2
