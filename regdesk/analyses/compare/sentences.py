"""A comparison in plain words, and in APA's."""

import math
from collections.abc import Sequence

from regdesk.analyses.common.evidence import bounded, interval_words, level_words, p_words
from regdesk.analyses.common.f_tests import f_words
from regdesk.analyses.common.series import in_time
from regdesk.analyses.common.small_groups import ON_ONE_CASE
from regdesk.analyses.common.units import decimals_of, mean_words
from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.comparison import CLUSTERED, Comparison
from regdesk.analyses.compare.names import (
    as_noun,
    is_time,
    level_name,
    measure_name,
    occasion_names,
)
from regdesk.analyses.compare.samples import Arrangement, Samples
from regdesk.analyses.compare.tables import degrees
from regdesk.analyses.compare.testables import marked_sample_pairs, planned_pair
from regdesk.claims import Estimate
from regdesk.data.notation import number_text
from regdesk.data.phrases import listed
from regdesk.data.prose import GroupWords, in_prose
from regdesk.models.margins import MOST_PAIRED, Differences
from regdesk.results.blocks import Role, Text
from regdesk.results.model_set import share_of_variance
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.estimates import FTest
from regdesk.stats.rank_tests import RankTest

_D_SIZES = ((0.8, "large"), (0.5, "medium"), (0.2, "small"), (0.0, "very small"))
_ETA_SIZES = ((0.14, "large"), (0.06, "medium"), (0.01, "small"), (0.0, "very small"))
# Each pair is a sentence in the present, for the page, and in the past, for the write-up.
_DIFFERS_BY = "{outcome} differs by {group}", "{outcome} differed by {group}"
_ALIKE_BY = (
    "{outcome} does not clearly differ by {group}",
    "{outcome} did not differ significantly by {group}",
)
_HIGHER_IN = "{outcome} is higher {one} than {other}", "{outcome} was higher {one} than {other}"
_ALIKE_IN = (
    "{outcome} does not clearly differ between {one} and {other}",
    "{outcome} did not differ significantly between {one} and {other}",
)
_FALLS = "{outcome} falls from {one} to {other}", "{outcome} fell from {one} to {other}"
_RISES = "{outcome} rises from {one} to {other}", "{outcome} rose from {one} to {other}"
_UNCHANGED = (
    "{outcome} does not clearly change from {one} to {other}",
    "{outcome} did not change significantly from {one} to {other}",
)
_HIGHER = "{one} is higher than {other}", "{one} was higher than {other}"
_LOWER = "{one} is lower than {other}", "{one} was lower than {other}"
_ALIKE = (
    "{one} does not clearly differ from {other}",
    "{one} did not differ significantly from {other}",
)
_NO_PAIR = (
    "In {method} comparisons, no single pair differs significantly.",
    "In {method} comparisons, no single pair differed significantly.",
)
_MANY_PAIRS = (
    "{clear} of the {pairs} pairs differ, with {subject} highest for {high} and lowest for {low}",
    "{clear} of the {pairs} pairs differed, with {subject} highest for {high} and lowest for {low}",
)
_FEW_PAIRS = "{subject} is higher {clauses}", "{subject} was higher {clauses}"
_MOST_CLAUSES = 3
NOT_EQUAL = "That does not show that they are equal."


def reading(found: Comparison, effect: Estimate, options: Compare) -> Text:
    if math.isnan(found.stated_test.p):
        return Text("reading", _untestable(found, past=False), Role.READING)
    is_clear = found.is_clear(found.test)
    words = joined(
        planned_pairs(found, options, past=False),
        finding(found, effect, past=False),
        _size(found, effect) if is_clear else NOT_EQUAL,
        pairwise(found, past=False),
    )
    return Text("reading", words, Role.READING)


def _untestable(found: Comparison, past: bool) -> str:
    if found.rests_on_one_case:
        return ON_ONE_CASE[past].format(name=in_prose(found.samples.term))
    return f"The study's design allows no test of the means of {found.samples.outcome.name}."


