"""What a mixed model says of its groups: how much they differ, and when they do not."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from regdesk.analyses.common.evidence import bounded, is_significant, p_words
from regdesk.analyses.modelling.staging import without_role
from regdesk.analyses.modelling.words.phrasing import estimate, name_of, noun_of, whole_percent
from regdesk.data.nouns import group_noun
from regdesk.data.phrases import counted
from regdesk.models.families.mixed_fit import MixedModel
from regdesk.results.actions import Action, ChangeAnalysis
from regdesk.results.blocks import Notice
from regdesk.results.wording import Number, Words, joined, say
from regdesk.stats.mixed.fit import MixedFit, slope_p


def headline(fitted: MixedModel, icc: float) -> Words:
    return say(
        "Of the {variance}, {share} lies between the {groups}.",
        share=whole_percent(icc),
        variance=_variance(fitted),
        groups=_groups(fitted),
    )


def correlation(fitted: MixedModel, icc: float) -> Words:
    template = "The intraclass correlation for the {groups} was {icc}."
    if fitted.columns:
        template = "Given the predictors, the intraclass correlation for the {groups} was {icc}."
    return say(template, groups=_groups(fitted), icc=bounded(icc))


def finding(fitted: MixedModel, flat: MixedFit | None, confidence: float) -> Words:
    """For the write-up. `flat` is the fit without the random slope."""
    fit, name = fitted.fit, fitted.groups.column.name
    said = correlation(fitted, fit.intraclass_correlation)
    if not (fitted.slope and flat):
        return said
    p = slope_p(flat, fit)
    claim = "The slope of {x} did not vary significantly by {name}"
    if is_significant(p, confidence):
        claim = "The slope of {x} varied by {name}"
    slopes = say(
        claim + ", likelihood-ratio χ² = {gain}, {p}.",
        x=fitted.slope.term.name,
        name=name,
        gain=Number(max(flat.deviance - fit.deviance, 0)),
        p=p_words(p),
    )
    return joined(said, slopes)


def method(fitted: MixedModel, has_own_tests: bool) -> str:
    """Under imputation or clustered errors, steps are compared by Wald's test instead."""
    slope = f" and a correlated slope of {fitted.slope.term.name}" if fitted.slope else ""
    blocks = (
        "; steps were compared by maximum likelihood" if fitted.earlier and has_own_tests else ""
    )
    return (
        f"The model had a random intercept{slope} for {fitted.groups.column.name}, and was fitted "
        f"by REML with Satterthwaite's degrees of freedom{blocks}."
    )


def sample(fitted: MixedModel) -> str:
    """For the chapter's account of the cases, whose rows are not its people."""
    sizes = np.bincount(fitted.groups.codes, fitted.design.frequencies)
    each = f"{sizes.min():,.0f} to {sizes.max():,.0f}" if np.ptp(sizes) else f"{sizes[0]:,.0f}"
    frame = fitted.frame
    noun = noun_of(fitted)
    if len(frame.rows) == np.count_nonzero(frame.data.included):
        group = group_noun(frame.data, fitted.groups.column).one
        return f"There were {each} {noun.many} from each {group}."
    return (
        f"The model of {name_of(frame.outcome)} used {sizes.sum():,.0f} {noun.many} from "
        f"{_groups(fitted)}, {each} from each, and assumed that the rest were missing at random."
    )


def reading(fitted: MixedModel, flat: MixedFit | None, confidence: float) -> Words:
    fit, name = fitted.fit, fitted.groups.column.name
    said = [
        say(
            "**The groups.** A typical group lies {between} from the average {y}, and a typical "
            "case {within} from its own group.",
            between=estimate(sqrt(fit.group_variance)),
            within=estimate(sqrt(fit.residual_variance)),
            y=fitted.frame.outcome.name,
        )
    ]
    if fitted.slope and flat and fitted.slope in fitted.predictors and fit.covariance[1, 1]:
        p = slope_p(flat, fit)
        claim = "The slope of {x} does not clearly differ from one {name} to another"
        if is_significant(p, confidence):
            claim = "The slope of {x} differs from one {name} to another"
        slopes = claim + " ({p}): in 19 groups of 20 it is within {reach} of the slope given above."
        reach = estimate(1.96 * sqrt(fit.covariance[1, 1]))
        said.append(say(slopes, x=fitted.slope.name, name=name, p=p_words(p), reach=reach))
    if fitted.columns:
        marginal, conditional = map(whole_percent, fit.r_squared)
        shares = "The predictors account for {alone} of the variance, and with the groups {both}."
        said.append(say(shares, alone=marginal, both=conditional))
    return joined(*said)


def singular_notices(fitted: MixedModel) -> Iterator[Notice]:
    name, fit = fitted.groups.column.name, fitted.fit
    if fit.rank == 0:
        words = (
            f"The groups of {name} differ no more than chance would make them, so their variance "
            "is estimated as 0. Nothing is wrong: a linear regression gives the same results."
        )
        simpler = ChangeAnalysis("Use a linear regression", "regression", {"cluster": None})
        plain = [simpler] if fitted.columns else []
        actions: tuple[Action, ...] = (*([without_role("slope")] if fitted.slope else []), *plain)
        reported = "The fit was singular: the variance between the groups was estimated as zero."
        yield Notice("singular", words, actions=actions, reported=reported)
    elif fitted.slope and fit.rank == 1:
        edge = "−1" if fitted.correlation < 0 else "1"
        words = (
            f"The data cannot tell each {name}'s own slope of {fitted.slope.term.name} from its "
            f"own level: their correlation comes out as exactly {edge}. "
            "The coefficients can still be used, but the slopes probably differ little."
        )
        reported = f"The fit was singular: the random effects had a correlation of {edge}."
        yield Notice("singular", words, actions=(without_role("slope"),), reported=reported)


def _variance(fitted: MixedModel) -> str:
    name = fitted.frame.outcome.name
    return f"unexplained variance in {name}" if fitted.columns else f"variance in {name}"


def _groups(fitted: MixedModel) -> str:
    """As in "18 subjects", or "6 groups of Batch" where the study has no word for them."""
    column, count = fitted.groups.column, fitted.groups.count
    noun = group_noun(fitted.frame.data, column)
    groups = counted(count, noun.one, noun.many)
    return f"{groups} of {column.name}" if noun.many == "groups" else groups
