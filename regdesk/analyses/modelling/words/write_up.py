"""A model as APA 7 reports it: paragraphs that lead with the finding, and its figure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import isnan

from regdesk.analyses.common.evidence import interval_words, level_words, p_words
from regdesk.analyses.modelling.effect_plots import COEFFICIENT_PLOT
from regdesk.analyses.modelling.effects import moderation_figures
from regdesk.analyses.modelling.words.curves import reported_curve
from regdesk.analyses.modelling.words.headline import (
    accounted_for,
    all_predictors,
    detectable_words,
    in_time,
)
from regdesk.analyses.modelling.words.inference import changed_words, method_words
from regdesk.analyses.modelling.words.interactions import (
    dependence_words,
    doubt_words,
    region_words,
    slopes_words,
)
from regdesk.analyses.modelling.words.phrasing import (
    statistic_words,
    term_names,
    variable_names,
    whole_percent,
)
from regdesk.analyses.modelling.words.reading import turning_words
from regdesk.analyses.modelling.words.reported import reported_term, step_of
from regdesk.analyses.modelling.words.sizes import (
    change_words,
    expected_words,
    increment_of,
    verb_of,
)
from regdesk.data.phrases import listed, plural
from regdesk.models.coding import CodedTerm, Factor
from regdesk.models.conclusions import BlockChange, Conclusions
from regdesk.models.curves import curves_in
from regdesk.models.fitted import Fitted
from regdesk.models.inference import PER_CENT
from regdesk.models.interactions import Interaction, interactions_in, johnson_neyman
from regdesk.models.model import Model
from regdesk.models.variables import knot_names
from regdesk.results.figure import Figure
from regdesk.results.model_set import share_of_variance, shown
from regdesk.results.wording import Emphasis, Part, Words, joined, say

_MOST_SIZED = 2
"""The table has the rest, and prose must not repeat it row by row."""


def paragraphs(
    model: Model, findings: Words, predicted: Words, methods: Sequence[Words]
) -> tuple[Words, ...]:
    """`findings` and `methods` are the family's own sentences."""
    conclusions, fitted = model.conclusions, model.reported
    # Whoever puts an interaction or a curve in a model is asking about that, so it leads.
    splines = (words for curve in curves_in(conclusions) for words in reported_curve(curve))
    products = joined(*_interactions(conclusions), *_curves(conclusions), *splines)
    alone = _lone_predictor(conclusions)
    whole = joined(alone or joined(*_whole_model(conclusions)), findings)
    has_slopes = any(conclusions.finds(t) for t in interactions_in(fitted))
    effects = joined(
        *(() if alone else _main_effects(conclusions)),
        detectable_words(conclusions) if _tests_terms(conclusions) else "",
        predicted,
    )
    how = joined(
        *_methods(fitted),
        *methods,
        "" if missing_values(model) else method_words(model),
        changed_words(model) if model.is_superseded else "",
    )
    if has_slopes:
        found = products, joined(whole, effects)
    elif products or findings or fitted.earlier or fitted.effect.is_ratio:
        found = joined(products, whole), effects
    else:
        found = joined(whole, effects), ()
    return tuple(filter(None, (*found, how)))


def figure(conclusions: Conclusions, fit: Figure | None) -> Figure | None:
    """The picture of the finding. One of the coefficients would only repeat the table.

    A series' plain fit is not its finding, and may even slope the other way.
    """
    fitted = conclusions.fitted
    moderation = next(iter(interactions_in(fitted).values()), None)
    if moderation is None:
        return fit if fit and fit.key != COEFFICIENT_PLOT and not fitted.in_levels else None
    by = variable_names((moderation.focal, *moderation.moderators))
    note = say(
        "Lines show the model’s predictions, with {level} confidence intervals.",
        level=level_words(conclusions.confidence),
    )
    return replace(
        next(moderation_figures(conclusions, moderation)),
        title=f"{fitted.frame.outcome.own.name} by {by}",
        caption=note if conclusions.is_tested else "",
    )


def all_clear(model: Model) -> str:
    which = (
        "The other checks"
        if method_words(model) and not missing_values(model)
        else "Checks of the assumptions"
    )
    return f"{which} showed nothing that would change these conclusions."


def missing_values(model: Model) -> Words:
    return method_words(model) if model.inference.imputations else ""


def _tests_terms(conclusions: Conclusions) -> bool:
    # Through the origin, a slope's sign is not that of the association.
    return conclusions.is_tested and conclusions.fitted.frame.spec.intercept


