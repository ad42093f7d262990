"""The worked questionnaire: five scales scored, two comparisons, a moderation and a mediation."""

from collections.abc import Iterator

from regdesk.analyses.analysis import Analysis
from regdesk.analyses.compare import Compare
from regdesk.analyses.factors import Factors
from regdesk.analyses.mediation import Mediation
from regdesk.analyses.moderation import Moderation
from regdesk.analyses.reliability import Reliability
from regdesk.data.dataset import Dataset

_REVERSED = {"Stress": (3,), "Support": (2, 5), "Worry": (4,), "Sleep": (2, 4), "Wellbeing": (5,)}


def with_scores(data: Dataset) -> Dataset:
    # These load scipy, which the start screen must not wait for.
    from regdesk.analyses.reliability.items import scale_of
    from regdesk.analyses.reliability.scores import scoring_of

    for options in list(_scales(data)):
        data = scoring_of(options, scale_of(options, data)).add_to(data)
    return data


def analyses(data: Dataset) -> list[Analysis]:
    stress, support, worry, sleep, wellbeing = (data.named(name).id for name in _REVERSED)
    return [
        *_scales(data),
        Compare((worry,), (data.named("Gender").id,)),
        Compare((stress,), (data.named("Faculty").id,)),
        Moderation(wellbeing, stress, support),
        Mediation(wellbeing, stress, (worry, sleep)),
    ]


def factor_analysis(data: Dataset) -> list[Analysis]:
    """With nothing scored yet, so that the user can name the scales and score them."""
    return [Factors(tuple(item for scale in _scales(data) for item in scale.items))]


def _scales(data: Dataset) -> Iterator[Reliability]:
    for name, backward in _REVERSED.items():
        items = {number: data.named(f"{name}{number}").id for number in range(1, 6)}
        yield Reliability(tuple(items.values()), tuple(items[number] for number in backward))
