"""The results as APA 7 asks for them: a paragraph, and one table for all the steps."""

from collections.abc import Iterator
from math import isnan

import numpy as np

from regdesk.analyses.common.evidence import (
    WRITE_UP,
    bounded,
    interval_words,
    is_significant,
    level_words,
    p_words,
    percent,
    significance,
)
from regdesk.analyses.option import Method
from regdesk.analyses.regression.coding import CodedTerm
from regdesk.analyses.regression.headings import cells, used
from regdesk.analyses.regression.model import Model, Step
from regdesk.analyses.regression.tables.effects import moderations, slopes_of
from regdesk.analyses.regression.tables.summary import block_changes
from regdesk.analyses.regression.words.phrasing import Account, f_words, term_names
from regdesk.analyses.regression.words.term_readings import at_zero, conditions_of
from regdesk.data.phrases import counted, listed
from regdesk.results.blocks import Role, Text
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.linear.inference import part_correlations

B, SE = Heading("B", form=Form.ESTIMATE), Heading("SE", form=Form.ESTIMATE)
BETA, SR2 = Heading("β", form=Form.BOUNDED), Heading("sr²", form=Form.BOUNDED)
P = Heading("p", form=Form.P)
R2, R2_CHANGE = Heading("R²", form=Form.BOUNDED), Heading("ΔR²", form=Form.BOUNDED)

_MOST_REPORTED = 10


def apa_paragraph(account: Account) -> Text:
    words = joined(
        _design(account.model),
        *_cases(account.model),
        *_methods(account),
        *_steps(account.model),
        _final(account),
        *_coefficients(account),
        *_simple_slopes(account),
        *account.caveats,
    )
    return Text("apa", words, Role.READING, WRITE_UP)


def apa_table(account: Account) -> Table:
    model = account.model
    spanner = f"{account.confidence:g}% CI for B"
    ends = Heading("LL", spanner, Form.ESTIMATE), Heading("UL", spanner, Form.ESTIMATE)
    changes = block_changes(model)
    several = len(changes) > 1
    rows = []
    for number, (step, change) in enumerate(changes.items(), 1):
        for i, (label, row) in enumerate(_lines(step, ends, account.options.level)):
            if not i:
                row |= {R2: step.fit.r_squared} | ({R2_CHANGE: change.share} if several else {})
            rows.append(Row((f"Step {number}", label)[not several :], row))
    tests = (
        say("Step {n}: {test}.", n=str(number), test=f_words(change.test, "Δ" * (number > 1)))
        for number, change in enumerate(changes.values(), 1)
        if not isnan(change.test.f)
    )
    overall = model.inference.overall
    note = joined(
        *_cases(model),
        say("CI = confidence interval; *LL* = lower limit; *UL* = upper limit;"),
        say("*sr*² = squared semipartial correlation."),
        *_methods(account),
        *(tests if several else [] if isnan(overall.f) else [say("{f}.", f=f_words(overall))]),
    )
    return Table(
        "apa table",
        f"Regression Results for {model.outcome.name}",
        ("Step", "Predictor")[not several :],
        used((B, *ends, SE, BETA, P, SR2, R2, R2_CHANGE), rows),
        tuple(rows),
        notes=(note,),
        apa=True,
    )


def _lines(
    step: Step, ends: tuple[Heading, Heading], level: float
) -> Iterator[tuple[str, dict[Heading, Value]]]:
    fit, found = step.fit, step.inference.coefficients
    lines = zip(found.values, *found.interval(level), found.errors, found.p, strict=True)
    shares = part_correlations(fit) ** 2
    for j, (label, line) in enumerate(zip(step.labels, lines, strict=True), -fit.intercepts):
        row: dict[Heading, Value] = {**cells((B, *ends, SE, P), *line)}
        if j < 0:
            yield "Constant", row
        else:
            yield label, row | cells((BETA, SR2), fit.betas[j], shares[j])


def _design(model: Model) -> str:
    changes = block_changes(model).values()
    kind = "simple" if len(model.last.terms) == 1 else "multiple"
    names = term_names(model.predictors, 15)
    if len(changes) > 1:
        kind = "hierarchical"
        steps = enumerate(changes, 1)
        names = ", then ".join(f"{term_names(c.added, 15)} (Step {n})" for n, c in steps)
    return f"A {kind} linear regression predicted {model.outcome.name} from {names}."