def _lone_predictor(conclusions: Conclusions) -> Words:
    """With one coefficient, its test and the model's are the same, so one sentence has both."""
    fitted = conclusions.fitted
    if fitted.r_squared is None or len(fitted.predictors) != 1 or not _tests_terms(conclusions):
        return ""
    [(term, [index])] = fitted.indices.items()
    if term.is_product or isnan(p := conclusions.p_of(term)):
        return ""
    names = term.variables[0].own.name, fitted.explained
    unclear = ("{} was not significantly associated with {}".format(*names),)
    clause = (
        _effect(conclusions, term)
        if conclusions.is_clear(p)
        else unclear + _figures(conclusions, index)
    )
    ends = conclusions.r_squared_interval
    share = say(
        "The model accounted for {share} of the {variance}, *R*² = {r2}{ends}.",
        variance="variance within groups" if fitted.frame.groups else "variance",
        share=whole_percent(fitted.r_squared),
        r2=share_of_variance(fitted.r_squared),
        ends=interval_words(*ends, conclusions.confidence) if ends else "",
    )
    return joined(_sentence(clause), share)


def _whole_model(conclusions: Conclusions) -> Iterator[Words]:
    fitted, overall = conclusions.fitted, conclusions.overall
    if not fitted.variables:
        return
    together = " together" if len(fitted.variables) > 1 else ""
    clear, is_stepped = conclusions.is_clear(overall.p), len(conclusions.changes) > 1
    # A lone curve's test is the model's, and has been given already.
    is_told = len(fitted.terms) == 1 and next(iter(fitted.terms)).is_curve
    if fitted.r_squared is None and (is_told or isnan(overall.p)):
        yield f"The model was {fitted.kind}."
    elif fitted.r_squared is None:
        if conclusions.picked_variables and fitted.effect.is_ratio:
            yield _chances(conclusions)
        yield say(
            "{opening} {who}{together} {verb} {y}{test}.",
            opening=in_time(fitted) or f"In {fitted.kind},",
            who=all_predictors(fitted, "the"),
            together=together,
            verb="predicted" if clear else "did not significantly predict",
            y=fitted.explained,
            test=statistic_words(overall),
        )
    else:
        ends = conclusions.r_squared_interval
        yield say(
            "{who}{together} accounted for {share} of the {what}{doubt}, *R*² = {r2}{ends}{test}.",
            who="The final model" if is_stepped else all_predictors(fitted),
            together="" if is_stepped else together,
            share=whole_percent(fitted.r_squared),
            what=accounted_for(fitted),
            doubt="" if clear or isnan(overall.p) else ", which was not statistically significant",
            r2=share_of_variance(fitted.r_squared),
            ends=interval_words(*ends, conclusions.confidence) if ends else "",
            test=statistic_words(overall),
        )
    yield from _blocks(conclusions)


def _chances(conclusions: Conclusions) -> Words:
    clause = expected_words(conclusions, conclusions.leading_variable, written=True)
    held = "The {clause}, with the other predictors at their averages."
    template = plural(len(conclusions.fitted.variables), "The {clause}.", held)
    return say(template, clause=clause) if clause else ""


def _blocks(conclusions: Conclusions) -> Iterator[Words]:
    """What each step added, but for an interaction that has had its own sentence."""
    told = [{term} for term in _reported_interactions(conclusions)]
    for index, (before, change) in enumerate(pairwise(conclusions.changes)):
        is_last = change is conclusions.changes[-1]
        if not (is_last and {predictor.term for predictor in change.added} in told):
            improved = conclusions.is_clear(change.test.p) or isnan(change.test.p)
            yield say(
                "{adding} {names}{to} {verb} the model{test}.",
                adding="Then adding" if index else "Adding",
                names=term_names(change.added, 5),
                to="" if index else f" to {term_names(before.added, 5)}",
                verb="improved" if improved else "did not significantly improve",
                test=block_change_words(change),
            )


def block_change_words(change: BlockChange) -> Words:
    share = (
        "" if change.share is None else say(", Δ*R*² = {r2}", r2=share_of_variance(change.share))
    )
    return joined(share, statistic_words(change.test), between="")


def _reported_interactions(conclusions: Conclusions) -> dict[CodedTerm, Interaction]:
    found = list(interactions_in(conclusions.fitted).items())[: _MOST_SIZED + 1]
    return {term: moderation for term, moderation in found if not isnan(conclusions.p_of(term))}


