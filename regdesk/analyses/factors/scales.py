"""Each factor as a scale: its items, its direction, its name and its reliability."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.factors import Factors
from regdesk.analyses.factors.analysis import FactorAnalysis
from regdesk.analyses.reliability import Reliability
from regdesk.analyses.reliability.consistency import complete_answers
from regdesk.analyses.reliability.items import Scale, scale_of
from regdesk.analyses.reliability.scores import Scoring, scoring_of
from regdesk.analyses.reliability.suggestions import UNNAMED, default_name
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.edits import unused_name
from regdesk.stats.reliability import ItemCovariance
from regdesk.work import Refusal

_UNEQUAL_SPREAD = 5
"""A ratio of two items' SDs that answers on one rating scale hardly reach."""


@dataclass(frozen=True, eq=False)
class FactorScale:
    factor: int
    """Counted from 0."""
    scale: Scale
    marker: Column
    """The item that shows best what a high score means."""
    alpha: float
    name: str = ""
    """The score's if it has one, or else as typed, or else as the items' names suggest."""
    typed: str = ""
    score: Column | None = None
    earlier: Column | None = None
    """A score of nearly these items, which its own analysis has since changed."""

    @property
    def options(self) -> Reliability:
        items, reverse = self.scale.columns, self.scale.reversed_columns
        return Reliability(tuple(c.id for c in items), tuple(c.id for c in reverse), self.name)

    @property
    def scoring(self) -> Scoring:
        return scoring_of(self.options, self.scale)


def scales_in(found: FactorAnalysis, data: Dataset) -> tuple[FactorScale, ...]:
    """Return a scale for each factor that has two items or more, on one rating scale."""
    scales = (_scale(found, factor, data) for factor in range(found.count))
    return tuple(filter(None, scales)) if found.sorts_items else ()


def _scale(found: FactorAnalysis, factor: int, data: Dataset) -> FactorScale | None:
    own = np.flatnonzero(found.homes == factor)
    loadings, sds = found.solution.pattern[own, factor], found.covariance.sds[own]
    if len(own) < 2 or sds.max() > _UNEQUAL_SPREAD * sds.min():
        return None
    items = tuple(found.items[index].id for index in own)
    reverse = tuple(found.items[index].id for index in own[loadings < 0])
    try:
        scale = scale_of(Reliability(items, reverse), data)
    except Refusal:  # Their answers are different words.
        return None
    cases, answers = complete_answers(scale, data)
    marker = loadings.argmax() if loadings.max() > 0 else loadings.argmin()
    alpha = ItemCovariance.of(answers, cases.counts).alpha
    return FactorScale(factor, scale, scale.columns[marker], alpha)


def named(
    scales: Sequence[FactorScale], options: Factors, data: Dataset, noun: str
) -> list[FactorScale]:
    stems = [default_name(each.scale.columns) for each in scales]
    uses, typed = Counter(stems), dict(options.names)
    taken, done = [column.name for column in data.columns], []
    for each, stem in zip(scales, stems, strict=True):
        own = next((typed[c.id] for c in each.scale.columns if c.id in typed), "")
        is_telling = uses[stem] == 1 and stem != UNNAMED
        wanted = own.strip() or (stem if is_telling else f"{noun.title()} {each.factor + 1}")
        scoring = replace(each, name=wanted).scoring
        score = scoring.made(data.columns)
        earlier = None if score else scoring.outdated(data.columns)
        taken.append(score.name if score else wanted if earlier else unused_name(taken, wanted))
        done.append(replace(each, name=taken[-1], typed=own, score=score, earlier=earlier))
    return done
