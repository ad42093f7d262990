"""How often the stated conclusions are wrong, on simulated studies.

python -m tests.benchmarks.error_rates [STUDIES]
"""

import sys
import zlib

import numpy as np

from regdesk.analyses.models.model import analyse
from regdesk.analyses.option import Method
from regdesk.analyses.regression.family import LeastSquares
from regdesk.analyses.run import Run
from regdesk.work import Refusal
from tests.analyses.regression.models import regression
from tests.tables import dataset


def pupils_in_classes(random):
    of = np.repeat(np.arange(40), 25)
    y = random.normal(0, 0.1**0.5, 40)[of] + random.normal(0, 0.9**0.5, 1000)
    return {"Class": [f"C{c}" for c in of], "x": of % 2, "y": y}, ["x"], {}


def few_classes(random):
    of = np.repeat(np.arange(10), 20)
    y = random.normal(0, 0.3, 10)[of] + random.normal(size=200)
    return {"Group": [f"G{c}" for c in of], "x": of % 2, "y": y}, ["x"], {}


def repeated_measures(random):
    of, week = np.tile(np.arange(30), 4), np.repeat([0, 4, 8, 12], 30)
    y = random.normal(0, 0.6**0.5, 30)[of] + random.normal(0, 0.4**0.5, 120)
    return {"Subject": 101 + of, "week": week, "x": of % 2, "y": y}, ["x", "week"], {}


def unequal_groups(random):
    x = np.repeat([1, 0], [15, 60])
    return {"x": x, "y": random.normal(size=75) * (1 + x)}, ["x"], {}


def growing_spread(random):
    x = random.lognormal(0, 0.6, 100)
    return {"x": x, "y": random.normal(size=100) * x}, ["x"], {}


def survey_weights(random):
    x, y, w = random.normal(size=(3, 400))
    return {"x": x, "y": y, "w": 1000 * np.exp(w / 2)}, ["x"], {"frequency": "w"}


def survey_weights_as_precision(random):
    columns, terms, _ = survey_weights(random)
    return columns, terms, {"weights": "w"}


def time_series(random):
    x, y = random.normal(size=(2, 100))
    for t in range(1, 100):
        x[t], y[t] = x[t] + 0.7 * x[t - 1], y[t] + 0.7 * y[t - 1]
    return {"Year": 1920 + np.arange(100), "x": x, "y": y}, ["x"], {}


def random_walks(random):
    x, y = random.normal(size=(2, 60)).cumsum(axis=1)
    return {"Year": 1960 + np.arange(60), "x": x, "y": y}, ["x"], {}


def stepwise_on_noise(random):
    names = ["x", *(f"z{j}" for j in range(19))]
    columns = {name: random.normal(size=100) for name in ("y", *names)}
    return columns, [*names, Method.STEPWISE], {}


def sound(random, n):
    x, z, height, noise = random.normal(size=(4, n))
    idle = {"Site": [f"S{i % 12}" for i in range(n)], "Sex": random.choice(["F", "M"], n).tolist()}
    return (
        {"x": x, "z": z, "y": 0.4 * x + 0.3 * z + noise, "Height": height, **idle},
        ["x", "z"],
        {},
    )


def skewed_predictor(random):
    """The population's R² is .5."""
    x = random.lognormal(size=200)
    return {"x": x, "y": x + random.normal(0, (np.e * (np.e - 1)) ** 0.5, 200)}, ["x"], {}


NULL_DESIGNS = (
    pupils_in_classes,
    few_classes,
    repeated_measures,
    unequal_groups,
    growing_spread,
    survey_weights,
    survey_weights_as_precision,
    time_series,
    stepwise_on_noise,
)


def conclusions(design, studies, *more, **switches):
    """For each study, its conclusions by term. One that is refused has none."""
    random = np.random.default_rng(zlib.crc32(design.__name__.encode()))
    for _ in range(studies):
        columns, terms, options = design(random, *more)
        data = dataset(columns)
        try:
            asked = regression(data, "y", terms, **options, **switches)
            found = analyse(LeastSquares(), asked, data, Run()).conclusions.listed()
        except Refusal:
            found = ()
        yield {conclusion.term: conclusion for conclusion in found}


def false_findings(design, studies, **switches):
    def finds(found):
        tested = found.values() if design is stepwise_on_noise else [found["x"]]
        return any(each.p is not None and each.p < 0.05 for each in tested)

    return np.mean([finds(found) for found in conclusions(design, studies, **switches)])


def main(studies):
    print("False findings, by default and with --classical")
    for design in (*NULL_DESIGNS, random_walks):
        rates = false_findings(design, studies), false_findings(design, studies, classical=True)
        print(f"  {design.__name__:30} {rates[0]:6.1%} {rates[1]:6.1%}")
    intervals = [found["R Square"] for found in conclusions(skewed_predictor, studies)]
    misses = [each.low is not None and not each.low <= 0.5 <= each.high for each in intervals]
    print(f"Skewed predictor, a stated interval for R² that misses: {np.mean(misses):.1%}")
    for n in (30, 120, 1_000, 10_000):
        bases = [found["x"].basis for found in conclusions(sound, studies, n)]
        print(f"Sound data, n = {n:,}: {bases.count('classical') / studies:.1%} classical")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2_000)
