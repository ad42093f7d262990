"""The switches that mark an effect and state a hypothesis: --about, --expect and --hypothesis."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from regdesk.analyses.analysis import with_options
from regdesk.analyses.hypotheses.judging import effects_in
from regdesk.analyses.running import refusal_in
from regdesk.claims import Hypothesis
from regdesk.cli.switches import InOrder
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed, quoted
from regdesk.project.project import Project
from regdesk.project.report import section_of
from regdesk.results.hypotheses import Testable
from regdesk.stages import Run
from regdesk.work import Refusal

_SIGNS = {"positive": 1, "negative": -1}
_EITHER = "either"
_MOST_NAMED = 20

_Asked = dict[str, list[str]]


def add_hypothesis_switches(parser: argparse.ArgumentParser) -> None:
    for switch, metavar, meaning in (
        ("--about", "EFFECT", "the effect that leads: its variables, or its name; repeat for more"),
        ("--expect", "WAY", "of that effect: positive, negative, either, or HIGHER LOWER (groups)"),
        ("--hypothesis", "WORD", "that hypothesis in your own words"),
    ):
        parser.add_argument(
            switch, dest="hypotheses", action=InOrder, nargs="+", metavar=metavar, help=meaning
        )


def with_hypotheses_given(project: Project, given: argparse.Namespace, run: Run) -> Project:
    """Only the fit can tell which effects an analysis has, so `run` keeps it for the results."""
    [item] = project.items
    blocks = section_of(item, project.data, replace(run, hurried=True)).blocks
    if refusal_in(blocks):
        return project
    effects = list({effect.name: effect for effect in effects_in(blocks)}.values())
    if not effects:
        raise Refusal("This analysis tests nothing, so it takes no hypothesis.")
    stated = tuple(_hypothesis(asked, effects, project.data) for asked in _each(given.hypotheses))
    return project.with_item(
        replace(item, analysis=with_options(item.analysis, {"hypotheses": stated}))
    )


def _each(steps: Sequence[tuple[str, list[str]]]) -> list[_Asked]:
    """Each --about begins another."""
    asked: list[_Asked] = []
    for switch, values in steps:
        if switch == "--about" or not asked:
            asked.append({})
        if switch in asked[-1]:
            raise Refusal(f"Each {switch} needs its own --about before it.")
        asked[-1][switch] = values
    return asked


def _hypothesis(asked: _Asked, effects: Sequence[Testable], data: Dataset) -> Hypothesis:
    effect = _effect(asked.get("--about", ()), effects, data)
    marked = _expecting(effect, asked["--expect"], data) if "--expect" in asked else effect.mark
    return replace(marked, words=" ".join(asked.get("--hypothesis", ())))


def _effect(words: Sequence[str], effects: Sequence[Testable], data: Dataset) -> Testable:
    """By its whole name, or else by what no other effect has with fewer words besides."""

    def named_by(effect: Testable) -> list[str]:
        mark = effect.mark
        return [*(data[column].name for column in mark.columns), *mark.part.split()]

    def is_meant(effect: Testable) -> bool:
        outcome = [] if effect.mark.outcome is None else [data[effect.mark.outcome].name]
        spare = [name.casefold() for name in (*named_by(effect), *outcome)]
        given = [word.casefold() for word in words]
        return all(given.count(word) <= spare.count(word) for word in given)

    exact = [e for e in effects if e.name.casefold() == " ".join(words).casefold()]
    meant = list(filter(is_meant, effects))
    fewest = min((len(named_by(effect)) for effect in meant), default=0)
    found = exact or [effect for effect in meant if not words or len(named_by(effect)) == fewest]
    if len(found) == 1:
        return found[0]
    names = listed((f"“{effect.name}”" for effect in found or effects), _MOST_NAMED)
    raise Refusal(f"--about must name one of these effects: {names}.")


def _expecting(effect: Testable, words: Sequence[str], data: Dataset) -> Hypothesis:
    way, names = " ".join(words).casefold(), effect.pairs.names if effect.pairs else {}
    if way == _EITHER:
        return replace(effect.mark, either_way=True)
    if way in _SIGNS and effect.ways:
        return replace(effect.mark, sign=_SIGNS[way])
    known = {data[group[0]].name: group for group in names if not group[1]}
    known |= {name: group for group, name in names.items()}
    groups = list(dict.fromkeys(known[word] for word in words if word in known))
    if len(groups) == len(words) == 1 and len(names) == 2:
        groups += (group for group in names if group != groups[0])
    if len(groups) == 2 and all(word in known for word in words):
        return replace(effect.mark, groups=tuple(groups))
    choices = (
        "positive, negative or either" if effect.ways else "only either: it has no one direction"
    )
    if names:
        each = listed(map(quoted, names.values()), _MOST_NAMED)
        choices = f"either, or two of {each}, the higher first"
    raise Refusal(f"For {effect.name}, --expect takes {choices}.")
