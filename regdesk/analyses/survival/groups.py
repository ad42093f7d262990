"""Kaplan-Meier curves of all the cases, or of the groups that a predictor makes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regdesk.data.cells import Rows
from regdesk.models.families.follow_up import FollowUp
from regdesk.models.families.likelihood_checks import groups_in
from regdesk.models.frame import ModelFrame
from regdesk.models.variables import ModelVariable
from regdesk.stats.estimates import FTest
from regdesk.stats.survival.kaplan_meier import KaplanMeier, log_rank


@dataclass(frozen=True, eq=False)
class Groups:
    frame: ModelFrame
    follow_up: FollowUp
    variable: ModelVariable | None = None
    """Categories, or a number with two values. With none, the cases are one unnamed group."""

    @cached_property
    def members(self) -> dict[str, Rows]:
        """Each group's indices among the cases."""
        if self.variable is None:
            return {"": np.arange(len(self.frame.rows))}
        codes, names = groups_in(self.variable)
        return {name: np.flatnonzero(codes == code) for code, name in enumerate(names)}

    @cached_property
    def curves(self) -> dict[str, KaplanMeier]:
        if self.variable is None:
            return {"": self.follow_up.curve}
        sets = self.follow_up.sets
        return {name: KaplanMeier.of(sets.on_rows(own)) for name, own in self.members.items()}

    @cached_property
    def log_rank(self) -> FTest:
        assert self.variable is not None
        return log_rank(self.follow_up.sets, groups_in(self.variable)[0])
