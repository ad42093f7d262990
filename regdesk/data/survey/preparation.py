"""All that Prepare my survey proposes, and the one edit that carries out the user's choices."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.data import edits
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import quoted
from regdesk.data.rules import Ground, Rule
from regdesk.data.screening import caught_by
from regdesk.data.survey import additions, screens
from regdesk.data.survey.additions import Addition
from regdesk.data.survey.export import Export, names_conditions
from regdesk.data.survey.naming import Namer, grids_among, numbered
from regdesk.work import Checkpoint, Refusal, unwatched


class Proposals:
    """`draft` has every variable that could be added, so that each can be named beforehand."""

    def __init__(self, data: Dataset, checkpoint: Checkpoint = unwatched) -> None:
        self.export = export = Export(data)
        self.draft = data
        self.is_fresh = not (data.screening or any(c.folded or c.private for c in data.columns))
        """Whether the data have yet to be prepared. If not, the earlier choices stand."""
        self.rules: dict[Ground, Rule] = {}
        self.sure: set[Ground] = set()
        """The rules that need no judgement, and so start ticked."""
        self._propose_rules()
        checkpoint(0.4)
        real = np.ones(data.row_count, dtype=bool)
        if previews := self.rules.get(Ground.PREVIEW):
            real = ~caught_by(previews, data, real)

        namer, given = Namer(export), self._screening_names()
        self._merger = additions.Merger(export, namer, real)
        self.additions: dict[Addition, tuple[ColumnId, ...]] = {}
        """Each with its columns in the draft."""
        for columns in additions.split_questions(export, real):
            checkpoint(0.6)
            try:
                name = self.merge(columns).recipes[0].name
            except Refusal:  # They ask the same, but offer other answers.
                continue
            given |= zip((c.id for c in columns), numbered(name, len(columns)), strict=True)
        self.grids = grids_among([c for c in export.questions if c.id not in given])
        made = [column.name for column in self.draft.columns if column.id not in data]
        self.names = namer.proposals(self.grids, given, made)
        for column in export.questions:
            checkpoint(0.8)
            if names_conditions(column):
                self._offer(additions.factors_of(column))
            else:
                self._offer(additions.options_of(column, self.names.get(column.id, column.name)))

    def merge(self, columns: Sequence[Column]) -> Addition:
        """Offer one variable for these, which hold a question's answers in each condition."""
        self._offer(addition := self._merger.merged(columns))
        for condition in self.additions.get(addition, ())[1:]:
            self._merger.note(self.draft[condition])
        return addition

    def _offer(self, addition: Addition | None) -> None:
        """Its variables go after their sources. None is made a second time."""
        formulas = {column.formula for column in self.draft.columns}
        if addition is None:
            return
        ids: list[ColumnId] = []
        for recipe in (recipe for recipe in addition.recipes if recipe.formula not in formulas):
            self.draft = recipe.add_to(self.draft)
            order = [column.id for column in self.draft.columns]
            last = max(map(order.index, (*addition.sources, *ids)))
            self.draft = edits.move_column(self.draft, order[-1], last + 1)
            ids.append(order[-1])
        if ids:
            self.additions[addition] = tuple(ids)

    def _propose_rules(self) -> None:
        export = self.export
        agreed, consent_is_sure = screens.consent_question(export)
        expected, checks_are_sure = screens.attention_checks(export)
        key, key_is_sure = screens.likely_key(export)
        recorded = screens.unfinished(export)
        for rule, is_sure in (
            (screens.previews(export), True),
            (screens.consent(agreed) if agreed else None, consent_is_sure),
            (recorded or screens.mostly_blank(export), recorded is not None),
            (key and screens.repeated_id(export, key), key_is_sure),
            (screens.identical(export), False),
            (screens.attention(expected) if expected else None, checks_are_sure),
        ):
            if rule:
                self.rules[rule.ground] = rule
                self.sure |= {rule.ground} if is_sure else set()

    def _screening_names(self) -> dict[ColumnId, str]:
        names = {Ground.CONSENT: "Consent", Ground.ATTENTION: "Attention check"}
        rules = (rule for ground, rule in self.rules.items() if ground in names)
        return {c: names[rule.ground] for rule in rules for c in screens.expected_by(rule)}


@dataclass(frozen=True)
class Preparation:
    """The user's choices, about the columns of the draft."""

    names: Mapping[ColumnId, str]
    folded: Collection[ColumnId]
    private: Collection[ColumnId]
    rules: Sequence[Rule]
    declined: Collection[ColumnId] = ()
    """The draft's new variables that are not wanted."""

    def applied_to(self, draft: Dataset, original: Dataset) -> Dataset:
        data = edits.delete_columns(draft, self.declined) if self.declined else draft
        columns = [self._prepared(column, column.id not in original) for column in data.columns]
        uses = Counter(column.name.casefold() for column in columns)
        for old, new in zip(data.columns, columns, strict=True):
            if new.name != old.name and uses[new.name.casefold()] > 1:
                raise Refusal(f"Two variables would be called {quoted(new.name)}.")
        # The filter's description has the names in it.
        return edits.refiltered(
            edits.set_screening(replace(data, columns=tuple(columns)), self.rules)
        )

    def _prepared(self, column: Column, is_new: bool) -> Column:
        name = " ".join(self.names.get(column.id, "").split()) or column.name
        # A new variable's name is the user's choice too, and so stands in place of its label.
        if name != column.name or is_new:
            column = edits.renamed(column, name)
        marks = (column.id in self.folded, column.id in self.private)
        is_same = marks == (column.folded, column.private)
        return column if is_same else replace(column, folded=marks[0], private=marks[1])
