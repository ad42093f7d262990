"""Whether an amount is a time that may be censored, or a count out of a total or an exposure."""

import re
from collections.abc import Iterator

import numpy as np

from regdesk.data.cells import Floats, Rows, has_fractions
from regdesk.data.column import Column, Kind
from regdesk.data.formula.names import is_computed_from
from regdesk.data.vocabulary import name_has, name_is, words_of
from regdesk.models.families.event import Event
from regdesk.models.fitted import Fitted
from regdesk.models.grouping import clusters_of
from regdesk.models.inference import RATE_RATIO
from regdesk.models.questions import Censoring, Exposure, Question, Topic, Trials
from regdesk.stats.structure import Proportion, is_share_of, proportion
from regdesk.work import Checkpoint

_SAMPLE, _GLANCE = 5_000, 50
_FEWEST_CASES, _FEWEST_AT_AN_END, _MOST_STATUSES = 5, 5, 4
_FEWEST_TRIALS, _MOST_PREDICTORS, _MOST_TRIED = 4, 30, 50
_WIDE = 3.0
"""The largest exposure over the smallest. With less, counts and rates tell much the same story."""
_NEARLY_POISSON = 3.0


def outcome_questions(fitted: Fitted, checkpoint: Checkpoint) -> Iterator[Question]:
    frame, spec = fitted.frame, fitted.frame.spec
    outcome = frame.data[spec.dependent]
    has_its_structure = fitted.effect.is_ratio and spec.needed
    if has_its_structure or outcome.is_category or outcome.kind is Kind.DATE:
        return
    sample = np.arange(0, len(frame.rows), len(frame.rows) // _SAMPLE + 1)
    rows = frame.rows[sample]
    y = outcome.values[rows]
    if len(y) < _FEWEST_CASES or not y.min() >= 0 or len(np.unique(y)) < 3:
        return
    taken = {outcome.id, spec.frequency, *spec.needed}
    others = [c for c in frame.data.columns if c.id not in taken and c.kind is not Kind.DATE]
    if Topic.STATUS.is_open_for(outcome):
        for status in _statuses(outcome, others, rows):
            yield Censoring(status, _likeliest_events(outcome, status, frame.rows))
    if Topic.TOTAL.is_open_for(outcome):
        sizes = [c for c in others if _could_be_a_size(c, rows)]
        sizes = [c for c in sizes if not is_computed_from(c, outcome.id, frame.data)]
        yield from _totals(y, sizes, rows)
        yield from _exposures(fitted, y, sizes, sample, checkpoint)


def _statuses(outcome: Column, columns: list[Column], rows: Rows) -> Iterator[Column]:
    """Two signs must hold, of a time's name, a status's name, and an end that many times share."""
    is_time, times = name_has(outcome.name, "durations"), outcome.values[rows]
    is_last, own_words = times == times.max(), set(words_of(outcome.name))
    has_end = is_last.sum() >= max(_FEWEST_AT_AN_END, len(rows) / 10)
    signs = {
        c: 2 if _are_a_pair(outcome.name, c.name) else is_time + _names_a_status(c) for c in columns
    }

    def likeness(column: Column) -> tuple[int, bool, int]:
        shared = own_words.intersection(words_of(column.name))
        return signs[column], _are_a_pair(outcome.name, column.name), len(shared)

    candidates = (column for column in columns if signs[column] + has_end >= 2)
    for column in sorted(candidates, key=likeness, reverse=True):
        if clusters_of(column, rows[:_GLANCE]).named > _MOST_STATUSES:
            continue
        codes = column.categories.codes[rows]
        used = np.unique(codes[codes >= 0])
        is_named = signs[column] == 2 and 2 <= len(used) <= _MOST_STATUSES
        # Where a study ends for all at once, that is the time of every case without the event.
        if is_named or (len(used) == 2 and any(is_last[codes == c].mean() > 0.9 for c in used)):
            yield column


def _names_a_status(column: Column) -> bool:
    answers = column.cells.words[:_MOST_STATUSES]
    is_named = name_is(column.name, "statuses") or name_has(column.name, "fates")
    return is_named or any(name_is(word, "fates") for word in answers)


def _are_a_pair(time: str, status: str) -> bool:
    """As are "Days to relapse" and Relapse, OS.time and OS, or srv and srvstat."""
    time, status = (" ".join(words_of(name)) for name in (time, status))
    event = re.sub(r" ?(stat|status|event|cens|censored)$", "", status)
    timed = re.fullmatch(r"\w+ (?:to|until) (.+)|(.+?) ?time", time)
    return event in timed.groups() if timed else event == time != status


def _likeliest_events(outcome: Column, status: Column, rows: Rows) -> dict[str, int]:
    """Count each value's rows. The usual event comes first, unless all its times are late ones."""
    codes, times = status.categories.codes[rows], outcome.values[rows]
    used = np.unique(codes[codes >= 0])[::-1]
    own = {status.categories.names[c]: times[codes == c] for c in used}
    late = np.quantile(times, 0.25)
    usual = Event.of(status, None).value if len(status.categories.names) == 2 else None
    ordered = sorted(own, key=lambda name: (bool(own[name].min() > late), name != usual))
    return {name: len(own[name]) for name in ordered}


def _could_be_a_size(column: Column, rows: Rows) -> bool:
    if column.is_category or column.kind is not Kind.SCALE:
        return False
    glance = column.cells.numbers[rows[:_GLANCE]]
    return not (glance < 0).any() and float(np.mean(column.values[rows] > 0)) >= 0.8


def _totals(outcome: Floats, sizes: list[Column], rows: Rows) -> Iterator[Question]:
    """Find whole numbers of which the outcome is a share or a count."""
    for column in sorted(sizes, key=lambda c: not name_has(c.name, "totals")):
        known = column.values[rows] > 0
        y, totals = outcome[known], column.values[rows][known]
        if has_fractions(totals) or totals.max() < 2:
            continue
        if has_fractions(y):
            if is_share_of(y, totals):
                yield Trials(column, is_share=True)
        elif _is_part(y / totals) and (name_has(column.name, "totals") or _fills(y, totals)):
            yield Trials(column)
        if y.max() > 1 and is_share_of(y / 100, totals):
            yield Trials(column, is_share=True, per_cent=True)


def _is_part(shares: Floats) -> bool:
    """A part that is always small is a rate, and one of a steady share is a subscore."""
    return bool(0.25 <= shares.max() <= 1 and shares.min() <= shares.max() / 2)


def _fills(counts: Floats, totals: Floats) -> bool:
    """Whether the counts run from none to all, of totals that are several trials each."""
    is_wide = totals.min() >= _FEWEST_TRIALS and counts.min() == 0
    return bool(is_wide and np.mean(counts == totals) >= 0.05 and np.ptp(totals) > 0)


def _exposures(
    fitted: Fitted, y: Floats, sizes: list[Column], sample: Rows, checkpoint: Checkpoint
) -> Iterator[Question]:
    """Two signs must hold: an outcome that counts, an exposure's name, and a close proportion."""
    frame = fitted.frame
    is_count = fitted.effect is RATE_RATIO or name_has(frame.outcome.own.name, "tallies")
    # Among the predictors, only its log allows for the size of a count.
    allowed_for = [c for c in frame.column_ids[1:] if c in frame.spec.logged or not is_count]
    if has_fractions(y) or any(_names_a_size(frame.data[column]) for column in allowed_for):
        return
    unused = (column for column in sizes if column.id not in allowed_for)
    shares = {}
    for column in sorted(unused, key=_names_a_size, reverse=True)[:_MOST_TRIED]:
        checkpoint(0)
        if not (seen := _proportion(fitted, y, column, sample)):
            continue
        is_named, grows = _names_a_size(column), 0.6 < seen.elasticity < 1.4
        is_rare = y.sum() < np.nansum(column.values[frame.rows[sample]]) / 2
        is_poisson = 0.3 < seen.dispersion < _NEARLY_POISSON
        is_close = seen.share > 0.5 and (is_poisson or (is_named and is_rare))
        # Age and the like can hide the proportion, so the plainest names do without it.
        is_denominator = fitted.effect is RATE_RATIO and is_rare and name_is(column.name, "totals")
        is_plain = is_denominator or (is_count and name_has(column.name, "exposures"))
        if is_plain or (grows and is_named + is_count + is_close >= 2):
            shares[column] = seen.share
    yield from map(Exposure, sorted(shares, key=shares.__getitem__, reverse=True))


def _proportion(fitted: Fitted, y: Floats, column: Column, sample: Rows) -> Proportion | None:
    frame = fitted.frame
    sizes = column.values[frame.rows[sample]]
    known = sizes > 0
    if sizes[known].max() < _WIDE * sizes[known].min():
        return None
    others = [j for j in fitted.columns if column.id not in frame.predictors[j].term.term.columns]
    columns = [frame.design.columns[j][sample[known]] for j in others[:_MOST_PREDICTORS]]
    return proportion(y[known], sizes[known], np.reshape(columns, (-1, known.sum())).T)


def _names_a_size(column: Column) -> bool:
    return any(name_has(column.name, kind) for kind in ("exposures", "sizes", "totals"))
