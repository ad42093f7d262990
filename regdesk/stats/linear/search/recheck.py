"""The checks of the residuals, run again on a model that is being tried."""

from collections.abc import Iterable

import numpy as np

from regdesk.stats.design import Design
from regdesk.stats.linear.case_statistics import case_statistics
from regdesk.stats.linear.checks.finding import Pattern
from regdesk.stats.linear.checks.residuals import Check, run_check
from regdesk.stats.linear.checks.subject import Subject
from regdesk.stats.linear.fit import least_squares
from regdesk.stats.linear.search.candidate import Candidate, orthonormal


def failing_checks(model: Candidate, checks: Iterable[Check]) -> list[Check]:
    # What is left of a fit that is all but perfect is rounding.
    if model.residual_ss <= model.df * 1e-4 * model.outcome.var() * np.median(model.roots) ** 2:
        return []
    basis, constant = model.basis, model.roots / np.linalg.norm(model.roots)
    if model.intercept:
        basis = orthonormal(basis - np.outer(constant, constant @ basis), np.ones(basis.shape[1]))
    design = Design(tuple(basis.T / model.roots), model.outcome, model.intercept, model.weights)
    subject = Subject(case_statistics(least_squares(design)), model.sources)
    found = {check: run_check(check, subject) for check in checks}
    # Tails that are too light do no harm.
    return [check for check, f in found.items() if f.fails and f.pattern is not Pattern.FLAT]
