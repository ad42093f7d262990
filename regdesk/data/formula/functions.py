"""The functions that a formula can call, as the list in the formula editor shows them."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from regdesk.data.formula import calculations as do
from regdesk.data.formula import operators, responses
from regdesk.data.formula.value import Value


@dataclass(frozen=True)
class Function:
    usage: str
    """As in “ROUND(number, [places])”. It also says how many arguments there can be."""
    meaning: str
    calculate: do.Calculation
    undefined: str = ""
    """Why it gives no value where its arguments have one."""
    constants_from: int | None = None
    """The arguments from this place on must be written out, and cannot be variables."""
    takes_least: bool = False
    """Whether MEAN.3 asks for three answers, as in SPSS."""
    reads_text: bool = False
    summarises: bool = False
    """Whether it can work down a variable. Its calculation is then told which rows are `cases`."""

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]

    def takes(self, arguments: int) -> bool:
        parts = [part for part in self.usage[:-1].partition("(")[2].split(", ") if part]
        needed = sum(part[0] not in "[…" for part in parts)
        return arguments >= needed and ("…" in parts or arguments <= len(parts))

    def reads_other_cases(self, arguments: int) -> bool:
        """Given several variables, MEAN and its like stay within each row."""
        return self.summarises and (arguments == 1 or "(variable, …)" not in self.usage)


def _summary(name: str, what: str, summary: do.Reduction, keeps_dates: bool = True) -> Function:
    meaning = (
        f"The {what} of each row's answers, skipping gaps. {name}.3 needs at least 3 answers. "
        f"Given one variable, the {what} of all the cases in use."
    )
    calculate = do.summarised(summary, keeps_dates)
    return Function(f"{name}(variable, …)", meaning, calculate, takes_least=True, summarises=True)


_NO_LOG = "there is no logarithm of 0 or of a negative number"
_text = partial(Function, reads_text=True, constants_from=1)

GROUPS: dict[str, tuple[Function, ...]] = {
    "Arithmetic": (
        Function("LN(number)", "The natural logarithm.", do.numeric(np.log), _NO_LOG),
        Function("LOG10(number)", "The logarithm to base 10.", do.numeric(np.log10), _NO_LOG),
        Function(
            "LOG(number, [base])",
            "The logarithm, to base 10 unless you give another.",
            do.numeric(do.logarithm),
            _NO_LOG,
        ),
        Function("EXP(number)", "e to this power.", do.numeric(np.exp), "the result is too large"),
        Function(
            "SQRT(number)",
            "The square root.",
            do.numeric(np.sqrt),
            "a negative number has no square root",
        ),
        Function(
            "POWER(number, power)", "The same as ^.", operators.power, "the power is undefined"
        ),
        Function("ABS(number)", "The number without its sign.", do.numeric(np.abs)),
        Function("SIGN(number)", "-1, 0 or 1.", do.numeric(np.sign)),
        Function("ROUND(number, [places])", "Halves go away from 0.", do.numeric(do.rounded)),
        Function("INT(number)", "Rounds down to a whole number.", do.numeric(np.floor)),
        Function(
            "MOD(number, divisor)",
            "The remainder after dividing.",
            do.numeric(np.mod),
            "nothing can be divided by 0",
        ),
        Function("SIN(radians)", "The sine.", do.numeric(np.sin)),
        Function("COS(radians)", "The cosine.", do.numeric(np.cos)),
        Function(
            "ASIN(number)",
            "The arcsine.",
            do.numeric(np.arcsin),
            "ASIN needs a number from -1 to 1",
        ),
        Function("PI()", "3.14159…", do.numeric(lambda rows: np.full(len(rows), np.pi))),
    ),
    "Summaries": (
        _summary("MEAN", "mean", do.mean),
        _summary("SUM", "sum", partial(np.nansum, axis=0), keeps_dates=False),
        _summary("MEDIAN", "median", partial(np.nanmedian, axis=0)),
        _summary("MIN", "lowest", partial(np.nanmin, axis=0)),
        _summary("MAX", "highest", partial(np.nanmax, axis=0)),
        _summary("STDEV", "standard deviation", do.deviation, keeps_dates=False),
        Function(
            "COUNT(variable, …)",
            "How many of these each row has answered. Given one variable, how many cases have it.",
            do.answered,
            summarises=True,
            reads_text=True,
        ),
    ),
    "Rescaling and grouping": (
        Function(
            "Z(variable)",
            "Standard deviations from the mean of the cases in use.",
            do.standardised,
            "a variable that does not vary has no z-scores",
            summarises=True,
        ),
        Function(
            "CENTRE(variable)",
            "The distance from the mean of the cases in use.",
            do.centred,
            summarises=True,
        ),
        Function(
            "GROUPMEAN(variable, groups)",
            "The mean of the cases in use in the same group.",
            do.group_means,
            summarises=True,
            reads_text=True,
        ),
        Function(
            "REVERSE(variable, lowest, highest)",
            "Turns a rating scale round: on a scale from 1 to 5, 1 becomes 5.",
            do.numeric(do.reversed_scale),
            "the answer lies outside the scale",
        ),
        Function(
            "RANK(variable)", "1 for the lowest; ties share a rank.", do.ranks, summarises=True
        ),
        _text(
            "RECODE(variable, old, new, …)",
            'Swaps each old value for its new one and keeps the rest. A new "" means missing.',
            do.recoded,
        ),
        Function(
            "CUT(variable, at, …)",
            "Groups that start at these values.",
            do.cut,
            constants_from=1,
        ),
        Function(
            "NTILE(variable, groups)",
            "Groups of about equal size.",
            do.equal_groups,
            summarises=True,
            constants_from=1,
        ),
        _text("LAG(variable, [rows])", "The value from the row before, or further up.", do.lagged),
        Function("ROW()", "The row's number.", lambda rows: rows),
    ),
    "Conditions": (
        Function(
            "IF(condition, then, [otherwise])",
            "One value where the condition holds, and another where it does not.",
            do.choose,
            reads_text=True,
        ),
        Function("AND(condition, …)", "Whether all hold.", operators.every),
        Function("OR(condition, …)", "Whether any holds.", operators.some),
        Function("NOT(condition)", "Whether it does not hold.", operators.negate),
        _text("ONEOF(variable, value, …)", "Whether it is exactly one of these.", do.one_of),
        _text(
            "ISMISSING(variable)",
            "Whether it is empty or holds a missing code.",
            lambda value: Value.of_truth(value.missing),
        ),
        Function(
            "IFMISSING(value, instead)",
            "The value, or another where it is missing.",
            do.if_missing,
            reads_text=True,
        ),
        Function("NA()", "A missing value.", lambda rows: Value.of_constant("", len(rows.cells))),
    ),
    "Surveys": (
        Function(
            "REPEATS(order, variable, …)",
            "Whether an earlier case in use has the same entries, whatever their capitals and "
            "spaces. The order is a date, or ROW().",
            responses.repeats,
            reads_text=True,
            summarises=True,
        ),
        Function(
            "ONLY(variable, …)",
            "The one answer that the row has among these; missing if it has several.",
            responses.only_answer,
            reads_text=True,
        ),
        _text(
            "TICKED(variable, option, [separator])",
            "Whether the option is among those that the answer lists, with ; between them or "
            "another separator.",
            responses.ticked,
        ),
    ),
    "Dates": (
        Function("DATE(year, month, day)", "A date.", do.date, "there is no such date"),
        Function("YEAR(date)", "The year.", do.date_part("year")),
        Function("MONTH(date)", "1 to 12.", do.date_part("month")),
        Function("DAY(date)", "The day of the month.", do.date_part("day")),
        Function("WEEKDAY(date)", "1 for Sunday to 7 for Saturday.", do.date_part("weekday")),
    ),
    "Text": (
        _text("CONTAINS(text, piece)", "Whether the piece is in the text.", do.contains),
        _text("LEFT(text, [letters])", "The first letters.", do.textual(do.left)),
        _text("RIGHT(text, [letters])", "The last letters.", do.textual(do.right)),
        _text("MID(text, start, letters)", "Letters from the middle.", do.textual(do.middle)),
        _text("LEN(text)", "The number of characters.", do.textual(len)),
        _text("LOWER(text)", "In small letters.", do.textual(str.lower)),
        _text("UPPER(text)", "In capitals.", do.textual(str.upper)),
        _text("TRIM(text)", "Without extra spaces.", do.textual(lambda t: " ".join(t.split()))),
        Function("VALUE(text)", "The number that the text spells.", do.numeric(np.positive)),
    ),
}

FUNCTIONS = {function.name: function for group in GROUPS.values() for function in group}

OTHER_NAMES = {
    "AVERAGE": "MEAN",
    "SD": "STDEV",
    "STDEV.S": "STDEV",
    "LG10": "LOG10",
    "CENTER": "CENTRE",
    "ISBLANK": "ISMISSING",
    "MISSING": "ISMISSING",
    "IFERROR": "IFMISSING",
    "ANY": "ONEOF",
    "NVALID": "COUNT",
    "COUNTA": "COUNT",
}
"""What Excel and SPSS call them."""
