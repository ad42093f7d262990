"""A regression's results, in reading order.

Each part is remembered with the options that it reads, and is given no others. So a slider in the
prediction form refits nothing, and a block that has not changed is the very same object.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from regdesk.analyses.analysis import columns_used
from regdesk.analyses.common.case_names import naming_column
from regdesk.analyses.regression import saving
from regdesk.analyses.regression.diagnostics.report import diagnose
from regdesk.analyses.regression.fitting import fit_model, with_robust_errors
from regdesk.analyses.regression.memory import Memory, memory_of
from regdesk.analyses.regression.model import Model
from regdesk.analyses.regression.options import (
    CHECKS,
    CUT_OFFS,
    MODEL,
    PLOTS,
    PREDICTION,
    ROBUST,
    Regression,
)
from regdesk.analyses.regression.prediction.form import OPEN_FORM, prediction
from regdesk.analyses.regression.tables import coefficients, describing, effects, strength, summary
from regdesk.analyses.regression.tables.resampling import bootstrap_table, resample
from regdesk.analyses.regression.words import apa, equation, readings
from regdesk.analyses.regression.words.notices import notices
from regdesk.analyses.regression.words.phrasing import Account
from regdesk.analyses.run import Run
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Block, Notice, Role, Text
from regdesk.work import Checkpoint, stage

T = TypeVar("T")
Made = Block | Iterable[Block] | None

_FIT = ("dependent", "blocks", MODEL)
_COEFFICIENTS = ("beta_intervals", "partial", "collinearity")


@dataclass(frozen=True)
class _Parts:
    options: Regression
    model: Model
    memory: Memory

    def value(
        self, name: str, make: Callable[[Regression], T], *reads: str, also: object = ()
    ) -> T:
        """What `make` gives for the options of the fit, the confidence level and `reads`."""
        seen = self.options.only(*_FIT, "robust", "confidence", *reads)
        return self.memory.recall(name, (self.model, seen, also), lambda: make(seen))

    def blocks(
        self, name: str, make: Callable[[Regression], Made], *reads: str, also: object = ()
    ) -> tuple[Block, ...]:
        return self.value(name, lambda seen: _as_tuple(make(seen)), *reads, also=also)


def report(options: Regression, data: Dataset, run: Run) -> Iterator[Block]:
    quick = 0.1 if options.bootstrap else 1.0
    parts = _fitted(options, data, stage(run.checkpoint, 0, 0.4 * quick))
    model = parts.model
    checking = stage(run.checkpoint, 0.4 * quick, quick)
    reads = (CHECKS, PLOTS, CUT_OFFS, "bootstrap")
    found = parts.value("diagnosis", lambda o: diagnose(o, model, checking), *reads)
    resampled = None
    if options.bootstrap:
        resampling = stage(run.checkpoint, quick, 1)
        key = options.resamples, options.seed
        resampled = parts.memory.recall(
            "resamples", key, lambda: resample(options, model, resampling)
        )
    population = parts.value(
        "population", lambda o: strength.population(model, model.last, o.level)
    )
    bootstrap = None if isinstance(resampled, Notice) else resampled
    caveats = tuple(caveat.words for caveat in found.caveats)

    def said(name: str, write: Callable[[Account], Made]) -> tuple[Block, ...]:
        def make(seen: Regression) -> Made:
            return write(Account(seen, model, population, bootstrap, caveats))

        return parts.blocks(name, make, "simple_slopes", also=(bootstrap, caveats))

    yield from parts.blocks("count", lambda _: _count(model))
    yield from said("headline", readings.headline)
    yield from parts.blocks("notices", lambda o: notices(o, model))
    yield from found.top
    yield from parts.blocks("bias", lambda _: strength.bias_warning(model, population))
    yield from _fit_tables(parts, stage(run.checkpoint, 1, 1))
    if isinstance(resampled, Notice):
        yield resampled
    elif bootstrap:
        yield from parts.blocks("bootstrap", lambda o: bootstrap_table(o, model, bootstrap), ROBUST)
    yield from _further_tables(parts, stage(run.checkpoint, 1, 1))
    yield from found.blocks
    if options.plain_words:
        yield from said("plain words", readings.plain_words)
    if options.apa:
        yield from said("apa", apa.apa_paragraph)
    if options.apa_table:
        yield from said("apa table", apa.apa_table)
    yield from parts.blocks("next", lambda o: _next_steps(o, model), "predict")
    yield from parts.blocks("prediction", lambda o: prediction(o, model), PREDICTION)


def _fitted(options: Regression, data: Dataset, checkpoint: Checkpoint) -> _Parts:
    columns = [data[column] for column in columns_used(options)]
    rows = data.filter, dict(data.excluded)
    memory = memory_of((options.only(*_FIT), columns, rows, naming_column(data)))
    model = classical = memory.recall("model", (), lambda: fit_model(options, data, checkpoint))
    if options.robust:
        still = stage(checkpoint, 1, 1)
        model = memory.recall("robust", (), lambda: with_robust_errors(classical, still))
    return _Parts(options, model, memory)


def _fit_tables(parts: _Parts, checkpoint: Checkpoint) -> Iterator[Block]:
    options, model, blocks = parts.options, parts.model, parts.blocks
    yield from blocks("equation", lambda _: equation.raw_equation(model))
    if options.descriptives:
        yield from blocks("means", lambda _: describing.descriptive_statistics(model, checkpoint))
        yield from blocks("correlations", lambda _: describing.correlations(model))
    if options.entered or model.selected:
        yield from blocks("entered", lambda o: summary.entered_table(o, model))
    yield from blocks(
        "summary", lambda o: summary.model_summary(o, model), "change", "durbin_watson"
    )
    yield from blocks("anova", lambda _: summary.anova(model))
    yield from blocks("coefficients", lambda o: coefficients.coefficients(o, model), *_COEFFICIENTS)
    yield from blocks("joint", lambda o: coefficients.joint_tests(o, model), "collinearity")


def _further_tables(parts: _Parts, checkpoint: Checkpoint) -> Iterator[Block]:
    options, model, blocks = parts.options, parts.model, parts.blocks
    if options.coefficient_plot:
        yield from blocks("plot", lambda o: effects.coefficient_plot(model, o.confidence))
    if options.simple_slopes:
        yield from blocks("slopes", lambda o: effects.simple_slopes(model, o.confidence))
    if options.adjusted_means:
        yield from blocks("adjusted", lambda o: effects.adjusted_means(model, o.confidence))
    if options.entered:
        yield from blocks("excluded", lambda _: coefficients.excluded_variables(model, checkpoint))
    if options.collinearity:
        yield from blocks(
            "dimensions", lambda _: coefficients.collinearity_diagnostics(model, checkpoint)
        )
    if options.residual_statistics:
        yield from blocks("residuals", lambda _: describing.residuals_statistics(model, checkpoint))
    if options.strength:
        yield from blocks(
            "strength", lambda o: strength.strength_table(model, o.confidence, checkpoint)
        )
        yield from blocks("standardized", lambda _: equation.standardized_equation(model))


def _count(model: Model) -> Block:
    count, variables = model.sample.count, (v for p in model.candidates for v in p.term.variables)
    references = {v.column.id: v.levels[v.reference] for v in variables if v.is_category}
    if model.frequency:
        total = f"{round(model.fit.n, 2):,}".removesuffix(".0")
        words = f"{count.words} Weighted by {model.frequency.name}, they count as {total}."
        count = replace(count, words=words, n=model.fit.n)
    return replace(count, references=references)


def _next_steps(options: Regression, model: Model) -> Iterator[Block]:
    offered = () if options.predict else (OPEN_FORM,)
    yield Text("next", "", Role.ASIDE, actions=(*offered, *saving.save_actions(model)))
    yield saving.case_values(model)


def _as_tuple(made: Made) -> tuple[Block, ...]:
    if made is None:
        return ()
    return tuple(made) if isinstance(made, Iterable) else (made,)
