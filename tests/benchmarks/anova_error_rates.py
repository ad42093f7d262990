"""How often Compare groups claims a finding in experiments that have no effect at all.

python -m tests.benchmarks.anova_error_rates [STUDIES [WORD...]]

Any claimed main effect, interaction or pair counts. The words pick studies by their names.
"""

import sys
import zlib
from functools import partial
from itertools import product

import numpy as np

from regdesk.analyses.compare import Compare
from tests.benchmarks.error_rates import conclusions
from tests.tables import dataset, designed


def in_cells(shape, sizes, sds):
    """Return each case's level of each factor, and its cell's SD."""
    cells = np.repeat(list(product(*map(range, shape))), sizes, axis=0)
    factors = {name: [f"{name}{i}" for i in own] for name, own in zip("abc", cells.T, strict=False)}
    return factors, np.repeat(sds, sizes)


def factorial(shape, sizes, sds, random, outcomes=1, covariate=False, skewed=False):
    factors, sd = in_cells(shape, sizes, sds)
    size = (outcomes, len(sd))
    errors = sd * (random.gamma(2, 0.5**0.5, size) - 2**0.5 if skewed else random.normal(size=size))
    x = random.normal(size=len(sd)) + (np.array(factors["a"]) == "a0")
    data = dataset({f"y{i}": y + covariate * x for i, y in enumerate(errors)}, **factors, x=x)
    ids = tuple(range(len(data.columns)))
    return Compare(ids[:outcomes], ids[outcomes:-1], covariates=ids[-1:] * covariate), data


def wandering(sd, times, random):
    """A random walk whose last step is the largest, so that sphericity fails badly."""
    steps = random.normal(size=(len(sd), times)) * np.linspace(0.3, 2, times) ** 2
    return sd[:, None] * (random.normal(size=(len(sd), 1)) + steps.cumsum(axis=1))


def repeated(sizes, sds, times, random, within="", leaving=0.0):
    factors, sd = in_cells([len(sizes)], sizes, sds)
    values = wandering(sd, times, random)
    values[random.random(len(sd)) < leaving, -1] = np.nan
    data = dataset({f"Week{i}": column for i, column in enumerate(values.T)}, **factors)
    group, columns = (times,) if sizes[1:] else (), tuple(range(times))
    return Compare(group=group, repeated=columns, within_factors=within, mixed=bool(leaving)), data


def stacked(sizes, sds, times, random, is_stated):
    factors, sd = in_cells([len(sizes)], sizes, sds)
    data = dataset(
        y=wandering(sd, times, random).ravel(),
        a=np.repeat(factors["a"], times).tolist(),
        Time=[f"Week{i}" for i in range(times)] * len(sd),
        Person=[f"P{i // times}" for i in range(times * len(sd))],
    )
    return Compare((0,), (1, 2)), designed(data, groups=["Person"]) if is_stated else data


TWO_BY_TWO = (2, 2), (8, 15, 20, 40), (3, 2, 1.5, 1)
TWO_GROUPS = (10, 30), (2.5, 1)
STUDIES = {
    "2 × 2, cells of 8 to 40": partial(factorial, *TWO_BY_TWO),
    "2 × 2, skewed": partial(factorial, *TWO_BY_TWO, skewed=True),
    "2 × 2 with a covariate": partial(factorial, *TWO_BY_TWO, covariate=True),
    "2 × 2, four outcomes": partial(factorial, *TWO_BY_TWO, outcomes=4),
    "3 × 2, cells of 4 to 16": partial(factorial, (3, 2), (4, 6, 8, 8, 12, 16), (3, 2, 2, 1, 1, 1)),
    "2 × 2 × 2": partial(factorial, (2, 2, 2), (5, 8, 10, 12) * 2, (3, 2, 1, 1) * 2),
    "Three groups with a covariate": partial(
        factorial, (3,), (6, 15, 30), (3, 2, 1), covariate=True
    ),
    "12 people, five times": partial(repeated, (12,), (1,), 5),
    "Two groups, twice": partial(repeated, *TWO_GROUPS, 2),
    "Two groups, four times": partial(repeated, *TWO_GROUPS, 4),
    "Three groups, 2 × 3 within": partial(repeated, (8, 12, 24), (3, 2, 1), 6, within="A 2\nB 3"),
    "Long data, as opened": partial(stacked, *TWO_GROUPS, 4, is_stated=False),
    "Long data, design stated": partial(stacked, *TWO_GROUPS, 4, is_stated=True),
    "A quarter leave, mixed model": partial(repeated, *TWO_GROUPS, 4, leaving=0.25),
}


def false_findings(name, repeats):
    random = np.random.default_rng(zlib.crc32(name.encode()))
    each = (conclusions(*STUDIES[name](random)) for _ in range(repeats))
    # A refusal has no conclusions, and must not pass for a study with no false finding.
    return np.mean([any(one.claimed for one in found) if found else np.nan for found in each])


if __name__ == "__main__":
    repeats, *words = sys.argv[1:] or [1000]
    for name in (name for name in STUDIES if not words or any(word in name for word in words)):
        print(f"| {name} | {false_findings(name, int(repeats)):.1%} |", flush=True)
