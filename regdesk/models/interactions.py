"""How one variable's slope depends on others: simple slopes and the Johnson-Neyman region."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise, product

import numpy as np

from regdesk.data.cells import Floats
from regdesk.data.prose import in_prose
from regdesk.models.coding import CodedTerm
from regdesk.models.fitted import Fitted
from regdesk.models.margins import Setting, rows_at, slopes_at, sweep
from regdesk.models.variables import ModelVariable, group_words, level_names, value_text
from regdesk.stats.estimates import Estimates

MOST_SLOPES = 60
_GRID = 201


@dataclass(frozen=True)
class Probe:
    """A setting of the moderators that is worth looking at."""

    label: str
    phrase: str
    """The same for a sentence: "at low Age"."""
    setting: Setting


@dataclass(frozen=True)
class SimpleSlope:
    """A slope, or one category or knot against the reference, at one setting of the moderators."""

    label: str
    at: Probe
    level: int | None
    equation: str


@dataclass(frozen=True)
class Interaction:
    """One variable's relation to the outcome, at chosen values of those it interacts with."""

    focal: ModelVariable
    moderators: tuple[ModelVariable, ...]

    def is_of(self, term: CodedTerm) -> bool:
        return {self.focal, *self.moderators} == set(term.variables)

    def probes(self) -> Iterator[Probe]:
        for parts in product(*map(_probes, self.moderators)):
            yield Probe(
                ", ".join(part.label for part in parts),
                " and ".join(part.phrase for part in parts),
                {variable: value for part in parts for variable, value in part.setting.items()},
            )

    def slopes(self, fitted: Fitted) -> tuple[list[SimpleSlope], Estimates]:
        lines = list(islice(self._lines(fitted), MOST_SLOPES))
        contrasts = [
            slope_contrasts(fitted, self.focal, s.level, s.at.setting, s.equation) for s in lines
        ]
        return lines, fitted.estimates(np.vstack(contrasts))

    def _lines(self, fitted: Fitted) -> Iterator[SimpleSlope]:
        for equation, level in product(fitted.equations, _compared_levels(self.focal)):
            label = _label(self.focal, level) + (f" [{equation}]" if equation else "")
            for probe in self.probes():
                yield SimpleSlope(label, probe, level, equation)


@dataclass(frozen=True, eq=False)
class JohnsonNeyman:
    """Where along a moderator the focal variable's slope is significant."""

    focal: ModelVariable
    moderator: ModelVariable
    grid: Floats
    slopes: Estimates
    stretches: tuple[tuple[float, float, bool], ...]
    """Each significant stretch's ends within the data, and whether the slope is positive there."""

    @property
    def label(self) -> str:
        return _label(self.focal, _compared_levels(self.focal)[0])


def moderations(fitted: Fitted) -> list[Interaction]:
    """One for each interaction that is not part of a larger one."""
    varying = (
        [v for v in term.variables if v.limits[0] < v.limits[1]]
        for term in fitted.terms
        if term.is_product
    )
    sets = {frozenset(variables): variables for variables in varying}
    found = []
    for members, ordered in sets.items():
        if len(members) > 1 and not any(members < others for others in sets):
            wanted = fitted.frame.spec.focal
            focal = min(ordered, key=lambda v: (v.column.id != wanted, not v.is_continuous))
            found.append(Interaction(focal, tuple(v for v in dict.fromkeys(ordered) if v != focal)))
    return found


