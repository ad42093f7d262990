"""The six steps of Two variables, in reading order."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analyses.chapter.checks import checks_account
from regdesk.analyses.common.association import testable_correlation
from regdesk.analyses.common.decisive_case import decisive_case_notice
from regdesk.analyses.common.evidence import WRITE_UP_FOLD
from regdesk.analyses.modelling.checks.reported import checked_in
from regdesk.analyses.modelling.claims import listed_conclusions
from regdesk.analyses.modelling.words.inference import inference_notices, method_words
from regdesk.analyses.power.offer import with_detectable
from regdesk.analyses.two_variables import TwoVariables, checks, line, scatter
from regdesk.analyses.two_variables.groups import Groups, group_notices, group_tables, groups_in
from regdesk.analyses.two_variables.pair import pair_of
from regdesk.analyses.two_variables.prediction import prediction_step
from regdesk.analyses.two_variables.words import opening, paragraph, write_up
from regdesk.data.dataset import Dataset
from regdesk.models.diagnosis import augment, with_checks
from regdesk.results.blocks import Block, Claims, Fold, Level, Notice, Role, Text
from regdesk.results.wording import joined
from regdesk.stages import Run

STEPS = ("Scatter plot", "Regression line", "Correlation", "Residual plot", "Checks", "Prediction")


def report(options: TwoVariables, data: Dataset, run: Run) -> Iterator[Block]:
    pair = pair_of(options, data, run.during(0, 0.2))
    grouping = None if options.group is None else groups_in(pair, data[options.group])
    groups = grouping if isinstance(grouping, Groups) else None
    checking = run.during(0.2, 0.7).checkpoint
    diagnosis = run.cached(with_checks, run.cached(augment, pair.model), checkpoint=checking)
    checked = checks.Checked(pair, diagnosis)

    count, is_plain = pair.cases.count, not pair.model.vcov_choice.needed.is_by_design
    yield with_detectable(count, "correlation", options.confidence) if is_plain else count
    yield opening(pair, checked.caveats)
    yield from _notices(options, checked, grouping)
    yield from _first_steps(checked, groups)
    run.checkpoint(0.7)
    yield _fold(5)
    yield from checks.checks_step(checked)
    run.checkpoint(0.9)
    yield _fold(6)
    yield from prediction_step(pair, checks.prediction_doubts(checked))
    yield from _written(checked, options.apa)
    yield Claims(
        "claims",
        listed_conclusions(pair.model.conclusions),
        pair.model.vcov_choice.remedies,
        lambda: [testable_correlation(pair.x, pair.y, pair.correlation, pair.level)],
    )


def _notices(
    options: TwoVariables, checked: checks.Checked, grouping: Groups | Notice | None
) -> Iterator[Block]:
    pair = checked.pair
    yield from inference_notices(pair.model, offers_mixed=False)
    yield from pair.cases.notices
    if pair.decisive:
        yield decisive_case_notice(
            pair.fit, pair.decisive, pair.sample.rows, pair.both, pair.case_name
        )
    yield from checks.curve_notices(checked)
    if isinstance(grouping, Groups):
        yield from group_notices(grouping, pair)
    elif grouping:
        yield grouping
    elif options.group_lines:
        words = "A line for each group needs a variable in “Colour by”."
        yield Notice("no groups", words, Level.INFO, is_fact=True)


def _first_steps(checked: checks.Checked, groups: Groups | None) -> Iterator[Block]:
    """From the scatter plot to the residuals: the steps that do not fold away."""
    pair = checked.pair
    yield _heading(1)
    yield from scatter.scatter_step(pair, groups)
    yield _heading(2)
    yield from line.line_step(pair)
    yield from line.squares_step(pair)
    yield _heading(3)
    yield from line.correlation_step(pair)
    if groups:
        yield from group_tables(groups, pair)
        if len(groups.names) > 2:
            yield scatter.group_means_figure(pair, groups)
    yield _heading(4)
    yield scatter.residual_figure(pair, groups, checked.diagnosis)


def _written(checked: checks.Checked, is_on_page: bool) -> Iterator[Block]:
    pair = checked.pair
    closing = joined(method_words(pair.model), checked.reported)
    made = (checked_in(checked.diagnosis, checked.lines),)
    if is_on_page:
        yield WRITE_UP_FOLD
        yield paragraph(pair, joined(checks_account(made), closing))
    yield replace(write_up(pair, closing, scatter.chapter_figure(pair)), checked=made)


def _fold(step: int) -> Fold:
    return Fold(f"step {step}", f"{step}. {STEPS[step - 1]}")


def _heading(step: int) -> Text:
    return Text(f"step {step}", f"{step}. {STEPS[step - 1]}", Role.HEADING)
