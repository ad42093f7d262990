"""Several outcomes, each tested as it would be alone, in one table that allows for their number."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.evidence import WRITE_UP, WRITE_UP_FOLD, p_words
from regdesk.analyses.common.headings import APA_N, F
from regdesk.analyses.compare import Compare, comparison, contrasts, one_way, sentences
from regdesk.analyses.compare.comparison import Comparison
from regdesk.analyses.compare.design import Factorial, tested
from regdesk.analyses.compare.factorial import notices
from regdesk.analyses.compare.factorial import sentences as factorial_sentences
from regdesk.analyses.compare.factorial.figure import means_figure
from regdesk.analyses.compare.figures import cases_figure
from regdesk.analyses.compare.names import are_occasions
from regdesk.analyses.compare.tables import degrees
from regdesk.analyses.modelling.words.inference import method_words
from regdesk.claims import Estimate
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, in_words, listed
from regdesk.data.sample import complete_cases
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
from regdesk.work import Refusal

_P, _HOLM = Heading("p", form=Form.P), Heading("Holm's p", form=Form.P)
_MOST_PLOTS, _MOST_DESCRIBED, _MOST_SAID = 6, 4, 4
_ONE_AT_A_TIME = "Rank tests and planned contrasts are for one outcome at a time: open it."

Result = Comparison | Factorial


@dataclass(frozen=True, eq=False)
class _Test:
    """One line of the table."""

    outcome: Column
    result: Result
    effect: str
    test: Estimate | FTest
    holm: float = math.nan

    @property
    def name(self) -> str:
        is_one_of_several = (
            isinstance(self.result, Factorial) and len(self.result.findings.tests) > 1
        )
        return f"{self.outcome.name} by {self.effect}" if is_one_of_several else self.outcome.name


def page(options: Compare, data: Dataset, run: Run) -> Iterator[Block]:
    results, refusals = _each_outcome(options, data, run)
    tests = [test for column, result in results.items() for test in _tests_of(data[column], result)]
    adjusted = holm([each.test.p for each in tests]).tolist()
    tests = [replace(each, holm=p) for each, p in zip(tests, adjusted, strict=True)]
    found = [each for each in tests if each.holm < 1 - options.level]
    first = tests[0].result
    said = joined(_summary(tests, found, options), *map(_finding, found[:_MOST_SAID]))
    table = _table(tests, options, data)

    yield _count_line(results, options, data)
    yield Text("reading", joined(said, "" if found else sentences.NOT_EQUAL), Role.READING)
    yield from _as_occasions(options, data)
    yield from refusals
    yield from _notices(results, options, data)
    yield replace(table, rows=tuple(_with_links(table.rows, tests, options)))
    if options.ranks or contrasts.are_wanted(options):
        yield Text("one at a time", _ONE_AT_A_TIME, Role.ASIDE)
    plotted = dict.fromkeys(each.outcome.id for each in (*found, *tests))
    figures = (replace(_figure(results[c], data), key=f"plot {c}") for c in plotted)
    yield Panel("plots", "", tuple(figures)[:_MOST_PLOTS])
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
    return [_Test(outcome, result, e.name, test) for e, test in result.findings.tests.items()]


def _summary(tests: Sequence[_Test], found: Sequence[_Test], options: Compare) -> str:
    opening = f"Allowing for {in_words(len(tests))} tests,"
    said = f"{opening} no difference was significant."
    if found:
        names = listed((each.name for each in found), 8)
        said = f"{opening} there were significant differences in {names}."
    alone = [e.name for e in tests if e.test.p < 1 - options.level and e not in found]
    if not alone:
        return said
    return f"{said} Taken alone, {listed(alone, 6)} would have counted too, but may be chance."


def _finding(test: _Test) -> Words:
    """Say which way the outcome differed."""
    result, corrected = test.result, say("Holm's {p}", p=p_words(test.holm))
    if isinstance(result, Factorial):
        (effect,) = (each for each in result.findings.tests if each.name == test.effect)
        return factorial_sentences.gist(result, effect, corrected)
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
        labels = (each.outcome.name, each.effect) if is_factorial else (each.outcome.name,)
        cells = _described(each.result) | _statistic(each.test)
        rows.append(Row(labels, cells | {_P: each.test.p, _HOLM: each.holm} | _size(each)))
    headings = dict.fromkeys(heading for row in rows for heading in row.cells)
    note = f"Holm's p allows for all {counted(len(tests), 'test')}."
    return Table.of(
        "outcomes",
        f"Tests of {_title(tests, options, data)}",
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
    return {F: test.f, Heading("df1"): degrees(test.df1), Heading("df2"): degrees(test.df2)}


def _size(test: _Test) -> RowCells:
    result = test.result
    if isinstance(result, Factorial):
        (effect,) = (each for each in result.findings.tests if each.name == test.effect)
        size = result.effect_size(effect)
        return {} if math.isnan(size) else {Heading("Partial η²", form=Form.BOUNDED): size}
    if result.is_lagged:
        return {}
    heading = Heading("η²", form=Form.BOUNDED) if isinstance(test.test, FTest) else Heading("d")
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


def _figure(result: Result, data: Dataset) -> Figure:
    if isinstance(result, Factorial):
        return means_figure(result, ())
    return cases_figure(result, case_namer(data), ())


def _conclusion(test: _Test, is_found: bool) -> Conclusion:
    result = test.result
    basis: Basis = notices.basis(result) if isinstance(result, Factorial) else result.method.basis
    estimate = test.test if isinstance(test.test, Estimate) else Estimate(math.nan, p=test.test.p)
    return Conclusion(f"{test.outcome.name}: {test.effect}", basis, estimate, is_found)
