"""A crosstabulation in plain words, and in APA's."""

import numpy as np

from regdesk.analyses.common import association
from regdesk.analyses.common.evidence import (
    WRITE_UP,
    bounded,
    interval_words,
    is_significant,
    left_out_sentence,
    level_words,
    p_words,
    percent,
    significance,
)
from regdesk.analyses.crosstabs import Crosstabs
from regdesk.analyses.crosstabs.crossing import Crossing
from regdesk.results.blocks import Role, Text
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats import contingency


def reading(crossing: Crossing, confidence: float) -> Text:
    return Text("reading", joined(_evidence(crossing, confidence), _where(crossing)), Role.READING)


def _is_exact(crossing: Crossing) -> bool:
    return crossing.is_two_by_two and crossing.is_sparse


def _p(crossing: Crossing) -> float:
    return crossing.exact.two_sided if _is_exact(crossing) else crossing.pearson.p


def _evidence(crossing: Crossing, confidence: float) -> Words:
    p, v = _p(crossing), contingency.cramers_v(crossing.counts)
    fields: dict[str, Words | Number] = {
        "both": f"{crossing.down.title} and {crossing.across.title}",
        "test": joined("Fisher's exact" if _is_exact(crossing) else "", p_words(p)),
        "v": bounded(v),
        "strength": association.strength(v),
    }
    if crossing.is_sparse and not crossing.is_two_by_two:
        return say(
            "There are too few cases in some cells to say whether {both} are associated: the "
            "test gives {test}, but cannot be trusted.",
            **fields,
        )
    if is_significant(p, confidence):
        found = "{both} are associated ({test}), and the association is {strength} "
        return joined(say(found + "(Cramér's *V* = {v}).", **fields), association.NO_CAUSE)
    found = "These data give no clear evidence of an association between {both} ({test})."
    return joined(say(found, **fields), association.NOT_NONE)


def _where(crossing: Crossing) -> Words:
    """The cell that most exceeds its expected count, against the other rows."""
    residuals = contingency.adjusted_residuals(crossing.counts)
    if residuals.max() < 1e-9:
        return "Every row has the same percentages."
    # Of the two equal cells in a 2 × 2 table, the later is usually the “yes”.
    i, j = np.argwhere(residuals >= residuals.max() * (1 - 1e-9))[-1]
    row, rest = crossing.counts[i], np.delete(crossing.counts, i, axis=0).sum(axis=0)
    two_rows = len(crossing.counts) == 2
    return say(
        "{opening}, {share} of the cases with {row} have {column}, against {other} of {others}.",
        opening="In this sample" if crossing.is_two_by_two else "Where the table stands out most",
        share=percent(row[j] / row.sum()),
        row=crossing.down.is_(i),
        column=crossing.across.is_(j),
        other=percent(rest[j] / rest.sum()),
        others=f"those with {crossing.down.is_(1 - i)}" if two_rows else "the rest",
    )


def odds_reading(crossing: Crossing, confidence: float) -> Text:
    counts, down, across = crossing.counts, crossing.down, crossing.across
    odds = contingency.odds_ratio(counts, confidence / 100)
    risk = contingency.relative_risk(counts, 0, confidence / 100)
    words = say(
        "The odds of {outcome} (rather than {other}) are {top_odds} for {top} and {bottom_odds} "
        "for {bottom}. So they are {direction}: the odds for {top} are {ratio} times the odds for "
        "{bottom} ({level} interval {low} to {high}){reverse}. Odds are not chances: the chance "
        "of {outcome} is {top_share} against {bottom_share}, a relative risk of {risk}.",
        outcome=across.is_(0),
        other=across.names[1],
        top=down.is_(0),
        bottom=down.is_(1),
        top_odds="{:,.0f} to {:,.0f}".format(*counts[0]),
        bottom_odds="{:,.0f} to {:,.0f}".format(*counts[1]),
        direction="equal" if odds.value == 1 else f"higher for {down.is_(int(odds.value < 1))}",
        ratio=_ratio(odds.value),
        level=level_words(confidence),
        low=_ratio(odds.low),
        high=_ratio(odds.high),
        reverse=""
        if odds.value == 1
        else say(", or {ratio} the other way round", ratio=_ratio(1 / odds.value)),
        top_share=percent(counts[0, 0] / counts[0].sum()),
        bottom_share=percent(counts[1, 0] / counts[1].sum()),
        risk=_ratio(risk.value),
    )
    return Text("odds", words, Role.READING)


def _ratio(value: float) -> Number:
    return Number(value, Form.ESTIMATE)


def write_up(crossing: Crossing, options: Crosstabs, left_out: str) -> Text:
    counts, p = crossing.counts, _p(crossing)
    size = (
        say("φ = {phi}", phi=bounded(contingency.phi(counts)))
        if crossing.is_two_by_two
        else say("Cramér's *V* = {v}", v=bounded(contingency.cramers_v(counts)))
    )
    test = (
        "Fisher's exact test (two-sided, used because expected counts were below 5) showed that "
        "the association between {both} was {significance}, *N* = {n}, {p}, {size}."
        if _is_exact(crossing)
        else "A chi-square test of independence showed that the association between {both} was "
        "{significance}, χ²({df}, *N* = {n}) = {value}, {p}, {size}."
    )
    result = say(
        test,
        both=f"{crossing.down.title} and {crossing.across.title}",
        significance=significance(p, options.confidence),
        df=str(crossing.pearson.df),
        n=Number(crossing.n, Form.COUNT),
        value=Number(crossing.pearson.value),
        p=p_words(p),
        size=size,
    )
    unreliable = crossing.is_sparse and not crossing.is_two_by_two
    words = joined(
        result,
        _odds_sentence(crossing, options.confidence) if options.risk else "",
        "Some expected counts were small, so the test is approximate." if unreliable else "",
        left_out_sentence(left_out),
    )
    return Text("apa", words, Role.READING, WRITE_UP)


def _odds_sentence(crossing: Crossing, confidence: float) -> Words:
    if not crossing.has_odds_ratio:
        return ""
    odds = contingency.odds_ratio(crossing.counts, confidence / 100)
    return say(
        "The odds ratio of {outcome}, for {top} relative to {bottom}, was {ratio}{interval}.",
        outcome=crossing.across.is_(0),
        top=crossing.down.is_(0),
        bottom=crossing.down.is_(1),
        ratio=_ratio(odds.value),
        interval=interval_words(odds.low, odds.high, confidence, Form.ESTIMATE),
    )
