"""The checks of the residuals, run again on a model that is being tried."""

from collections.abc import Iterable

import numpy as np

from regdesk.stats.design import Design
from regdesk.stats.linear.case_statistics import case_statistics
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
    return [check for check in checks if run_check(check, subject).fails]
