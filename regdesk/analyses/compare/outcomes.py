"""Several outcomes, each tested as it would be alone, in one table that allows for their number."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.evidence import WRITE_UP, WRITE_UP_FOLD, p_words
from regdesk.analyses.common.headings import APA_N
from regdesk.analyses.compare import Compare, comparison, contrasts, one_way, sentences
from regdesk.analyses.compare.comparison import Comparison
from regdesk.analyses.compare.design import Factorial, tested
from regdesk.analyses.compare.factorial import notices
from regdesk.analyses.compare.factorial import sentences as factorial_sentences
from regdesk.analyses.compare.factorial.figure import means_figure
from regdesk.analyses.compare.factorial.tables import apa_size
from regdesk.analyses.compare.figures import cases_figure
from regdesk.analyses.compare.names import are_occasions
from regdesk.analyses.compare.questions import question_on
from regdesk.analyses.compare.tables import APA_P, apa_f_cells, degrees
from regdesk.analyses.modelling.questions import asking_first
from regdesk.analyses.modelling.words.inference import method_words
from regdesk.claims import Estimate
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, in_words, listed, row_list
from regdesk.data.sample import complete_cases
from regdesk.models.anova.experiment import Effect
from regdesk.models.remedies.outliers import outlier_rows
from regdesk.results.actions import AddAnalysis, Redirection, SetOptions, ShowRows
from regdesk.results.blocks import (
    Block,
    CaseCount,
    Claims,
    Level,
    Notice,
    Panel,
    Role,
    Text,
    WriteUp,
)
from regdesk.results.conclusions import Basis, Conclusion
from regdesk.results.figure import Figure
from regdesk.results.table import Heading, Row, RowCells, Table
from regdesk.results.wording import Form, Words, joined, say
from regdesk.stages import Run
from regdesk.stats.estimates import FTest, holm
from regdesk.work import Checkpoint, Refusal

_HOLM = Heading("Holm's p", form=Form.P)
_MOST_PLOTS, _MOST_DESCRIBED, _MOST_SAID = 6, 4, 5
_ONE_AT_A_TIME = "Rank tests and planned contrasts are for one outcome at a time: open it."

_WHOLE = Effect()

Result = Comparison | Factorial


@dataclass(frozen=True, eq=False)
class _Test:
    """One line of the table."""

    outcome: Column
    result: Result
    term: str
    test: Estimate | FTest
    effect: Effect = _WHOLE
    """Only in a factorial design."""
    holm: float = math.nan

    def qualifies(self, other: "_Test") -> bool:
        return self.outcome is other.outcome and other.effect.is_part_of(self.effect)


def page(options: Compare, data: Dataset, run: Run) -> Iterator[Block]:
    results, refusals = _each_outcome(options, data, run.during(0, 0.7))
    checking = run.during(0.7, 1)
    asked = (question_on(c, result, options, data, checking) for c, result in results.items())
    return asking_first(
        next(filter(None, asked), None), _blocks(results, refusals, options, data, checking)
    )


def _blocks(
    results: dict[int, Result],
    refusals: Sequence[Notice],
    options: Compare,
    data: Dataset,
    run: Run,
) -> Iterator[Block]:
    tests = [test for column, result in results.items() for test in _tests_of(data[column], result)]
    adjusted = holm([each.test.p for each in tests]).tolist()
    tests = [replace(each, holm=p) for each, p in zip(tests, adjusted, strict=True)]
    found = [each for each in tests if each.holm < 1 - options.level]
    first = tests[0].result
    said = _reading(tests, found, options.level)
    table = _table(tests, options, data)
    unusual = {
        c: run.cached(_unusual_rows, r, checkpoint=run.checkpoint) for c, r in results.items()
    }

    yield _count_line(results, options, data)
    yield Text("reading", joined(said, "" if found else sentences.NOT_EQUAL), Role.READING)
    yield from _as_occasions(options, data)
    yield from refusals
    yield from _notices(results, options, data)
    yield from _unusual_notice(unusual, data)
    yield replace(table, rows=tuple(_with_links(table.rows, tests, options)))
    if options.ranks or contrasts.are_wanted(options):
        yield Text("one at a time", _ONE_AT_A_TIME, Role.ASIDE)
    plotted = dict.fromkeys(each.outcome.id for each in (*found, *tests))
    yield _plots([(c, results[c]) for c in plotted][:_MOST_PLOTS], unusual, data)
    paragraph = joined(said, _method(first), "Holm's correction allowed for the number of tests.")
    yield WRITE_UP_FOLD
    yield Text("apa", paragraph, Role.READING, WRITE_UP)
    is_long = isinstance(first, Factorial) and first.layout.subject
    yield WriteUp(
        "write-up",
        (paragraph,),
        table,
        title=_title(tests, options, data),
        variables=(*results, *(() if is_long else (*options.covariates, *options.group))),
        groupings=options.group,
    )
    choice = first.model.vcov_choice if first.model else None
    advice = choice.remedies if choice and choice.needed.is_by_design else ()
    yield Claims("claims", tuple(_conclusion(each, each in found) for each in tests), advice)


def _each_outcome(
    options: Compare, data: Dataset, run: Run
) -> tuple[dict[int, Result], list[Notice]]:
    """An outcome that cannot be tested gets a notice, unless none can."""
    results, refusals, count = {}, {}, len(options.dependent)
    for number, column in enumerate(options.dependent):
        alone = replace(options.for_testing, dependent=(column,))
        checkpoint = run.during(number / count, (number + 1) / count).checkpoint
        try:
            results[column] = run.cached(tested, alone, data, checkpoint=checkpoint)
        except Refusal as refusal:
            refusals[column] = refusal
    if not results:
        raise _for_all(next(iter(refusals.values())))
    return results, [_left_out(data[c], refusal, options) for c, refusal in refusals.items()]


def _for_all(refusal: Refusal) -> Refusal:
    """Keep only those of one outcome's offers that would not drop the other outcomes."""
    offers = refusal.actions if isinstance(refusal, Redirection) else ()
    kept = (o for o in offers if isinstance(o, SetOptions) and "dependent" not in o.changes)
    return Redirection(str(refusal), *kept)


