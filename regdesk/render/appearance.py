"""The colours, rules and alignment of each cell, said once for the screen and every report."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from regdesk.render.layout import VERDICT_SYMBOLS, Cell, CellKind, Layout
from regdesk.render.style import Look, Style
from regdesk.results.blocks import Level

Align = Literal["left", "center", "right"]


class Tint(NamedTuple):
    ink: str
    fill: str


@dataclass(frozen=True)
class Inks:
    text: str
    heading: str
    muted: str
    band: str
    paper: str
    strong: str
    group: str
    thin: str
    faint: str
    verdicts: tuple[Tint, Tint, Tint, Tint]
    """OK, Look, Problem and Not checked. A symbol says the same, for those who see no colour."""


LIGHT = Inks(
    text="#14181c",
    heading="#264a60",
    muted="#4d5860",
    band="#e4e7ea",
    paper="#f9f9fb",
    strong="#152935",
    group="#7d8b95",
    thin="#c3c8cd",
    faint="#e2e4e7",
    verdicts=(
        Tint("#0b6149", "#e0f2ea"),
        Tint("#7d4e00", "#fdf0cf"),
        Tint("#a82315", "#fce4e0"),
        Tint("#556069", "#eef0f2"),
    ),
)
DARK = Inks(
    text="#e9ecef",
    heading="#a9cbe3",
    muted="#b0b9c1",
    band="#343a41",
    paper="#26292e",
    strong="#b4c3ce",
    group="#7a8792",
    thin="#4a5159",
    faint="#383d43",
    verdicts=(
        Tint("#7fdcbb", "#1f3a33"),
        Tint("#f5c866", "#42371c"),
        Tint("#ff9d90", "#482825"),
        Tint("#b0b9c1", "#2e3238"),
    ),
)
NOTICE_TINTS = {
    Level.INFO: Tint(LIGHT.heading, "#ebf2f7"),
    Level.WARNING: LIGHT.verdicts[1],
    Level.PROBLEM: LIGHT.verdicts[2],
}
TITLE_POINTS = {1: 15, 2: 12.5, 3: 11}


class Border(NamedTuple):
    colour: str
    strong: bool = False


class Appearance(NamedTuple):
    ink: str
    align: Align
    at_foot: bool
    """Headings sit at the foot of their cell, and everything else at the top."""
    fill: str | None = None
    top: Border | None = None
    bottom: Border | None = None
    left: Border | None = None

    @property
    def borders(self) -> dict[str, Border]:
        """Those that it has, by side, in the order that Word requires."""
        sides = {"top": self.top, "left": self.left, "bottom": self.bottom}
        return {side: border for side, border in sides.items() if border}


def report_font(style: Style) -> str:
    return "Times New Roman" if style.look is Look.APA else "Arial"


def title_ink(style: Style) -> str:
    return LIGHT.text if style.look is Look.APA else LIGHT.heading


def appearance_of(layout: Layout, cell: Cell, inks: Inks = LIGHT) -> Appearance:
    return (_in_apa if layout.apa else _in_spss)(layout, cell, inks)


def _in_spss(layout: Layout, cell: Cell, inks: Inks) -> Appearance:
    end, in_head = cell.row + cell.rows, cell.row < layout.head_rows
    bottom = None if in_head else Border(inks.group if end in layout.groups else inks.thin)
    if end in (layout.head_rows, layout.row_count):
        bottom = Border(inks.strong, strong=True)
    left = Border(inks.faint) if cell.column > layout.stub_count else None
    if in_head:
        ink, fill = inks.heading, None
    elif cell.kind is CellKind.LABEL:
        ink, fill = inks.heading, inks.band
    elif cell.kind is CellKind.VERDICT:
        ink, fill = inks.verdicts[list(VERDICT_SYMBOLS.values()).index(cell.text[0])]
    else:
        ink, fill = inks.text, inks.paper
    return Appearance(ink, _align(layout, cell), in_head, fill, None, bottom, left)


def _in_apa(layout: Layout, cell: Cell, inks: Inks) -> Appearance:
    """Rules above and below the headings, under spanners and at the foot; no others."""
    rule = Border(inks.text)
    end = cell.row + cell.rows
    ruled = end in (layout.head_rows, layout.row_count) or cell.kind is CellKind.SPANNER
    ink = _in_spss(layout, cell, inks).ink if cell.kind is CellKind.VERDICT else inks.text
    top, bottom = rule if cell.row == 0 else None, rule if ruled else None
    return Appearance(ink, _align(layout, cell), cell.row < layout.head_rows, None, top, bottom)


def _align(layout: Layout, cell: Cell) -> Align:
    if cell.kind is CellKind.SPANNER:
        return "center"
    if cell.kind in (CellKind.CORNER, CellKind.LABEL) or cell.column in layout.worded:
        return "left"
    return "center" if cell.kind is CellKind.HEADING and not layout.apa else "right"
