"""What the checks of a linear model find, before any fix is tried."""

from dataclasses import dataclass
from functools import cached_property

from regdesk.analyses.common.case_names import full_name
from regdesk.analyses.models.model import Model
from regdesk.analyses.regression.diagnostics.sentences import Findings, Names
from regdesk.analyses.regression.model import LinearModel, linear
from regdesk.stats.linear.checks.predictors import enough_cases
from regdesk.stats.linear.checks.residuals import Check, check_residuals
from regdesk.stats.linear.checks.subject import Source, Subject
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True, eq=False)
class Examination:
    model: Model
    subject: Subject
    found: Findings

    @property
    def fitted(self) -> LinearModel:
        return linear(self.model.checked)

    @cached_property
    def names(self) -> Names:
        frame = self.fitted.frame
        return Names(
            frame.outcome.name,
            tuple(variable.name for variable in self.fitted.variables),
            lambda place: full_name(frame.case_name, int(frame.rows[place])),
        )

    @cached_property
    def accused(self) -> tuple[int, ...]:
        """The places of the cases that a failed check names, the most influential first."""
        findings = (self.found[check] for check in (Check.INFLUENCE, Check.OUTLIERS))
        return tuple(dict.fromkeys(case for f in findings if f.fails for case in f.cases))


def subject_of(fitted: LinearModel, checkpoint: Checkpoint = unwatched) -> Subject:
    sources = tuple(Source(variable.values, variable.is_category) for variable in fitted.variables)
    return Subject(fitted.cases, sources, checkpoint)


def examine(model: Model, checkpoint: Checkpoint = unwatched) -> Examination:
    fitted = linear(model.checked)
    found = check_residuals(subject_of(fitted, checkpoint))
    # The examination outlives this run, so it must not keep the run's checkpoint.
    return Examination(model, subject_of(fitted), found | {Check.CASES: enough_cases(fitted.fit)})
