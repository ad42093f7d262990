"""A table as HTML that browsers show, Word takes as its own and Excel reads as numbers.

Styles are inline, because a program that is pasted into may drop a style sheet.
"""

import math
from html import escape

from regdesk.render.appearance import LIGHT, appearance_of, report_font
from regdesk.render.layout import Cell, CellKind, Layout
from regdesk.render.spreadsheet import number_format
from regdesk.render.words import html_of
from regdesk.render.wrapping import kept_together

_SCOPES = {
    CellKind.CORNER: "col",
    CellKind.SPANNER: "colgroup",
    CellKind.HEADING: "col",
    CellKind.LABEL: "row",
}


def page_html(body: str, head: str = "") -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en" xmlns:x="urn:schemas-microsoft-com:office:excel">\n'
        f'<head>\n<meta charset="utf-8">\n{head}</head>\n<body>\n{body}\n</body>\n</html>\n'
    )


def table_html(layout: Layout, to_paste: bool = False) -> str:
    """For pasting the title is a paragraph, since Calc runs a caption into the first cell."""
    font = f"font-family:'{report_font(layout.style)}',{'serif' if layout.apa else 'sans-serif'}"
    size = 10 if layout.style.manuscript else 11 if layout.apa else 9
    rows = [
        f"<tr>{''.join(_cell(layout, cell, f'{font};font-size:{size}pt') for cell in cells)}</tr>"
        for cells in layout.by_row()
    ]
    align = "left" if layout.apa or to_paste else "center"
    title_size = 12 if layout.style.manuscript else 11
    title = f"{font};font-size:{title_size}pt;text-align:{align};padding:4pt 0"
    note = f"{font};font-size:{size}pt;color:{LIGHT.text};margin:3pt 0 0"
    return "\n".join(
        [
            f'<p style="{title};margin:0">{html_of(layout.title)}</p>' if to_paste else "",
            '<table cellspacing="0" style="border-collapse:collapse">',
            "" if to_paste else f'<caption style="{title}">{html_of(layout.title)}</caption>',
            *("<thead>", *rows[: layout.head_rows], "</thead>"),
            *("<tbody>", *rows[layout.head_rows :], "</tbody>"),
            "</table>",
            *(f'<p style="{note}">{html_of(kept_together(spans))}</p>' for spans in layout.notes),
        ]
    )


def _cell(layout: Layout, cell: Cell, font: str) -> str:
    appearance = appearance_of(layout, cell)
    css = [font, "font-weight:normal", f"color:{appearance.ink}", "padding:2pt 6pt"]
    css += [
        f"text-align:{appearance.align}",
        f"vertical-align:{'bottom' if appearance.at_foot else 'top'}",
    ]
    if layout.style.manuscript and appearance.align == "right":
        css.append("padding-right:16pt")  # where asterisks hang
    if appearance.fill:
        css.append(f"background:{appearance.fill}")
    for side, border in appearance.borders.items():
        css.append(f"border-{side}:{1 if border.strong else 0.5}pt solid {border.colour}")
    if cell.kind in (CellKind.NUMBER, CellKind.VERDICT):
        css.append("white-space:nowrap")
    attributes, shown_as = _for_spreadsheets(layout, cell)
    css.append("mso-number-format:'{}'".format(shown_as.replace('"', "\\0022").replace(";", "\\;")))
    attributes |= {"rowspan": str(cell.rows)} if cell.rows > 1 else {}
    attributes |= {"colspan": str(cell.columns)} if cell.columns > 1 else {}
    tag = "th" if cell.kind in _SCOPES else "td"
    attributes |= {"scope": _SCOPES[cell.kind]} if tag == "th" else {}
    attributes["style"] = ";".join(css)
    written = " ".join(f'{name}="{_quoted(value)}"' for name, value in attributes.items())
    return f"<{tag} {written}>{html_of(cell.spans)}</{tag}>"


def _for_spreadsheets(layout: Layout, cell: Cell) -> tuple[dict[str, str], str]:
    """What Excel (x:) and Calc (sd) read: the unrounded number, or that =1+1 is only text."""
    if cell.number is None or not math.isfinite(cell.number.value):
        return {"sdnum": "1033;0;@"}, "\\@"
    value = repr(float(cell.number.value))
    shown_as = number_format(cell.number, cell, layout.style)
    return {"x:num": value, "sdval": value, "sdnum": f"1033;1033;{shown_as}"}, shown_as


def _quoted(value: str) -> str:
    return escape(value, quote=False).replace('"', "&quot;")
