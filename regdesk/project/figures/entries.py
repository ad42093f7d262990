"""The names and colours in a plot that can be edited, and the keys that edits know them by."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.results.figure import Colour, Plot, Regions, Tiles, Tone
from regdesk.results.wording import Emphasis, Number, Part, Words, parts_of

_TONE_NAMES = {
    Tone.DATA: "Data",
    Tone.FIT: "Fits and summaries",
    Tone.GUIDE: "Guides",
    Tone.ALERT: "Highlights",
}


class Keys:
    """A key has a variable's id in place of its name, which may be another in the chapter."""

    def __init__(self, data: Dataset, columns: Iterable[ColumnId]) -> None:
        self._ids = {data[column].name: column for column in columns if column in data}
        names = "|".join(map(re.escape, sorted(self._ids, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<!\w)(?:{names})(?!\w)" if names else "(?!)")

    def of(self, words: Words) -> str:
        text = "".join(map(_text, parts_of(words)))
        return self._pattern.sub(lambda name: f"{{{self._ids[name[0]]}}}", text)


def _text(part: Part) -> str:
    if isinstance(part, Number):
        return f"{part.value:.6g}"
    return part.text if isinstance(part, Emphasis) else part


@dataclass(frozen=True)
class ColourEntry:
    colour: Colour
    key: str
    name: Words


def axis_sides(plot: Plot) -> dict[str, str]:
    """For each axis of the plot as it is drawn, which of the edits' axes it obeys."""
    return {"x": "y", "y": "x"} if plot.is_turned else {"x": "x", "y": "y"}


def lists_in(plot: Plot) -> dict[str, Sequence[Words]]:
    """Each list that the plot has, by its name in the edits."""
    found: dict[str, Sequence[Words]] = {
        side: getattr(plot, drawn).categories for drawn, side in axis_sides(plot).items()
    }
    found |= {"legend": plot.legend_names, "panels": plot.panels}
    return {name: entries for name, entries in found.items() if entries}


def in_order(keys: Sequence[str], order: Sequence[str]) -> list[int]:
    """Return the indices of the keys as the user wants them. Those that are new come last."""
    ranks = {key: rank for rank, key in enumerate(order)}
    return sorted(range(len(keys)), key=lambda index: ranks.get(keys[index], len(ranks)))


def colours_in(plot: Plot, keys: Keys) -> list[ColourEntry]:
    """The groups' colours, and then the tones."""
    drawn = [each for each in (*plot.layers, *plot.spare) if not isinstance(each, Regions | Tiles)]
    used = {layer.colour for layer in drawn}
    names = {layer.colour: layer.name for layer in reversed(drawn) if layer.name}
    groups = {c: names.get(c, f"Group {c + 1}") for c in sorted(c for c in used if type(c) is int)}
    return [
        *(ColourEntry(colour, f"group {keys.of(name)}", name) for colour, name in groups.items()),
        *(ColourEntry(t, t.name.lower(), name) for t, name in _TONE_NAMES.items() if t in used),
    ]
