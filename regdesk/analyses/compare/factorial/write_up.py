"""What the write-up adds to an experiment's findings: the remaining tests, and the method."""

import math

from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.factorial.phrases import (
    design_name,
    statistic_words,
)
from regdesk.analyses.compare.factorial.sentences import unqualified
from regdesk.data.phrases import listed
from regdesk.models.anova.experiment import Effect
from regdesk.results.wording import Words, joined, say
from regdesk.stats.estimates import FTest


def other_tests(result: Factorial) -> Words:
    """For the write-up: the tests that `paragraphs` leaves out."""
    found = result.findings
    interactions = [effect for effect in found.tests if effect.factors[1:]]
    told = {*found.leading, *unqualified(found), *(() if interactions[1:] else interactions)}
    tests = {e: t for e, t in found.tests.items() if e not in told} | found.slopes
    return joined(
        *(
            _verdict(result, effect, test)
            for effect, test in tests.items()
            if not math.isnan(test.p)
        )
    )


def _verdict(result: Factorial, effect: Effect, test: FTest) -> Words:
    subject = "The {name} interaction" if effect.factors[1:] else "The main effect of {name}"
    if effect.covariate:
        subject = "The covariate {name}"
    verdict = "significant" if result.findings.is_clear(test) else "not significant"
    if effect.factors and result.findings.is_clear(test) and not result.findings.finds(effect):
        verdict = "significant only when taken alone"
    statistic = statistic_words(result, effect, test)
    return say(
        subject + " was {verdict}, {test}.", name=effect.name, verdict=verdict, test=statistic
    )


def method(result: Factorial) -> Words:
    """Name the analysis for the write-up, with what its tests allow for."""
    experiment = result.findings.experiment
    roles = [
        f"{f.name} ({'within' if f in experiment.within else 'between'} cases)"
        for f in experiment.factors
    ]
    factors = listed(roles if experiment.within else (f.name for f in experiment.factors))
    adjusted = listed(covariate.name for covariate in experiment.covariates)
    opening = f"The {design_name(experiment)} compared {experiment.outcome} by {factors}"
    return joined(
        f"{opening}, adjusted for {adjusted}." if adjusted else f"{opening}.",
        "Tests were of Type III, and means weighted the cells equally."
        if experiment.between and experiment.factors[1:]
        else "",
    )


def errors_words(result: Factorial) -> str:
    experiment = result.findings.experiment
    needs_sphericity = len(experiment.measures) > 2
    if result.is_mixed:
        return (
            "To keep the cases with gaps, the tests came from a mixed model with a random "
            "intercept, and had to hold under cluster-robust (CR2) errors too."
        )
    if result.model.vcov_choice.is_by_design:
        return "Tests within cases had the lower-bound correction." if needs_sphericity else ""
    if result.options.classical or not experiment.between:
        corrected = "Degrees of freedom had the Greenhouse-Geisser correction."
        return corrected if needs_sphericity else ""
    if needs_sphericity:
        return (
            "The tests assumed neither equal variances nor sphericity: they had the "
            "Greenhouse-Geisser correction, extended to unequal groups by Box's approximation."
        )
    return "The tests did not assume equal variances (Box's approximation, as in Welch's test)."
