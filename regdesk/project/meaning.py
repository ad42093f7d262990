"""Keeps formulas meaning what they did, when categories are renamed or come in other codes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from regdesk.data import edits
from regdesk.data.cells import Cells
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.ladders.scoring import answer_counts, is_scored, scored, scores_of
from regdesk.data.ladders.stock import spelling
from regdesk.data.screening import is_live
from regdesk.project.project import Item, Project
from regdesk.work import Refusal


def with_labels(data: Dataset, column: Column) -> Dataset:
    """Replace a column that has new value labels. Formulas go on naming the same entries."""
    old = data[column.id]
    renamed = _renamed_categories(old, column)

    def followed(formula: str) -> str:
        if column.id not in names.sources(formula):
            return formula
        return names.with_categories_renamed(formula, column.id, renamed)

    after = data
    for dependant in edits.dependants(data, [column.id]):
        after = after.with_column(replace(dependant, formula=followed(dependant.formula)))
    if data.filter:
        after = replace(after, filter=replace(data.filter, formula=followed(data.filter.formula)))
    rules = tuple(replace(rule, formula=followed(rule.formula)) for rule in data.screening)
    after = replace(after, screening=rules)
    if renamed:
        order = tuple(renamed.get(name, name) for name in old.categories.names)
        only_renamed = replace(old, value_labels=column.value_labels, order=order)
        _refuse_changes(data, edits.replace_column(after, only_renamed))
    return edits.replace_column(after, column)


def _renamed_categories(old: Column, new: Column) -> dict[str, str]:
    labelled = (*old.value_labels, *new.value_labels)
    pairs = ((old.name_of(entry), new.name_of(entry)) for entry in labelled)
    return {was: now for was, now in pairs if was != now}


def with_conditions_followed(project: Project, before: Dataset) -> Project:
    """Return the project with each analysis's condition naming the entries that it did before."""
    for item in project.items:
        where = item.scope.where
        for column in names.sources(where):
            # Where the codes have changed with the labels, as on Reload, the names still hold.
            is_there = column in before and column in project.data
            if is_there and before[column].cells is project.data[column].cells:
                renamed = _renamed_categories(before[column], project.data[column])
                where = names.with_categories_renamed(where, column, renamed)
        if where != item.scope.where:
            project = project.with_item(replace(item, scope=replace(item.scope, where=where)))
    return project


def _refuse_changes(before: Dataset, after: Dataset) -> None:
    """A formula may read labels in ways that cannot be followed, as CONTAINS does."""
    changed = [
        f"the values of {column.name}"
        for column in before.columns
        if column.formula and not _same_grouping(column.cells, after[column.id].cells)
    ]
    if before.filter and after.filter and (before.filter.keeps != after.filter.keeps).any():
        changed.append("which cases the filter keeps")
    if before.excluded != after.excluded:
        changed.append("which cases are screened out")
    if changed:
        raise Refusal(
            f"These labels would change {changed[0]}, since its formula reads the old ones. "
            "Change or remove that formula first."
        )


def _same_grouping(before: Cells, after: Cells) -> bool:
    """The same numbers, and no category split up. Its word may have taken on a new label."""
    pairs = (before.codes.astype(np.int64) << 32) + after.codes
    is_split = len(np.unique(pairs)) > len(np.unique(before.codes))
    return np.array_equal(before.numbers, after.numbers, equal_nan=True) and not is_split


def in_codes_of(old: Column, new: Column) -> Column:
    """The new column, with each category that the old one has labelled under its old code."""
    if not old.value_labels or new.kind is Kind.DATE:
        return new
    if is_scored(old) and answer_counts(new):
        scores = scores_of(old)
        known = set(map(spelling, (*scores, *old.missing_codes.words)))
        # A ladder that has grown has done so in all its columns alike.
        return scored(new, scores) if known.issuperset(map(spelling, scores_of(new))) else new
    code_for = {label.casefold(): code for code, label in reversed([*old.value_labels.items()])}
    entries, places = new.cells.distinct()
    gaps = {*new.missing_codes.numbers, *new.missing_codes.words}
    codes = {
        entry: entry if entry in gaps else _code(entry, new, old, code_for) for entry in entries
    }
    # Two categories that would share a code are left as they are, for `doubts` to judge.
    meanings = {(code, new.name_of(entry).casefold()) for entry, code in codes.items()}
    if list(codes.values()) == entries or len(meanings) > len(set(codes.values())):
        return new
    labels = {e: new.value_labels[e] for e in entries if codes[e] == e and e in new.value_labels}
    cells = Cells.spread(codes.values(), places)
    return replace(new, cells=cells, value_labels=labels, kind=old.kind)


def _code(
    entry: float | str, new: Column, old: Column, code_for: dict[str, float | str]
) -> float | str:
    if isinstance(entry, float) and entry not in new.value_labels:
        return entry
    name = new.name_of(entry)
    if name in old.missing_codes.words:
        return name
    if old.value_labels.get(entry) == name:
        return entry
    return code_for.get(name.casefold(), entry)


def doubts(old: Dataset, new: Dataset, items: Iterable[Item]) -> Iterator[str]:
    """What the formulas name that the new data lack. Refuses where they would go wrong unseen."""
    formulas = [(f"The formula of {c.name}", c.formula) for c in new.columns if c.formula]
    if new.filter:
        formulas.append(("The filter", new.filter.formula))
    for item in items:
        if all(column in new for column in item.scope.columns):
            title = item.title or item.analysis.title
            formulas.append((f"“Only these cases” in {title}", item.scope.where))
    for rule in new.screening:
        whose = f"The rule that screens out cases {rule.reason}"
        if is_live(rule, new):
            formulas.append((whose, rule.formula))
        else:
            yield f"{whose} lacks its variable, so no new case has been put to it."
    for whose, formula in formulas:
        for column in sorted(names.sources(formula)):
            for literal in names.compared_with(formula, column) if column in old else ():
                yield from _doubt(whose, literal.value, old[column], new[column])


def _doubt(whose: str, entry: float | str, old: Column, new: Column) -> Iterator[str]:
    if old.formula or Kind.DATE in (old.kind, new.kind) or new.cells.empty.all():
        return
    if isinstance(entry, str):
        if old.holds(entry) and not new.holds(entry):
            if not (new.cells.has_words or new.value_labels):
                raise _misfit(whose, f"“{entry}”", new, "holds numbers")
            yield f"{whose} looks for “{entry}”, which {new.name} does not hold in the new data."
        return
    was, now = old.value_labels.get(entry), new.value_labels.get(entry)
    if was and now and was.casefold() != now.casefold():
        raise _misfit(whose, f"{old.spelled(entry)} ({was})", new, f"has that code for {now}")
    if _has_new_words(old, new) and not (new.values == entry).any():
        raise _misfit(whose, old.spelled(entry), new, "holds words")


def _has_new_words(old: Column, new: Column) -> bool:
    """A stray word among amounts does not count."""
    is_wordy = new.is_category or np.isnan(new.values).all()
    return bool(is_wordy and new.cells.has_words and not old.cells.has_words)


def _misfit(whose: str, sought: str, column: Column, fault: str) -> Refusal:
    return Refusal(
        f"{whose} looks for {sought} in {column.name}, but in the new data {column.name} {fault}. "
        "It would pick other cases, so the data have not been changed. Change or remove that "
        "formula first, or code the variable as before."
    )
