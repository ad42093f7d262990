"""PROCESS's tables of a mediation, and the one table for a paper."""

import math
from collections.abc import Iterator, Sequence

from regdesk.analyses.mediation.effects import Effects, Indirect
from regdesk.analyses.mediation.paths import Equations, Path, coefficients, limits_of
from regdesk.analyses.models.model import Model
from regdesk.results.conclusions import Basis
from regdesk.results.model_set import ReportedTerm
from regdesk.results.table import Heading, Noted, Row, Table, Value
from regdesk.results.wording import Form, Words
from regdesk.stats.means import TTest


def _amount(text: str) -> Heading:
    """Products of paths are small, so PROCESS gives four decimals."""
    return Heading(text, form=Form.ESTIMATE, decimals=4)


_EFFECT, _P = _amount("Effect"), Heading("p", form=Form.P)
_TESTED = (_amount("se"), Heading("t"), _P, _amount("LLCI"), _amount("ULCI"))
_BOOTSTRAPPED = (_EFFECT, *map(_amount, ("BootSE", "BootLLCI", "BootULCI")))
_STANDARDIZED = Heading("Standardized")
ERRORS = {
    Basis.CLUSTERED: "cluster-robust (CR2)",
    Basis.SERIAL: "Newey-West",
    Basis.ROBUST: "robust (HC3)",
}


def _cells(first: Heading, test: TTest, is_superseded: bool = False) -> dict[Heading, Value]:
    figures = (test.estimate, test.se, test.t, test.p, test.low, test.high)
    cells: dict[Heading, Value] = dict(zip((first, *_TESTED), figures, strict=True))
    if is_superseded:
        cells[_P] = Noted(test.p, "Do not use it: Paths has the test that holds for these data.")
    return cells


def standardizer(equations: Equations) -> str:
    if equations.has_x_groups:
        return f"Effects of {equations.x.name} are standardized by the SD of the outcome alone."
    return "Effects are standardized by the SDs of both predictor and outcome."


def indirect(effects: Effects) -> Table:
    note = (
        f"{effects.confidence:g}% percentile intervals from {effects.resamples:,} resamples of "
        f"{effects.equations.resampled_units[0]} (seed {effects.seed})."
    )
    return _bootstrapped("indirect", "Indirect Effects", effects, effects.raw, note)


def standardized_indirect(effects: Effects) -> Table:
    title, note = "Standardized Indirect Effects", standardizer(effects.equations)
    return _bootstrapped("standardized", title, effects, effects.standardized, note)


def _bootstrapped(
    key: str, title: str, effects: Effects, each: Sequence[Indirect], note: str
) -> Table:
    rows = tuple(
        Row(
            effects.labels(e),
            dict(zip(_BOOTSTRAPPED, (e.estimate, e.se, e.low, e.high), strict=True)),
        )
        for e in each
    )
    return Table(key, title, ("X", "Through"), _BOOTSTRAPPED, rows, notes=(note,))


def direct_and_total(equations: Equations) -> Iterator[Table]:
    columns, headings = range(len(equations.x_columns)), (_EFFECT, *_TESTED, _STANDARDIZED)

    def row(path: Path) -> Row:
        cells = _cells(_EFFECT, path.classical, path.basis is not Basis.CLASSICAL)
        return Row((path.source,), cells | {_STANDARDIZED: path.standardized})

    direct, total = map(equations.direct, columns), map(equations.whole, columns)
    yield Table("direct", "Direct Effect", ("X",), headings, tuple(map(row, direct)))
    yield Table("total", "Total Effect", ("X",), headings, tuple(map(row, total)))


def trusted_paths(equations: Equations) -> Table:
    errors = Heading("Errors")
    rows = tuple(
        Row(
            (path.symbol, path.label),
            _cells(_EFFECT, path.trusted) | {errors: ERRORS.get(path.basis, "classical")},
        )
        for path in equations.paths
    )
    return Table("paths", "Paths", ("", ""), (_EFFECT, *_TESTED, errors), rows)


def regressions(equations: Equations) -> Iterator[Table]:
    for place, model in enumerate(equations.models):
        name = model.frame.outcome.name + (" (total effect)" if model is equations.total else "")
        yield _model_summary(f"summary {place}", f"Model Summary: {name}", model)
        coefficient = _amount("coeff")
        labels = ("constant", *(predictor.label for predictor in model.fitted.predictors))
        tests = coefficients(model.fitted, model.conclusions.level)
        rows = tuple(
            Row((label,), _cells(coefficient, test, model.is_superseded))
            for label, test in zip(labels, tests, strict=True)
        )
        yield Table(f"model {place}", f"Model: {name}", ("",), (coefficient, *_TESTED), rows)


def _model_summary(key: str, title: str, model: Model) -> Table:
    fitted = model.fitted
    r_squared, test = fitted.r_squared or 0.0, fitted.overall
    cells: dict[Heading, Value] = {
        Heading("R", form=Form.BOUNDED): math.sqrt(r_squared),
        Heading("R-sq", form=Form.BOUNDED): r_squared,
        Heading("MSE", form=Form.ESTIMATE): fitted.residual_sd**2,
        Heading("F"): test.f,
        Heading("df1", form=Form.COUNT): test.df1,
        Heading("df2", form=Form.COUNT): test.df2,
        _P: test.p,
    }
    return Table(key, title, (), tuple(cells), (Row((), cells),))


def apa_table(effects: Effects) -> Table:
    equations = effects.equations
    b, se = Heading("B", form=Form.ESTIMATE), Heading("SE", form=Form.ESTIMATE)
    interval, beta = Heading(f"{effects.confidence:g}% CI"), Heading("β", form=Form.BOUNDED)

    def cells(term: ReportedTerm, standardized: float) -> dict[Heading, Value]:
        assert term.se is not None
        return {
            b: term.shown(term.b),
            se: term.shown(term.se),
            interval: limits_of(term),
            beta: standardized,
        }

    kinds = {"c′": "direct, ", "c": "total, "}
    rows = [
        Row(
            (f"{path.label} ({kinds.get(path.letter, '')}{path.symbol})",),
            cells(path.reported, path.standardized) | {_P: path.trusted.p},
        )
        for path in equations.paths
    ]
    rows += [
        Row((effects.route(effect),), cells(effect.reported, standard.estimate))
        for effect, standard in zip(effects.raw, effects.standardized, strict=True)
    ]
    notes: list[Words] = [
        "Indirect effects, through a mediator, have bootstrap errors and intervals."
    ]
    if equations.has_x_groups:
        notes.append(f"For {equations.x.name}, β is in SDs of the variable that it predicts.")
    title = f"Paths From {equations.x.name} to {equations.frame.outcome.name}"
    headings = (b, se, interval, beta, _P)
    return Table("paths", title, ("Path",), headings, tuple(rows), notes=tuple(notes), apa=True)