def _left_out(outcome: Column, refusal: Refusal, options: Compare) -> Notice:
    others = tuple(column for column in options.dependent if column != outcome.id)
    actions = [SetOptions("Take it out", {"dependent": others})]
    if outcome.is_category:
        changes = {"dependent": others, "group": (*options.group, outcome.id)}
        actions.append(SetOptions("Move it to Groups", changes))
    words = f"{outcome.name} is not tested. {refusal}"
    return Notice(f"untested {outcome.id}", words, actions=tuple(actions))


def _tests_of(outcome: Column, result: Result) -> list[_Test]:
    if isinstance(result, Comparison):
        return [_Test(outcome, result, result.samples.term, result.test)]
    return [_Test(outcome, result, e.name, test, e) for e, test in result.findings.tests.items()]


def _reading(tests: Sequence[_Test], found: Sequence[_Test], level: float) -> Words:
    outcomes, differing = (dict.fromkeys(t.outcome.name for t in each) for each in (tests, found))
    summary = "no difference was significant"
    if differing:
        summary = f"there were significant differences in {listed(differing, 8)}"
    if differing and (rest := [name for name in outcomes if name not in differing]):
        summary += f", but not in {listed(rest, 4)}"
    leading = [each for each in found if not any(other.qualifies(each) for other in found)]
    alone = [t.outcome.name for t in tests if t.test.p < 1 - level]
    doubtful = listed(dict.fromkeys(name for name in alone if name not in differing), 6)
    return joined(
        f"Allowing for {in_words(len(tests))} tests, {summary}.",
        *map(_finding, leading if len(leading) <= _MOST_SAID else ()),
        f"Tested alone, {doubtful} would have differed, but that may be chance."
        if doubtful
        else "",
    )


def _finding(test: _Test) -> Words:
    """Say which way the outcome differed."""
    result, corrected = test.result, say("Holm's {p}", p=p_words(test.holm))
    if isinstance(result, Factorial):
        return factorial_sentences.gist(result, test.effect, corrected)
    return sentences.gist(result, corrected)


def _method(result: Result) -> Words:
    if isinstance(result, Factorial):
        name = factorial_sentences.design_name(result.findings.experiment)
        return joined(f"Each outcome had its own {name}.", factorial_sentences.errors_words(result))
    if result.model and not result.is_independent:
        return method_words(result.model)
    return "The tests did not assume equal variances (Welch)." if result.samples.group else ""


def _title(tests: Sequence[_Test], options: Compare, data: Dataset) -> str:
    names = list(dict.fromkeys(each.outcome.name for each in tests))
    outcomes = listed(names) if len(names) < 4 else f"{len(names)} Outcomes"
    groups = listed(data[column].name for column in options.group)
    return f"{outcomes} by {groups}" if groups else outcomes


def _table(tests: Sequence[_Test], options: Compare, data: Dataset) -> Table:
    is_factorial = any(isinstance(each.result, Factorial) for each in tests)
    rows = []
    for each in tests:
        labels = (each.outcome.name, each.term) if is_factorial else (each.outcome.name,)
        cells = _described(each.result) | _statistic(each.test)
        rows.append(Row(labels, cells | {APA_P: each.test.p, _HOLM: each.holm} | _size(each)))
    headings = dict.fromkeys(heading for row in rows for heading in row.cells)
    note = f"Holm's p allows for all {in_words(len(tests))} tests."
    return Table.of(
        "outcomes",
        f"Comparison of {_title(tests, options, data)}",
        rows,
        joined(_method(tests[0].result), note),
        headings=sorted(headings, key=lambda heading: not heading.spanner),
        stubs=("Outcome", "Effect") if is_factorial else ("Outcome",),
        apa=True,
    )


