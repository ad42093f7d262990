"""Planned contrasts of one factor: each level against a control, a trend, or typed weights."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.common.headings import ERROR
from regdesk.analyses.compare import CONTRASTS, Compare
from regdesk.analyses.compare.factorial.phrases import difference_words, named, t_words
from regdesk.analyses.compare.factorial.tables import spacing_note, trend_name
from regdesk.analyses.compare.names import likely_control
from regdesk.analyses.compare.tables import degrees, t_cells
from regdesk.analyses.compare.testables import marked_pairs, of_contrast
from regdesk.claims import Estimate
from regdesk.data.cells import Floats
from regdesk.data.phrases import counted, listed, quoted
from regdesk.data.prose import in_prose
from regdesk.models.anova.errors import Errors
from regdesk.models.anova.experiment import Factor
from regdesk.models.anova.findings import Findings
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Chooser, Controls, Notice, Role, Slider, Text, Unreported
from regdesk.results.hypotheses import Testable
from regdesk.results.table import Heading, Row, RowCells, Table
from regdesk.results.wording import Form, Words, joined, say
from regdesk.stats.estimates import holm
from regdesk.work import Refusal

OPEN_CONTRASTS = SetOptions("Planned contrasts", {"planned": "control"})
_VALUE = Heading("Value of Contrast", form=Form.ESTIMATE)
_SHAPES = (("falling", "rising"), ("an arch", "a dip"))
_FAMILIES = {"control": "the comparisons with the control", "trend": "the trends"}
_UNBALANCED = "Weights that do not add up to 0 test the level of the means, and not a difference."
_HOLM = "The *p* values of {those}, but not their intervals, allow for their number (Holm)."
_MOST_SAID, _MOST_SLIDERS = 6, 12


@dataclass(frozen=True, eq=False)
class _Contrast:
    name: str
    weights: Floats
    is_typed: bool = False
    shapes: tuple[str, ...] = ()
    """Of a trend: what a negative and a positive value mean."""

    @property
    def is_of_control(self) -> bool:
        return not (self.is_typed or self.shapes)


@dataclass(frozen=True)
class Planned:
    blocks: tuple[Block, ...] = ()
    words: Words = ""
    claims: tuple[tuple[str, Estimate, bool], ...] = ()
    """The name of each contrast, its test, and whether it is a finding."""
    effects: tuple[Testable, ...] = ()
    marked: Words = ""
    """Of the contrasts that the user has marked, which lead the write-up."""


def are_wanted(options: Compare) -> bool:
    return options.planned != "none" or bool(options.contrast.strip())


def planned_contrasts(options: Compare, found: Findings) -> Planned:
    factors = found.experiment.factors
    factor = next((f for f in factors if f.name == options.contrasted), max(factors, key=len))
    control = likely_control(factor.levels)
    if options.control in factor.levels:
        control = factor.levels.index(options.control)
    controls = _controls(options, factors, factor, control)
    try:
        _check_names(options, factors, factor)
        typed = _typed(options.contrast, factor)
    except Refusal as refusal:
        notice = Notice("weights", str(refusal), reported=Unreported.NO_RESULTS, is_fact=True)
        return Planned((controls, notice))
    planned = _tested(options, found, factor, [*typed, *_made(options.planned, factor, control)])
    return replace(planned, blocks=(controls, *planned.blocks))


def _tested(
    options: Compare, found: Findings, factor: Factor, contrasts: Sequence[_Contrast]
) -> Planned:
    weights = np.array([contrast.weights for contrast in contrasts])
    tests = found.contrasts({factor: weights})
    effects = [
        _testable(options, found, factor, *one) for one in zip(contrasts, tests, strict=True)
    ]
    marks = [any(h.restated_for(effect.mark) for h in options.marked) for effect in effects]
    pairs = [{*pair} for pair in marked_pairs(options, found.experiment, factor)]
    # The user's own questions are each tested alone, and those made from one click as a family.
    family = [
        index
        for index, contrast in enumerate(contrasts)
        if not (contrast.is_typed or marks[index] or {*np.flatnonzero(contrast.weights)} in pairs)
    ]
    ps = np.array([test.p for test in tests])
    ps[family] = holm(ps[family])
    each = list(zip(contrasts, tests, ps.tolist(), strict=True))
    leading = [one for one, is_marked in zip(each, marks, strict=True) if is_marked]
    rest = [one for one, is_marked in zip(each, marks, strict=True) if not is_marked]
    words = joined(
        _averaging(found, factor),
        *_sentences(found, factor, rest),
        say(_HOLM, those=_FAMILIES[options.planned]) if family[1:] else "",
    )
    asked = joined(*(_sentence(found, factor, *one) for one in leading))
    reading = Text("contrast reading", joined(asked, words), Role.READING)
    tables = _coefficients(factor, contrasts), _table(found, factor, weights)
    claims = ((f"{factor.name}: {c.name}", test, p < 1 - found.level) for c, test, p in each)
    return Planned((reading, *tables), words, tuple(claims), tuple(effects), asked)


def _testable(
    options: Compare, found: Findings, factor: Factor, contrast: _Contrast, test: Estimate
) -> Testable:
    effect = of_contrast(options, found, factor, contrast.name, contrast.weights, test)
    ways = (f"{contrast.name} over {factor.name}: {shape}" for shape in contrast.shapes[::-1])
    return replace(effect, ways=tuple(ways) or effect.ways)


def _check_names(options: Compare, factors: tuple[Factor, ...], factor: Factor) -> None:
    """A choice that no longer fits, as after a change of factor, must not pass unnoticed."""
    if options.planned == "control" and options.control not in ("", *factor.levels):
        raise Refusal(
            f"{factor.name} has no group called {quoted(options.control)}. Choose the control."
        )
    if factors[1:] and options.contrasted not in ("", factor.name):
        raise Refusal(
            f"There is no factor called {quoted(options.contrasted)}. Choose one to contrast."
        )


def _controls(
    options: Compare, factors: tuple[Factor, ...], factor: Factor, control: int
) -> Controls:
    kinds = {label: kind for kind, label in CONTRASTS.items()}

    def of_kind(label: str) -> SetOptions:
        return SetOptions("Change the contrasts", {"planned": kinds[label]})

    def of_factor(name: str) -> SetOptions:
        return SetOptions(f"Contrast {name}", {"contrasted": name, "control": ""})

    def against(name: str) -> SetOptions:
        return SetOptions(f"Compare with {name}", {"control": name})

    inputs: list[Chooser | Slider] = [
        Chooser("Kind", CONTRASTS[options.planned], tuple(kinds), of_kind)
    ]
    if factors[1:]:
        inputs.append(Chooser("Factor", factor.name, tuple(f.name for f in factors), of_factor))
    if options.planned == "control":
        inputs.append(Chooser("Control", factor.levels[control], factor.levels, against))
    *earlier, last = _lines(options.contrast) or [""]
    with suppress(Refusal):
        for own in _typed(last, factor) if len(factor) <= _MOST_SLIDERS else ():
            inputs += _sliders(own.weights, factor, earlier)
    first_against_rest = " ".join([str(len(factor) - 1), *["-1"] * (len(factor) - 1)])
    actions = [_with_lines("Add your own weights", *earlier, last, first_against_rest)]
    if last:
        actions.append(_with_lines(f"Remove contrast {len(earlier) + 1}", *earlier))
    return Controls("contrast controls", "Planned contrasts", tuple(inputs), tuple(actions))


def _sliders(weights: Floats, factor: Factor, earlier: Sequence[str]) -> Iterator[Slider]:
    """Yield a field for each weight of the last typed contrast."""

    def changed(level: int, value: float) -> SetOptions:
        new = [*weights[:level], value, *weights[level + 1 :]]
        return _with_lines("Change a weight", *earlier, " ".join(f"{w:.12g}" for w in new))

    for level, name in enumerate(factor.levels):
        weight, reach = float(weights[level]), len(factor)
        yield Slider(name, weight, -reach, reach, partial(changed, level), decimals=1)


def _with_lines(label: str, *lines: str) -> SetOptions:
    return SetOptions(label, {"contrast": "\n".join(filter(None, lines))})


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.replace("−", "-").splitlines() if line.strip()]


def _typed(text: str, factor: Factor) -> list[_Contrast]:
    found: list[_Contrast] = []
    for line in _lines(text):
        # A comma between digits is a decimal mark, unless nothing else parts the weights.
        entries = re.split(r",?[\s;]+" if re.search(r"[\s;]", line) else ",", line)
        try:
            weights = np.array([_number(entry) for entry in entries])
        except (ValueError, ZeroDivisionError):
            weights = np.zeros(0)
        if len(weights) != len(factor) or not 0 < np.abs(weights).max() < 1e12:
            raise Refusal(
                f"The contrast {quoted(line)} needs {counted(len(factor), 'number')}, not all 0: a "
                f"weight for each of {listed(factor.levels)}, in that order."
            )
        found.append(_Contrast(f"Contrast {len(found) + 1}", weights, is_typed=True))
    return found


def _number(entry: str) -> float:
    above, _, below = entry.replace(",", ".").partition("/")
    return float(above) / float(below or 1)


def _made(kind: str, factor: Factor, control: int) -> Iterator[_Contrast]:
    if kind == "trend":
        for degree, (weights, shapes) in enumerate(zip(factor.trends, _SHAPES, strict=False)):
            yield _Contrast(f"{trend_name(degree)} trend", weights, shapes=shapes)
    elif kind == "control":
        each, against = np.eye(len(factor)), factor.levels[control]
        for level, name in enumerate(factor.levels):
            if level != control:
                yield _Contrast(f"{name} against {against}", each[level] - each[control])


def _tests(found: Findings, errors: Errors, factor: Factor, weights: Floats) -> list[Estimate]:
    return errors.estimates(found.experiment.hypothesis({factor: weights})).each(found.level)


def _sentences(
    found: Findings, factor: Factor, each: Sequence[tuple[_Contrast, Estimate, float]]
) -> Iterator[Words]:
    """Several comparisons with the control that show nothing share a sentence."""
    unclear = [one for one in each if one[0].is_of_control and one[2] >= 1 - found.level]
    shared = unclear if unclear[1:] else []
    for one in [one for one in each if one not in shared][:_MOST_SAID]:
        yield _sentence(found, factor, *one)
    if shared:
        experiment = found.experiment
        others = (named(factor, int(one[0].weights.argmax()), experiment) for one in shared)
        yield say(
            "The planned contrasts of {others} with {control} were not significant (smallest {p}).",
            others=listed(others),
            control=named(factor, int(shared[0][0].weights.argmin()), experiment),
            p=p_words(min(p for *_, p in shared)),
        )


def _sentence(
    found: Findings, factor: Factor, contrast: _Contrast, test: Estimate, p: float
) -> Words:
    """`p` may allow for other contrasts."""
    weights, is_clear = contrast.weights, p < 1 - found.level
    if math.isnan(p):
        return f"{contrast.name} cannot be tested."
    if contrast.shapes:
        verdict = (
            f"significant ({contrast.shapes[test.value > 0]})" if is_clear else "not significant"
        )
        said = f"The {contrast.name.lower()} over {factor.name} was {verdict}"
        return say("{said}, {test}.", said=said, test=t_words(test, p))
    if not (_is_balanced(weights) and len({*weights[weights != 0]}) == 2):
        value = difference_words(test, found)
        return say(
            "{name} was {value}, {test}.", name=contrast.name, value=value, test=t_words(test, p)
        )
    # One set of levels against another: the higher comes first, and the gap is between their means.
    scale = math.copysign(2 / np.abs(weights).sum(), test.value)
    weights, test = weights * scale, test.times(scale)
    sides = (np.flatnonzero(side).tolist() for side in (weights > 0, weights < 0))
    high, low = (listed(named(factor, level, found.experiment) for level in side) for side in sides)
    return say(
        "In a planned contrast, {outcome} was higher for {high} than for {low} by {gap}, {test}."
        if is_clear
        else "In a planned contrast, {outcome} did not differ significantly for {high} against "
        "{low}, a difference of {gap}, {test}.",
        outcome=in_prose(found.experiment.outcome),
        high=high,
        low=low,
        gap=difference_words(test, found),
        test=t_words(test, p),
    )


def _is_balanced(weights: Floats) -> bool:
    return bool(abs(weights.sum()) < 1e-9 * np.abs(weights).sum())


def _averaging(found: Findings, factor: Factor) -> str:
    others = listed(other.name for other in found.experiment.factors if other is not factor)
    return f"The contrasts were of means averaged over {others}." if others else ""


def _coefficients(factor: Factor, contrasts: Sequence[_Contrast]) -> Table:
    headings = [Heading(level, factor.name, named=True) for level in factor.levels]
    rows = []
    for number, contrast in enumerate(contrasts, 1):
        cells = dict(zip(headings, map(degrees, contrast.weights.tolist()), strict=True))
        rows.append(Row((str(number), "" if contrast.is_typed else contrast.name), cells))
    notes = (
        "" if all(_is_balanced(each.weights) for each in contrasts) else _UNBALANCED,
        spacing_note(factor) if any(each.shapes for each in contrasts) else "",
    )
    return Table.of("contrast weights", "Contrast Coefficients", rows, *notes, stubs=("Contrast",))


def _table(found: Findings, factor: Factor, weights: Floats) -> Table:
    anova = found.anova
    bases: dict[str, Errors] = {
        "Assume equal variances": anova.pooled,
        "Does not assume equal variances": anova.by_cell,
    }
    if found.errors not in bases.values():
        bases["Behind the sentences"] = found.errors
    rows = []
    for basis, errors in bases.items():
        for number, test in enumerate(_tests(found, errors, factor, weights), 1):
            cells: RowCells = {_VALUE: test.value, ERROR: test.se}
            rows.append(Row((basis, str(number)), cells | t_cells(test, test.p)))
    notes = (
        "Sig. is not adjusted for the number of contrasts.",
        _averaging(found, factor),
    )
    return Table.of("contrasts", "Contrast Tests", rows, *notes, stubs=("", "Contrast"))
