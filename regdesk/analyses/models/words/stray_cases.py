"""Cases far from the rest, for an analysis that itself works out its result without them."""

from dataclasses import dataclass

from regdesk.analyses.models.advice.strays import named_cases
from regdesk.analyses.models.frame import ModelFrame
from regdesk.results.actions import ExcludeRows, ShowRows
from regdesk.results.blocks import Level, Notice
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import Words, say

NONE_STRAYED = "A search for influential outliers found none."


@dataclass(frozen=True)
class StrayCases:
    frame: ModelFrame
    rows: tuple[int, ...]
    without: Words = "no test is possible"
    """A clause on the result without them."""
    is_decisive: bool = True
    at_stake: str = "the conclusion"

    @property
    def advice(self) -> Advice:
        return Advice(Remedy.CASES, rows=self.rows)

    @property
    def notice(self) -> Notice:
        is_one = len(self.rows) == 1
        words = say(
            "{cases} {lie} far from the other cases. {result} Check for a mistake{advice}.",
            cases=named_cases(self.frame, self.rows),
            lie="lies" if is_one else "lie",
            result=self._result("changes" if self.is_decisive else "is the same"),
            advice=", and if there is none, report both results" * self.is_decisive,
        )
        show = ShowRows("Show its row" if is_one else "Show their rows", self.rows)
        exclude = ExcludeRows("Exclude this case" if is_one else "Exclude these cases", self.rows)
        level = Level.PROBLEM if self.is_decisive else Level.WARNING
        return Notice("stray cases", words, level, (show, exclude))

    @property
    def reported(self) -> Words:
        return say(
            "{cases} lay far from the other cases. {result}",
            cases=named_cases(self.frame, self.rows),
            result=self._result("changed" if self.is_decisive else "was the same"),
        )

    def _result(self, verb: str) -> Words:
        it = "it" if len(self.rows) == 1 else "them"
        template = "Without {it} {what} {verb}: {result}."
        return say(template, it=it, what=self.at_stake, verb=verb, result=self.without)
