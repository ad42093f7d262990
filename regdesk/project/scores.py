"""Keeps each scale's score as its analysis describes it, whatever changes in either."""

from dataclasses import replace
from typing import TYPE_CHECKING

from regdesk.analyses.reliability import Reliability
from regdesk.data import edits
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.formula.names import sources
from regdesk.project.project import Item, Project, ScoreLink
from regdesk.work import Refusal

if TYPE_CHECKING:
    from regdesk.analyses.reliability.scores import Scoring


def with_scores_followed(project: Project) -> Project:
    """Call it after each edit, and before the first: it also finds which score is whose."""
    for item in project.items:
        if not isinstance(options := item.analysis, Reliability):
            continue
        data, free = project.data, _unclaimed(project, item)
        # A score whose formula the user has changed is theirs from then on.
        formulas = {column.id: column.formula for column in free}
        link = item.score
        if link and formulas.get(link.column) != link.formula:
            link = None
        if link and _is_same_scale(link, options):
            link, data = _followed(link, options, data)
        elif found := _found(options, data, free):
            link = found
        elif link:
            link, data = _rewritten(replace(link, items=(), inputs=()), link.settled_formula, data)
        if link is not item.score:
            project = project.with_data(data).with_item(replace(item, score=link))
    return project


def with_stale_scores_renewed(project: Project) -> Project:
    """For a project from a version whose scores kept their first formula."""
    project = with_scores_followed(project)
    for item in project.items:
        if item.score or not isinstance(item.analysis, Reliability):
            continue
        scoring = _scoring(item.analysis, project.data)
        if scoring and (stale := scoring.made_earlier(_unclaimed(project, item))):
            data = edits.set_formula(project.data, stale.id, scoring.formula)
            project = with_scores_followed(project.with_data(data))
    return project


def _unclaimed(project: Project, item: Item) -> list[Column]:
    """The computed columns that follow no other analysis. A copy does not share a score."""
    earlier = project.items[: [each.id for each in project.items].index(item.id)]
    others = earlier if item.score else project.items
    claimed = {other.score.column for other in others if other.score}
    return [c for c in project.data.columns if c.formula and c.id not in claimed]


def _is_same_scale(link: ScoreLink, options: Reliability) -> bool:
    """Whether two of the score's items remain. Another scale in the box must not take it over."""
    return len(sources(link.settled_formula).intersection(options.items)) >= 2


def _found(options: Reliability, data: Dataset, free: list[Column]) -> ScoreLink | None:
    alike = [column for column in free if sources(column.formula) == set(options.items)]
    scoring = _scoring(options, data) if alike else None
    score = scoring.made(alike) if scoring else None
    if score is None:
        return None
    return ScoreLink(score.id, score.formula, score.formula, options.items, _inputs(options, data))


def _followed(link: ScoreLink, options: Reliability, data: Dataset) -> tuple[ScoreLink, Dataset]:
    inputs = _inputs(options, data)
    if inputs != link.inputs and (scoring := _scoring(options, data)):
        link, data = _rewritten(link, scoring.formula, data)
    # Items are picked one by one, so the choice is settled only by an edit of something else.
    settled = link.formula if link.items == options.items else link.settled_formula
    return replace(link, settled_formula=settled, items=options.items, inputs=inputs), data


def _rewritten(link: ScoreLink, formula: str, data: Dataset) -> tuple[ScoreLink, Dataset]:
    if formula == link.formula:
        return link, data
    try:
        return replace(link, formula=formula), edits.set_formula(data, link.column, formula)
    except Refusal:  # The score has been put among its own items, or an item has been deleted.
        return link, data


def _inputs(options: Reliability, data: Dataset) -> tuple[object, ...]:
    return options, data.excluded, [data[item] for item in options.items if item in data]


def _scoring(options: Reliability, data: Dataset) -> "Scoring | None":
    """None while the analysis cannot run. The arithmetic loads only once there is a score."""
    from regdesk.analyses.reliability.items import scale_of
    from regdesk.analyses.reliability.scores import scoring_of

    if not all(item in data for item in options.items):
        return None
    try:
        return scoring_of(options, scale_of(options, data))
    except Refusal:
        return None