def _cases(model: Model) -> Iterator[Words]:
    data, n = model.data, Number(model.fit.n, Form.COUNT)
    kept = data.row_count if data.filter is None else int(np.count_nonzero(data.filter.keeps))
    included = int(np.count_nonzero(data.included))
    reasons = listed(dict.fromkeys(filter(None, data.excluded.values())), 4)
    weighted = model.weights or model.frequency
    losses = (
        (data.row_count - kept, f"filtered out (kept: {data.filter and data.filter.description})"),
        (kept - included, "excluded" + (f" ({reasons})" if reasons else "")),
        (
            included - len(model.rows),
            "dropped for missing values"
            + (" or a weight that was not positive" if weighted else ""),
        ),
    )
    lost = listed(f"{c:,} {'was' if c == 1 else 'were'} {how}" for c, how in losses if c)
    total = counted(data.row_count, "row" if model.frequency else "case")
    by = f", weighted by the frequencies in {model.frequency.name}" if model.frequency else ""
    if lost:
        yield say("Of {total}, {lost}, leaving *N* = {n}{by}.", total=total, lost=lost, n=n, by=by)
    else:
        yield say("All cases were complete (*N* = {n}{by}).", n=n, by=by)


def _methods(account: Account) -> Iterator[Words]:
    model, options = account.model, account.options
    if model.weights:
        yield f"Cases were weighted by {model.weights.name} (weighted least squares)."
    if not model.fit.intercepts:
        yield say("The model had no constant, so *R*² is uncentred.")
    if centred := [variable.name for variable in model.variables if variable.centre]:
        yield f"{listed(centred)} {'was' if len(centred) == 1 else 'were'} mean-centred."
    if dropped := [model.candidates[j].name for j in model.aliased]:
        yield f"{listed(dropped)} could not be estimated, being constant or redundant."
    if bearers := [p.name for j, p in enumerate(model.predictors) if model.aliased_with(j)]:
        yield f"That part is included in {listed(bearers, 6)}."
    if model.selected:
        methods = dict.fromkeys(m.value for m in model.methods.values() if m is not Method.ENTER)
        limits = (
            (Method.BACKWARD, "entry at *p* ≤ {p}", options.entry),
            (Method.FORWARD, "removal at *p* ≥ {p}", options.removal),
        )
        rules = (say(t, p=Number(p, Form.P)) for other, t, p in limits if {*methods} != {other})
        yield say(
            "Predictors were chosen by {methods} selection ({rules}), so results are optimistic.",
            methods=listed(methods),
            rules=joined(*rules, between=", "),
        )
    kind = "heteroscedasticity-consistent (HC3)" if model.inference.robust else "conventional"
    yield f"Standard errors are {kind}."


def _steps(model: Model) -> Iterator[Words]:
    changes = block_changes(model)
    if len(changes) == 1:
        return
    for number, (_, share, test) in enumerate(changes.values(), 1):
        yield say(
            "Step {n} accounted for {further}{share} of the variance, {delta}*R*² = {r2}{test}.",
            n=str(number),
            further="a further " * (number > 1),
            share=percent(share),
            delta="Δ" * (number > 1),
            r2=bounded(share),
            test="" if isnan(test.f) else say(", {f}", f=f_words(test, "Δ" * (number > 1))),
        )


def _final(account: Account) -> Words:
    model, found = account.model, account.population
    fit = model.fit
    name = "The final model" if len(model.steps) > 1 else "The model"
    if fit.perfect:
        return say(
            "{name} fitted perfectly, *R*² = {r2}, so no tests apply.", name=name, r2=bounded(1)
        )
    test = model.inference.overall
    return say(
        "{name} accounted for {share} of the {what}, *R*² = {r2}{interval}, adjusted *R*² = "
        "{adjusted}, and was {significant}, {test}.",
        name=name,
        share=percent(fit.r_squared),
        what="variance" if fit.intercepts else "variation about zero",
        r2=bounded(fit.r_squared),
        interval=interval_words(found.low, found.high, account.confidence) if found else "",
        adjusted=bounded(fit.adjusted_r_squared),
        significant=significance(test.p, account.confidence),
        test=f_words(test),
    )


