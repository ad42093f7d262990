"""The cause that lies in a few cases, which do not belong with the rest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regdesk.analyses.common.case_names import full_name, in_sentence
from regdesk.analyses.models.advice.cause import INFLUENCE, OUTLIERS, OVERLAP, Cause
from regdesk.analyses.models.advice.change import Change, consequences, would_be
from regdesk.analyses.models.advice.inquiry import Inquiry, opened
from regdesk.analyses.models.advice.overlap import overlap_of
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.frame import ModelFrame
from regdesk.analyses.models.model import Model
from regdesk.data.cells import Rows
from regdesk.data.phrases import listed, row_list
from regdesk.results.actions import Action, SetOptions, ShowRows
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import Words, joined, say
from regdesk.stats.linear.checks.unusual import STRAYS, largest
from regdesk.stats.linear.search.shape import Shape, gain_of
from regdesk.stats.linear.search.strays import HANDFUL, as_far_out, confirmed
from regdesk.work import Checkpoint, unwatched

_MOST_COMPARED = 2_000
_GRAVE_SHIFT = 2.0
"""In standard errors."""


def stray_rows(model: Model, checkpoint: Checkpoint = unwatched) -> tuple[int, ...]:
    """Of a least-squares model as it stands, as rows of the data."""
    fitted = model.checked
    if fitted.residuals is None:
        return ()
    frame, farthest = fitted.frame, largest(np.abs(fitted.residuals), STRAYS).tolist()
    inquiry = opened(model, frame.outcome.values, frame.design.weights, checkpoint, farthest)
    if inquiry is None:
        return ()
    places = _among_all(inquiry, confirmed(inquiry.shape.model, inquiry.shape.strays))
    return tuple(frame.rows[places].tolist())


def with_strays(inquiry: Inquiry, start: Shape, accused: Sequence[int]) -> Inquiry:
    """Those that are left once all else is mended. `accused` are places that a check names."""
    shape = inquiry.shape
    found = confirmed(shape.model, shape.strays)
    suspected = np.isin(inquiry.places, accused)
    if shape.changed and len(found) > 1:
        # A group that only the mended model finds is more likely what is left of the misfit.
        found = found[suspected[found] | np.isin(found, start.suspects.places)]
    elif not (len(found) or inquiry.causes) and 0 < len(accused) <= HANDFUL:
        alone = np.flatnonzero(suspected)
        found = alone if inquiry.cured_in(shape.model.without(alone)) >= inquiry.failing else found
    if not len(places := _among_all(inquiry, found)):
        return inquiry
    cured = inquiry.cured_in(shape.model.without(found)) | {OUTLIERS, INFLUENCE}
    were_there = bool(np.isin(found, start.strays).all())
    leads = were_there and start.suspects.surprise > gain_of(start, shape)
    cause = _cause(inquiry, places, cured, leads or not inquiry.causes)
    causes = (cause, *inquiry.causes) if leads else (*inquiry.causes, cause)
    return replace(inquiry, failing=inquiry.failing - cured, causes=causes)


def _among_all(inquiry: Inquiry, found: Rows) -> Rows:
    """From places in the sample to places among all the cases, the most extreme first.

    The tip of a long tail stands alone in a sample, and a large group is only partly in it.
    """
    places = np.array(list(dict.fromkeys(inquiry.places[found].tolist())), dtype=np.intp)
    if not inquiry.is_sample or not len(places):
        return places
    if inquiry.causes:
        return places[:0]  # They are judged on all the rows once the model is mended.
    fitted = inquiry.model.checked
    clean = np.delete(inquiry.places, found)
    return as_far_out(fitted.frame.design, fitted.columns, clean, places)


def _cause(inquiry: Inquiry, places: Rows, cured: frozenset[str], stand_out: bool) -> Cause:
    """Unless they `stand_out` as the model is, they do so only once it is mended."""
    model, frame = inquiry.model, inquiry.model.checked.frame
    rows = tuple(sorted(frame.rows[places].tolist()))
    one, who = len(rows) == 1, named_cases(frame, rows)
    it = "it" if one else "them"
    after = Change(without=rows).tried(model, inquiry.checkpoint)
    size, shift = _largest_shift(model.conclusions, after) if after else (0, "")
    effect = consequences(model.conclusions, after, shift) if after else ""
    in_brief = consequences(model.conclusions, after) if after else ""
    if after and overlap_of(model.checked).fails and not overlap_of(after.fitted).fails:
        cured |= {OVERLAP}
    steers = stand_out and (bool(shift) or INFLUENCE in inquiry.failing)
    lies = f"{who} {'lies' if one else 'lie'} far from the other cases"
    if steers:
        caveat = f"{who} {'changes' if one else 'change'} the result."
    else:
        caveat = f"{lies}." if stand_out else f"{lies}, even once the model is mended."
    words = joined(
        caveat,
        say("Without {it}, {effect}.", it=it, effect=effect) if effect and stand_out else "",
        f"Check {it} for a mistake or a special circumstance.",
    )
    return Cause(
        "strays",
        words,
        case_actions(frame, rows),
        (Advice(Remedy.CASES, rows=rows),),
        cured,
        caveat,
        INFLUENCE if steers else OUTLIERS,
        grave=steers and size > _GRAVE_SHIFT,
        reported=_reported(who, it, steers, in_brief),
    )


def _reported(who: str, it: str, steers: bool, effect: Words) -> Words:
    did = "strongly influenced the fit" if steers else "lay far from the other cases"
    template = "{who} {did}; without {it}, {effect}." if effect else "{who} {did}."
    return say(template, who=who, did=did, it=it, effect=effect)


def named_cases(frame: ModelFrame, rows: Sequence[int]) -> str:
    """To start a sentence: a handful by name, and more by their rows."""
    names = [full_name(frame.case_name, row) for row in rows[: HANDFUL + 1]]
    if len(rows) > HANDFUL or all(in_sentence(name) != name for name in names):
        return row_list(rows, most=10).capitalize()
    return listed(names)


def case_actions(frame: ModelFrame, rows: Sequence[int]) -> tuple[Action, ...]:
    one = len(rows) == 1
    which = in_sentence(frame.case_name(rows[0])) if one else "these cases"
    compare = SetOptions(f"Compare without {which}", {"without": tuple(sorted(rows))})
    show = ShowRows("Show its row" if one else "Show their rows", rows)
    return (compare, show) if len(rows) <= _MOST_COMPARED else (show,)


def _largest_shift(before: Conclusions, after: Conclusions) -> tuple[float, Words]:
    """In standard errors and in words, if some coefficient moves by one or more."""
    labels = (parameter.full_label for parameter in after.fitted.parameters)
    lines = zip(after.effects.values, after.effects.errors, strict=True)
    without = dict(zip(labels, lines, strict=True))
    shifts = []
    for parameter, b in zip(before.fitted.parameters, before.effects.values, strict=True):
        value, error = without.get(parameter.full_label, (np.nan, np.nan))
        if parameter.predictor and abs(value - b) >= error > 0:
            shifts.append((abs(value - b) / error, parameter.predictor.name, b, value))
    if not shifts:
        return 0, ""
    size, name, b, value = max(shifts)
    return size, say("the *B* of {name} {would}", name=name, would=would_be(value, b))