def _described(result: Result) -> RowCells:
    """Each group's mean and SD, where they fit across a page."""
    if isinstance(result, Factorial):
        return {APA_N: result.n}
    samples, cells = result.samples, {}
    if len(samples.names) <= _MOST_DESCRIBED:
        for name, mean, sd in zip(
            samples.names, samples.described.means, samples.described.sds, strict=True
        ):
            spanner = name if samples.group else ""
            cells[Heading("M", spanner)] = sentences.amount(float(mean), samples)
            cells[Heading("SD", spanner)] = sentences.amount(float(sd), samples)
    return {**cells, APA_N: float(result.sizes.sum())}


def _statistic(test: Estimate | FTest) -> RowCells:
    if isinstance(test, Estimate):
        return {Heading("t"): test.t, Heading("df"): degrees(test.df)}
    return apa_f_cells(test)


def _size(test: _Test) -> RowCells:
    result = test.result
    if isinstance(result, Factorial):
        return apa_size(result, test.effect)
    if result.is_lagged:
        return {}
    heading = (
        Heading("η²", form=Form.BOUNDED) if isinstance(test.test, FTest) else Heading("Cohen's d")
    )
    return {heading: comparison.effect_size(result.samples, result.level).value}


def _with_links(rows: Sequence[Row], tests: Sequence[_Test], options: Compare) -> Iterator[Row]:
    """Let each outcome's first row open its whole page."""
    seen = set()
    for row, each in zip(rows, tests, strict=True):
        alone = {**vars(options), "dependent": (each.outcome.id,)}
        link = () if each.outcome.id in seen else (AddAnalysis("Open", Compare.name, alone),)
        seen.add(each.outcome.id)
        yield replace(row, actions=link)


def _count_line(results: dict[int, Result], options: Compare, data: Dataset) -> CaseCount:
    sizes = [r.n if isinstance(r, Factorial) else float(r.sizes.sum()) for r in results.values()]
    least, most = round(min(sizes)), round(max(sizes))
    words = f"{counted(most, 'case')} used for each outcome."
    if least < most:
        words = f"From {least:,} to {counted(most, 'case')} used: each outcome has its own."
    shared = (*options.group, *options.covariates)
    used = np.any([complete_cases(data, (column, *shared)).used for column in results], axis=0)
    show = () if used.all() else (ShowRows("Show those left out", np.flatnonzero(~used)),)
    return CaseCount("cases", words, Role.ASIDE, actions=show, n=most)


def _as_occasions(options: Compare, data: Dataset) -> Iterator[Notice]:
    names = [data[column].name for column in options.dependent]
    if are_occasions(names):
        words = f"{listed(names, 4)} seem to be one measure at several times. Each is tested alone."
        yield Notice("occasions", words, Level.INFO, (options.as_repeated("Test the change"),))


def _notices(results: dict[int, Result], options: Compare, data: Dataset) -> Iterator[Notice]:
    """What the outcomes share, such as the question on the design, is said once."""
    every = (
        notice
        for result in results.values()
        for notice in (
            notices.notices(result)
            if isinstance(result, Factorial)
            else one_way.notices(result, options, data)
        )
    )
    seen = set()
    for notice in every:
        if notice.key not in seen:
            seen.add(notice.key)
            yield notice


def _unusual_rows(result: Result, checkpoint: Checkpoint) -> tuple[int, ...]:
    if isinstance(result, Comparison):
        return tuple(outlier_rows(result.model, checkpoint)) if result.model else ()
    models = result.findings.anova.score_models(checkpoint)
    return result.layout.rows_of([row for m in models for row in outlier_rows(m, checkpoint)])


def _unusual_notice(unusual: Mapping[int, tuple[int, ...]], data: Dataset) -> Iterator[Notice]:
    if each := [f"{data[c].name} ({row_list(rows, 3)})" for c, rows in unusual.items() if rows]:
        words = (
            f"Some cases lie far from the others in {listed(each, 4)}. Open an outcome to see its "
            "result without them."
        )
        rows = sorted({row for own in unusual.values() for row in own})
        yield Notice("stray cases", words, actions=(ShowRows("Show", rows),))


def _plots(
    results: Sequence[tuple[int, Result]], unusual: Mapping[int, tuple[int, ...]], data: Dataset
) -> Panel:
    """The first plot's caption serves them all."""
    figures: list[Figure] = []
    for column, result in results:
        if isinstance(result, Factorial):
            figure = means_figure(result, unusual[column])
        else:
            figure = cases_figure(result, case_namer(data), unusual[column])
        figures.append(
            replace(figure, key=f"plot {column}", caption="" if figures else figure.caption)
        )
    return Panel("plots", "", tuple(figures))


def _conclusion(test: _Test, is_found: bool) -> Conclusion:
    result = test.result
    basis: Basis = notices.basis(result) if isinstance(result, Factorial) else result.method.basis
    estimate = test.test if isinstance(test.test, Estimate) else Estimate(math.nan, p=test.test.p)
    return Conclusion(f"{test.outcome.name}: {test.term}", basis, estimate, is_found)