def johnson_neyman(fitted: Fitted, moderation: Interaction, level: float) -> JohnsonNeyman | None:
    """Find the regions of significance of Johnson and Neyman (1936), if the interaction has them.

    It must be of two variables, of which one is continuous and the other has a single coefficient.
    """
    focal, moderator, *more = moderation.focal, *moderation.moderators
    if not moderator.is_continuous and fitted.frame.spec.focal is None:
        focal, moderator = moderator, focal
    levels = _compared_levels(focal)
    if more or not moderator.is_continuous or len(levels) > 1 or len(fitted.equations) > 1:
        return None

    def slopes_along(grid: Floats) -> Estimates:
        contrasts = slope_contrasts(
            fitted, focal, levels[0], {moderator: grid}, fitted.equations[0]
        )
        return fitted.vcov.estimates(contrasts @ fitted.coefficients, contrasts)

    grid = np.linspace(*moderator.limits, _GRID)
    slopes = slopes_along(grid)
    if not np.isfinite(slopes.p).all():
        return None
    clear = _clearance(slopes, level) > 0
    turns = np.flatnonzero(clear[1:] != clear[:-1])
    crossings = (_crossing(slopes_along, grid[i], grid[i + 1], level) for i in turns)
    ends = [grid[0], *crossings, grid[-1]]
    stretches = tuple(
        (float(start), float(end), bool(slopes.values[first] > 0))
        for (start, end), first in zip(pairwise(ends), [0, *turns + 1], strict=True)
        if clear[first]
    )
    return JohnsonNeyman(focal, moderator, grid, slopes, stretches)


def _clearance(slopes: Estimates, level: float) -> Floats:
    """How far each interval lies from 0. It is negative where the interval holds 0."""
    low, high = slopes.interval(level)
    return np.maximum(low, -high)


def _crossing(
    slopes_along: Callable[[Floats], Estimates], start: float, end: float, level: float
) -> float:
    """The df may change along the moderator, so the textbook's quadratic does not apply."""
    fine = np.linspace(start, end, _GRID)
    clearances = _clearance(slopes_along(fine), level)
    order = np.argsort(clearances)
    return float(np.interp(0, clearances[order], fine[order]))


def slope_contrasts(
    fitted: Fitted, focal: ModelVariable, level: int | None, setting: Setting, equation: str
) -> Floats:
    """The focal variable's slope, or one level's effect against the reference, at a setting."""
    if level is None:
        return fitted.contrasts_of(slopes_at(fitted, focal, setting), equation)
    ends = (focal.knots[i] if focal.spline else i for i in (level, focal.reference))
    here, there = (rows_at(fitted, {**setting, focal: at}) for at in ends)
    return fitted.contrasts_of(here - there, equation)


def _compared_levels(focal: ModelVariable) -> list[int | None]:
    count = len(level_names(focal))
    return [level for level in range(count) if level != focal.reference] if count else [None]


def _label(focal: ModelVariable, level: int | None) -> str:
    if level is None:
        return focal.name
    return f"{focal.encoding.name(level)} (vs {level_names(focal)[focal.reference]})"


def _probes(variable: ModelVariable) -> Iterator[Probe]:
    """Each category, or the mean and one SD either side of it, never outside the range."""
    name, (low, high) = variable.own.name, variable.limits
    if not variable.is_continuous:
        sign = ":" if variable.is_category else " ="
        for value in sweep(variable).tolist() if variable.is_category else (low, high):
            text = value_text(variable, value)
            yield Probe(
                f"{name}{sign} {text}", group_words(variable).among(text), {variable: value}
            )
        return
    below, above = variable.mean - variable.sd, variable.mean + variable.sd
    for value, what, word in (
        (max(below, low), "mean − 1 SD" if below >= low else "lowest", "low"),
        (variable.mean, "mean", "average"),
        (min(above, high), "mean + 1 SD" if above <= high else "highest", "high"),
    ):
        text = value_text(variable, value, padded=True)
        yield Probe(f"{name} = {text} ({what})", f"at {word} {in_prose(name)}", {variable: value})


def interactions_in(fitted: Fitted) -> dict[CodedTerm, Interaction]:
    """Return the highest-order interactions whose main effects are in the model too."""
    asked = enumerate(fitted.frame.predictors)
    absorbed = (predictor.term for j, predictor in asked if fitted.frame.is_absorbed(j))
    alone = {term.variables for term in (*fitted.terms, *absorbed)}
    return {
        term: moderation
        for moderation in moderations(fitted)
        for term in fitted.terms
        if moderation.is_of(term) and not any(map(term.is_part_of, fitted.terms))
        if all((variable,) in alone for variable in term.variables)
    }
