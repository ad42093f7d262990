"""The screening rules in their saved form."""

from collections.abc import Iterable

from regdesk.data.rules import Ground, Rule
from regdesk.project.file import checking as is_
from regdesk.project.file.checking import Record


def saved_rules(rules: Iterable[Rule]) -> list[dict[str, str]]:
    return [{"for": r.ground.value, "reason": r.reason, "formula": r.formula} for r in rules]


def rule_from(saved: object) -> Rule:
    with Record(saved) as record:
        ground = record.take("for", is_.member(Ground, "a screening rule"))
        return Rule(ground, record.take("reason", is_.text), record.take("formula", is_.text))
