"""The six steps of Two variables, in reading order."""

from collections.abc import Iterator

from regdesk.analyses.common.decisive_case import decisive_case_notice
from regdesk.analyses.common.evidence import WRITE_UP_FOLD
from regdesk.analyses.run import Run
from regdesk.analyses.two_variables import TwoVariables, checks, line, scatter
from regdesk.analyses.two_variables.groups import Groups, group_notices, group_tables, groups_in
from regdesk.analyses.two_variables.pair import pair_of
from regdesk.analyses.two_variables.prediction import prediction_step
from regdesk.analyses.two_variables.squares import squares_step
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Block, Fold, Level, Notice, Role, Text

STEPS = ("Scatter plot", "Regression line", "Correlation", "Residual plot", "Checks", "Prediction")


def report(options: TwoVariables, data: Dataset, run: Run) -> Iterator[Block]:
    pair = pair_of(options, data)
    run.checkpoint(0.2)
    grouping = None if options.group is None else groups_in(pair, data[options.group])
    groups = grouping if isinstance(grouping, Groups) else None
    checked = checks.checked(pair, lambda _share: run.checkpoint(0.5))

    yield pair.sample.count
    yield line.opening(pair, checked.caveats)
    yield from pair.notices
    if pair.decisive:
        yield decisive_case_notice(
            pair.cloud, pair.decisive, pair.sample.rows, pair.both, pair.case_name
        )
    yield from checks.curve_notices(checked)
    if groups:
        yield from group_notices(groups, pair)
    elif isinstance(grouping, Notice):
        yield grouping
    elif options.group_lines:
        words = "A line for each group needs a variable in “Colour by”."
        yield Notice("no groups", words, Level.INFO)

    yield _heading(1)
    yield from scatter.scatter_step(pair, groups)
    yield _heading(2)
    yield from line.line_step(pair)
    yield from squares_step(pair)
    yield _heading(3)
    yield from line.correlation_step(pair)
    if groups:
        yield from group_tables(groups, pair)
        if len(groups.names) > 2:
            yield scatter.group_means_figure(pair, groups)
    yield _heading(4)
    yield scatter.residual_figure(pair, groups)
    run.checkpoint(0.7)
    yield _fold(5)
    yield from checks.checks_step(checked)
    run.checkpoint(0.9)
    yield _fold(6)
    yield from prediction_step(pair, checks.prediction_doubts(checked))
    if options.apa:
        yield WRITE_UP_FOLD
        yield line.paragraph(pair, checked.caveats)
    yield line.write_up(pair, checked.caveats, scatter.chapter_figure(pair))


def _fold(step: int) -> Fold:
    return Fold(f"step {step}", f"{step}. {STEPS[step - 1]}")


def _heading(step: int) -> Text:
    return Text(f"step {step}", f"{step}. {STEPS[step - 1]}", Role.HEADING)
