"""A mediation in plain words, and in APA's. Neither claims a cause, nor “full” mediation."""

from collections.abc import Sequence

from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.common.series import series_words
from regdesk.analyses.mediation.effects import Effects, Indirect
from regdesk.analyses.mediation.equations import Equations
from regdesk.analyses.mediation.moderated_sentences import moderated_direct, moderated_finding
from regdesk.analyses.mediation.paths import Doubt, Path
from regdesk.analyses.mediation.phrasing import (
    MOST_SPELLED_OUT,
    figures_of,
    figures_of_path,
    figures_with_limits,
    held_constant,
    predictor_name,
    verb_for,
)
from regdesk.analyses.mediation.testables import marked
from regdesk.analyses.modelling.words.sizes import increment_of
from regdesk.data.phrases import in_words, listed
from regdesk.data.prose import in_prose
from regdesk.results.blocks import Role, Text
from regdesk.results.wording import Words, in_a_list, joined, say

_MOST_NAMED = 10
_PATHS = {"c′": "The direct relation of {x} to {y}", "c": "The total relation of {x} to {y}"}
_INDEX = "The index of moderated mediation for the route from {x} through {m} to {y}"
_NOT_NONE = "That does not show that there is no indirect effect."
_UNTESTED = (
    "The design allows no test of an indirect relation of {x} to {y}.",
    "The design allowed no test of an indirect relation of {x} to {y}.",
)
_DOUBTS = {
    Doubt.PATHS: (
        "With this design an interval alone is not enough: each path must be significant too.",
        "With this design an interval alone was not enough: each path had to be significant.",
    ),
    Doubt.CURVE: (
        "The index is no finding here, since a curve fits as well as the interaction does.",
        "The index was not interpreted, since a curve fitted as well as the interaction did.",
    ),
    Doubt.CATEGORIES: (
        "One interval is not enough here: the categories do not clearly differ as a whole.",
        "No single index was interpreted, since the interaction as a whole was not significant.",
    ),
}
_NO_CAUSE = "Data like these fit other orders of the variables too, so they do not show cause."
_NO_CAUSE_AFTER_GROUPS = (
    "Data like these can fit as well with mediator and outcome swapped, so they do not show cause."
)


def reading(effects: Effects) -> Text:
    is_lagged = effects.equations.is_series and effects.equations.has_tested_route
    caution = _NO_CAUSE_AFTER_GROUPS if effects.equations.has_x_groups else _NO_CAUSE
    words = joined(
        _marked(effects, past=False),
        _finding(effects, past=False),
        _directions(effects, past=False) if effects.clear else _NOT_NONE,
        series_words(effects.equations.neediest.reported).of_each_path if is_lagged else "",
        _direct(effects, past=False),
        caution if effects.clear else "",
    )
    return Text("reading", words, Role.READING)


def paragraph(effects: Effects) -> Words:
    said = (each(effects, past=True) for each in (_marked, _finding, _directions, _direct))
    return joined(*said, _on_cause(effects))


def _on_cause(effects: Effects) -> str:
    if not effects.clear:
        return ""
    if effects.equations.has_x_groups:
        return "These data could fit as well if the outcome came first, so they do not show cause."
    return "Other orders of the variables could fit these data as well, so they do not show cause."


def method(effects: Effects) -> Words:
    equations, skipped = effects.equations, effects.draws.skipped
    held = f", adjusting for {listed(equations.covariates)}" if equations.covariates else ""
    moderator = equations.moderator
    return joined(
        say(
            "Paths were estimated by least squares (as in PROCESS model {model}){held}, and the "
            "{level} intervals of indirect effects by the percentile method from {draws}{skipped}.",
            model=str(equations.options.process_model),
            held=held,
            level=level_words(effects.confidence),
            draws=effects.draws.description,
            skipped=f" ({skipped:,} more could not be fitted)" if skipped else "",
        ),
        f"Low and high {moderator.name} were its 16th and 84th percentiles."
        if moderator and moderator.variable.is_continuous
        else "",
    )