def _size(found: Comparison, effect: Estimate) -> str:
    if found.is_lagged:
        return "That is apart from the trend, so it is not the difference between the means."
    steps = _ETA_SIZES if isinstance(found.test, FTest) else _D_SIZES
    size = next(word for least, word in steps if round(abs(effect.value), 2) >= least)
    return f"By the usual standards the effect is {size}."


def finding(found: Comparison, effect: Estimate, past: bool) -> Words:
    """The sentence that leads both the page and the write-up."""
    if math.isnan(found.stated_test.p):
        return _untestable(found, past)
    return joined(
        in_time(found.model.reported) if found.model else "", _tested(found, effect, past)
    )


def _tested(found: Comparison, effect: Estimate, past: bool) -> Words:
    samples, test = found.samples, found.test
    if isinstance(test, FTest):
        claim = _DIFFERS_BY if found.is_clear(test) else _ALIKE_BY
        return say(
            claim[past] + ", {test}{size}.",
            outcome=in_prose(samples.outcome.name),
            group=in_prose(samples.term),
            test=_statistic(found, test),
            size=_effect_size(found, effect, with_interval=True),
        )
    # Between groups and within a pair the higher comes first, so that every figure is positive.
    first, second = (1, 0) if test.value < 0 and len(samples.names) == 2 else (0, 1)
    test, effect = (each.times(-1 if first else 1) for each in (test, effect))
    size = _effect_size(found, effect, with_interval=past)
    return say("{claim}{size}.", claim=_difference(found, first, second, test, past), size=size)


def _difference(found: Comparison, first: int, second: int, test: Estimate, past: bool) -> Words:
    """A clause on one group less another, with its interval whether it is significant or not."""
    samples, is_clear = found.samples, found.is_clear(test)
    names = [_name(samples, index, is_second=index == second) for index in (first, second)]
    one, other = (
        joined(name if is_clear else as_noun(name), _described(found, index))
        for name, index in zip(names, (first, second), strict=True)
    )
    outcome = samples.outcome.name
    if samples.group:
        clear, unclear = _HIGHER_IN, _ALIKE_IN
    elif _occasions(samples):
        outcome = measure_name(samples.names)
        one, other = (other, one) if first else (one, other)
        clear, unclear = _RISES if first else _FALLS, _UNCHANGED
    else:
        clear, unclear = _HIGHER if test.value > 0 else _LOWER, _ALIKE
    return say(
        (clear if is_clear else unclear)[past] + ", a difference of {gap}{limits}, {test}",
        outcome=in_prose(outcome),
        one=one,
        other=other,
        gap=amount(test.value, samples),
        limits=_limits(test, found),
        test=_statistic(found, test),
    )


def planned_pairs(found: Comparison, options: Compare, past: bool) -> Words:
    """The pairs that the user has marked among three groups or more. Each is tested alone."""
    if found.samples.layout is not Arrangement.MANY_GROUPS:
        return ""
    said = []
    for pair in marked_sample_pairs(options, found.samples):
        high, low = pair if planned_pair(found, *pair).value > 0 else pair[::-1]
        if not math.isnan((test := planned_pair(found, high, low)).p):
            claim = _difference(found, high, low, test, past)
            said.append(say("In a planned comparison, {claim}.", claim=claim))
    return joined(*said)


def _occasions(samples: Samples) -> Sequence[str]:
    """Of a pair that is one measure, taken earlier and later: “pre” and “post”."""
    if samples.layout is not Arrangement.PAIR or not is_time("", samples.names):
        return ()
    return occasion_names(samples.names) or samples.names


def _name(samples: Samples, index: int, is_second: bool) -> str:
    if index == len(samples.names):
        return ""  # The value that one sample is tested against describes itself.
    if not samples.group:
        return in_prose((_occasions(samples) or samples.names)[index])
    words = group_words(samples)
    return (words.again if is_second else words.among)(samples.names[index])