def _interactions(conclusions: Conclusions) -> Iterator[Words]:
    fitted = conclusions.fitted
    for term, moderation in _reported_interactions(conclusions).items():
        clear = conclusions.finds(term)
        if doubt := doubt_words(conclusions, term, past=True):
            yield doubt
            continue
        verb = "depended" if clear else "did not significantly depend"
        clause = dependence_words(fitted, moderation, verb)
        last = conclusions.changes[-1]
        is_last_step = len(conclusions.changes) > 1 and {p.term for p in last.added} == {term}
        test = block_change_words(last) if is_last_step else _test_words(conclusions, term)
        yield say("The {clause}{test}.", clause=clause, test=test)
        if clear:
            yield slopes_words(conclusions, moderation, past=True)
            region = johnson_neyman(fitted, moderation, conclusions.level)
            if region and region.focal is moderation.focal:
                yield region_words(region, "was", "slope")


def _test_words(conclusions: Conclusions, term: CodedTerm) -> Words:
    first, *more = conclusions.fitted.indices[term]
    return statistic_words(conclusions.term_tests[term]) if more else _figures(conclusions, first)


def _main_effects(conclusions: Conclusions) -> Iterator[Words]:
    fitted = conclusions.fitted
    if not _tests_terms(conclusions):
        return
    tested = {t: p for t in fitted.terms if not isnan(p := conclusions.p_of(t))}
    products = [term for term in tested if term.is_product and conclusions.finds(term)]
    plain = [t for t in tested if not t.is_product and not any(map(t.is_part_of, products))]
    plain = [term for term in plain if not term.is_curve]
    doubts = [term for term in plain if conclusions.doubt_of(term)]
    plain = [term for term in plain if term not in doubts]
    clear = [term for term in plain if conclusions.finds(term)]
    clear.sort(key=lambda term: (-term.block, tested[term]))
    for index, term in enumerate(clear[:_MOST_SIZED]):
        held = "With the other predictors held constant," if len(fitted.variables) > 1 else ""
        yield _sentence(joined("" if index else held, _effect(conclusions, term)))
    unclear = [term for term in plain if term not in clear] if len(fitted.variables) > 1 else []
    # As on the page, a variable counts if it does so together with its products.
    jointly = [term for term in unclear if term.variables[0] in conclusions.clear_variables]
    if clear or products or conclusions.is_clear(conclusions.overall.p):
        yield _others(clear[_MOST_SIZED:], [term for term in unclear if term not in jointly])
    yield from (doubt_words(conclusions, term, past=True) for term in doubts[:_MOST_SIZED])
    if untested := [term.name for term in fitted.terms if term not in tested]:
        yield (
            f"The design allowed no test of {listed(untested, 6)}." if fitted.r_squared != 1 else ""
        )
    for variable in (term.variables[0] for term in jointly):
        yield say(
            "{name} was significant only when tested jointly with its higher-order terms, {p}.",
            name=variable.own.name,
            p=p_words(conclusions.p_by_variable[variable]),
        )


def _others(clear: Sequence[CodedTerm], unclear: Sequence[CodedTerm]) -> str:
    def being(terms: Sequence[CodedTerm], how: str) -> tuple[str, str]:
        names = variable_names((term.variables[0] for term in terms), 10)
        if len(terms) == 1:
            return f"{names} was {how}", "a significant predictor"
        return f"{names} were {how}", "significant predictors"

    if not clear:
        return "{} {}.".format(*being(unclear, "not")) if unclear else ""
    but = f", but {being(unclear, 'not')[0]}" if unclear else ""
    return "{} {}{}.".format(*being(clear, "also"), but)


def _sentence(clause: Words) -> Words:
    """Only our own "the" gains a capital: a variable's name stays as it is."""
    first, *rest = joined(clause)
    is_ours = isinstance(first, str) and first.startswith("the ")
    return (f"T{str(first)[1:]}" if is_ours else first, *rest, ".")


