"""How often Mediation claims an indirect effect, or its moderation, where there is none.

One link is 0 and the others are strong, which is where a product is most often found in error.

python -m tests.benchmarks.mediation_error_rates [STUDIES] [PART OF A DESIGN'S NAME]
"""

import sys
import zlib
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analyses.mediation import Mediation
from regdesk.analyses.mediation.effects import effects_of
from regdesk.work import unwatched
from tests.benchmarks.error_rates import alike, drifting, names
from tests.tables import dataset, designed

Y, X, W, M, NEXT, WEIGHT = range(6)
PLAIN = Mediation(Y, X, (M,), resamples=1000)


# Each design gives X, W, three columns of noise, any further columns, and what the user states.
def separate(random):
    return *random.normal(size=(2, 100)), random.normal(size=(3, 100)), {}, {"is_whole": True}


def fan(random):
    x, w, noise, *rest = separate(random)
    return x, w, noise * np.exp(0.4 * x), *rest


def classes(count, random):
    """Treated whole. The slope of W differs from class to class."""
    groups = np.repeat(np.arange(count), 10)
    w = alike(random, groups, 0.3)
    noise = [alike(random, groups, 0.3) + random.normal(0, 0.3, count)[groups] * w for _ in "abc"]
    return 2.0 * (groups % 2) - 1, w, noise, {"g": names(groups)}, {"groups": ["g"]}


def series(random):
    x, w, *noise = drifting(random, (5, 80), 0.7) * 0.7
    return x, w, noise, {"t": 1940 + np.arange(80)}, {"time": "t"}


def weighted(random):
    x, w, size, *noise = random.normal(size=(6, 200))
    return x, w, noise, {"weight": np.ceil(4 * np.exp(size / 2))}, {"survey": "weight"}


DESIGNS = {
    "100 separate cases": separate,
    "The same, with a spread that grows": fan,
    "12 classes of 10, treated whole": partial(classes, 12),
    "40 such classes": partial(classes, 40),
    "A series of 80 periods": series,
    "200 cases with survey weights": weighted,
}
# Each gives the analysis, the claim that is false, and X's slope on M.
NULLS = {
    "Chain": (replace(PLAIN, mediators=(M, NEXT), serial=True), "x → m → next → y", 0.5),
    "Conditional effect": (replace(PLAIN, moderator=W), "x → m → y, at high w", 0),
    "Index, model 7": (replace(PLAIN, moderator=W), "x → m → y, index", 0.5),
    "Index, model 14": (replace(PLAIN, moderator=W, moderates="b"), "x → m → y, index", 0.5),
}


def is_claimed(design, null, random):
    (analysis, claim, a), (x, w, noise, more, stated) = null, design(random)
    m, later = a * x + noise[0], noise[1]
    y = 0.5 * (later if analysis.serial else m) + noise[2]
    data = dataset(y=y, x=x, w=w, m=m, next=later, **more)
    data = designed(replace(data, weight=WEIGHT if "weight" in more else None), **stated)
    effects = effects_of(analysis, data, unwatched)
    return next(effect.is_clear for effect in effects.indirect if effect.name == claim)


def main(studies, only):
    print(f"| Design | {' | '.join(NULLS)} |\n|---|{'---|' * len(NULLS)}")
    for name, design in DESIGNS.items():
        if only in name:
            random = np.random.default_rng(zlib.crc32(name.encode()))
            rates = (
                np.mean([is_claimed(design, null, random) for _ in range(studies)])
                for null in NULLS.values()
            )
            print(f"| {name} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000, "".join(sys.argv[2:3]))
