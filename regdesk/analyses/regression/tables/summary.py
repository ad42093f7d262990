"""The tables about each model as a whole: Variables Entered/Removed, Model Summary and ANOVA."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import nan, sqrt

from regdesk.analyses.common.headings import DF, MEAN_SQUARE, R_SQUARE, SIG, SQUARES, F, cells
from regdesk.analyses.common.units import size_cell
from regdesk.analyses.modelling.tables import model_table
from regdesk.analyses.regression import TableOptions
from regdesk.models.coding import Predictor
from regdesk.models.families.linear import LeastSquares
from regdesk.models.families.linear_fit import LinearModel, Step
from regdesk.models.fitted import CONSTANT
from regdesk.models.terms import Method
from regdesk.results.table import Heading, Noted, Row, RowCells, Table, Value
from regdesk.results.wording import Form
from regdesk.stats.estimates import FTest
from regdesk.stats.linear.inference import change_test, gain
from regdesk.stats.linear.selection import entry_order

R = Heading("R", form=Form.BOUNDED)
ADJUSTED = Heading("Adjusted R Square", form=Form.BOUNDED)
WITHIN_R_SQUARE = Heading("Within R Square", form=Form.BOUNDED)
ESTIMATE_ERROR = Heading("Std. Error of the Estimate", form=Form.ESTIMATE)
CHANGE = (
    Heading("R Square Change", "Change Statistics", Form.BOUNDED),
    Heading("F Change", "Change Statistics"),
    Heading("df1", "Change Statistics", Form.COUNT),
    Heading("df2", "Change Statistics", Form.COUNT),
    Heading("Sig. F Change", "Change Statistics", Form.P),
)
DURBIN_WATSON = Heading("Durbin-Watson")
ROBUST_F = Heading("F", "Robust (HC3)")
ROBUST_SIG = Heading("Sig.", "Robust (HC3)", Form.P)

_UNCENTRED = (
    "With no constant, R Square is uncentred: the share of the variation about zero, not about "
    "the mean. It cannot be compared with R Square of a model that has a constant."
)
_MOST_NAMED = 40


def _change(before: Step | None, after: Step) -> tuple[float, FTest]:
    """R²'s change and its test, between two models of which one holds all of the other."""
    if before is None:
        return after.fit.r_squared, _overall(after)
    smaller, larger = sorted((before, after), key=lambda step: step.fit.k)
    shared = set(smaller.predictors)
    moved = [j for j, predictor in enumerate(larger.predictors) if predictor not in shared]
    share = gain(smaller.fit, larger.fit) / after.fit.total_ss
    test = larger.joint(moved) if larger.is_robust else change_test(smaller.fit, larger.fit)
    return share if larger is after else -share, test


def _overall(step: Step) -> FTest:
    fit = step.fit
    return step.joint(range(fit.k)) if step.is_robust else FTest(fit.f, fit.k, fit.df)


def _in_order_of_entry(model: LinearModel) -> dict[Step, list[Predictor]]:
    """Each step's predictors as SPSS's footnotes list them."""
    index = {predictor: j for j, predictor in enumerate(model.frame.predictors)}
    order: list[int] = []
    by_step = {}
    for step in model.steps:
        entering = [index[predictor] for predictor in step.entered]
        if len(entering) > 1 and step.method is Method.ENTER:
            entering = entry_order(model.frame.qr, order, entering)
        leaving = {index[predictor] for predictor in step.removed}
        order = [j for j in order if j not in leaving] + entering
        by_step[step] = [model.frame.predictors[j] for j in order]
    return by_step


def predictor_lists(model: LinearModel) -> dict[Step, str]:
    constant = [CONSTANT] * model.fit.intercepts
    return {
        step: ", ".join(filter(None, [*constant, _names(predictors)])) or "none"
        for step, predictors in _in_order_of_entry(model).items()
    }


def entered_table(rules: LeastSquares, model: LinearModel) -> Table:
    entered, removed = Heading("Variables Entered"), Heading("Variables Removed")
    method = Heading("Method")
    rows = []
    for step, order in _in_order_of_entry(model).items():
        names: Value = _names(order[len(order) - len(step.entered) :]) or "."
        if step.method is Method.ENTER:
            names = Noted(_names(order[-len(step.entered) :]), _entry_note(model, step))
        row = {entered: names, removed: _names(step.removed) or ".", method: _rule(rules, step)}
        rows.append(Row((str(step.number),), row))
    title = "Variables Entered/Removed"
    return model_table(model, title, (entered, removed, method), rows, key="entered", stub="Model")


