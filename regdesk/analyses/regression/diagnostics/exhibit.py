"""What the plots and the tables of cases are made from."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from regdesk.analyses.regression.diagnostics.sentences import Findings
from regdesk.analyses.regression.model import LinearModel
from regdesk.analyses.regression.options import DiagnosticOptions
from regdesk.data.cells import Mask
from regdesk.stats.distributions import t_critical
from regdesk.stats.linear.checks.subject import Subject

_FLAGGED_BY_CHANCE = 30
"""Among a million cases, chance puts 2,700 beyond ±3. Marking them all would hide the real ones."""


@dataclass(frozen=True, eq=False)
class Exhibit:
    options: DiagnosticOptions
    model: LinearModel
    subject: Subject
    found: Findings = field(default_factory=dict)
    """Empty if the checks are switched off."""
    failing: frozenset[str] = frozenset()
    """The keys of the checks whose verdict on the page is Look or Problem."""
    accused: tuple[int, ...] = ()
    """The places of the cases that a finding or a check names."""

    @cached_property
    def flagged(self) -> Mask:
        """The cases that stand out in every plot."""
        cases, options = self.model.cases, self.options
        rare = t_critical(max(0.0, 1 - _FLAGGED_BY_CHANCE / cases.fit.n), cases.fit.df)
        flagged = np.abs(cases.studentized_deleted) > max(options.outlier_cutoff, float(rare))
        flagged |= (cases.cooks > options.cook_cutoff) | (cases.leverage >= 1)
        flagged[list(self.accused)] = True
        return flagged
