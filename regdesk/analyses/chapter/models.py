"""APA's regression table: one model in full, with the steps of a hierarchy."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import isnan

from regdesk.analyses.common.headings import used
from regdesk.claims import Estimate
from regdesk.results.model_set import (
    ModelSet,
    ReportedModel,
    ReportedStep,
    share_of_variance,
    shown,
)
from regdesk.results.table import Heading, Row, RowCells, Table, Value
from regdesk.results.wording import Emphasis, Form, Number, Words, joined, say

_INDENT = "\N{EM SPACE}"
_OF_THE_LAST_STEP = "The coefficients are those of the last step."
_RESTATED = (
    "A term that is part of a product has its coefficient where the product’s other variables are "
    "0 or at their reference. The text gives its effect at their means."
)


def model_table(source: ModelSet) -> Table:
    """Where the outcome has several equations, each has its own rows."""
    equations = source.steps if source.steps[0].name else source.steps[-1:]
    if len(equations) > 1:
        rows = [
            Row((model.name, *row.labels), row.cells)
            for model in equations
            for row in (*_terms(model, source).values(), *_at_means(model, source))
        ]
        rows += (Row(("Model", *row.labels), row.cells) for row in _steps(source))
    else:
        [model] = equations
        rows = [*_in_steps(model, source), *_at_means(model, source)]
    symbols = ("B", "SE", source.ratio, interval_name(source), "β", "ΔR²", "F (df)", "χ² (df)", "p")
    notes = (
        say("*N* = {n}.", n=Number(source.n, Form.COUNT)),
        *_fit(equations[0]),
        _OF_THE_LAST_STEP if source.changes else "",
        _RESTATED if any(model.at_means for model in equations) else "",
        *source.notes,
        abbreviations(source),
    )
    stubs = ("Outcome", "Predictor") if len(equations) > 1 else ("Predictor",)
    headings = used(map(Heading, symbols), rows)
    return Table(
        "models", title_of(source), stubs, headings, tuple(rows), notes=(joined(*notes),), apa=True
    )


def title_of(source: ModelSet) -> str:
    return f"{source.kind} of {source.outcome}"


def interval_name(source: ModelSet) -> str:
    return f"{source.confidence:g}% CI"


def abbreviations(source: ModelSet) -> Words:
    ratio = (
        (Emphasis(source.ratio, italic=True), f" = {source.ratio_name};") if source.ratio else ""
    )
    return joined(ratio, "CI = confidence interval.")


def figures_of(
    term: Estimate, source: ModelSet, as_ratio: bool, pattern: Estimate
) -> dict[str, Value]:
    """By their symbols, to the decimals that `pattern` has in the sentences."""
    effect = partial(shown, pattern, as_ratio=as_ratio)
    figures: dict[str, Value] = {"B": shown(pattern, term.value)}
    if as_ratio:
        figures[source.ratio] = effect(term.value)
    if not isnan(term.se):
        figures["SE"] = shown(pattern, term.se)
    if not isnan(term.p):
        figures["p"] = Number(term.p, Form.P)
    if not isnan(term.low) and as_ratio == bool(source.ratio):
        interval = say("[{low}, {high}]", low=effect(term.low), high=effect(term.high))
        figures[interval_name(source)] = interval
    return figures


def _terms(model: ReportedModel, source: ModelSet) -> dict[str, Row]:
    rows = {}
    for label, term in model.terms.items():
        figures = figures_of(
            term, source, bool(source.ratio) and label not in model.constants, term
        )
        if label in model.betas:
            figures["β"] = Number(model.betas[label], Form.BOUNDED)
        rows[label] = Row((label,), _cells(figures))
    return rows


def _in_steps(model: ReportedModel, source: ModelSet) -> Iterator[Row]:
    """The constant, and then each step above the terms that it brought in."""
    terms = _terms(model, source)
    brought = {label for change in source.changes for label in change.labels}
    yield from (row for label, row in terms.items() if label not in brought)
    for step, change in zip(_steps(source), source.changes, strict=True):
        yield step
        yield from (_indented(row) for label, row in terms.items() if label in change.labels)


def _indented(row: Row) -> Row:
    return replace(row, labels=(_INDENT + row.labels[0],))


def _steps(source: ModelSet) -> Iterator[Row]:
    for number, change in enumerate(source.changes, 1):
        yield Row((f"Step {number}",), _cells(_change_figures(change)))


def _change_figures(change: ReportedStep) -> dict[str, Value]:
    figures: dict[str, Value] = {}
    if change.r_squared_change is not None:
        figures["ΔR²"] = share_of_variance(change.r_squared_change)
    if not isnan(change.p):
        dfs = ((Number(df, Form.COUNT, 1 if df % 1 else None),) for df in change.dfs)
        test = say(
            "{value} ({dfs})", value=Number(change.statistic), dfs=joined(*dfs, between=", ")
        )
        figures["F (df)" if change.dfs[1:] else "χ² (df)"] = test
        figures["p"] = Number(change.p, Form.P)
    return figures


def _at_means(model: ReportedModel, source: ModelSet) -> Iterator[Row]:
    if model.at_means:
        yield Row(("Effects at the means",), {})
        yield from map(_indented, _terms(model.at_means, source).values())


def _fit(model: ReportedModel) -> Iterator[Words]:
    """The measures of the whole model. They go in the note, since no column is theirs."""
    share = {} if model.r_squared is None else {"R²": share_of_variance(model.r_squared)}
    for name, value in {**share, **model.fit}.items():
        template = "{name}*R*² = {value}." if name.endswith("R²") else "{name} = {value}."
        yield say(template, name=name.removesuffix("R²"), value=value)


def _cells(figures: Mapping[str, Value]) -> RowCells:
    return {Heading(symbol): value for symbol, value in figures.items()}