def _curves(conclusions: Conclusions) -> Iterator[Words]:
    """One sentence on each variable that has powers, from its highest significant one."""
    fitted = conclusions.fitted
    powers = [t for t in fitted.terms if t.is_product and len(set(t.variables)) == 1]
    powers = [t for t in powers if _tests_terms(conclusions) and not isnan(conclusions.p_of(t))]
    for variable in dict.fromkeys(term.variables[0] for term in powers):
        own = [term for term in powers if term.variables[0] is variable]
        clear = [term for term in own if conclusions.finds(term)]
        term = clear[-1] if clear else own[0]
        if doubt := doubt_words(conclusions, term, past=True):
            yield doubt
            continue
        yield say(
            "The relation of {x} with {y} was {curved}; for {name}{test}.",
            x=variable.own.name,
            y=fitted.explained,
            curved="curved" if clear else "not significantly curved",
            name=term.name,
            test=_test_words(conclusions, term),
        )
        if clear:
            yield turning_words(conclusions, variable)


def _effect(conclusions: Conclusions, term: CodedTerm) -> Words:
    """One clause on a term: its size, or for several coefficients its test and the clearest."""
    fitted, effects = conclusions.fitted, conclusions.effects
    indices = fitted.indices[term]
    index = min(indices, key=lambda i: effects.p[i])
    parameter = fitted.parameters[index]
    assert parameter.predictor is not None
    size = _size(conclusions, index, parameter.predictor.factors[0])
    if len(indices) == 1 and not fitted.aliased_with(parameter.predictor):
        return size
    outcome, test = fitted.explained, statistic_words(conclusions.term_tests[term])
    whole = say("{y} differed by {name}{test}", y=outcome, name=term.name, test=test)
    is_plain = conclusions.is_clear(effects.p[index]) and not fitted.aliased_with(
        parameter.predictor
    )
    return joined(whole, size if is_plain else "", between="; most clearly, ")


def _size(conclusions: Conclusions, index: int, factor: Factor) -> Words:
    fitted, term = conclusions.fitted, reported_term(conclusions, index)
    increment, variable = increment_of(factor, "was"), factor[0]
    subject = fitted.subject(fitted.parameters[index].equation)
    figures = _figures(conclusions, index)
    if fitted.effect is PER_CENT:
        change = change_words(fitted, increment.units * term.value)
    elif not variable.is_continuous:
        more = "greater" if fitted.effect.is_ratio else "higher"
        change = more if term.value > 0 else "lower"
    elif fitted.effect.is_ratio:
        return (
            f"{subject} {'rose' if term.value > 0 else 'fell'} with {variable.own.name}",
            *figures,
        )
    else:
        way = "positively" if term.value > 0 else "negatively"
        return (f"{variable.own.name} was {way} associated with {subject}", *figures)
    return joined(subject, verb_of(fitted, past=True), change, increment.who) + figures


def _figures(conclusions: Conclusions, index: int) -> tuple[Part, ...]:
    """Return the table's own figures, to the same decimals."""
    effect, term = conclusions.fitted.effect, reported_term(conclusions, index)
    per = f" per {step.step}" if (step := step_of(conclusions.fitted, index)) else ""
    figure = partial(shown, term, as_ratio=effect.is_ratio)
    symbol = Emphasis(effect.ratio_symbol or "B", italic=True)
    said = say(", {symbol} = {b}{per}", symbol=symbol, b=figure(term.value), per=per)
    if not isnan(term.low):
        level, low, high = level_words(conclusions.confidence), figure(term.low), figure(term.high)
        said += say(", {level} CI [{low}, {high}]", level=level, low=low, high=high)
    return said if isnan(term.p) else (*said, ", ", *p_words(term.p))


def _methods(fitted: Fitted) -> Iterator[Words]:
    frame = fitted.frame
    if logged := [v for v in (frame.outcome, *fitted.variables) if v.unlogged]:
        names = listed(variable.base_name for variable in logged)
        yield f"{names} {'was' if len(logged) == 1 else 'were'} log-transformed."
    for variable in (v for v in fitted.variables if v.spline):
        name, knots = variable.own.name, listed(knot_names(variable))
        yield f"{name} was modelled as a restricted cubic spline with knots at {knots}."
    if centred := [variable.name for variable in fitted.variables if variable.centre]:
        yield f"{listed(centred)} {'was' if len(centred) == 1 else 'were'} mean-centred."
    if absorbed := [frame.predictors[j].name for j in fitted.aliased if frame.is_absorbed(j)]:
        yield f"Comparing within groups allowed for {listed(absorbed, 6)}, with no coefficient."
    if dropped := [frame.predictors[j].name for j in fitted.aliased if not frame.is_absorbed(j)]:
        yield f"{listed(dropped)} could not be estimated, being constant or redundant."
    if carriers := [p.name for p in fitted.predictors if fitted.aliased_with(p)]:
        yield f"That part is included in {listed(carriers, 6)}."
