"""A fitted model together with what its checks find, worked out when first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regdesk.analyses.common.case_names import full_name
from regdesk.analyses.regression.diagnostics.sentences import Findings, Names, likely_cause
from regdesk.analyses.regression.model import LinearModel
from regdesk.analyses.regression.options import DiagnosticOptions
from regdesk.data.cells import Floats, Mask
from regdesk.stats.distributions import t_critical
from regdesk.stats.linear.checks.finding import Verdict
from regdesk.stats.linear.checks.predictors import enough_cases, multicollinearity
from regdesk.stats.linear.checks.residuals import Check, check_residuals
from regdesk.stats.linear.checks.subject import Source, Subject
from regdesk.work import Checkpoint

_FLAGGED_BY_CHANCE = 30
"""Among a million cases, chance puts 2,700 beyond ±3. Marking them all would hide the real ones."""


@dataclass(frozen=True, eq=False)
class Examination:
    options: DiagnosticOptions
    model: LinearModel
    subject: Subject
    found: Findings
    """Empty if the checks are switched off."""
    remedied: frozenset[Check] = frozenset()
    """The checks whose failure the conclusions' basis allows for."""

    @cached_property
    def names(self) -> Names:
        model = self.model
        sources = tuple(variable.name for variable in model.variables)
        return Names(
            model.frame.outcome.name, sources, lambda place: self.name(int(model.frame.rows[place]))
        )

    def name(self, row: int) -> str:
        return full_name(self.model.frame.case_name, row)

    @cached_property
    def accused(self) -> tuple[int, ...]:
        """The places of the cases that a failed check names, the most influential first."""
        findings = (self.found.get(check) for check in (Check.INFLUENCE, Check.OUTLIERS))
        return tuple(dict.fromkeys(case for f in findings if f and f.fails for case in f.cases))

    @cached_property
    def flagged(self) -> Mask:
        """The cases that stand out in every plot."""
        cases, options = self.model.cases, self.options
        rare = t_critical(max(0.0, 1 - _FLAGGED_BY_CHANCE / cases.fit.n), cases.fit.df)
        flagged = np.abs(cases.studentized_deleted) > max(options.outlier_cutoff, float(rare))
        flagged |= (cases.cooks > options.cook_cutoff) | (cases.leverage >= 1)
        flagged[list(self.accused)] = True
        return flagged

    def allowed_for(self, check: Check) -> bool:
        """Whether the options already hold the remedy for this check."""
        return check in self.remedied


def examine(
    options: DiagnosticOptions,
    model: LinearModel,
    checkpoint: Checkpoint,
    remedied: frozenset[Check] = frozenset(),
) -> Examination:
    sources = tuple(Source(variable.values, variable.is_category) for variable in model.variables)
    subject = Subject(model.cases, sources, checkpoint)
    if not options.checks:
        return Examination(options, model, subject, {})
    found = check_residuals(subject)
    found[Check.MULTICOLLINEARITY] = multicollinearity(
        unit_columns(model), plain_places(model), model.fit.df
    )
    found[Check.CASES] = enough_cases(model.fit)
    examination = Examination(options, model, subject, found, remedied)
    for check, finding in found.items():
        explained = check is not Check.OUTLIERS and likely_cause(check, found)
        if finding.verdict is Verdict.PROBLEM and (explained or examination.allowed_for(check)):
            found[check] = replace(finding, verdict=Verdict.LOOK)
    return examination


def unit_columns(model: LinearModel) -> Floats:
    """Short columns whose products are the predictors' correlations."""
    return model.frame.qr.correlation_root[:, list(model.fit.columns)]


def plain_places(model: LinearModel) -> dict[int, list[int]]:
    """For each variable that is in the model by itself, the places of its columns."""
    return {
        model.variables.index(term.variables[0]): places
        for term, places in model.terms.items()
        if not term.is_product
    }
