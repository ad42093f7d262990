"""The path diagram: X on the left, Y on the right, and the mediators between them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf

from regdesk.analyses.common.evidence import STAR_LEVELS, stars_for
from regdesk.analyses.mediation.equations import Equations
from regdesk.analyses.mediation.moderator import Moderator
from regdesk.analyses.mediation.paths import Path, subscript
from regdesk.analyses.mediation.phrasing import predictor_name
from regdesk.data.phrases import listed
from regdesk.data.prose import in_prose
from regdesk.results.actions import Action
from regdesk.results.figure import Annotation, Arrow, Axis, Figure, Layer, Plot
from regdesk.results.wording import Words, joined, say

Point = tuple[float, float]
Clicks = Mapping[str, Action | None]
"""What a click does on each kind of arrow: "a", "b" and "direct"."""

_MOST_A_PATHS, _MOST_INTERACTIONS = 6, 3
_WIDTH, _BOX_WIDTH, _BOX_HEIGHT, _GAP, _RISE = 10.0, 2.1, 0.62, 0.04, 1.6
_LEFT, _MIDDLE, _RIGHT = _BOX_WIDTH / 2, _WIDTH / 2, _WIDTH - _BOX_WIDTH / 2
_CHAINS = {2: [(2.8, _RISE), (7.2, _RISE)], 3: [(_LEFT, _RISE), (_MIDDLE, 3.0), (_RIGHT, _RISE)]}
"""Where the mediators stand, so that no arrow runs through a box."""
_MOST_WITH_ROOM = 2
"""Among more parallel mediators there is room neither beside an arrow nor for a moderator's box."""


@dataclass(frozen=True)
class _Box:
    name: str
    x: float
    y: float
    height: float = _BOX_HEIGHT

    @property
    def layer(self) -> Layer:
        return Annotation(self.x, self.y, self.name, box=(_BOX_WIDTH, self.height))

    def edge_towards(self, point: Point) -> Point:
        sides = zip((_BOX_WIDTH, self.height), point, (self.x, self.y), strict=True)
        share = min(side / 2 / abs(to - at) if to != at else inf for side, to, at in sides)
        return _along((self.x, self.y), point, share)


def path_diagram(equations: Equations, clicks: Clicks) -> Figure | None:
    """None where so many coefficients would not be legible."""
    mediators, steps = len(equations.mediators), equations.moderator and equations.moderator.steps
    lines = len(equations.x_columns) * mediators * len(steps or [None])
    if lines > _MOST_A_PATHS or (equations.options.is_chain and mediators not in _CHAINS):
        return None
    title = f"Path Diagram of {equations.x.name} and {equations.frame.outcome.name}"
    hint = "Click an arrow to put a moderator on it." if any(clicks.values()) else ""
    if equations.moderator:
        hint = "Click an arrow to put the moderator on it, or to take it off."
    build, caption = partial(_plot, equations, clicks), _caption(equations)
    return Figure("diagram", title, build, caption, hint=hint, needs_whole_width=True)


def _caption(equations: Equations) -> Words:
    columns, moderator = equations.x_columns, equations.moderator
    numbered = [f"{number} for {column.label}" for number, column in enumerate(columns, 1)]
    held = f", with {listed(equations.covariates)} held constant" if equations.covariates else ""
    total = say(" and *c* the total") if equations.whole else ""
    opening = "Coefficients are unstandardized{held}; *c′* is the direct effect{total}."
    drawn = [path for path in equations.paths if path.letter not in ("c", "")]
    drawn += [product for path in drawn for product in path.products]
    return joined(
        say(opening, held=held, total=total),
        "Those that have no room here are in the table." if _is_crowded(drawn) else "",
        _moderator_key(drawn, moderator) if moderator else "",
        f"The last subscript is {listed(numbered)}." if len(columns) > 1 else "",
        _dashes(drawn),
        *(say("{stars}*p* < {p}.", stars=stars, p=p) for stars, p in STAR_LEVELS.items()),
    )


