"""The page of an experiment: the answer, what needs attention, the plot, and then the tables."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from regdesk.analyses.chapter.checks import checks_account
from regdesk.analyses.common.evidence import WRITE_UP, WRITE_UP_FOLD
from regdesk.analyses.common.residuals import largest_residual_words
from regdesk.analyses.compare import Compare, contrasts
from regdesk.analyses.compare.contrasts import Planned
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.factorial import means, notices, phrases, sentences, tables, write_up
from regdesk.analyses.compare.factorial.checks import check_blocks
from regdesk.analyses.compare.factorial.figure import means_figure
from regdesk.analyses.compare.factorial.headline import headline
from regdesk.analyses.compare.factorial.marked import marked_slopes, marked_words, with_marks
from regdesk.analyses.compare.friedman import friedman_sentence, friedman_tables
from regdesk.analyses.compare.testables import marked_effects, outcome_of, testables
from regdesk.analyses.modelling.checks.card import CheckBlocks
from regdesk.analyses.modelling.page import section
from regdesk.analyses.modelling.tables import doubted
from regdesk.analyses.modelling.words.inference import method_words
from regdesk.analyses.modelling.words.outliers import OutlierWords
from regdesk.claims import Estimate, Remedy, RemedyKind
from regdesk.data.phrases import capitalised
from regdesk.models.anova.findings import Findings
from regdesk.results.blocks import Block, Claims, Fold, Pending, Role, Text, VerdictStrip, WriteUp
from regdesk.results.conclusions import Conclusion
from regdesk.results.figure import Figure
from regdesk.results.table import Table
from regdesk.results.wording import Emphasis, Words, joined
from regdesk.stages import Run
from regdesk.stats.rank_tests import friedman
from regdesk.work import Checkpoint

_MOST_IN_PROSE = 3
_QUICK_VALUES = 50_000
"""With more, the tables do not wait for the checks."""
_SUPERSEDED = f"Not to be used: see {tables.STATED}."
_NO_RANK_TEST = "No rank test suits this design."
_CHECKING = (
    OutlierWords(reported=""),
    CheckBlocks((Pending("advice", "Checking the assumptions…"),)),
)


def page(result: Factorial, options: Compare, run: Run) -> Iterator[Block]:
    experiment = result.findings.experiment
    is_quick = experiment.values.size <= _QUICK_VALUES
    stage = replace(run, hurried=run.hurried and not is_quick).slow
    outliers, checks = stage(_checked, result, checkpoint=run.checkpoint) or _CHECKING
    result = run.cached(with_marks, result, tuple(marked_effects(options, experiment)))
    found = result.findings
    planned = (
        contrasts.planned_contrasts(options, found) if contrasts.are_wanted(options) else Planned()
    )
    by_ranks, rank_tables = _by_ranks(result) if options.ranks else ("", ())
    figure = run.cached(means_figure, result, outliers.rows)
    asked = marked_words(found, options)
    first, *said = sentences.paragraphs(result)

    name = phrases.design_name(experiment)
    yield notices.with_offer(notices.count_line(result), result)
    yield Text("design", (Emphasis(capitalised(name), bold=True),))
    yield Text("reading", joined(asked, headline(found)), Role.READING)
    if by_ranks:
        yield Text("rank reading", by_ranks, Role.READING)
    yield from (*notices.notices(result), *checks.problems, *outliers.notices)
    if checks.badges:
        yield VerdictStrip("verdicts", checks.badges)
    yield figure
    if not planned.blocks and max(map(len, experiment.factors)) > 2:
        yield Text("plan", "", Role.ASIDE, actions=(contrasts.OPEN_CONTRASTS,))
    yield from planned.blocks
    yield from rank_tables
    yield from run.cached(_tables, result)
    yield from section(
        Fold("checks fold", "Checks"), (*checks.checks, *run.cached(_levene, result))
    )
    caveats = joined(*checks.caveats, outliers.reported)
    said = [joined(planned.marked, asked, first), *said]
    said.append(joined(planned.words, by_ranks))
    part = _write_up(result, options, said, figure)
    yield from _with_page_copy(replace(part, checks=caveats, checked=checks.checked))
    yield _claims(result, planned, outliers)


def _checked(result: Factorial, checkpoint: Checkpoint) -> tuple[OutlierWords, CheckBlocks]:
    models = list(result.findings.anova.score_models(checkpoint))
    outliers = notices.unusual_cases(result, models, checkpoint)
    outliers = replace(outliers, reported=outliers.reported or largest_residual_words(models))
    return outliers, check_blocks(result, models, outliers, checkpoint)


def _by_ranks(result: Factorial) -> tuple[Words, tuple[Block, ...]]:
    experiment = result.findings.experiment
    if experiment.between or experiment.covariates or experiment.within[1:]:
        return "", (Text("no ranks", _NO_RANK_TEST, Role.ASIDE),)
    test = friedman(experiment.values, experiment.counts)
    shown = friedman_tables(test, experiment)
    if result.model.vcov_choice.is_by_design:
        return "", tuple(doubted(table, _SUPERSEDED) for table in shown)
    return friedman_sentence(test, result.findings.level), shown


def _tables(result: Factorial) -> tuple[Block, ...]:
    found, anova, experiment = result.findings, result.findings.anova, result.findings.experiment
    spss = Findings(anova, anova.pooled, found.level, is_for_tables=True)
    is_superseded = result.is_superseded

    def marked(*each: Table) -> Iterator[Table]:
        return (doubted(table, _SUPERSEDED) if is_superseded else table for table in each)

    # With no groups, the sentences' tests are SPSS's Greenhouse-Geisser rows.
    is_spss = not (is_superseded or experiment.between or experiment.covariates)
    blocks: list[Block] = [] if is_spss else [tables.stated_tests(result, _how(result))]
    if experiment.within[1:] and not result.layout.subject:
        blocks.append(tables.within_factors(experiment))
    if experiment.within:
        blocks += marked(tables.within_subjects(anova))
    blocks += marked(tables.between_subjects(anova))
    blocks += Fold("means fold", "Means and pairs"), means.descriptives(experiment)
    blocks.append(means.marginal_means(found if is_superseded else spss))
    if not is_spss or experiment.within[1:]:
        blocks += means.stated_follow_ups(found)
    blocks += marked(*means.comparisons(spss))
    if experiment.within:
        blocks.append(Fold("within fold", "Sphericity, trends and multivariate tests"))
        blocks += marked(
            tables.sphericity(anova), tables.within_contrasts(anova), tables.multivariate(anova)
        )
    return tuple(blocks)


def _levene(result: Factorial) -> tuple[Table, ...]:
    experiment = result.findings.experiment
    return (tables.equal_variances(experiment),) if experiment.between else ()


def _how(result: Factorial) -> Words:
    """Say what the tests allow for."""
    choice = result.model.vcov_choice
    by_design = method_words(result.model) if choice.needed.is_by_design else ""
    return joined(write_up.errors_words(result), by_design)


def _write_up(result: Factorial, options: Compare, said: list[Words], figure: Figure) -> WriteUp:
    experiment = result.findings.experiment
    is_tabled = len(result.findings.tests) > _MOST_IN_PROSE
    others = (
        "" if is_tabled else write_up.other_tests(result, marked_slopes(result.findings, options))
    )
    paragraphs = tuple(filter(None, (*said, joined(others, write_up.method(result), _how(result)))))
    repeated = {factor.column.id for factor in experiment.within if factor.column}
    described = (*options.dependent, *options.repeated, *options.covariates, *options.group)
    all_tests = "{table} has the test of every effect.", tables.apa_tests(result)
    return WriteUp(
        "write-up",
        paragraphs,
        means.apa_table(result),
        figure,
        title=phrases.title(experiment),
        variables=tuple(column for column in described if column not in repeated),
        groupings=options.group,
        missing_values=notices.sample_words(result),
        further=(all_tests,) if is_tabled else (),
    )


def _with_page_copy(part: WriteUp) -> Iterator[Block]:
    yield WRITE_UP_FOLD
    checks = joined(checks_account(part.checked), part.checks)
    for number, words in enumerate(filter(None, (*part.paragraphs, checks))):
        key = f"apa {number}" if number else "apa"
        yield Text(key, words, Role.READING, "" if number else WRITE_UP)
    yield part


def _claims(result: Factorial, planned: Planned, outliers: OutlierWords) -> Claims:
    choice, basis = result.model.vcov_choice, notices.basis(result)
    claims = (*_tests_claimed(result.findings), *planned.claims)
    conclusions = (Conclusion(term, basis, test, is_found) for term, test, is_found in claims)
    advice = [*(choice.remedies if choice.needed.is_by_design else ()), *outliers.remedies]
    if subject := result.layout.subject:
        advice.insert(0, Remedy(RemedyKind.CLUSTERS, (subject.name,)))
    effects = partial(testables, result, outcome_of(result.options), planned.effects)
    return Claims("claims", tuple(conclusions), tuple(advice), effects)


def _tests_claimed(found: Findings) -> Iterator[tuple[str, Estimate, bool]]:
    """Yield the name of each effect and each pair, its test, and whether it is a finding."""
    for effect in found.tests:
        yield effect.name, found.claims[effect.name], found.finds(effect)
    # The write-up gives the difference between two levels whether or not it is significant.
    told = (e for e in sentences.in_order(found) if e not in found.follow_ups)
    mains = [found.simple_effect(e.factors[0], {}) for e in told if [*map(len, e.factors)] == [2]]
    for each in (*(each for own in found.follow_ups.values() for each in own), *mains):
        levels = each.factor.levels
        for (first, second), test in each.differences.items():
            pair = f"{each.factor.name}: {levels[first]} (vs {levels[second]})"
            is_found = found.is_clear(each.test) and found.is_clear(test)
            is_found &= bool(each.at) or found.finds(found.experiment.main_effect(each.factor))
            yield f"{pair} [{each.where}]" if each.at else pair, test, is_found
