"""What the models' checks find: cases that are not independent, and cases far from the rest."""

import math
from dataclasses import dataclass, replace

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.compare import Compare, sentences
from regdesk.analyses.compare.comparison import Comparison, compared, independent
from regdesk.analyses.models.advice.strays import stray_rows
from regdesk.analyses.models.model import Model
from regdesk.analyses.models.words.basis import grounds_notice, method_words
from regdesk.analyses.models.words.stray_cases import NONE_STRAYED, StrayCases
from regdesk.data.dataset import Dataset
from regdesk.data.edits import exclude_rows
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Notice
from regdesk.results.conclusions import Advice, Basis
from regdesk.results.wording import Words, joined, say
from regdesk.work import Checkpoint, Refusal


@dataclass(frozen=True)
class Checks:
    notices: tuple[Notice, ...] = ()
    reported: Words = ""
    advice: tuple[Advice, ...] = ()
    strays: tuple[int, ...] = ()


def checks_of(found: Comparison, options: Compare, data: Dataset, checkpoint: Checkpoint) -> Checks:
    if not (model := found.model):
        return Checks()
    basis = Checks()
    # Unequal spread, which also moves a model off classical errors, is no matter to Welch's tests.
    is_dependent = model.grounds.needed.basis in (Basis.CLUSTERED, Basis.SERIAL)
    if is_dependent or model.checked.frame.spec.rescaled:
        basis = Checks((_basis(found, model),), method_words(model), model.grounds.advice)
    if not (rows := tuple(sorted(stray_rows(model, checkpoint)))):
        return replace(basis, reported=joined(basis.reported, NONE_STRAYED))
    strays = StrayCases(model.frame, rows)
    if rest := _without(rows, options, data, checkpoint):
        is_decisive = _verdict(rest) != _verdict(found)
        strays = replace(strays, without=sentences.brief(rest), is_decisive=is_decisive)
        is_same_overall = rest.is_clear(rest.test) == found.is_clear(found.test)
        if is_decisive and is_same_overall and len(found.differences) > 1:
            strays = replace(strays, at_stake="the list of pairs that differ")
    reported = joined(basis.reported, strays.reported)
    return Checks((*basis.notices, strays.notice), reported, (*basis.advice, strays.advice), rows)


def _basis(found: Comparison, model: Model) -> Notice:
    usual = independent(found.samples, found.level).test
    difference: Words = "The conclusion is the same."
    if found.is_clear(usual) != found.is_clear(found.test):
        changed = "That changes the conclusion: the usual test gives {p}."
        difference = say(changed, p=p_words(usual.p))
    notice = grounds_notice(model.grounds, difference)
    assert notice is not None
    other_way = SetOptions(notice.actions[0].label, {"classical": not found.is_independent})
    return replace(notice, actions=(other_way,))


def _without(
    rows: tuple[int, ...], options: Compare, data: Dataset, checkpoint: Checkpoint
) -> Comparison | None:
    try:
        rest = compared(options, exclude_rows(data, rows), checkpoint)
    except Refusal:
        return None
    return None if math.isnan(rest.test.p) else rest


def _verdict(found: Comparison) -> tuple[bool, set[tuple[str, bool]]]:
    """Whether the means differ, and each clear difference with its direction."""
    clear = (c for c in found.conclusions() if c.p is not None and c.p < 1 - found.level)
    return found.is_clear(found.test), {(c.term, c.b > 0) for c in clear if c.b is not None}