def brief(effects: Effects) -> Words:
    """A clause on which indirect effects there are."""
    if len(effects.indirect) == 1:
        return figures_of(effects.indirect[0], effects.confidence)
    is_plain = len(effects.plain) == 1
    names = [f"the route through {e.through}" if is_plain else e.name for e in effects.clear]
    if len(effects.moderated) == 1:
        [varying] = effects.moderated
        names = [f"the {index.condition}" for index in varying.indices if index.is_clear]
        names += [f"the effect {e.condition}" for e in varying.conditional if e.is_clear]
    if not names:
        return "no significant indirect effect"
    return f"a significant result for {listed(names, MOST_SPELLED_OUT)}"


def _told_first(effects: Effects) -> list[Indirect | Path]:
    """What the user has marked, unless it is the one effect that the finding begins with."""
    usual = [index for own in effects.moderated for index in own.indices] or effects.indirect
    return [] if (asked := marked(effects)) == usual and not usual[1:] else asked


def _marked(effects: Effects, past: bool) -> Words:
    return joined(*(_by_itself(effects, each, past) for each in _told_first(effects)))


def _by_itself(effects: Effects, what: Indirect | Path, past: bool) -> Words:
    fields: dict[str, Words] = {"is": "was" if past else "is"}
    if isinstance(what, Path):
        is_tested, is_clear = what.estimate.is_tested, what.is_claimed
        subject = _PATHS.get(what.letter, "The path from {x} to {y}")
        fields |= {"y": what.target, "figures": figures_with_limits(what, effects.confidence)}
    else:
        is_tested, is_clear = what.is_tested, what.is_clear
        is_index = any(what in own.indices for own in effects.moderated)
        subject = _INDEX if is_index else "The indirect relation of {x} to {y} through {m} {at}"
        fields |= {
            "y": in_prose(effects.equations.frame.outcome.name),
            "m": "all the mediators" if what.is_total else what.through,
            "at": what.condition,
            "figures": figures_of(what, effects.confidence, "index" if is_index else ""),
        }
        subject = subject if what.condition else subject.removesuffix(" {at}")
    is_of_x = what.source in (path.source for path in effects.equations.direct)
    fields["x"] = predictor_name(effects.equations, what.source) if is_of_x else what.source
    sign = "positive" if what.estimate.value > 0 else "negative"
    verdict = f"{sign} and significant" if is_clear else "not significant"
    return say(f"{subject} {{is}} {verdict} ({{figures}}).", **fields) if is_tested else ""


def _finding(effects: Effects, past: bool) -> Words:
    equations = effects.equations
    if not equations.has_tested_route:
        return say(_UNTESTED[past], x=equations.x.name, y=equations.frame.outcome.name)
    if effects.moderated:
        return joined(moderated_finding(effects, past), _doubts(effects, past))
    if len(effects.plain) <= (1 if equations.options.is_chain else MOST_SPELLED_OUT):
        each = (_finding_for(effects, own, past) for own in effects.plain if own[0].is_tested)
        return joined(*each, _doubts(effects, past))
    total, clear = sum(map(len, equations.routes)), len(effects.clear)
    return say(
        "All {all} indirect effects of the categories of {x} on {y} {are} significant."
        if clear == total
        else "Of the {all} indirect effects of the categories of {x} on {y}, {clear} {are} "
        "significant.",
        all=in_words(total),
        x=equations.x.name,
        y=equations.frame.outcome.name,
        clear=in_words(clear) if clear else "none",
        are=verb_for(clear, past),
    )


def _doubts(effects: Effects, past: bool) -> Words:
    """Say why an interval that leaves out 0 is no finding."""
    met = {
        effect.doubt
        for effect in effects.indirect
        if effect.is_tested and effect.estimate.excludes_zero
    }
    return joined(*(sentences[past] for doubt, sentences in _DOUBTS.items() if doubt in met))


