"""Simulated outcomes of each kind, and models of them by the variables' names."""

import numpy as np

from regdesk.analyses.counts import Counts
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.multinomial import Multinomial
from regdesk.analyses.ordinal import Ordinal
from regdesk.models.terms import Term, TermBlock


def yes_or_no(random, eta):
    return np.where(eta + random.logistic(size=len(eta)) > 0.3, "yes", "no").tolist()


def rating(random, eta):
    return 1 + np.digitize(eta + random.logistic(size=len(eta)), [-1.2, 0, 1.2])


def choice(random, eta):
    pulls = np.array([0 * eta, eta, -0.5 * eta]) + random.gumbel(size=(3, len(eta)))
    return np.take(["bus", "car", "walk"], pulls.argmax(axis=0)).tolist()


def count(random, eta):
    return random.poisson(np.exp(0.5 + eta))


DRAWS = {Logistic: yes_or_no, Ordinal: rating, Multinomial: choice, Counts: count}


def model(kind, data, outcome, *blocks, **options):
    """A product is written "x*z". An option that names a variable is given its id."""

    def term(name):
        return Term(tuple(data.named(part).id for part in name.split("*")))

    for name in options.keys() & {"frequency", "exposure", "cluster", "status", "strata", "trials"}:
        options[name] = data.named(options[name]).id
    if "within" in options:
        options["within"] = tuple(data.named(name).id for name in options["within"])
    terms = tuple(TermBlock(tuple(map(term, block))) for block in blocks)
    return kind(data.named(outcome).id, terms, **options)