def model_summary(options: TableOptions, model: LinearModel) -> Table:
    changes = options.change or len(model.steps) > 1
    share_heading = WITHIN_R_SQUARE if model.frame.groups else R_SQUARE
    rows = []
    for step, predictors in predictor_lists(model).items():
        fit = step.fit
        row: RowCells = {
            R: Noted(sqrt(fit.r_squared), f"Predictors: {predictors}"),
            share_heading: fit.r_squared if fit.intercepts else Noted(fit.r_squared, _UNCENTRED),
            ADJUSTED: fit.adjusted_r_squared,
            ESTIMATE_ERROR: size_cell(fit.s, model.frame.outcome.column, 3),
        }
        if changes:
            share, test = _change((None, *model.steps)[step.number - 1], step)
            row |= cells(CHANGE, share, test.f, test.df1, test.df2, test.p)
        if options.durbin_watson and step is model.last:
            row[DURBIN_WATSON] = model.cases.durbin_watson
            if model.frame.frequency:
                row[DURBIN_WATSON] = Noted(nan, "Under frequency weights, cases have no order.")
        rows.append(Row((str(step.number),), row))
    headings = (R, share_heading, ADJUSTED, ESTIMATE_ERROR, *CHANGE, DURBIN_WATSON)
    is_robust = changes and model.last.is_robust
    note = "F Change is Wald's test with robust (HC3) errors." if is_robust else ""
    table = model_table(model, "Model Summary", headings, rows, note, key="summary", stub="Model")
    return replace(table, title_notes_last=True)


def anova(model: LinearModel) -> Table:
    rows = [row for item in predictor_lists(model).items() for row in _anova_rows(*item)]
    headings = (SQUARES, DF, MEAN_SQUARE, F, SIG, ROBUST_F, ROBUST_SIG)
    return model_table(model, "ANOVA", headings, rows, stub="Model")


def _anova_rows(step: Step, predictors: str) -> Iterator[Row]:
    fit, number = step.fit, str(step.number)
    split = (SQUARES, DF, MEAN_SQUARE)
    explained: RowCells = {
        **cells(split, fit.regression_ss, fit.k, fit.regression_ss / max(fit.k, 1)),
        F: fit.f,
        SIG: Noted(FTest(fit.f, fit.k, fit.df).p, f"Predictors: {predictors}"),
    }
    if step.is_robust:
        test = _overall(step)
        explained |= {ROBUST_F: test.f, ROBUST_SIG: test.p}
    yield Row((number, "Regression"), explained)
    yield Row((number, "Residual"), cells(split, fit.residual_ss, fit.df, fit.s**2))
    about_zero = Noted(fit.total_ss, "Measured about zero, because there is no constant.")
    total = fit.total_ss if fit.intercepts else about_zero
    yield Row((number, "Total"), {SQUARES: total, DF: float(fit.total_df)})


def _names(predictors: Sequence[Predictor]) -> str:
    names = ", ".join(predictor.name for predictor in predictors[:_MOST_NAMED])
    rest = len(predictors) - _MOST_NAMED
    return f"{names} and {rest:,} more" if rest > 0 else names


def _entry_note(model: LinearModel, step: Step) -> str:
    if sum(p.term.block == step.block for p in model.frame.predictors) > len(step.entered):
        return "Variables that are constant, or a combination of others, were left out."
    return "All requested variables entered."


def _rule(rules: LeastSquares, step: Step) -> str:
    entry, removal = (f"{p:.3f}".removeprefix("0") for p in (rules.entry, rules.removal))
    to_enter = f"Probability-of-F-to-enter <= {entry}"
    to_remove = f"Probability-of-F-to-remove >= {removal}"
    return {
        Method.ENTER: "Enter",
        Method.STEPWISE: f"Stepwise (Criteria: {to_enter}, {to_remove}).",
        Method.FORWARD: f"Forward (Criterion: {to_enter})",
        Method.BACKWARD: f"Backward (criterion: Probability of F-to-remove >= {removal}).",
    }[step.method]
