"""Planned contrasts of one factor: each level against a control, a trend, or typed weights."""

import math
import re
from dataclasses import dataclass

import numpy as np

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.common.headings import ERROR
from regdesk.analyses.compare import CONTRASTS, Compare
from regdesk.analyses.compare.factorial.sentences import difference_words, named
from regdesk.analyses.compare.factorial.tables import spacing_note, trend_name
from regdesk.analyses.compare.tables import degrees, t_cells
from regdesk.claims import Estimate
from regdesk.data.cells import Floats
from regdesk.data.phrases import counted, listed, quoted
from regdesk.models.anova.errors import Errors
from regdesk.models.anova.experiment import Factor
from regdesk.models.anova.findings import Findings
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Chooser, Controls, Notice, Role, Text
from regdesk.results.table import Heading, Row, RowCells, Table
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.estimates import holm
from regdesk.work import Refusal

OPEN_CONTRASTS = SetOptions("Planned contrasts", {"planned": "control"})
_VALUE = Heading("Value of Contrast", form=Form.ESTIMATE)
_MOST_TRENDS, _MOST_SAID = 2, 6


@dataclass(frozen=True)
class Planned:
    blocks: tuple[Block, ...] = ()
    words: Words = ""
    claims: tuple[tuple[str, Estimate, bool], ...] = ()
    """The name of each contrast, its test, and whether it is a finding."""


def are_wanted(options: Compare) -> bool:
    return options.planned != "none" or bool(options.contrast.strip())


def planned_contrasts(options: Compare, found: Findings) -> Planned:
    factors = found.experiment.factors
    factor = next((f for f in factors if f.name == options.contrasted), max(factors, key=len))
    control = factor.levels.index(options.control) if options.control in factor.levels else 0
    controls = _controls(options, factors, factor, control)
    try:
        _check_names(options, factors, factor)
        typed = _typed(options.contrast, factor)
    except Refusal as refusal:
        return Planned((controls, Notice("weights", str(refusal))))
    made = _made(options.planned, factor, control)
    weights = np.vstack([*typed, *made.values()])
    tests = _tests(found, found.errors, factor, weights)
    # The user's own questions are each tested alone, and those made from one click as a family.
    ps = [*(t.p for t in tests[: len(typed)]), *holm([t.p for t in tests[len(typed) :]]).tolist()]
    names = [*(f"Contrast {number}" for number in range(1, len(typed) + 1)), *made]
    each = list(zip(names, weights, tests, ps, strict=True))
    words = joined(
        *(_sentence(found, factor, *one) for one in each[:_MOST_SAID]),
        say("The *p*-values allow for the number of contrasts (Holm).") if len(made) > 1 else "",
    )
    tables = _coefficients(factor, names, weights, options), _table(found, factor, weights)
    claims = tuple(
        (f"{factor.name}: {name}", test, p < 1 - found.level) for name, _, test, p in each
    )
    return Planned(
        (controls, Text("contrast reading", words, Role.READING), *tables), words, claims
    )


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

    inputs = [Chooser("Kind", CONTRASTS[options.planned], tuple(kinds), of_kind)]
    if factors[1:]:
        inputs.append(Chooser("Factor", factor.name, tuple(f.name for f in factors), of_factor))
    if options.planned == "control":
        inputs.append(Chooser("Control", factor.levels[control], factor.levels, against))
    return Controls("contrast controls", "Planned contrasts", tuple(inputs))


def _typed(text: str, factor: Factor) -> list[Floats]:
    found = []
    for line in filter(None, map(str.strip, text.replace("−", "-").splitlines())):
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
        found.append(weights)
    return found


def _number(entry: str) -> float:
    above, _, below = entry.replace(",", ".").partition("/")
    return float(above) / float(below or 1)


def _made(kind: str, factor: Factor, control: int) -> dict[str, Floats]:
    if kind == "trend":
        return {f"{trend_name(i)} trend": row for i, row in enumerate(factor.trends[:_MOST_TRENDS])}
    each = np.eye(len(factor))
    others = (level for level in range(len(factor)) if level != control and kind == "control")
    return {
        f"{factor.levels[i]} (vs {factor.levels[control]})": each[i] - each[control] for i in others
    }


def _tests(found: Findings, errors: Errors, factor: Factor, weights: Floats) -> list[Estimate]:
    return errors.estimates(found.experiment.hypothesis({factor: weights})).each(found.level)


def _sentence(
    found: Findings, factor: Factor, name: str, weights: Floats, test: Estimate, p: float
) -> Words:
    if math.isnan(p):
        return f"{name} cannot be tested."
    is_clear = p < 1 - found.level
    statistic = say("*t*({df}) = {t}, {p}", df=degrees(test.df), t=Number(test.t), p=p_words(p))
    if name.endswith(" trend") and " (vs " not in name:
        shapes = {"Linear trend": ("falling", "rising"), "Quadratic trend": ("an arch", "a dip")}
        verdict = f"significant ({shapes[name][test.value > 0]})" if is_clear else "not significant"
        return say(
            "The {name} over {factor} was {verdict}, {test}.",
            name=name.lower(),
            factor=factor.name,
            verdict=verdict,
            test=statistic,
        )
    plus, minus = (
        listed(named(factor, i) for i in np.flatnonzero(side).tolist())
        for side in (weights > 0, weights < 0)
    )
    template = "{name} was {value}, {test}."
    if math.isclose(weights.sum(), 0, abs_tol=1e-9):
        template = "{outcome} did not differ significantly for {plus} against {minus}, {test}."
        if is_clear:
            template = "{outcome} was {way} for {plus} than for {minus} by {value}, {test}."
    return say(
        template,
        name=name,
        outcome=found.experiment.outcome,
        way="higher" if test.value > 0 else "lower",
        plus=plus,
        minus=minus,
        value=difference_words(test, found),
        test=statistic,
    )


def _coefficients(factor: Factor, names: list[str], weights: Floats, options: Compare) -> Table:
    headings = [Heading(level, factor.name, named=True) for level in factor.levels]
    rows = [
        Row(
            (str(number), "" if name.startswith("Contrast ") else name),
            dict(zip(headings, map(degrees, own), strict=True)),
        )
        for number, (name, own) in enumerate(zip(names, weights.tolist(), strict=True), 1)
    ]
    is_unbalanced = not np.allclose(weights.sum(axis=1), 0)
    notes = (
        "Weights that do not add up to 0 test the level of the means, and not a difference."
        * is_unbalanced,
        spacing_note(factor) if options.planned == "trend" else "",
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
    others = listed(other.name for other in found.experiment.factors if other is not factor)
    notes = (
        "Sig. is not adjusted for the number of contrasts.",
        f"Averaged over {others}." if others else "",
    )
    return Table.of("contrasts", "Contrast Tests", rows, *notes, stubs=("", "Contrast"))
