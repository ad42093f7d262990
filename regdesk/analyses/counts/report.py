"""A count regression's results: the shared page, with its own tables and checks."""

from collections.abc import Iterator

import numpy as np

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.counts import Counts, checks, tables
from regdesk.analyses.generalized.page import column, presentation
from regdesk.analyses.generalized.tables import block_tests
from regdesk.analyses.modelling.checks.cases import CaseColumn
from regdesk.analyses.modelling.page import FamilyResults
from regdesk.analyses.modelling.staging import model_report
from regdesk.analyses.modelling.words.equation import equation_words
from regdesk.data.dataset import Dataset
from regdesk.models.families.counts import OVERDISPERSION, ZEROS, CountModel, LogLinear
from regdesk.models.families.likelihood import LikelihoodCases
from regdesk.models.model import Model
from regdesk.models.terms import AUTOMATIC, POISSON
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Level, Notice
from regdesk.results.table import Heading
from regdesk.results.wording import Form, Words, say
from regdesk.stages import Run
from regdesk.work import Checkpoint


def report(options: Counts, data: Dataset, run: Run) -> Iterator[Block]:
    return model_report(family_of(options), _PRESENTATION, options, options.distribution, data, run)


def family_of(options: Counts) -> LogLinear:
    return LogLinear(options.distribution, options.exposure)


def _results(model: Model, fitted: CountModel, asked: str, checkpoint: Checkpoint) -> FamilyResults:
    main = [*block_tests(fitted), tables.omnibus(fitted)]
    if not fitted.separation:
        main += tables.coefficient_tables(fitted, model.conclusions.confidence)
    name, exposure = fitted.frame.outcome.name, fitted.exposure
    left = f"Log of {name} per unit of {exposure.name}" if exposure else f"Log of expected {name}"
    return FamilyResults(
        tables=tuple(main),
        equation=equation_words(model.predicting.fitted, left),
        notices=tuple(_choice(fitted)) if asked == AUTOMATIC else (),
        asked=(tables.goodness_of_fit(fitted, checkpoint),),
        methods=tuple(_methods(fitted)),
    )


def _choice(fitted: CountModel) -> Iterator[Notice]:
    if fitted.is_poisson:
        words = "This is a Poisson model, since the counts vary no more than it allows."
        yield Notice("distribution", words, Level.INFO)
    else:
        words = (
            "This is a negative binomial model, since the counts vary more than Poisson's would."
        )
        back = SetOptions("Use Poisson", {"distribution": POISSON})
        yield Notice("distribution", words, Level.INFO, (back,))


def _methods(fitted: CountModel) -> Iterator[Words]:
    if fitted.is_overdispersed and not fitted.is_poisson:
        p = p_words(fitted.overdispersion.p / 2)
        yield say("The counts were more dispersed than a Poisson model allows ({p}).", p=p)
    if fitted.exposure:
        yield f"The log of {fitted.exposure.name} was the offset."


def _columns(cases: LikelihoodCases[CountModel]) -> Iterator[CaseColumn]:
    law, counts = cases.fitted.distribution, cases.fitted.frame.outcome.values
    mean = np.maximum(cases.means[0], 1e-300)
    pearson = (counts - mean) / np.sqrt(law.variance(mean))
    deviance = np.sign(counts - mean) * np.sqrt(law.deviances(counts, mean))
    predicted = Heading("Predicted", form=Form.ESTIMATE)
    yield column("PRED", "Predicted Count", mean, predicted)
    yield column("RESID", "Observed less Predicted Count", counts - mean)
    yield column("ZRESID", "Pearson Residual", pearson, Heading("ZResid"))
    yield column("DEV", "Deviance Residual", deviance)


_LINES = {OVERDISPERSION: checks.overdispersion, ZEROS: checks.zeros}
_PRESENTATION = presentation(_results, _columns, _LINES, checks.blocks)
