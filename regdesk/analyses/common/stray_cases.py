"""The warning that a few cases lie far from the rest, with the result that is left without them."""

from dataclasses import dataclass

from regdesk.analyses.common.case_names import case_namer, full_name
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.results.actions import ExcludeRows, ShowRows
from regdesk.results.blocks import Level, Notice
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import Words, say

_MOST_NAMED = 3


@dataclass(frozen=True)
class StrayCases:
    rows: tuple[int, ...]
    without: Words
    """A clause on the result without them."""
    is_decisive: bool

    @property
    def advice(self) -> Advice:
        return Advice(Remedy.CASES, rows=self.rows)

    def notice(self, data: Dataset) -> Notice:
        is_one, case_name = len(self.rows) == 1, case_namer(data)
        names = listed(full_name(case_name, row) for row in self.rows[:_MOST_NAMED])
        words = say(
            "{cases} {lie} far from the rest{matter}. Without {them}, {result}. {advice}",
            cases=names if len(self.rows) <= _MOST_NAMED else f"{len(self.rows):,} cases",
            lie="lies" if is_one else "lie",
            matter=f", and {'changes' if is_one else 'change'} the conclusion" * self.is_decisive,
            them="it" if is_one else "them",
            result=self.without,
            advice="Check for a slip"
            + (", and if there is none, report both results." if self.is_decisive else "."),
        )
        exclude = ExcludeRows("Exclude this case" if is_one else "Exclude these cases", self.rows)
        level = Level.PROBLEM if self.is_decisive else Level.WARNING
        return Notice("stray cases", words, level, (ShowRows("Show", self.rows), exclude))

    @property
    def caveat(self) -> Words:
        """For the write-up."""
        cases = "one outlying case" if len(self.rows) == 1 else f"{len(self.rows):,} outlying cases"
        change = "changed the conclusion" if self.is_decisive else "did not change the conclusion"
        result = say(": {result}", result=self.without) if self.is_decisive else ""
        return say(
            "Leaving out {cases} {change}{result}.", cases=cases, change=change, result=result
        )
