"""Surveys for tests. phones/ is an invented Qualtrics export with known faults, and its wave 2."""

from functools import cache
from pathlib import Path

from regdesk.data.rules import Ground
from regdesk.data.survey import screens
from regdesk.data.survey.preparation import Preparation, Proposals
from regdesk.files.reading import read_file, read_pasted

PHONES = Path(__file__).parent / "phones" / "qualtrics.csv"
WAVE_2 = PHONES.with_name("wave2.xlsx")
ACCOUNT = (
    "Of 318 responses, 66 were excluded: 4 for being a preview or test, 5 for not consenting, "
    "17 for not finishing, 6 for taking part again, 11 for taking under 120 seconds, 16 for "
    "failing an attention check and 7 for giving one answer throughout."
)
GRID = "How far do you agree with these statements about your work? [{}]"
FORM = {
    "Timestamp": [f"2024-03-{day:02} 10:00:00" for day in (9, 2, 3, 4, 5, 6, 7, 8)],
    "Email Address": [f"{name}@example.org" for name in ("Ann", *"bcdefg", "ann")],
    "1. How old are you?": [20, 17, 30, 41, 52, 16, 33, 20],
    "2. Gender": ["Woman", "Man"] * 4,
    GRID.format("I like it"): [1, 2, 3, 4, 5, 3, 2, 1],
    GRID.format("It tires me"): [5, 4, 3, 2, 1, 3, 2, 2],
    GRID.format("I would stay"): [2, 2, 3, 4, 4, 3, 1, 1],
    "Which drinks do you take?": [
        *("Tea", "Tea, Coffee", "Coffee, Milk, hot or cold", "Milk, hot or cold"),
        *("Coffee", "", "Tea, Milk, hot or cold", "Tea"),
    ],
}


def exported(columns):
    """Read as a spreadsheet with these headings and entries would be."""
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return read_pasted("\n".join("\t".join(map(str, row)) for row in rows)).data


@cache
def phones():
    return read_file(PHONES).data


def prepared(data, *more_rules, private=False):
    """With all that is proposed, and these rules too."""
    proposals = Proposals(data)
    rules = {ground: proposals.rules[ground] for ground in proposals.ticked}
    rules |= {rule.ground: rule for rule in more_rules}
    ids = [column.id for column in proposals.export.identifying if private]
    in_order = [rules[ground] for ground in Ground if ground in rules]
    choices = Preparation(proposals.names, proposals.folded, ids, in_order)
    return choices.applied_to(proposals.draft, data)


def screened_phones(data=None, private=False):
    data = data or phones()
    export = Proposals(data).export
    checks = {data.named("Q12_5").id: ["Disagree"], data.named("Q15").id: ["A phone"]}
    speed = screens.speeding(screens.seconds_taken(export), 120)
    alike = screens.straightlining(export, checks)
    return prepared(data, speed, screens.attention(checks), alike, private=private)
