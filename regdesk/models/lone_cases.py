"""Groups of one case. Such a case is fitted exactly, so nothing can confirm what it shows."""

from collections.abc import Iterable, Mapping, Set
from itertools import pairwise

import numpy as np

from regdesk.claims import Estimate
from regdesk.data.cells import Codes, Floats, Mask, Rows
from regdesk.models.coding import Predictor
from regdesk.models.fitted import Fitted
from regdesk.models.frame import ModelFrame
from regdesk.models.variables import ModelVariable


def groups_of_one(codes: Codes | Rows, counts: Floats | None) -> Mask:
    """For each group, whether it has one case. `counts` are how many each row stands for."""
    return np.asarray((np.bincount(codes) == 1) & (np.bincount(codes, counts) < 2))


def lone_values(variable: ModelVariable, frame: ModelFrame) -> list[float]:
    """Return the values that one case alone has. A row of several cases or trials is not one."""
    rows = variable.lone_rows
    if not len(rows):
        return []
    return sorted(variable.values[rows[cases_per_row(frame)[rows] < 2]].tolist())


def cases_per_row(frame: ModelFrame) -> Floats:
    """Survey weights count no cases."""
    counts = None if frame.spec.rescaled else frame.design.frequencies
    return frame.trials if counts is None else frame.trials * counts


def compares_one_case(predictor: Predictor, frame: ModelFrame) -> bool:
    """Whether either side of a coefficient's comparison is a group of one."""
    for variable, level in predictor.factors:
        sides = (level, variable.reference) if variable.is_category else variable.limits
        if any(value in sides for value in lone_values(variable, frame)):
            return True
    return False


def among_the_others(fitted: Fitted, contrasts: Floats, indices: Iterable[int]) -> Floats:
    """Return what is left of these parameters' contrasts once groups of one are passed over.

    Where the reference is one, the other categories are compared with each other instead.
    """
    rows: list[Floats] = []
    against_one: dict[object, list[Floats]] = {}
    for index in indices:
        parameter = fitted.parameters[index]
        if not (predictor := parameter.predictor):
            continue
        variable, level = predictor.factors[0]
        if not compares_one_case(predictor, fitted.frame):
            rows.append(contrasts[index])
        elif predictor.term.is_category and level not in lone_values(variable, fitted.frame):
            against_one.setdefault((variable, parameter.equation), []).append(contrasts[index])
    rows += (first - second for own in against_one.values() for first, second in pairwise(own))
    return np.array(rows)


def without_tests_of(
    lone: Set[int], differences: Mapping[tuple[int, int], Estimate]
) -> dict[tuple[int, int], Estimate]:
    """Return the differences between pairs of groups, untested where one of the two is `lone`."""
    return {
        pair: found if lone.isdisjoint(pair) else Estimate(found.value, found.se)
        for pair, found in differences.items()
    }
