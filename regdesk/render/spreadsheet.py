"""Number formats that make a spreadsheet show an unrounded number as the table on screen does."""

from dataclasses import replace

from regdesk.render.layout import Cell
from regdesk.render.numbers import has_leading_zero, in_table, shown_decimals
from regdesk.render.style import Look, Style
from regdesk.results.wording import Form, Number

# A cell that is a number cannot hold a superscript, but its format can show these.
_RAISED = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")


def number_format(number: Number, cell: Cell, style: Style) -> str:
    decimals = shown_decimals(number, style)
    suffix = ("%" if number.form is Form.PERCENT else "") + cell.letter.translate(_RAISED)
    suffix = f'"{suffix}"' if suffix else ""
    if decimals is None:
        return "0.000E+0" + suffix
    whole = "0" if has_leading_zero(number.form, style) or not decimals else "#"
    digits = whole + ("." + "0" * decimals if decimals else "") + suffix
    if number.form is not Form.P:
        return digits
    limit = 10.0**-decimals / (1 if style.look is Look.APA else 2)
    return (
        f'[<{limit:.{decimals + 1}f}]"{in_table(replace(number, value=0), style)}"{suffix};{digits}'
    )
