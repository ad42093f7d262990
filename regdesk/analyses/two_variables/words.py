"""What two variables show, in plain words and for the write-up."""

import math

from regdesk.analyses.common import association
from regdesk.analyses.common.evidence import (
    apa_paragraph,
    is_significant,
    left_out_sentence,
    level_words,
)
from regdesk.analyses.modelling.words.phrasing import whole_percent
from regdesk.analyses.two_variables.pair import Pair
from regdesk.data.prose import in_prose
from regdesk.results.blocks import Role, Text, WriteUp
from regdesk.results.figure import Figure
from regdesk.results.model_set import shown
from regdesk.results.wording import Words, joined, say


def opening(pair: Pair, caveats: str) -> Text:
    found, confidence = pair.correlation, pair.options.confidence
    is_clear = is_significant(found.p, confidence)
    words = joined(
        association.correlation_reading(
            in_prose(pair.x.name), in_prose(pair.y.name), found, confidence
        ),
        association.NO_CAUSE if is_clear else association.NOT_NONE,
        caveats,
    )
    return Text("reading", words, Role.READING)


def paragraph(pair: Pair, caveats: Words) -> Text:
    words = joined(_findings(pair), left_out_sentence(pair.sample.left_out), caveats)
    return apa_paragraph(words)


def write_up(pair: Pair, caveats: Words, figure: Figure) -> WriteUp:
    return WriteUp(
        "write-up",
        (_findings(pair),),
        figure=None if pair.model.reported.in_levels else figure,
        title=f"{pair.y.name} and {pair.x.name}",
        checks=caveats,
        variables=(pair.y.id, pair.x.id),
    )


def _findings(pair: Pair) -> Words:
    fit, confidence = pair.fit, pair.options.confidence
    slope = pair.model.conclusions.estimates[1]
    correlation = association.correlation_sentence(
        f"The correlation between {pair.both}", pair.correlation, confidence, f"*r*({fit.n - 2})"
    )
    if pair.model.reported.in_levels or math.isnan(slope.se):
        return correlation
    regression = say(
        "In a simple linear regression, {x} accounted for {share} of the variance in {y}, "
        "*B* = {slope}, *SE* = {error}, {level} CI [{low}, {high}].",
        x=in_prose(pair.x.name),
        y=in_prose(pair.y.name),
        share=whole_percent(fit.r**2),
        level=level_words(confidence),
        slope=shown(slope, slope.value),
        error=shown(slope, slope.se),
        low=shown(slope, slope.low),
        high=shown(slope, slope.high),
    )
    return joined(correlation, regression)