def _dashes(paths: Sequence[Path]) -> str:
    if any(path.is_of_one_case or (path.doubt and path.estimate.excludes_zero) for path in paths):
        return "Dashed paths are not significant, or not interpreted."
    return "" if all(path.is_claimed for path in paths) else "Dashed paths are not significant."


def _moderator_key(paths: Sequence[Path], moderator: Moderator) -> Words:
    moderated = next(path for path in paths if path.products)
    each = [
        say("{w} is {name}", w=w, name=moderator.variable.encoding.name(p.predictor.factors[-1][1]))
        for w, p in _numbered_products(moderated)
    ]
    words = "{each}, and × marks an interaction. The path itself is {average}."
    return say(words, each=joined(*each, between=", "), average=moderator.average)


def _plot(equations: Equations, clicks: Clicks) -> Plot:
    columns = equations.x_columns
    name = equations.x.name
    x = _Box(predictor_name(equations, name).replace(in_prose(name), name, 1), _LEFT, 0)
    y = _Box(equations.frame.outcome.name, _RIGHT, 0)
    between = _chain(equations, x, y) if equations.options.is_chain else _fan(equations, clicks)
    layers = (x.layer, y.layer, *_straight_across(equations, clicks.get("direct")), *between)
    heights = [layer.y for layer in layers if isinstance(layer, Annotation) and layer.box]
    lines_below = len(columns) if equations.whole or _products(equations.direct) else 1
    limits = min(*heights, -0.25 * lines_below) - 0.5, max(heights) + 0.5
    x_axis = Axis("", limits=(-0.1, _WIDTH + 0.1), hidden=True)
    spoken = (say("{path}, {b}", path=path.name, b=_starred(path)) for path in equations.paths)
    summary = joined(*spoken, between="; ")
    return Plot(x_axis, Axis("", limits=limits, hidden=True), layers, summary=summary)


def _straight_across(equations: Equations, click: Action | None) -> Iterator[Layer]:
    direct, has_room = equations.direct, len(equations.mediators) <= _MOST_WITH_ROOM
    yield _arrow(direct, (_BOX_WIDTH, 0), (_WIDTH - _BOX_WIDTH, 0), click)
    yield Annotation(_MIDDLE, _GAP, _lines(direct), anchor=(0.5, 1))
    if has_room and _products(direct):
        yield from _moderating(direct, (_MIDDLE, -0.85), (_MIDDLE, 0), side=0)
    elif below := _lines(equations.whole) or _interaction_lines(direct):
        yield Annotation(_MIDDLE, -_GAP, below, anchor=(0.5, 0))


def _fan(equations: Equations, clicks: Clicks) -> Iterator[Layer]:
    """Parallel mediators stand above and below the direct arrow."""
    count = len(equations.mediators)
    above, has_room = (count + 1) // 2, count <= _MOST_WITH_ROOM
    steps = [step for step in range(above, above - count - 1, -1) if step]
    left, right = _MIDDLE - _BOX_WIDTH / 2, _MIDDLE + _BOX_WIDTH / 2
    slanted = _labelled_beside if has_room else _labelled_on
    for name, a, b, step in zip(equations.mediators, equations.a, equations.b, steps, strict=True):
        height = step * (_RISE if has_room else 1.0)
        # Arrows to outer mediators leave from further out, so that none cross.
        inset = _BOX_WIDTH * (0.5 if has_room else 1.15 - 0.35 * abs(step))
        edge = _BOX_HEIGHT / 2 if step > 0 else -_BOX_HEIGHT / 2
        yield _Box(name, _MIDDLE, height).layer
        yield from slanted(a, (inset, edge), (left, height), clicks.get("a"))
        yield from slanted([b], (right, height), (_WIDTH - inset, edge), clicks.get("b"))


def _labelled_beside(
    paths: Sequence[Path], start: Point, end: Point, click: Action | None
) -> Iterator[Layer]:
    """The coefficients stand outside the arrow, or inside if a moderator comes from the corner."""
    (x, y), products = _along(start, end, 0.5), _products(paths)
    is_left, is_above = x < _MIDDLE, y > 0
    anchor = (not is_left, not is_above) if products else (is_left, is_above)
    yield _arrow(paths, start, end, click)
    yield Annotation(x, y, _lines(paths), anchor=anchor)
    if products:
        corner = x, (_RISE + 0.4) * (1 if is_above else -1)
        yield from _moderating(paths, corner, (x, y), side=is_left)


