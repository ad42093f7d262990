"""A regression's results, in reading order."""

from collections.abc import Iterator

from regdesk.analyses.regression.coefficients import coefficients
from regdesk.analyses.regression.fitting import fit_model, with_robust_errors
from regdesk.analyses.regression.options import Regression
from regdesk.analyses.regression.summary import anova, model_summary
from regdesk.data.dataset import Dataset
from regdesk.data.work import Checkpoint
from regdesk.results.blocks import Block


def results(options: Regression, data: Dataset, checkpoint: Checkpoint) -> Iterator[Block]:
    model = fit_model(options, data, checkpoint)
    if options.robust:
        model = with_robust_errors(model, checkpoint)
    yield model.sample.count
    yield model_summary(options, model)
    yield anova(model)
    yield coefficients(options, model)
