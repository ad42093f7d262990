"""What a mediation can be about: an indirect effect, the index of its moderation, or a path."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analyses.hypotheses.evidence import of_estimate
from regdesk.analyses.mediation.effects import Effects, Indirect
from regdesk.analyses.mediation.moderator import Moderator
from regdesk.analyses.mediation.paths import Path
from regdesk.analyses.modelling.testables import side_of
from regdesk.claims import Hypothesis, Side
from regdesk.models.variables import ModelVariable
from regdesk.results.hypotheses import NO_TEST, Testable

_PARTS = {"c′": "direct", "c": "total"}
_SIGNS = ("positive", "negative")


def marked(effects: Effects) -> list[Indirect | Path]:
    """In the user's order."""
    hypotheses = effects.equations.options.marked
    own = list(_markable(effects)) if hypotheses else []
    named = (what for each in hypotheses for what, one in own if each.restated_for(one.mark))
    return list(dict.fromkeys(named))


def testables(effects: Effects) -> Iterator[Testable]:
    return (testable for _, testable in _markable(effects))


def _markable(effects: Effects) -> Iterator[tuple[Indirect | Path, Testable]]:
    for effect in (effect for own in effects.plain for effect in own):
        yield effect, _of_route(effect, "indirect", "indirect effect")
    if moderator := effects.equations.moderator:
        yield from _moderated(effects, moderator)
    yield from ((path, _of_path(path)) for path in effects.equations.paths)


def _moderated(effects: Effects, moderator: Moderator) -> Iterator[tuple[Indirect, Testable]]:
    w = moderator.variable

    def side(high: float, low: float) -> tuple[Side, ...]:
        """Of a number that has two values, the index runs from the reference's to the other."""
        if w.is_continuous:
            return ()
        labels = {probe.value: (w.column.id, probe.label) for probe in moderator.probes}
        return ((labels[high], labels[low]),)

    for route in effects.moderated:
        for step, index in zip(moderator.steps, route.indices, strict=True):
            sides = side(step.end, step.start)
            yield index, _of_route(index, "index", "index of moderated mediation", sides)
        for probe, effect in zip(moderator.probes, route.conditional, strict=True):
            part = f"indirect {probe.label.lower()}" if w.is_continuous else "indirect"
            yield effect, _of_route(effect, part, "indirect effect", side(probe.value, probe.value))


def _of_route(effect: Indirect, part: str, noun: str, sides: tuple[Side, ...] = ()) -> Testable:
    first, *_, last = paths = effect.routes[0].paths
    mediators = () if effect.is_total else (path.model.frame.spec.dependent for path in paths[:-1])
    x, outcome = first.term.variables[0].column.id, last.model.frame.spec.dependent
    mark = replace(Hypothesis.on((x, *mediators), part, outcome), sides=(*_sides(first), *sides))
    symbol = "Index" if part == "index" else "ab"
    evidence = (
        of_estimate(effect.estimate, effect.is_clear, symbol) if effect.is_tested else NO_TEST
    )
    subject = f"The {noun} {effect.route if part == 'index' else effect.name}"
    ways = tuple(f"{subject} is {sign}" for sign in _SIGNS)
    return Testable(mark, effect.name, f"{subject} is not zero", evidence, ways)


def _of_path(path: Path) -> Testable:
    outcome, part = path.model.frame.spec.dependent, _PARTS.get(path.letter, "path")
    return Testable(
        replace(Hypothesis.on(path.term.term.columns, part, outcome), sides=_sides(path)),
        path.name,
        f"The path {path.label} is not zero",
        of_estimate(path.estimate, path.is_claimed),
        tuple(f"The path {path.label} is {sign}" for sign in _SIGNS),
    )


def _sides(path: Path) -> tuple[Side, ...]:
    factors: list[tuple[ModelVariable, int | None]] = list(path.predictor.factors)
    return tuple(side_of(variable, level) for variable, level in factors if variable.is_category)
