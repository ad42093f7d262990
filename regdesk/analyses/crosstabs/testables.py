"""What a crosstab can be about: its association and, of paired answers, their change."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf, log, nan

import numpy as np

from regdesk.analyses.common.series import series_note
from regdesk.analyses.crosstabs import Crosstabs
from regdesk.analyses.crosstabs.crossing import Crossing, Side, is_a_yes
from regdesk.analyses.crosstabs.design import Retest
from regdesk.analyses.hypotheses.evidence import (
    of_coefficient,
    of_estimate,
    pairs_among,
)
from regdesk.claims import Estimate, Hypothesis
from regdesk.data.prose import GroupWords
from regdesk.results.hypotheses import NO_TEST, Evidence, Pairs, Testable
from regdesk.results.wording import Form, Number, say
from regdesk.stats.contingency import odds_ratio

_TOO_SPARSE = replace(NO_TEST, note="The expected counts were too small for the test.")


def of_a_table(crossing: Crossing, retest: Retest, options: Crosstabs) -> Iterator[Testable]:
    """`crossing` has the test that the sentences rest on."""
    level = options.confidence / 100
    [strength] = crossing.claim.values()
    whole = of_coefficient(strength, strength.is_significant(level), "*V*")
    is_turned = len(crossing.across.names) > 2
    if is_turned and (retest.test or len(crossing.down.names) > 2):
        log_odds = None
    elif retest.test:
        log_odds = _by_model(crossing, retest)
    else:
        turned = replace(
            crossing, down=crossing.across, across=crossing.down, counts=crossing.counts.T
        )
        log_odds = _by_table(turned if is_turned else crossing, level)
    yield _association(
        crossing, options, _TOO_SPARSE if crossing.is_unreliable else whole, log_odds, retest
    )


def of_layers(
    total: Crossing, within: Estimate, is_unreliable: bool, retest: Retest, options: Crosstabs
) -> Iterator[Testable]:
    """`within` is the common log odds ratio, if there is one, with its test."""
    whole = _odds(within, options, retest)

    def log_odds(first: int, second: int) -> Estimate:
        return within.times(first - second)

    between = _by_model(total, retest) if retest.test else log_odds
    whole = _TOO_SPARSE if is_unreliable else whole
    yield _association(total, options, whole, between if total.is_two_by_two else None, retest)


def of_paired_answers(
    options: Crosstabs,
    crossing: Crossing,
    change: Estimate,
    agreement: Estimate,
    gains: dict[str, float],
) -> Iterator[Testable]:
    """`gains` has how far each category's share rose from the rows to the columns."""
    assert options.rows is not None and options.columns is not None
    level, both = options.confidence / 100, (options.rows, options.columns)
    first, second = crossing.down.title, crossing.across.title
    mark, is_found = Hypothesis.on(both, "change"), change.is_significant(level)
    claim = f"{first} and {second} differ"
    effect = Testable(mark, "Change", claim, Evidence(change, is_found))
    if len(gains) == 2:
        other, answer = sorted(gains, key=is_a_yes)

        def evidence(higher: int, lower: int) -> Evidence:
            gain = gains[answer] * (higher - lower)
            figure = say("{gain} points", gain=Number(100 * gain, Form.PLAIN, 1))
            return Evidence(replace(change, value=gain), is_found, figure)

        titles = first, second
        pairs = Pairs(
            {(column, ""): title for column, title in zip(both, titles, strict=True)},
            evidence,
            lambda a, b: f"“{answer}” is more frequent for {titles[a]} than for {titles[b]}",
        )
        # Either column may be in the rows, so the lower id stands for the answers of both.
        side = (min(both), answer), (min(both), other)
        effect = replace(effect, mark=replace(mark, sides=(side,)), pairs=pairs)
    yield effect
    yield Testable(
        Hypothesis.on(both, "agreement"),
        "Agreement",
        f"{first} and {second} are related",
        of_coefficient(agreement, agreement.is_significant(level), "κ"),
        tuple(f"{first} and {second} agree {way} than by chance" for way in ("more", "less")),
    )


_LogOdds = Callable[[int, int], Estimate]
"""Of the later of two answers, in one group against another."""


def _association(
    crossing: Crossing,
    options: Crosstabs,
    whole: Evidence,
    log_odds: _LogOdds | None,
    retest: Retest,
) -> Testable:
    """The groups are the rows, unless only the columns have more than two."""
    assert options.rows is not None and options.columns is not None
    x, y = crossing.down.title, crossing.across.title
    mark = Hypothesis.on((options.rows, options.columns))
    effect = Testable(mark, f"{x} with {y}", f"{x} and {y} are associated", whole)
    if log_odds is None:
        return effect
    sides: list[tuple[int, Side]] = [
        (options.rows, crossing.down),
        (options.columns, crossing.across),
    ]
    (of_groups, groups), (of_answers, answers) = sorted(sides, key=lambda s: -len(s[1].names))
    other, event = sorted(answers.names, key=is_a_yes)
    sign = 1 if event == answers.names[1] else -1
    pairs = pairs_among(
        {(of_groups, name): name for name in groups.names},
        lambda first, second: _odds(log_odds(first, second).times(sign), options, retest),
        f"Higher odds of {GroupWords(answers.title, answers.names).event(event)}",
        GroupWords(groups.title, groups.names),
    )
    side = (of_answers, event), (of_answers, other)
    return replace(effect, mark=replace(mark, sides=(side,)), pairs=pairs)


def _odds(log_odds: Estimate, options: Crosstabs, retest: Retest) -> Evidence:
    note = series_note(retest.model.reported) if retest.test and retest.model else ""
    is_found = log_odds.is_significant(options.confidence / 100)
    return of_estimate(log_odds, is_found, "OR", is_ratio=True, note=note)


def _by_table(crossing: Crossing, level: float) -> _LogOdds:
    """Two rows are tested as a table of their own, by Fisher's test where it is sparse."""

    def log_odds(first: int, second: int) -> Estimate:
        counts = crossing.counts[[second, first]]
        if not counts.any(axis=0).all():
            return Estimate(nan)
        p = replace(crossing, counts=counts).p
        if not counts.all():
            return Estimate(inf if np.diag(counts).all() else -inf, p=p)
        ratio = odds_ratio(counts, level)
        return Estimate(log(ratio.value), p=p, low=log(ratio.low), high=log(ratio.high))

    return log_odds


def _by_model(crossing: Crossing, retest: Retest) -> _LogOdds:
    def log_odds(first: int, second: int) -> Estimate:
        assert retest.model is not None
        conclusions, names = retest.model.conclusions, crossing.down.names
        terms = (term for term in conclusions.fitted.terms if term.name == crossing.down.title)
        if retest.model.fitted.is_least_squares or not (term := next(terms, None)):
            return Estimate(nan)
        higher, lower = (term.variables[0].levels.index(names[group]) for group in (first, second))
        return conclusions.difference(term, higher, lower) or Estimate(nan)

    return log_odds
