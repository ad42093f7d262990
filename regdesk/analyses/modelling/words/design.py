"""The one question on the study's design, in the user's terms."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import quoted
from regdesk.data.questions import is_a_question
from regdesk.data.study_design import StudyDesign
from regdesk.models.study import Proposal, Sign
from regdesk.results.actions import EditDesign, RepairData
from regdesk.results.blocks import Level, Notice, Unreported
from regdesk.results.wording import Emphasis, Words, joined

QUESTION = "design question"
_TOGETHER = "Do rows with the same {groups} belong together, as pupils of one class do?"
_OVER_TIME = "Do the rows follow something over time?"
_QUESTIONS = {
    Sign.NAMED: ("", _TOGETHER),
    Sign.ASSIGNED: ("Each {group} had only one value of {predictor}.", _TOGETHER),
    Sign.REPEATED: (
        "Each {group} has one row for each {predictor}.",
        "Was the same {groups} measured more than once?",
    ),
    Sign.ALIKE: ("The rows of each {groups} are alike.", _TOGETHER),
    Sign.CLOCK: ("The values of {time} are evenly spaced.", _OVER_TIME),
    Sign.ROW_ORDER: ("The values drift from row to row.", _OVER_TIME),
    Sign.WHOLE_WEIGHTS: ("", "Is {weight} a survey weight, or does it count identical cases?"),
}
"""What was seen, and what is asked."""
_OF_A_PANEL = "Each {group} has a row for each {time}.", "Was each {groups} followed over time?"
_ANSWERS = "Yes", "No, the rows are separate"
_STEP = "Answer the question on the design"
_OF_WEIGHTS = "A survey weight", "It counts cases"


def design_question(
    proposal: Proposal,
    difference: Words,
    results: str = "sentences",
    reported: Words | Unreported = Unreported.IN_WRITE_UP,
) -> Notice:
    """`difference` says what the cautious reading changes, and `results` what rests on it."""
    columns = {"time": proposal.time, "predictor": proposal.predictor, "weight": proposal.weight}
    names = {field: _named(column) for field, column in columns.items() if column}
    if groups := [*map(_named, proposal.groups)]:
        names |= {
            "group": groups[0],
            "groups": " or ".join(groups),
        }
    meanwhile = f"Until you answer, the {results} take the answer as yes."
    if proposal.weight:
        meanwhile = f"Until you answer, the {results} take it as a survey weight."
    elif proposal.sign is Sign.ROW_ORDER:
        meanwhile = f"Until you answer, the {results} allow for the order of the rows."
    yes, no = _OF_WEIGHTS if proposal.weight else _ANSWERS
    accept, decline = (partial(_answered, a) for a in (proposal.accepted, proposal.declined))
    actions = (
        RepairData(yes, accept, _STEP),
        RepairData(no, decline, _STEP),
        EditDesign("Study design…", accept),
    )
    templates = _OF_A_PANEL if groups and proposal.time else _QUESTIONS[proposal.sign]
    seen, asked = (template.format(**names) for template in templates)
    words = joined(seen, (Emphasis(asked, bold=True),), meanwhile, difference)
    return Notice(QUESTION, words, Level.WARNING, actions, reported=reported, is_question=True)


def _named(column: Column) -> str:
    return quoted(column.name) if is_a_question(column.name) else column.name


def _answered(answer: Callable[[StudyDesign], StudyDesign], data: Dataset) -> Dataset:
    return replace(data, design=answer(data.design))
