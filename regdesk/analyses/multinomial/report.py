"""A multinomial regression's results: the shared page, with SPSS's NOMREG tables."""

from collections.abc import Iterator

import numpy as np

from regdesk.analyses.generalized import tables
from regdesk.analyses.generalized.casewise import category_statistics
from regdesk.analyses.generalized.checks import enough_in_rarest
from regdesk.analyses.generalized.examination import Examination
from regdesk.analyses.generalized.report import OwnChecks, Parts, likelihood_page
from regdesk.analyses.models.coding import CodedTerm
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.frame import frame_of
from regdesk.analyses.models.headings import DF, ERROR, EXP_B, SIG, B, bounds
from regdesk.analyses.models.model import Model
from regdesk.analyses.models.page import FamilyResults
from regdesk.analyses.models.words.equation import equation_words
from regdesk.analyses.multinomial.family import BaselineLogit, MultinomialModel
from regdesk.analyses.multinomial.options import Multinomial
from regdesk.analyses.run import Run
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Block, Fold
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import joined
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.fit import fit_likelihood
from regdesk.stats.likelihood.newton import NoConvergence
from regdesk.work import Checkpoint

_REDUCED = Heading("-2 Log Likelihood of Reduced Model")
_CORRECT = Heading("Percent Correct", "Predicted", decimals=1)
_MOST_EQUATIONS = 4


def report(options: Multinomial, data: Dataset, run: Run) -> Iterator[Block]:
    # Settled here, so that a refit on fewer cases keeps it although another is then more frequent.
    framing = run.during(0, 0).checkpoint
    outcome = run.cached(frame_of, options.specification(), data, checkpoint=framing).outcome
    family = BaselineLogit(options.reference or outcome.levels[outcome.reference])
    return likelihood_page(family, _PARTS, None, options, data, run)


def _results(
    model: Model, fitted: MultinomialModel, _shown: None, checkpoint: Checkpoint
) -> FamilyResults:
    counted, confidence = tables.PatternCounts(fitted, checkpoint), model.conclusions.confidence
    main = [*tables.block_tests(fitted), tables.model_fitting(fitted, counted)]
    main += _ratio_tests(fitted, counted, checkpoint)
    if not fitted.separation:
        main.append(_estimates(fitted, confidence))
    equations = (
        equation_words(model.trusted, f"Log odds of {name} against {fitted.reference}", name)
        for name in fitted.equations[:_MOST_EQUATIONS]
    )
    return FamilyResults(
        tables=tuple(main),
        equation=joined(*equations, between="\n"),
        headline=f"The reference category of {fitted.frame.outcome.name} is {fitted.reference}.",
        finding=f"The reference category was {fitted.reference}.",
        reading="An odds ratio compares two categories. A chance can fall although its odds rise.",
        asked=(tables.pseudo_r_square(fitted), _classification(fitted, counted)),
        folded=(
            Fold("cells fold", "Cases and goodness of fit"),
            tables.case_processing(fitted),
            tables.goodness_of_fit(fitted, counted),
        ),
    )


def _ratio_tests(
    fitted: MultinomialModel, counted: tables.PatternCounts, checkpoint: Checkpoint
) -> Iterator[Table]:
    stated, rows = Conclusions(fitted, 95), []
    for term, indices in fitted.indices.items():
        if fitted.profiles:
            test = fitted.profiles.test(stated.contrasts[indices], checkpoint)
        else:
            test = _by_refit(fitted, term, checkpoint)
        if test:
            reduced = {_REDUCED: counted.minus_two(fitted.log_likelihood) + test.chi_square}
            rows.append(Row((term.name,), reduced | tables.test_cells(tables.CHI_SQUARE, test)))
    note = "Each tests the model against one without that effect, in every equation."
    note += " Within an interaction, it is the effect at the others' means." * stated.at_means
    if rows:
        headings = (_REDUCED, tables.CHI_SQUARE, DF, SIG)
        yield tables.table(fitted, "Likelihood Ratio Tests", headings, rows, note)


def _by_refit(fitted: MultinomialModel, term: CodedTerm, checkpoint: Checkpoint) -> FTest | None:
    """Under separation the likelihoods still have limits, though the estimates have none."""
    if any(map(term.is_part_of, fitted.terms)):
        return None
    rest = [j for j in range(len(fitted.columns)) if j not in fitted.terms[term]]
    try:
        return fitted.fit.against(
            fit_likelihood(fitted.fit.likelihood.with_columns(rest), checkpoint)
        )
    except NoConvergence:
        return None


def _estimates(fitted: MultinomialModel, confidence: float) -> Table:
    first, of_ratio = (B, ERROR, tables.WALD), bounds(confidence, "Exp(B)")
    lines = tables.wald_cells(fitted, confidence / 100, first, of_ratio=of_ratio)
    rows = [
        Row((equation, parameter.label if parameter.predictor else "Intercept"), line)
        for equation in fitted.equations
        for parameter, line in zip(fitted.parameters, lines, strict=True)
        if parameter.equation == equation
    ]
    headings, note = (
        (*first, DF, SIG, EXP_B, *of_ratio),
        f"The reference category is: {fitted.reference}.",
    )
    return tables.table(fitted, "Parameter Estimates", headings, rows, note)


def _classification(fitted: MultinomialModel, counted: tables.PatternCounts) -> Table:
    likeliest, count = counted.expected.argmax(axis=0), len(fitted.categories)
    counts = np.array([np.bincount(likeliest, cases, count) for cases in counted.observed], float)
    headings, rows = tables.classification_rows(fitted.categories, counts, _CORRECT)
    return tables.table(fitted, "Classification", headings, rows, tables.guessing_note(fitted))


def _checks(exam: Examination[MultinomialModel], _checkpoint: Checkpoint) -> OwnChecks:
    return OwnChecks(enough_in_rarest(exam.fitted))


_PARTS = Parts(_results, _checks, category_statistics)