def _coefficients(account: Account) -> Iterator[Words]:
    step = account.model.last
    if step.fit.perfect:
        return
    terms = list(step.terms)
    if len(terms) > _MOST_REPORTED:
        strongest = sorted(terms, key=lambda term: step.inference.joint(step.terms[term]).p)
        terms = [term for term in terms if term in strongest[:_MOST_REPORTED]]
        yield say("The {n} predictors with the smallest *p* values follow.", n=str(len(terms)))
    if len(step.terms) > 1:
        yield "Each coefficient is adjusted for the other predictors."
    if account.bootstrap:
        yield say(
            "Bias-corrected and accelerated (BCa) {level} intervals are from {n} resamples.",
            level=level_words(account.confidence),
            n=f"{len(account.bootstrap.shifts):,}",
        )
    for term in terms:
        yield from _term(account, term)


def _term(account: Account, term: CodedTerm) -> Iterator[Words]:
    model = account.model
    places, outcome = model.last.terms[term], model.outcome.name
    others = conditions_of(term, [other for other in model.last.terms if term.is_part_of(other)])
    mixed = any(map(model.aliased_with, places))
    where = f" where {at_zero(others)}" if others and not mixed else ""
    test = model.inference.joint(places)
    clear = is_significant(test.p, account.confidence)
    # Without a constant, a slope's sign is not that of the association.
    if term.is_product or mixed or not model.fit.intercepts:
        kind = "interaction" if len(set(term.variables)) > 1 else "term"
        claim = say(
            "The {name} {kind} was {significant}{where}",
            name=term.name,
            kind=kind,
            significant=significance(test.p, account.confidence),
            where=where,
        )
    elif term.is_category:
        differed = "differed" if clear else "did not differ significantly"
        claim = (f"{outcome} {differed} by {term.name}{where}",)
    else:
        way = "positively" if model.fit.betas[places[0]] > 0 else "negatively"
        related = way if clear else "not significantly"
        claim = (f"{term.name} was {related} associated with {outcome}{where}",)
    lines = [(model.predictors[j].label, _statistics(account, j)) for j in places[:_MOST_REPORTED]]
    if len(places) == 1 and lines[0][0] == term.name:
        yield say("{claim}, {figures}.", claim=claim, figures=lines[0][1])
        return
    each = (say("for {label}, {figures}", label=label, figures=figures) for label, figures in lines)
    joint = say(", {f}", f=f_words(test)) if len(places) > 1 else ""
    yield say("{claim}{joint}; {each}.", claim=claim, joint=joint, each=joined(*each, between="; "))


def _simple_slopes(account: Account) -> Iterator[Words]:
    model = account.model
    if model.fit.perfect or not account.options.simple_slopes:
        return
    for moderation in moderations(model):
        labels, found = slopes_of(model, moderation)
        if len(labels) > _MOST_REPORTED:
            continue
        low, high = found.interval(account.options.level)
        each = (
            say(
                "{what} at {where}, *B* = {b}{interval}, {p}",
                what=what,
                where=where,
                b=Number(float(found.values[i]), Form.ESTIMATE),
                interval=interval_words(
                    float(low[i]), float(high[i]), account.confidence, Form.ESTIMATE
                ),
                p=p_words(float(found.p[i])),
            )
            for i, (what, where) in enumerate(labels)
            if not isnan(found.p[i])
        )
        if lines := joined(*each, between="; "):
            kind = "effects" if moderation.focal.is_category else "slopes"
            yield say("The simple {kind} were: {lines}.", kind=kind, lines=lines)


def _statistics(account: Account, place: int) -> Words:
    fit, found = account.model.fit, account.model.inference.coefficients
    i, level = fit.intercepts + place, account.options.level
    low, high = found.interval(level)
    resampled: Words = ""
    if account.bootstrap:
        ends = [Number(float(end[i]), Form.ESTIMATE) for end in account.bootstrap.bca(level)]
        resampled = say(", BCa CI [{low}, {high}]", low=ends[0], high=ends[1])
    return say(
        "*B* = {b}{interval}{resampled}, *SE* = {error}, β = {beta}, *t*({df}) = {t}, {p}",
        b=Number(float(found.values[i]), Form.ESTIMATE),
        interval=interval_words(float(low[i]), float(high[i]), account.confidence, Form.ESTIMATE),
        resampled=resampled,
        error=Number(float(found.errors[i]), Form.ESTIMATE),
        beta=bounded(float(fit.betas[place])),
        df=Number(fit.df, Form.COUNT),
        t=Number(float(found.t[i])),
        p=p_words(float(found.p[i])),
    )