def gist(found: Comparison, evidence: Words) -> Words:
    """Say which way a clear difference runs, for a page that has the figures in its table."""
    samples, test = found.samples, found.test
    means = [mean.value for mean in found.means]
    groups = [index for index in range(len(means)) if index not in found.lone]
    high, low = (pick(groups, key=means.__getitem__) for pick in (max, min))
    template = "{outcome} was highest {high} and lowest {low} ({evidence})."
    if isinstance(test, Estimate):
        high, low = (0, 1) if test.value > 0 else (1, 0)
        template = "{outcome} was higher {high} than {low} ({evidence})."
    if not samples.group:
        template = "{outcome} was above {value} ({evidence})."
        if high:
            template = "{outcome} was below {value} ({evidence})."
    return say(
        template,
        outcome=in_prose(samples.outcome.name),
        high=_name(samples, high, is_second=False),
        low=_name(samples, low, is_second=True),
        value=number_text(samples.against),
        evidence=evidence,
    )


def brief(found: Comparison) -> Words:
    """The test, with the size of one difference or the number of pairs that differ."""
    test = found.test
    if isinstance(test, Estimate):
        gap = amount(abs(test.value), found.samples)
        shown = _statistic(found, test.times(1 if test.value > 0 else -1))
        return say("a difference of {gap}, {test}", gap=gap, test=shown)
    clear, pairs = sum(map(found.is_clear, found.differences.values())), len(found.differences)
    return joined(
        _statistic(found, test),
        f"with {clear} of {pairs} pairs differing" if pairs else "",
        between=", ",
    )


def amount(value: float, samples: Samples) -> Number | str:
    """Means, SDs and differences share one precision."""
    return mean_words(value, samples.outcome, samples.described.pooled_sd)


def _limits(test: Estimate, found: Comparison) -> Words:
    return say(
        ", {level} CI [{low}, {high}]",
        level=level_words(found.confidence),
        low=amount(test.low, found.samples),
        high=amount(test.high, found.samples),
    )


def _effect_size(found: Comparison, effect: Estimate, with_interval: bool) -> Words:
    """As in ", d = 0.52". It is of the means, so a series has none."""
    if found.is_lagged:
        return ""
    said, form = say(", *d* = {d}", d=Number(effect.value)), Form.PLAIN
    if isinstance(found.test, FTest):
        said, form = say(", η² = {eta}", eta=share_of_variance(effect.value)), Form.BOUNDED
    limits = interval_words(effect.low, effect.high, found.confidence, form)
    return joined(said, limits if with_interval and found.is_independent else "", between="")


def group_words(samples: Samples) -> GroupWords:
    assert samples.group is not None
    return GroupWords.of(samples.group, samples.names)


def _described(found: Comparison, index: int) -> Words:
    samples = found.samples
    if index == len(samples.names):
        return (Number(samples.against, Form.ESTIMATE, decimals_of(samples.against, 6)),)
    if found.is_lagged:
        return ""
    means = samples.described
    sd = float(means.sds[index])
    n = Number(round(found.sizes[index if samples.group else 0]), Form.COUNT)
    return say(
        "(*M* = {mean}{sd}{n})",
        mean=amount(float(means.means[index]), samples),
        sd="" if math.isnan(sd) else say(", *SD* = {sd}", sd=amount(sd, samples)),
        # Where a person has several rows, their number is no number of people.
        n=say(", *n* = {n}", n=n) if samples.group and found.method is not CLUSTERED else "",
    )


def _statistic(found: Comparison, test: Estimate | FTest) -> Words:
    if isinstance(test, FTest):
        figure = f_words(test, df_decimals=2)
    else:
        figure = say("*t*({df}) = {t}", df=degrees(test.df), t=Number(test.t))
    return say("{whose}{figure}, {p}", whose=found.method.prefix, figure=figure, p=p_words(test.p))


def pairwise(found: Comparison, past: bool) -> Words:
    """Which groups differ, as far as a sentence can hold it."""
    samples = found.samples
    if samples.layout is not Arrangement.MANY_GROUPS or found.rests_on_one_case:
        return ""
    if not found.differences:
        return f"Pairs are not compared among more than {MOST_PAIRED} groups."
    names = [level_name(group_words(samples), name) for name in samples.names]
    pairs = differing(names, found.stated_differences, found.level, past)
    method = found.method.pairs
    if not pairs:
        return _NO_PAIR[past].format(method=method) if found.is_clear(found.test) else ""
    if found.is_clear(found.test):
        return say("In {method} comparisons, {pairs}.", method=method, pairs=pairs)
    return say("Even so, in {method} comparisons, {pairs}.", method=method, pairs=pairs)


