"""Adds the user's hypotheses to any analysis's page: their verdicts, and their form."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from math import isnan

from regdesk.analyses.analysis import Analysis
from regdesk.analyses.common.evidence import level_words, p_words
from regdesk.analyses.hypotheses import form, judging
from regdesk.analyses.hypotheses.judging import Match
from regdesk.analyses.modelling.options import DesignOptions
from regdesk.claims import Hypothesis
from regdesk.data.phrases import listed
from regdesk.results.blocks import (
    Block,
    Claims,
    Notice,
    OpenQuestion,
    Role,
    Text,
    Unreported,
)
from regdesk.results.hypotheses import Judgement, Testable, Verdict
from regdesk.results.opening import opening_of
from regdesk.results.wording import Emphasis, Words, joined, say

_VERDICTS = {
    Verdict.SUPPORTED: "supported",
    Verdict.NOT_SUPPORTED: "not supported",
    Verdict.CONTRADICTED: "not supported",
    Verdict.NOT_TESTED: "not tested",
}
_THE_OTHER_WAY = "The effect is significant, but runs the other way."
_NOTHING_TO_MARK = "This analysis tests nothing as it stands, so there is no effect to mark."


def without_wording(analysis: Analysis) -> Analysis:
    """The analysis as it is run, so that typing a hypothesis refits nothing."""
    if not isinstance(analysis, DesignOptions):
        return analysis
    return replace(analysis, hypotheses=analysis.marked, hypothesis_form=False)


def with_hypotheses(analysis: Analysis, blocks: Sequence[Block]) -> list[Block]:
    if not (
        isinstance(analysis, DesignOptions) and (analysis.hypotheses or analysis.hypothesis_form)
    ):
        return list(blocks)
    effects = judging.effects_in(blocks)
    is_asking = any(isinstance(block, OpenQuestion) for block in blocks)
    obstacle = judging.QUESTION_IS_OPEN if is_asking else ""
    found = [judging.matches(hypothesis, effects) for hypothesis in analysis.hypotheses]
    judged: list[Judgement] = []
    said: list[list[Block]] = []
    for place, (hypothesis, own) in enumerate(zip(analysis.hypotheses, found, strict=True)):
        verdicts = judging.judgements(place, hypothesis, own, analysis.confidence, obstacle)
        judged += verdicts if hypothesis.is_stated else ()
        said.append(list(_said(hypothesis, own, verdicts, analysis.hypothesis_form)))
    opening = opening_of(blocks)
    if analysis.hypothesis_form:
        shown = list(_form(analysis.hypotheses, found, said, effects))
    else:
        shown = [block for own in said for block in own]
        opening = list(takewhile(lambda block: isinstance(block, Text), opening))
    claims = Claims("hypotheses", (), (), judgements=tuple(judged))
    return [*opening, *shown, *blocks[len(opening) :], claims]


def _form(
    hypotheses: Sequence[Hypothesis],
    found: Sequence[Sequence[Match]],
    said: Sequence[Sequence[Block]],
    effects: Sequence[Testable],
) -> Iterator[Block]:
    firsts = [next(iter(own), None) for own in found]
    buttons = form.closing_buttons(filter(None, firsts), effects)
    if not effects:
        yield Text("nothing to mark", _NOTHING_TO_MARK, Role.ASIDE, actions=buttons)
        yield from (block for own in said for block in own)
    elif not hypotheses:
        mark, is_only = effects[0].mark, len({effect.name for effect in effects}) == 1
        fields = form.fields_of(0, mark, Match(mark, effects[0]) if is_only else None, effects)
        yield replace(fields, actions=buttons)
    else:
        for place, (hypothesis, match) in enumerate(zip(hypotheses, firsts, strict=True)):
            is_last = place == len(hypotheses) - 1
            offers = form.removal(hypothesis, place), *(buttons if is_last else ())
            yield replace(form.fields_of(place, hypothesis, match, effects), actions=offers)
            yield from said[place]


def _said(
    hypothesis: Hypothesis, found: Sequence[Match], verdicts: Sequence[Judgement], is_open: bool
) -> Iterator[Block]:
    place = verdicts[0].place
    key = f"hypothesis {place}"
    if trouble := _trouble(hypothesis, found):
        offers = form.OPEN_FORM, form.removal(hypothesis, place, "Remove it")
        # The chapter's table lists it as not tested.
        yield Notice(
            key,
            trouble,
            actions=() if is_open else offers,
            reported=Unreported.IN_WRITE_UP,
            is_fact=True,
        )
    elif hypothesis.is_stated:
        is_in_the_headline = not place and bool(hypothesis.columns)
        yield Text(key, _verdict_words(verdicts, is_in_the_headline), Role.READING)
    elif not is_open:
        yield Text(key, f"Marked as the question: {found[0].effect.name}.", Role.ASIDE)


def _trouble(hypothesis: Hypothesis, found: Sequence[Match]) -> str:
    """What the user must settle before there can be a verdict."""
    words = hypothesis.words.strip()
    named = f"The hypothesis “{words}”" if words else "A marked effect"
    if not found:
        return f"{named} no longer applies: this analysis does not have what it was about."
    if not hypothesis.is_stated or any(match.expectation for match in found):
        return ""
    if hypothesis.is_directed:
        effect = found[0].effect.name
        return f"What you expected of {effect} no longer applies, since its values have changed."
    return f"{named} has no verdict until you choose what you expect of {found[0].effect.name}."


def _verdict_words(judgements: Sequence[Judgement], is_in_the_headline: bool) -> Words:
    """Groups that have the same verdict, for the same reason, share a sentence."""
    alike: dict[tuple[str, str], list[str]] = {}
    for each in judgements:
        reason = _THE_OTHER_WAY if each.verdict is Verdict.CONTRADICTED else each.reason
        alike.setdefault((_VERDICTS[each.verdict], reason), []).append(each.group)
    subject = f"Your hypothesis, “{judgements[0].words.strip().removesuffix('.')}”,"
    sentences: list[Words] = []
    for (verdict, reason), groups in alike.items():
        said = say(
            "{subject} is {verdict} for {groups}."
            if any(groups)
            else "{subject} is {verdict}{figures}.",
            figures="" if is_in_the_headline else _figures(judgements[0]),
            subject="It" if sentences else subject,
            verdict=Emphasis(verdict, bold=True),
            groups=listed(groups, len(groups)),
        )
        sentences.append(joined(said, reason))
    return joined(*sentences)


def _figures(judgement: Judgement) -> Words:
    evidence, level = judgement.evidence, level_words(judgement.confidence)
    interval = evidence.interval and say("{level} CI {ends}", level=level, ends=evidence.interval)
    p = "" if isnan(evidence.estimate.p) else p_words(evidence.estimate.p)
    figures = joined(evidence.figure, interval, p, between=", ")
    return figures and say(" ({figures})", figures=figures)
