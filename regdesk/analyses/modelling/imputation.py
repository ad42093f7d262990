"""What a page shows of multiple imputation: its tables, and what it says of the method."""

from collections.abc import Iterator
from math import isinf

from regdesk.analyses.common.headings import DF1, R_SQUARE, SIG, B, F, cells
from regdesk.analyses.modelling.tables import error_notes, model_table
from regdesk.analyses.modelling.words.phrasing import name_of, noun_of
from regdesk.data.phrases import counted, listed
from regdesk.models.conclusions import Conclusions
from regdesk.models.frame import ModelFrame
from regdesk.models.imputation.copies import Imputer
from regdesk.models.imputation.pooled import Pooled
from regdesk.models.model import Model
from regdesk.results.actions import SetOptions
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form
from regdesk.stats.missing.model import Method

_IMPUTED, _COMPLETE = (
    (
        Heading(B.text, side, Form.ESTIMATE),
        Heading("Std. Error", side, Form.ESTIMATE),
        Heading(SIG.text, side, Form.P),
    )
    for side in ("Imputed", "Complete Cases")
)
STOP_IMPUTING = SetOptions("Use complete cases", {"impute": False})
_METHODS = {
    Method.MATCHING: "predictive mean matching",
    Method.LOGISTIC: "logistic regression",
    Method.COMPATIBLE: "draws compatible with the model",
    Method.COPY: "copying within groups",
}
_FRACTION = Heading("Fraction Missing Info.", form=Form.BOUNDED)
_CHANGE = Heading("R Square Change", form=Form.BOUNDED)
_DF2 = Heading("df2", decimals=1)


def imputation_tables(model: Model) -> Iterator[Table]:
    if isinstance(pooled := model.reported, Pooled):
        yield _summary(model.conclusions)
        yield _beside(pooled, model.direct)


def _summary(conclusions: Conclusions) -> Table:
    fitted, rows = conclusions.fitted, []
    steps = (step for step in (*fitted.earlier, fitted) if step.predictors)
    for number, (step, change) in enumerate(zip(steps, conclusions.changes, strict=True), 1):
        test = change.test
        row = cells((F, DF1, SIG), test.f, test.df1, test.p)
        row |= {} if isinf(test.df2) else {_DF2: test.df2}
        if step.r_squared is not None and change.share is not None:
            row |= {R_SQUARE: step.r_squared} | ({_CHANGE: change.share} if fitted.earlier else {})
        rows.append(Row((str(number),), row))
    note = "F is the pooled Wald test of what each model adds." if fitted.earlier else ""
    title, headings = "Pooled Model Summary", (R_SQUARE, _CHANGE, F, DF1, _DF2, SIG)
    return model_table(fitted, title, headings, rows, note, key="pooled summary", stub="Model")


def _beside(pooled: Pooled, complete: Conclusions) -> Table:
    rows: dict[str, dict[Heading, float]] = {}
    for fitted, headings in ((pooled, _IMPUTED), (complete.fitted, _COMPLETE)):
        found = fitted.estimates()
        for parameter, *line in zip(
            fitted.parameters, found.values, found.errors, found.p, strict=True
        ):
            rows.setdefault(parameter.full_label, {}).update(cells(headings, *line))
    fractions = pooled.missing_information
    for parameter, fraction in zip(pooled.parameters, fractions.tolist(), strict=True):
        rows[parameter.full_label][_FRACTION] = fraction
    every, fewer = (_case_count(f.frame, pooled.imputer) for f in (pooled, complete.fitted))
    note = f"N = {every:,} with {len(pooled.digests)} imputations, and {fewer:,} without."
    title, columns = "Imputed and Complete Cases", (*_IMPUTED, _FRACTION, *_COMPLETE)
    lines, notes = [Row((label,), row) for label, row in rows.items()], error_notes(complete.fitted)
    return model_table(pooled, title, columns, lines, note, *notes, key="imputed and complete")


def imputation_words(model: Model, pooled: Pooled) -> tuple[str, str]:
    """Return a sentence for the top of the page, and the method for the write-up."""
    frame, imputer, count = model.frame, pooled.imputer, model.inference.imputations
    complete = _case_count(model.frame, imputer)
    incomplete = _case_count(pooled.frame, imputer) - complete
    why = (
        f"The sentences rest on {count} imputations, which keep "
        f"{counted(incomplete, 'incomplete case')}. SPSS's tables and the checks are of the "
        f"{complete:,} complete ones."
    )
    sources = f"all the variables in the model of {name_of(frame.outcome)}"
    if imputer.auxiliary:
        sources = (
            f"{sources}, together with {listed(frame.data[c].name for c in imputer.auxiliary)}"
        )
    methods = dict.fromkeys(_METHODS[imputer.model.method(j)] for j in _incomplete(imputer))
    df = "modified Barnard-Rubin" if model.vcov_choice.clusters else "Barnard-Rubin"
    method = (
        f"Missing values in {noun_of(pooled).counted(incomplete)} were imputed {count} times by "
        f"chained equations ({listed(methods)}), using {sources}.",
        *_of_groups(imputer),
        *_of_time_and_weights(imputer),
        "This assumes that values were missing at random, given those variables. Estimates were "
        f"pooled by Rubin's rules, with {df} degrees of freedom.",
    )
    return why, " ".join(method)


def _case_count(frame: ModelFrame, imputer: Imputer) -> int:
    return round(frame.design.n) if imputer.splits_counts else len(frame.rows)


def _incomplete(imputer: Imputer) -> dict[int, str]:
    """Return the model's own variables that were imputed, by their index, with their names."""
    frame, variables = imputer.complete.frame, imputer.model.given
    ids = enumerate(frame.column_ids)
    return {j: frame.data[column].name for j, column in ids if len(variables[j].missing)}


def _of_groups(imputer: Imputer) -> Iterator[str]:
    model, incomplete = imputer.model, _incomplete(imputer)
    groups = dict(zip(model.groupings, (c.column.name for c in imputer.clusters), strict=True))
    if groups and incomplete.keys() - model.group_levels.keys():
        yield f"The imputation model had random effects for {listed(groups.values())}."
    for grouping, group in groups.items():
        own = (j for j, level in model.group_levels.items() if level.grouping is grouping)
        if names := listed(incomplete[j] for j in own if j in incomplete):
            yield f"Values of {names} were held constant within each {group}."


def _of_time_and_weights(imputer: Imputer) -> Iterator[str]:
    frame, model = imputer.complete.frame, imputer.model
    if model.times is not None:
        seasons = (f"the {season}" for season in imputer.seasons)
        used = listed(["a trend", *seasons, "the values just before and after"])
        yield f"The imputation also used {used}."
    weights = (frame.weights, None if imputer.splits_counts else frame.frequency)
    if names := listed(column.name for column in weights if column):
        yield f"The imputation also used the weights ({names})."
    if frame.frequency and imputer.splits_counts:
        yield f"Each case that {frame.frequency.name} counts was imputed separately."
