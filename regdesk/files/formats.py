"""The kinds of data file, by name. Light to import: the window needs it before it paints."""

TEXT = (".csv", ".tsv", ".txt", ".tab", ".dat")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
STATISTICS = (".sav", ".zsav", ".dta", ".sas7bdat")

READABLE = (*TEXT, *WORKBOOKS, *STATISTICS)
WRITABLE = (".csv", ".xlsx", ".sav")

VARIABLES_SHEET = "Variables"
"""Where a saved workbook lists its labels and missing codes."""


def dialog_filter(name: str, suffixes: tuple[str, ...]) -> str:
    """One entry of a file dialog's list of types."""
    return f"{name} ({' '.join('*' + suffix for suffix in suffixes)})"


OPEN_FILTERS = (
    dialog_filter("Data files", READABLE),
    dialog_filter("Excel and OpenDocument", WORKBOOKS),
    dialog_filter("CSV and text", TEXT),
    dialog_filter("SPSS, Stata and SAS", STATISTICS),
    "All files (*)",
)
SAVE_FILTERS = (
    dialog_filter("Excel workbook", (".xlsx",)),
    dialog_filter("CSV", (".csv",)),
    dialog_filter("SPSS", (".sav",)),
)