def _labelled_on(
    paths: Sequence[Path], start: Point, end: Point, click: Action | None
) -> Iterator[Layer]:
    words = joined(_lines(paths), _interaction_lines(paths), between="\n")
    yield _arrow(paths, start, end, click)
    yield Annotation(*_along(start, end, 0.5), words)


def _moderating(paths: Sequence[Path], at: Point, onto: Point, side: float) -> Iterator[Layer]:
    """The moderator's box, and its upright arrow. A `side` of 1 puts the label on its left."""
    products = _products(paths)
    box = _Box(products[0].term.variables[-1].name, *at, height=0.5)
    start = box.edge_towards(onto)
    yield box.layer
    yield _arrow(products, start, onto)
    x, y = _along(start, onto, 0.45)
    yield Annotation(x + _GAP * (1 - 2 * side), y, _interaction_lines(paths), anchor=(side, 0.5))


def _chain(equations: Equations, x: _Box, y: _Box) -> Iterator[Layer]:
    places = _CHAINS[len(equations.mediators)]
    boxes = [_Box(name, *at) for name, at in zip(equations.mediators, places, strict=True)]
    yield from (box.layer for box in boxes)
    for box, a, b in zip(boxes, equations.a, equations.b, strict=True):
        # The long arrows cross, so each is labelled away from its middle.
        is_top = box.x == _MIDDLE
        yield from _joining(a, x, box, 0.5 if box is boxes[0] else 0.72 if is_top else 0.28)
        yield from _joining([b], box, y, 0.5 if box is boxes[-1] else 0.28 if is_top else 0.72)
    for (earlier, later), d in equations.d.items():
        yield from _joining([d], boxes[earlier], boxes[later], 0.5)


def _joining(paths: Sequence[Path], source: _Box, target: _Box, share: float) -> Iterator[Layer]:
    """The label lies on the arrow, this far along it."""
    start = source.edge_towards((target.x, target.y))
    end = target.edge_towards((source.x, source.y))
    yield _arrow(paths, start, end)
    yield Annotation(*_along(start, end, share), _lines(paths))


def _along(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _arrow(paths: Sequence[Path], start: Point, end: Point, click: Action | None = None) -> Arrow:
    return Arrow(*start, *end, dashed=not any(path.is_claimed for path in paths), click=click)


def _products(paths: Sequence[Path]) -> list[Path]:
    return [product for path in paths for product in path.products]


def _is_crowded(paths: Sequence[Path]) -> bool:
    """Whether an arrow has more interactions than fit between it and the moderator's box."""
    arrows = Counter((path.letter, path.target) for path in paths for _ in path.products)
    return max(arrows.values(), default=0) > _MOST_INTERACTIONS


def _lines(paths: Sequence[Path]) -> Words:
    if paths[1:] and _is_crowded(paths):
        return say("{first} to {last}", first=paths[0].in_italics, last=paths[-1].in_italics)
    each = (say("{path} = {b}", path=path.in_italics, b=_starred(path)) for path in paths)
    return joined(*each, between="\n")


def _interaction_lines(paths: Sequence[Path]) -> Words:
    if _is_crowded(paths):
        return say("× *W*")
    each = (
        say("{path} × {w} = {b}", path=path.in_italics, w=w, b=_starred(product))
        for path in paths
        for w, product in _numbered_products(path)
    )
    return joined(*each, between="\n")


def _numbered_products(path: Path) -> list[tuple[Words, Path]]:
    """Each with a symbol for its column of the moderator, since names would not fit."""
    products = path.products
    return [
        (say("*W*{number}", number=subscript(number) if products[1:] else ""), product)
        for number, product in enumerate(products, 1)
    ]


def _starred(path: Path) -> Words:
    return say("{b}{stars}", b=path.b, stars=stars_for(path.estimate.p))