def differing(names: Sequence[str], differences: Differences, level: float, past: bool) -> Words:
    """Return a clause on the pairs that differ, with their p. It is empty if none does."""
    clause = higher_than(names, differences, level, "the mean", past)
    ps = [test.p for test in differences.values() if test.is_significant(level)]
    return joined(clause, _largest_p(ps), between=", ") if clause else ""


def higher_than(
    names: Sequence[str], differences: Differences, level: float, subject: str, past: bool
) -> str:
    """As in “the mean is higher for A than for B and C”. It is empty if no pair differs."""
    clear = {
        pair if test.value > 0 else pair[::-1]
        for pair, test in differences.items()
        if test.is_significant(level)
    }
    if not clear:
        return ""
    above_first = [0.0, *(-differences[0, other].value for other in range(1, len(names)))]
    falling = sorted(range(len(names)), key=above_first.__getitem__, reverse=True)
    above: dict[tuple[int, ...], list[int]] = {}
    for high in falling:
        if lower := tuple(low for low in falling if (high, low) in clear):
            above.setdefault(lower, []).append(high)

    def named(indices: Sequence[int]) -> str:
        return listed((names[index] for index in indices), most=6)

    if len(above) > _MOST_CLAUSES:
        return _MANY_PAIRS[past].format(
            clear=len(clear),
            pairs=len(differences),
            subject=subject,
            high=named(falling[:1]),
            low=named(falling[-1:]),
        )
    clauses = [f"for {named(high)} than for {named(low)}" for low, high in above.items()]
    return _FEW_PAIRS[past].format(subject=subject, clauses=", and ".join(clauses))


def _largest_p(ps: Sequence[float]) -> Words:
    if len(ps) == 1:
        return p_words(ps[0])
    if max(ps) < 0.001:
        return say("each {p}", p=p_words(max(ps)))
    return say("each *p* ≤ {p}", p=Number(max(ps), Form.P))


def rank_sentence(found: Comparison, test: RankTest) -> Words:
    samples = found.samples
    if not found.is_independent or found.rests_on_one_case:
        return ""
    p = test.p if math.isnan(test.exact_p) else test.exact_p
    if samples.layout is Arrangement.MANY_GROUPS:
        name, figures = "Kruskal-Wallis", "*H*({df}) = {value}, {p}, ε² = {effect}"
    elif samples.group:
        name, figures = "Mann-Whitney", "*U* = {value}, {p}, rank-biserial *r* = {effect}"
    else:
        name, figures = "Wilcoxon signed-rank", "*T* = {value}, {p}, rank-biserial *r* = {effect}"
    verdict = "a significant difference" if p < 1 - found.level else "no significant difference"
    decimals = None if samples.layout is Arrangement.MANY_GROUPS else decimals_of(test.statistic, 1)
    return say(
        "A {name} test {also}found {verdict}{way}, " + figures + ".",
        name=name,
        also="also " if _agrees(found, test, p) else "",
        verdict=verdict,
        way=" in the opposite direction" if _is_opposed(found, test, p) else "",
        df=str(len(samples.names) - 1),
        value=Number(test.statistic, decimals=decimals),
        p=p_words(p),
        effect=bounded(abs(test.effect)),
    )


def _agrees(found: Comparison, ranks: RankTest, p: float) -> bool:
    return (p < 1 - found.level) == found.is_clear(found.test) and not _is_opposed(found, ranks, p)


def _is_opposed(found: Comparison, ranks: RankTest, p: float) -> bool:
    test = found.test
    return isinstance(test, Estimate) and p < 1 - found.level and ranks.effect * test.value < 0


def title(samples: Samples) -> str:
    if samples.group:
        return f"{in_prose(samples.outcome.name)} by {in_prose(samples.term)}"
    if samples.layout is Arrangement.ONE_SAMPLE:
        return f"{samples.outcome.name} Compared With {number_text(samples.against)}"
    if _occasions(samples) and occasion_names(samples.names):
        return f"Change in {measure_name(samples.names)}"
    return " and ".join(samples.names)
