"""A logistic regression's results: of single cases, of successes out of trials, or within sets."""

from collections.abc import Iterator

from regdesk.analyses.logistic import Logistic, TableOptions, binary, matched, trials
from regdesk.analyses.modelling.staging import Presentation, model_report
from regdesk.data.dataset import Dataset
from regdesk.models.families.binomial import BinomialLogit
from regdesk.models.families.categorical import Logit
from regdesk.models.families.conditional import ConditionalLogit
from regdesk.models.model import Family
from regdesk.results.blocks import Block
from regdesk.stages import Run

_PRESENTATIONS: dict[type[Family], Presentation] = {
    Logit: binary.PRESENTATION,
    BinomialLogit: trials.PRESENTATION,
    ConditionalLogit: matched.PRESENTATION,
}


def report(options: Logistic, data: Dataset, run: Run) -> Iterator[Block]:
    family, shown = family_of(options), options.part(TableOptions)
    return model_report(family, _PRESENTATIONS[type(family)], options, shown, data, run)


def family_of(options: Logistic) -> Family:
    if options.within:
        return ConditionalLogit(options.event)
    return Logit(options.event) if options.trials is None else BinomialLogit()