def _finding_for(effects: Effects, of_column: Sequence[Indirect], past: bool) -> Words:
    own = [effect for effect in of_column if not effect.is_total]
    clear, unclear = [e for e in own if e.is_clear], [e for e in own if not e.is_clear]
    fields: dict[str, Words] = {
        "x": predictor_name(effects.equations, own[0].source),
        "y": in_prose(effects.equations.frame.outcome.name),
        "is": "was" if past else "is",
        "clear": _through(effects, clear, "and"),
        "unclear": _through(effects, unclear, "or"),
    }
    if clear:
        rest = ", but not significantly through {unclear}." if unclear else "."
        return say("{x} {is} indirectly related to {y} through {clear}" + rest, **fields)
    denial = "There {is} no significant indirect relation of {x} to {y} through {unclear}."
    if of_column[0].is_total and of_column[0].is_clear:
        denial += " Through all of them together there {is} one ({total})."
        fields["total"] = figures_of(of_column[0], effects.confidence)
    return say(denial, **fields)


def _through(effects: Effects, each: Sequence[Indirect], conjunction: str) -> Words:
    """The mediators' names, with their figures while those are few."""
    if sum(len(effect.routes[0].paths) - 1 for effect in each) > _MOST_NAMED:
        routes, whole = len(effects.equations.routes[0]), "all" if conjunction == "and" else "any"
        return f"{whole if len(each) == routes else len(each)} of the {routes} routes"
    named: list[Words] = [effect.through for effect in each]
    if len(each) <= MOST_SPELLED_OUT:
        named = [
            e.through
            if e in _told_first(effects)
            else say(
                "{name} ({figures})", name=e.through, figures=figures_of(e, effects.confidence)
            )
            for e in each
        ]
    return in_a_list(named, conjunction)


def _directions(effects: Effects, past: bool) -> Words:
    """Which way each clear route runs, while they are few."""
    if effects.moderated or len(effects.clear) >= MOST_SPELLED_OUT:
        return ""
    return joined(*(_direction(effects.equations, effect, past) for effect in effects.clear))


def _direction(equations: Equations, effect: Indirect, past: bool) -> Words:
    def way(path: Path) -> str:
        return "higher" if path.value > 0 else "lower"

    a, *onward = effect.routes[0].paths
    verb, goes = ("was", "went") if past else ("is", "goes")
    first, link = f"Higher {a.source} {goes} with {way(a)} {a.target}", "with"
    if equations.has_x_groups:
        who = increment_of(a.predictor.factors[0]).who
        first, link = f"{a.target} {verb} {way(a)} {who}", f"{goes} with"
    *middle, last = (f"higher {path.source} {link} {way(path)} {path.target}" for path in onward)
    return f"{', '.join([first, *middle])}, and {last}."


def _direct(effects: Effects, past: bool) -> Words:
    equations = effects.equations
    direct = [path for path in equations.direct if not path.is_of_one_case]
    stated = [*direct, *(product for path in direct for product in path.products)]
    if len(direct) > MOST_SPELLED_OUT or not all(path.estimate.is_tested for path in stated):
        return ""
    if all(path in _told_first(effects) for path in direct):
        return ""
    if effects.conditional_direct:
        return moderated_direct(effects, past)
    clear = [path for path in direct if path.is_claimed]
    remains = "remained" if past else "remains"
    if not clear:
        verdict = f"no significant direct relation {remains}"
    elif len(equations.direct) == 1:
        sign = "positive" if clear[0].value > 0 else "negative"
        verdict = f"a {sign} direct relation {remains}"
    else:
        verdict = f"a direct relation {remains} for {listed(path.source for path in clear)}"
    tested = (*direct, *equations.whole) if len(equations.direct) == 1 else ()
    tests = map(figures_of_path, tested)
    return say(
        "{held}, {verdict}.",
        held=held_constant(equations),
        verdict=joined(verdict, joined(*tests, between=", against a total of "), between=", "),
    )
