"""The results of Mediation, in reading order."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analyses.analysis import columns_used
from regdesk.analyses.common.evidence import WRITE_UP
from regdesk.analyses.common.lost_cases import lost_cases
from regdesk.analyses.mediation import Mediation, sentences, tables
from regdesk.analyses.mediation.diagram import path_diagram
from regdesk.analyses.mediation.effects import Effects, effects_of
from regdesk.analyses.mediation.paths import Equations
from regdesk.analyses.models.advice.strays import stray_rows
from regdesk.analyses.models.page import case_count
from regdesk.analyses.models.words.basis import grounds_notice, method_words
from regdesk.analyses.models.words.stray_cases import NONE_STRAYED, StrayCases
from regdesk.analyses.run import Run
from regdesk.data.dataset import Dataset
from regdesk.data.edits import exclude_rows
from regdesk.data.phrases import listed
from regdesk.results.actions import AddAnalysis
from regdesk.results.blocks import Block, Claims, Fold, Level, Notice, Role, Text, WriteUp
from regdesk.results.conclusions import Basis
from regdesk.results.figure import Figure
from regdesk.results.wording import joined
from regdesk.work import Refusal

_MANY_DEGENERATE = 0.05


def report(options: Mediation, data: Dataset, run: Run) -> Iterator[Block]:
    effects = run.cached(effects_of, options, data, checkpoint=run.during(0, 0.5).checkpoint)
    strays = _strays(effects, options, data, run.during(0.5, 1))
    equations = effects.equations
    diagram = path_diagram(equations)
    variables = tuple(column for column in columns_used(options) if column != options.cluster)
    lost = lost_cases(data, variables, can_impute=False)

    yield case_count(equations.frame)
    yield sentences.reading(effects)
    yield from filter(None, (_basis(equations), strays and strays.notice, _degenerate(effects)))
    yield from filter(None, (lost and lost[0], diagram))
    yield tables.indirect(effects)
    yield from tables.direct_and_total(equations)
    if any(path.basis is not Basis.CLASSICAL for path in equations.paths):
        yield tables.trusted_paths(equations)
    yield Fold("standardized fold", "Standardized indirect effects")
    yield tables.standardized_indirect(effects)
    yield Fold("regressions fold", "The regressions, and their checks")
    yield _checks(options, equations)
    yield from tables.regressions(equations)
    yield from _write_up(effects, strays, diagram, variables)
    advice = (
        *equations.grounds.advice,
        strays.advice if strays else None,
        lost[1] if lost else None,
    )
    yield Claims("claims", tuple(effects.conclusions()), tuple(filter(None, advice)))


def _strays(effects: Effects, options: Mediation, data: Dataset, run: Run) -> StrayCases | None:
    equations, still = effects.equations, run.during(0, 0).checkpoint
    models = (*equations.of_mediators, equations.of_outcome)
    if not (rows := sorted({row for model in models for row in stray_rows(model, still)})):
        return None
    strays = StrayCases(equations.frame, tuple(rows))
    try:
        rest = effects_of(options, exclude_rows(data, rows), run.checkpoint)
    except Refusal:
        return strays
    return replace(
        strays, without=sentences.brief(rest), is_decisive=rest.verdict != effects.verdict
    )


def _basis(equations: Equations) -> Notice | None:
    level = equations.of_outcome.conclusions.level
    changed = [
        path.label
        for path in equations.paths
        if (path.trusted.p < 1 - level) != (path.classical.p < 1 - level)
    ]
    difference = f"That changes the conclusion on {listed(changed, 4)}." if changed else ""
    return grounds_notice(equations.grounds, difference or "No path's conclusion changes.")


def _degenerate(effects: Effects) -> Notice | None:
    if not (skipped := effects.bootstrap.degenerate):
        return None
    total = skipped + effects.resamples
    words = (
        f"{skipped:,} of the {total:,} resamples were skipped, since a path did not exist in them, "
        "as when a rare category got no case."
    )
    if skipped < _MANY_DEGENERATE * total:
        return Notice("degenerate", words, Level.INFO)
    return Notice("degenerate", f"{words} With so many, the intervals may be too narrow.")


def _checks(options: Mediation, equations: Equations) -> Text:
    errors = {name: getattr(options, name) for name in ("cluster", "classical", "robust")}
    actions = (
        AddAnalysis(
            f"Check the regression of {frame.outcome.name}",
            "regression",
            {"dependent": frame.spec.dependent, "blocks": frame.spec.blocks, **errors},
        )
        for frame in (model.frame for model in (*equations.of_mediators, equations.of_outcome))
    )
    return Text("checks", "", Role.ASIDE, actions=tuple(actions))


def _write_up(
    effects: Effects, strays: StrayCases | None, diagram: Figure | None, variables: tuple[int, ...]
) -> Iterator[Block]:
    equations, found, table = (
        effects.equations,
        sentences.paragraph(effects),
        tables.apa_table(effects),
    )
    method = joined(
        sentences.method(effects),
        method_words(equations.neediest),
        strays.reported if strays else NONE_STRAYED,
    )
    yield Fold("write-up fold", "Write-up")
    yield Text("apa", joined(found, method), Role.READING, WRITE_UP)
    yield replace(table, key="apa table")
    title = f"Mediation by {listed(equations.mediators, 3)}"
    yield WriteUp(
        "write-up", (found,), table, diagram, title=title, checks=method, variables=variables
    )
