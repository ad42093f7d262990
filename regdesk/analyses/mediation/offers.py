"""The ways to change a mediation from its page: above all, by a click on an arrow."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from regdesk.analyses.mediation import ARROWS, MODERATED_MODELS, Mediation
from regdesk.analyses.mediation.refusals import LONGEST_CHAIN, NO_MODERATOR, SIDE_BY_SIDE
from regdesk.analyses.model_kinds import few_categories
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula.names import sources
from regdesk.data.phrases import shortened
from regdesk.results.actions import Action, ChooseAmong, SetOptions

_LONGEST_NAME = 40
_LEAST_ITEMS = 3
_MOST_OFFERED = 80
"""What a menu can show on a small screen. The picker's box takes any other."""


def clicks(options: Mediation, data: Dataset) -> dict[str, Action | None]:
    """What a click does on each kind of arrow. A chain takes no moderator."""
    arrows = () if options.is_chain else ("a", "b", "direct")
    return {arrow: _click_on(arrow, options, data) for arrow in arrows}


def _click_on(arrow: str, options: Mediation, data: Dataset) -> Action | None:
    if options.moderator is None:
        choices = tuple(_as_moderator(column, arrow) for column in _candidates(options, data))
        return ChooseAmong("Put a moderator on this arrow…", choices) if choices else None
    name, arrows = _short(data[options.moderator]), options.moderated_arrows
    if arrow in arrows:
        label, rest = f"Take {name} off this arrow", arrows - {arrow}
        return SetOptions(label, {"moderates": rest.pop()} if rest else NO_MODERATOR.changes)
    # On both a and b the indirect effect would curve, and have no index.
    kept = arrows if arrow == "direct" else arrows & {"direct"}
    label = "Put {} on this arrow too" if kept == arrows else "Move {} to this arrow"
    return SetOptions(label.format(name), {"moderates": " ".join(sorted({*kept, arrow}))})


def reshaping(options: Mediation, data: Dataset) -> Iterator[Action]:
    """The other models that this one could become, for those who use no arrow."""
    if options.is_chain:
        yield SetOptions("Reverse the chain", {"mediators": options.mediators[::-1]})
        yield SIDE_BY_SIDE
    elif options.moderator is not None:
        others = (arrows for arrows in ARROWS if arrows != options.moderates)
        moves = (
            SetOptions(
                f"{ARROWS[arrows]} (model {MODERATED_MODELS[arrows]})", {"moderates": arrows}
            )
            for arrows in others
        )
        yield ChooseAmong("Move the moderator…", (*moves, NO_MODERATOR))
    else:
        if choosing := _click_on("a", options, data):
            yield replace(choosing, label="Add a moderator…")
        if 1 < len(options.mediators) <= LONGEST_CHAIN:
            yield SetOptions("Chain the mediators", {"serial": True})


def as_covariate(options: Mediation, column: Column) -> SetOptions:
    return SetOptions(f"Add {column.name}", {"covariates": (*options.covariates, column.id)})


def _as_moderator(column: Column, arrow: str) -> SetOptions:
    changes = {"moderator": column.id, "moderates": arrow, "moderator_reference": None}
    wording = "" if column.statement in column.name else shortened(column.statement, _LONGEST_NAME)
    return SetOptions(": ".join(filter(None, (_short(column), wording))), changes)


def _candidates(options: Mediation, data: Dataset) -> list[Column]:
    """Scores and other computed variables come first. The items behind a score are left out."""
    taken = {options.x, options.dependent, *options.mediators}
    parts = (sources(column.formula) for column in data.columns if column.formula)
    taken.update(item for items in parts if len(items) >= _LEAST_ITEMS for item in items)
    ranked = sorted(data.columns, key=lambda column: not column.formula)
    usable = (column for column in ranked if column.id not in taken and _can_moderate(column))
    return list(islice(usable, _MOST_OFFERED))


def _can_moderate(column: Column) -> bool:
    if column.folded or column.kind in (Kind.TEXT, Kind.DATE):
        return False
    return not column.is_category or len(few_categories(column)) > 1


def _short(column: Column) -> str:
    return shortened(column.name, _LONGEST_NAME)
