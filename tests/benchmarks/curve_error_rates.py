"""False findings of splines: of a relation, of a bend, and of a turn.

python -m tests.benchmarks.curve_error_rates [STUDIES [PART OF A DESIGN'S NAME]]

In the first column x has no effect. In the others its effect is a straight line.
"""

import sys
import zlib
from functools import partial

import numpy as np

from regdesk.analyses.counts import Counts
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.mixed import Mixed
from regdesk.analyses.multinomial import Multinomial
from regdesk.analyses.ordinal import Ordinal
from regdesk.analyses.regression import Regression
from regdesk.analyses.reports import report_module
from regdesk.analyses.survival import Survival
from regdesk.models.curves import curves_in
from regdesk.models.model import fit
from regdesk.models.terms import Specification
from tests.analyses.generalized.studies import DRAWS
from tests.tables import dataset, designed


def separate(draw, n, skewed=False):
    def made(random, slope):
        x = random.lognormal(0, 0.8, n) if skewed else random.normal(size=n)
        return dataset(y=draw(random, slope * x), x=x)

    return made


def normal(random, eta):
    return eta + random.normal(size=len(eta))


def funnel(random, slope):
    x = random.normal(size=150)
    return dataset(y=slope * x + np.exp(x / 2) * random.normal(size=150), x=x)


def classes(random, slope):
    of = np.repeat(np.arange(30), 10)
    x = random.normal(size=30)[of]
    y = normal(random, slope * x + random.normal(0, 0.7, 30)[of])
    return designed(dataset(y=y, x=x, Class=of), groups=["Class"])


def censored(random, slope):
    x, ends = random.normal(size=150), random.exponential(2, 150)
    times = random.exponential(np.exp(-slope * x))
    return dataset(y=np.minimum(times, ends), x=x, Status=times < ends)


def people(random, slope):
    of, x = np.repeat(np.arange(30), 5), random.normal(size=150)
    return dataset(y=normal(random, slope * x + random.normal(size=30)[of]), x=x, Person=of)


DESIGNS = {
    "Linear, 30 cases": (Regression, separate(normal, 30)),
    "Linear, 200 cases, skewed x": (Regression, separate(normal, 200, skewed=True)),
    "Linear, 150 cases, a funnel": (Regression, funnel),
    "Linear, 30 classes of 10": (Regression, classes),
    **{
        f"{kind.title}, 150 cases": (kind, separate(DRAWS[kind], 150))
        for kind in (Logistic, Ordinal, Multinomial, Counts)
    },
    "Survival, 150 cases, a third censored": (partial(Survival, status=2), censored),
    "Mixed, 30 people five times": (partial(Mixed, group=2), people),
    "Within 30 people, five times": (partial(Regression, within=(2,)), people),
}


def curve_of(kind, data):
    (line,) = Specification.of(0, 1).blocks
    options = kind(0, (line.curving(1, 3),))
    family = report_module(type(options)).family_of(options)
    return next(curves_in(fit(family, options.specification(), data).conclusions))


def main(studies, only=""):
    print("| Design | A relation | A bend | A turn |\n|---|---|---|---|")
    for name, (kind, made) in DESIGNS.items():
        if only not in name:
            continue
        random, found = np.random.default_rng(zlib.crc32(name.encode())), []
        for _ in range(studies):
            null, straight = (curve_of(kind, made(random, slope)) for slope in (0, 0.5))
            turns = {-1, 1} <= {stretch.direction for stretch in straight.stretches}
            found.append((null.is_found, straight.bends_clearly, turns))
        print(f"| {name} |", " | ".join(f"{share:.1%}" for share in np.mean(found, axis=0)), "|")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000, *sys.argv[2:])
