"""A plan in plain words, and as a proposal states it."""

from regdesk.analyses.common.evidence import bounded
from regdesk.analyses.common.units import decimals_of
from regdesk.analyses.power.plan import Plan, Sought
from regdesk.data.phrases import counted, in_words
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.power import OneWay, TwoGroups

_ANSWERS = {
    Sought.N: "You need {cases} to detect {effect} with {power} power.",
    Sought.POWER: "With {cases}, the power to detect {effect} is {power}.",
    Sought.EFFECT: "With {cases}, you have {power} power to detect {effect}. A smaller effect "
    "could easily be missed.",
}
_PROPOSALS = {
    Sought.N: "An a priori power analysis for {test} showed that {cases} are needed to detect "
    "{effect} with {power} power at α = {alpha}.",
    Sought.POWER: "A power analysis for {test} showed that {cases} give {power} power to detect "
    "{effect} at α = {alpha}.",
    Sought.EFFECT: "A sensitivity power analysis for {test} showed that {cases} give {power} "
    "power to detect {effect} at α = {alpha}.",
}
_EFFECTS = {
    "t": "a difference of *d* = {size}",
    "paired": "a mean difference of *dz* = {size}",
    "anova": "differences of *f* = {size} (η² = {share})",
    "correlation": "a correlation of *r* = {size}",
    "regression": "an effect of *f*² = {size} (*R*² = {share})",
    "change": "an effect of *f*² = {size} (partial *R*² = {share})",
    "proportions": "a difference between {first} and {second} (*h* = {size})",
}
_TESTS = {
    "t": "a two-sided independent-samples *t* test",
    "paired": "a two-sided paired or one-sample *t* test",
    "anova": "a one-way ANOVA with {groups} groups",
    "correlation": "a two-sided test of Pearson's correlation",
    "regression": "a linear regression with {predictors}",
    "change": "a test of the change in *R*² due to {tested} of {predictors}",
    "proportions": "a two-sided comparison of two independent proportions",
}
MEANINGS = {
    "t": "d is the difference between the two means, divided by the SD within a group.",
    "paired": "dz is the mean difference, divided by the SD of the differences.",
    "anova": "f is the SD of the groups' means, divided by the SD within a group.",
    "correlation": "r is the correlation in the population.",
    "regression": "f² is R², divided by 1 − R².",
    "change": "f² is the change in R², divided by 1 − R² of the whole model.",
    "proportions": "h is the difference between the two proportions, on Cohen's arcsine scale.",
}


def answer(plan: Plan) -> Words:
    return say(_ANSWERS[plan.sought], cases=_cases(plan), effect=_effect(plan), power=_power(plan))


def proposal(plan: Plan) -> Words:
    options = plan.options
    test = say(
        _TESTS[options.test],
        groups=in_words(options.groups),
        predictors=counted(options.predictors, "predictor"),
        tested=str(options.tested),
    )
    return say(
        _PROPOSALS[plan.sought],
        test=test,
        cases=_cases(plan),
        effect=_effect(plan),
        power=_power(plan),
        alpha=Number(options.alpha, Form.BOUNDED, max(decimals_of(options.alpha, 9), 2)),
    )


def conventions(plan: Plan) -> Words:
    small, medium, large = (Number(size, _form(plan), 2) for size in plan.scale.conventions)
    sizes = "By Cohen's rule of thumb, {small} is small, {medium} medium and {large} large."
    return joined(MEANINGS[plan.options.test], say(sizes, small=small, medium=medium, large=large))


def effect_size(plan: Plan) -> Number:
    """A size that was typed keeps its digits, and a small one has two at least."""
    is_typed = plan.sought is not Sought.EFFECT and plan.options.test != "proportions"
    least = 2 if abs(plan.effect) >= 0.1 else 3 if abs(plan.effect) >= 0.01 else 5
    return Number(
        plan.effect, _form(plan), max(decimals_of(plan.effect, 5), 2) if is_typed else least
    )


def _form(plan: Plan) -> Form:
    return Form.BOUNDED if plan.options.test == "correlation" else Form.ESTIMATE


def _effect(plan: Plan) -> Words:
    squared = plan.effect**2 if plan.options.test == "anova" else abs(plan.effect)
    share = squared / (1 + squared)
    return say(
        _EFFECTS[plan.options.test],
        size=effect_size(plan),
        share=bounded(share) if share >= 0.1 else Number(share, Form.BOUNDED, 3),
        first=_percent(plan.options.baseline),
        second=_percent(100 * plan.other_share),
    )


def _power(plan: Plan) -> Number:
    if plan.sought is Sought.POWER:  # Never as certain.
        return Number(min(100 * plan.wanted, 99.99), Form.PERCENT)
    return _percent(100 * plan.wanted, most=2)


def _percent(value: float, most: int = 1) -> Number:
    return Number(value, Form.PERCENT, decimals_of(value, most))


def _cases(plan: Plan) -> str:
    test, n = plan.test, plan.n
    if isinstance(test, TwoGroups):
        smaller, larger = test.sizes(n)
        each = f"{smaller:,} in each group" if smaller == larger else f"{smaller:,} and {larger:,}"
        return f"{n:,} cases ({each})"
    if isinstance(test, OneWay) and n % test.groups == 0:
        return f"{n:,} cases ({n // test.groups:,} in each group)"
    return f"{n:,} cases or pairs" if plan.options.test == "paired" else f"{n:,} cases"
