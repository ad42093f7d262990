"""What is odd about a model that could still be fitted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from regdesk.data.phrases import counted, listed, plural, product_name
from regdesk.models.coding import Predictor, indices_by_term
from regdesk.models.fitted import Fitted
from regdesk.models.terms import Method, Term, TermBlock
from regdesk.results.actions import Action, SetOptions
from regdesk.results.blocks import Level, Notice, Unreported

_MOST_SAID = 5
_ABSORBED = (
    "{names} never varies within the same {groups}, so it is allowed for but has no coefficient.",
    "{names} never vary within the same {groups}, so they are allowed for but have no coefficient.",
)
_ABSORBED_TWICE = (
    "{names} follows from {groups}, so it is allowed for but has no coefficient.",
    "{names} follow from {groups}, so they are allowed for but have no coefficient.",
)


def notices(fitted: Fitted) -> Iterator[Notice]:
    for find in (_constant, _redundant, _lost_reference, _missing_parts, _zeros):
        yield from find(fitted)


def _constant(fitted: Fitted) -> Iterator[Notice]:
    constant = [fitted.frame.predictors[j] for j, others in fitted.aliased.items() if not others]
    if constant and fitted.frame.groups:
        yield _absorbed(fitted, constant)
    elif constant:
        names, n = listed(p.name for p in constant), counted(len(fitted.frame.rows), "case")
        words = plural(
            len(constant),
            f"{names} has no variation among the {n} used, so it was left out of the model.",
            f"{names} have no variation among the {n} used, so they were left out of the model.",
        )
        yield Notice("constant", words, reported=Unreported.IN_WRITE_UP, is_fact=True)


def _absorbed(fitted: Fitted, constant: Sequence[Predictor]) -> Notice:
    whole = (p.name if p.term in fitted.terms else p.term.name for p in constant)
    names, groups = list(dict.fromkeys(whole)), fitted.frame.groups
    words = plural(len(names), *(_ABSORBED_TWICE if groups[1:] else _ABSORBED))
    by = listed(each.column.name for each in groups)
    words = words.format(names=listed(names, 20), groups=by)
    return Notice("constant", words, reported=Unreported.IN_WRITE_UP, is_fact=True)


def _redundant(fitted: Fitted) -> Iterator[Notice]:
    found = [(fitted.frame.predictors[j], others) for j, others in fitted.aliased.items() if others]
    for number, (predictor, others) in enumerate(found[:_MOST_SAID]):
        names = listed((fitted.frame.predictors[j].name for j in others), most=20)
        words = (
            f"{predictor.name} was left out: among the cases used it can be worked out exactly "
            f"from {names}, so their separate parts cannot be told apart."
        )
        if number == _MOST_SAID - 1 and (rest := found[_MOST_SAID:]):
            words += f" The same goes for {listed((p.name for p, _ in rest), most=100)}."
        can_centre = any(variable.is_continuous for variable in predictor.term.variables)
        centre = centring(fitted) if predictor.term.is_product and can_centre else ()
        if centre:
            words += " Where values lie far from zero, centring may let it in."
        yield Notice(
            f"redundant {number}",
            words,
            actions=centre,
            reported=Unreported.IN_WRITE_UP,
            is_fact=True,
        )


def _lost_reference(fitted: Fitted) -> Iterator[Notice]:
    for term in indices_by_term(fitted.frame.predictors):
        variable, asked = term.variables[0], term.term.reference
        if term.is_category and asked is not None and asked not in variable.levels:
            yield Notice(
                f"reference {variable.column.id}",
                f"No case used is in the category {asked} of {variable.name}, so the others are "
                f"compared with {variable.levels[variable.reference]} instead.",
                reported=Unreported.NO_BEARING,
                is_fact=True,
            )


def _missing_parts(fitted: Fitted) -> Iterator[Notice]:
    present = {*fitted.terms, *(fitted.frame.predictors[j].term for j in fitted.aliased)}
    known = {tuple(sorted(term.term.columns)) for term in present}
    absent: dict[Term, str] = {}
    for term in fitted.terms:
        for size in range(1, min(len(term.variables), 4)):
            for parts in combinations(term.variables, size):
                if (key := tuple(sorted(part.column.id for part in parts))) not in known:
                    lone = parts[0] if size == 1 and parts[0].is_category else None
                    reference = lone.levels[lone.reference] if lone else None
                    absent[Term(key, reference)] = product_name(part.name for part in parts)
    if not absent:
        return
    moved, blocks = {term.columns for term in absent}, fitted.frame.spec.blocks
    rest = [replace(b, terms=tuple(t for t in b.terms if t.columns not in moved)) for b in blocks]
    first = rest.pop(0).terms if rest[0].method == Method.ENTER else ()
    add = SetOptions("Add what is missing", {"blocks": (TermBlock((*absent, *first)), *rest)})
    yield Notice(
        "missing parts",
        f"The model has a power or an interaction without {listed(absent.values())}. Its "
        "results then depend on where each scale has its zero, and on the reference category.",
        actions=(add,),
        reported=f"The model had a power or an interaction without {listed(absent.values())}, so "
        "its results depend on where each scale has its zero.",
    )


def _zeros(fitted: Fitted) -> Iterator[Notice]:
    if shifted := [v.own.name for v in (fitted.frame.outcome, *fitted.variables) if v.offset]:
        words = f"Zero has no logarithm, so 1 was added to {listed(shifted)} first."
        yield Notice("log of zero", words, Level.INFO, is_fact=True)


def centring(fitted: Fitted) -> tuple[Action, ...]:
    offer = SetOptions("Centre the variables", {"centre": True})
    return () if fitted.frame.spec.centre else (offer,)
