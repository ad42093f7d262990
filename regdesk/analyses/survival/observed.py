"""Kaplan-Meier curves of all the cases or of a predictor's groups: their tables and sentences."""

from dataclasses import dataclass
from functools import cached_property
from math import isnan

import numpy as np

from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.common.f_tests import test_words
from regdesk.analyses.common.headings import CHI_SQUARE, N, bounds, cells
from regdesk.analyses.generalized.tables import test_cells
from regdesk.analyses.modelling.words.phrasing import whole_percent
from regdesk.analyses.survival.event import happened
from regdesk.data.cells import Rows
from regdesk.models.families.follow_up import FollowUp
from regdesk.models.variables import ModelVariable, group_words, groups_in
from regdesk.results.table import Heading, Row, RowCells, Table
from regdesk.results.wording import Form, Number, Words, in_a_list, joined, say
from regdesk.stats.estimates import FTest
from regdesk.stats.survival.kaplan_meier import KaplanMeier, log_rank

_EVENTS, _MEDIAN = Heading("Events", form=Form.COUNT), Heading("Median", form=Form.ESTIMATE)
_NOT_SEPARATE = "The limits take the rows as separate cases of equal weight, and may be too narrow."
_LIMITS = "", " ({level} CI [{low}, not reached])", " ({level} CI [{low}, {high}])"


@dataclass(frozen=True, eq=False)
class Observed:
    follow_up: FollowUp
    confidence: float
    is_separate: bool
    """Whether the rows are separate cases of equal weight, as limits and tests take them to be."""
    variable: ModelVariable | None = None
    """Categories, or a number with two values. With none, the cases are one unnamed group."""

    @cached_property
    def members(self) -> dict[str, Rows]:
        """Each group's indices among the cases."""
        if self.variable is None:
            return {"": np.arange(len(self.follow_up.frame.rows))}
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


def medians_table(observed: Observed) -> Table:
    confidence, decimals = observed.confidence, min(observed.follow_up.time.display_decimals, 3)

    def line(curve: KaplanMeier) -> RowCells:
        times = (each.median for each in (curve, *curve.limits(confidence / 100)))
        shown = (Number(time, Form.ESTIMATE, decimals) for time in times)
        counts = cells((N, _EVENTS), curve.sets.mass.sum(), curve.sets.events.sum())
        return {**counts, **dict(zip((_MEDIAN, *bounds(confidence)), shown, strict=True))}

    named = [(name, curve) for name, curve in observed.curves.items() if name]
    rows = [Row((name,), line(c)) for name, c in (*named, ("Overall", observed.follow_up.curve))]
    notes = (
        "Kaplan-Meier estimates. A dot means that the curve, or its limit, never falls to a half.",
        "" if observed.is_separate else _NOT_SEPARATE,
    )
    stubs = [observed.variable.own.name] if observed.variable else []
    return Table.of("median survival time", "Median Survival Time", rows, *notes, stubs=stubs)


def log_rank_row(observed: Observed) -> Row:
    return Row(("Log Rank (Mantel-Cox)",), test_cells(CHI_SQUARE, observed.log_rank))


def overall_words(observed: Observed, horizon: float) -> Words:
    """Of all the cases: their median, and their chance of the event by the horizon."""
    follow_up, curve = observed.follow_up, observed.follow_up.curve
    chance = _by_the_horizon(observed, horizon, "chance")
    if isnan(curve.median):
        return joined(chance, "The median was not reached.")
    half = f"Half {happened(follow_up)} by {follow_up.when(curve.median)}"
    return joined(say("{half}{limits}.", half=half, limits=_limits(observed, curve)), chance)


def _by_the_horizon(observed: Observed, horizon: float, chance: str) -> Words:
    follow_up, curve = observed.follow_up, observed.follow_up.curve
    curves = curve, *curve.limits(observed.confidence / 100)
    share, high, low = (1 - each.at(np.array([horizon]))[0] for each in curves)
    has_limits = observed.is_separate and not isnan(low)
    return say(
        "The {chance} of {event} by {when} was {share}" + (_LIMITS[2] if has_limits else "") + ".",
        chance=chance,
        when=follow_up.when(horizon),
        share=whole_percent(share),
        event=follow_up.event.noun,
        level=level_words(observed.confidence),
        low=whole_percent(low),
        high=whole_percent(high),
    )


def reported_overall(observed: Observed, horizon: float) -> Words:
    """The same for the write-up."""
    follow_up, curve = observed.follow_up, observed.follow_up.curve
    median: Words = "The Kaplan-Meier curve did not reach its median."
    if not isnan(curve.median):
        template = "The Kaplan-Meier median survival time was {time}{limits}."
        median = say(template, time=follow_up.length(curve.median), limits=_limits(observed, curve))
    return joined(median, _by_the_horizon(observed, horizon, "probability"))


def groups_words(observed: Observed) -> Words:
    """For the write-up: each group's median, and the log-rank test."""
    assert observed.variable is not None
    follow_up, words = observed.follow_up, group_words(observed.variable)

    def median(where: str, curve: KaplanMeier) -> Words:
        time = "not reached" if isnan(curve.median) else follow_up.length(curve.median)
        return joined(f"{time} {where}", _limits(observed, curve), between="")

    (first, curve), *later = observed.curves.items()
    medians = [median(words.among(first), curve), *(median(words.again(g), c) for g, c in later)]
    said: Words = "No group reached its median survival time."
    if not all(isnan(curve.median) for curve in observed.curves.values()):
        said = say("The Kaplan-Meier median survival time was {each}.", each=in_a_list(medians))
    test = test_words(observed.log_rank) if observed.is_separate else ""
    return joined(said, test and say("The log-rank test gave {test}.", test=test))


def _limits(observed: Observed, curve: KaplanMeier) -> Words:
    """Of a median, as far as they are known."""
    if isnan(curve.median) or not observed.is_separate:
        return ""
    ends = (limit.median for limit in curve.limits(observed.confidence / 100))
    known = [observed.follow_up.spelled(end) for end in ends if not isnan(end)]
    fields = dict(zip(("low", "high"), known, strict=False))
    return say(_LIMITS[len(known)], level=level_words(observed.confidence), **fields)
