"""The page of the centred regression, led by its interaction."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analyses.model_kinds import suited_kind
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.effects.moderation import Interaction
from regdesk.analyses.models.effects.report import moderation_figures
from regdesk.analyses.models.model import analyse
from regdesk.analyses.models.words.interactions import (
    dependence_words,
    interactions_in,
    slopes_words,
)
from regdesk.analyses.models.words.phrasing import statistic_words
from regdesk.analyses.moderation import Moderation
from regdesk.analyses.regression import report as regression
from regdesk.analyses.regression.embedded import EmbeddedRegression
from regdesk.analyses.regression.family import LeastSquares
from regdesk.analyses.run import Run
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.results.actions import ChangeAnalysis, Redirection
from regdesk.results.blocks import Block, Panel, Text, WriteUp
from regdesk.results.model_set import share_of_variance
from regdesk.results.wording import Words, joined, say
from regdesk.work import Refusal

_LEADING = 2
"""Plots above the tables. Any more stand under the simple slopes."""


def report(options: Moderation, data: Dataset, run: Run) -> Iterator[Block]:
    _check_roles(options, data)
    asked = EmbeddedRegression(**vars(options.spelled_out()), focal=options.x)
    # The headline has the plain words.
    asked = replace(asked, plain_words=False)
    # The regression finds this very model in the run's cache.
    conclusions = analyse(
        LeastSquares(robust=asked.robust), asked, data, run.during(0, 0)
    ).conclusions
    interaction = next(iter(interactions_in(conclusions.fitted).values()), None)
    if interaction is None:
        raise Refusal(
            "The predictor and the moderator must each vary, and vary apart from the other "
            "variables, among the cases used. Here they do not, so there is no interaction to test."
        )
    figures = tuple(moderation_figures(conclusions, interaction))
    for block in regression.report(asked, data, run):
        match block:
            case Text(key="headline"):
                yield replace(block, words=_headline(conclusions, interaction))
            case Panel(pinned=True):
                figures += block.figures[1:]
                yield replace(block, figures=figures[:_LEADING], across=_LEADING)
            case Panel(key="slope plots"):
                yield replace(block, figures=figures[_LEADING:])
            case WriteUp():
                yield replace(block, title=f"Moderation by {interaction.moderators[0].name}")
            case _:
                yield block


def _check_roles(options: Moderation, data: Dataset) -> None:
    assert options.dependent is not None and options.x is not None and options.moderator is not None
    roles = [options.dependent, options.x, options.moderator, *dict.fromkeys(options.covariates)]
    if twice := {data[column].name for column in roles if roles.count(column) > 1}:
        raise Refusal(f"{listed(sorted(twice))} can play only one part. Keep it in one box.")
    if (outcome := data[options.dependent]).is_category:
        raise Redirection(
            f"{outcome.name} holds categories, so it needs another kind of regression.",
            ChangeAnalysis("Fit that, with this interaction", suited_kind(outcome)),
        )


def _headline(conclusions: Conclusions, interaction: Interaction) -> Words:
    added = conclusions.changes[-1]
    is_clear = conclusions.is_clear(added.test.p)
    verb = "depends" if is_clear else "does not clearly depend"
    return joined(
        say(
            "The {clause}, Δ*R*² = {share}{test}.",
            clause=dependence_words(conclusions.fitted, interaction, verb),
            share=share_of_variance(added.share or 0),
            test=statistic_words(added.test),
        ),
        slopes_words(conclusions, interaction)
        if is_clear
        else "That does not show that there is no moderation, which takes many cases to find.",
    )
