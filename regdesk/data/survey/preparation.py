"""All that Prepare my survey proposes, and the one edit that carries out the user's choices."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.data import edits
from regdesk.data.cells import Mask
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.formula.names import sources as read_by
from regdesk.data.phrases import quoted
from regdesk.data.rules import Ground, Rule
from regdesk.data.screening import caught_by
from regdesk.data.survey import additions, screens
from regdesk.data.survey.additions import Addition
from regdesk.data.survey.export import Export, is_prepared, names_conditions
from regdesk.data.survey.naming import Namer, block_name, grids_among, numbered
from regdesk.work import Checkpoint, Refusal, unwatched


class Proposals:
    """`draft` has every variable that could be added, so that each can be named beforehand."""

    def __init__(self, data: Dataset, checkpoint: Checkpoint = unwatched) -> None:
        self.export = export = Export(data)
        self.draft = data
        self.is_fresh = not is_prepared(data)
        """Whether the data have yet to be prepared. If not, the earlier choices stand."""
        self.rules: dict[Ground, Rule] = {}
        self.ticked: set[Ground] = set()
        """The rules that the data have; or at first, those that need no judgement."""
        self._propose_rules()
        self.folded = {column.id for column in data.columns if column.folded}
        if self.is_fresh:
            self.folded = {*export.bookkeeping, *self._screening_names(self.ticked)}
        checkpoint(0.4)
        self.additions: dict[Addition, tuple[ColumnId, ...]] = {}
        """Each with its columns in the draft."""
        namer, real = Namer(export), self._real_responses()
        self._merger = additions.Merger(export, namer, real)
        given = self._screening_names(self.rules) | self._merge_split_questions(real, checkpoint)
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

    def split(self, column: Column, name: str) -> Addition:
        """Offer a variable for each option of this tick-all question."""
        if not (addition := additions.options_of(column, name, is_told=True)):
            raise Refusal(
                f"The answers to {quoted(name)} do not list recurring options, with commas or "
                "semicolons between them."
            )
        self._offer(addition)
        return addition

    @property
    def options(self) -> dict[ColumnId, ColumnId]:
        """Each new variable for an option, with its tick-all question."""
        splits = ((a.sources[0], made) for a, made in self.additions.items() if a.is_of_options)
        return {option: question for question, made in splits for option in made}

    def with_followers(
        self, new: Mapping[ColumnId, str], present: Mapping[ColumnId, str]
    ) -> dict[ColumnId, str]:
        """With the names that were made from the old ones, of options and of merged columns."""
        following: dict[ColumnId, str] = {}
        for option, question in self.options.items():
            start = f"{present[question]}: "
            if new.get(question) and present[option].startswith(start):
                following[option] = f"{new[question]}: {present[option].removeprefix(start)}"
        for addition, made in self.additions.items():
            sources = addition.sources
            was_numbered = block_name([present[c] for c in sources]) == present[made[0]]
            if was_numbered and (name := new.get(made[0])):
                following |= zip(sources, numbered(name, len(sources)), strict=True)
        return {**following, **new}

    def _real_responses(self) -> Mask:
        """The rows that are no previews."""
        every = np.ones(self.export.data.row_count, dtype=bool)
        previews = self.rules.get(Ground.PREVIEW)
        return ~caught_by(previews, self.export.data, every) if previews else every

    def _merge_split_questions(self, rows: Mask, checkpoint: Checkpoint) -> dict[ColumnId, str]:
        """Offer one variable for each, and return names for the columns that it is made from."""
        names: dict[ColumnId, str] = {}
        for columns in additions.split_questions(self.export, rows):
            checkpoint(0.6)
            try:
                name = self.merge(columns).recipes[0].name
            except Refusal:  # They ask the same, but offer other answers.
                continue
            names |= zip((c.id for c in columns), numbered(name, len(columns)), strict=True)
        return names

    def _offer(self, addition: Addition | None) -> None:
        """Its variables go after their sources. None is made a second time."""
        if addition is None:
            return
        formulas = {column.formula for column in self.draft.columns}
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
            (screens.straightlining(export, expected), False),
        ):
            if rule:
                self.rules[rule.ground] = rule
                self.ticked |= {rule.ground} if is_sure and self.is_fresh else set()
        for rule in (rule for rule in export.data.screening if rule.ground is not Ground.OWN):
            self.rules[rule.ground] = rule
            self.ticked.add(rule.ground)

    def _screening_names(self, grounds: Collection[Ground]) -> dict[ColumnId, str]:
        """For the questions that serve only these rules."""
        names = {Ground.CONSENT: "Consent", Ground.ATTENTION: "Attention check"}
        rules = (self.rules[ground] for ground in grounds if ground in names)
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
        self.check_names(draft)
        columns = (self._prepared(c, c.id not in original) for c in self._wanted(draft))
        data = replace(draft, columns=tuple(columns))
        # A randomised cell or a list of ticks looks like a grouping, but is known to be none.
        new = (column for column in data.columns if column.id not in original)
        answers = {source for column in new for source in read_by(column.formula)}
        data = replace(data, design=data.design.declining(*answers - {*data.design.groups}))
        # The filter's description has the names in it.
        return edits.refiltered(self.screened(data))

    def screened(self, data: Dataset) -> Dataset:
        return edits.set_screening(data, self.rules)

    def check_names(self, draft: Dataset) -> None:
        names = {column: self._name_of(column) for column in self._wanted(draft)}
        uses = Counter(name.casefold() for name in names.values())
        for column, name in names.items():
            if name != column.name and uses[name.casefold()] > 1:
                raise Refusal(f"Two variables would be called {quoted(name)}.")

    def _wanted(self, draft: Dataset) -> list[Column]:
        """A new variable that a rule reads cannot be done without."""
        unwanted = set(self.declined).difference(*(read_by(rule.formula) for rule in self.rules))
        return [column for column in draft.columns if column.id not in unwanted]

    def _name_of(self, column: Column) -> str:
        return " ".join(self.names.get(column.id, "").split()) or column.name

    def _prepared(self, column: Column, is_new: bool) -> Column:
        name = self._name_of(column)
        # A new variable's name is the user's choice too, and so stands in place of its label.
        if name != column.name or is_new:
            column = edits.renamed(column, name)
        marks = (column.id in self.folded, column.id in self.private)
        is_same = marks == (column.folded, column.private)
        return column if is_same else replace(column, folded=marks[0], private=marks[1])
