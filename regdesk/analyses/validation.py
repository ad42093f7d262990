"""Whether an analysis can run as its options stand, judged from their declarations."""

from typing import Any

from regdesk.analyses import option
from regdesk.analyses.analysis import Analysis, columns_in, options_of
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, listed
from regdesk.models.terms import Method


def still_needed(analysis: Analysis) -> str:
    """A prompt for the variables that have yet to be chosen; empty when there are none."""
    wanted = []
    for name, declared in options_of(analysis).items():
        least = 0 if is_excused(declared, analysis) else least_variables(declared)
        if len(columns_in(declared, getattr(analysis, name))) < least:
            how_many = "a variable" if least == 1 else f"at least {counted(least, 'variable')}"
            wanted.append(f"{how_many} into “{declared.label}”")
    return f"Put {listed(wanted)}." if wanted else ""


def objection(analysis: Analysis, data: Dataset) -> str:
    """The first thing that is wrong with the options; empty when nothing is."""
    objections = (
        _objection_to(declared, getattr(analysis, name), analysis, data)
        for name, declared in options_of(analysis).items()
    )
    return next(filter(None, objections), "")


def is_excused(declared: option.Option, analysis: Analysis) -> bool:
    """Whether another option has taken the place of this one."""
    others = declared.unless if isinstance(declared, option.Variable | option.Variables) else ()
    return any(getattr(analysis, other) not in (None, ()) for other in others)


def least_variables(declared: option.Option) -> int:
    match declared:
        case option.Variable() | option.Blocks():
            return int(declared.required)
        case option.Variables():
            return declared.least
    return 0


def _objection_to(declared: option.Option, value: Any, analysis: Analysis, data: Dataset) -> str:
    columns = columns_in(declared, value)
    if any(column not in data for column in columns):
        return (
            f"A variable in “{declared.label}” is no longer in the data. Undo brings a deleted "
            "variable back; or put another in its place."
        )
    match declared:
        case option.Variables() if declared.most and len(value) > declared.most:
            return f"“{declared.label}” takes at most {counted(declared.most, 'variable')}."
        case option.Blocks() if not declared.stepwise:
            selects = any(block.method is not Method.ENTER for block in value)
            return "Only a linear regression selects its predictors. Use Enter." if selects else ""
        case option.Category() if value is not None:
            column = data[getattr(analysis, declared.of)]
            if value not in column.categories.names:
                return f"No case has “{value}” for {column.name}. Change “{declared.label}”."
        case option.Variable() | option.Variables():
            objections = (declared.accepts.objection(data[column]) for column in columns)
            return next(filter(None, objections), "")
        case option.Amount() if value is not None and not declared.least <= value <= declared.most:
            least, most = (f"{end:,.12g}" for end in (declared.least, declared.most))
            return f"“{declared.label}” must be from {least} to {most}."
        case option.Choice() if value not in declared.choices:
            return f"“{declared.label}” takes one of these: {', '.join(declared.choices)}."
        case option.RowSet() if any(not 0 <= row < data.row_count for row in value):
            return f"“{declared.label}” names a row outside 1 to {data.row_count:,}."
    return ""
