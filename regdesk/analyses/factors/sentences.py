"""A factor analysis in plain words, and in APA's."""

from collections.abc import Sequence
from itertools import combinations, compress

import numpy as np

from regdesk.analyses.common.evidence import bounded, percent
from regdesk.analyses.common.f_tests import test_words
from regdesk.analyses.factors import EXTRACTIONS
from regdesk.analyses.factors.analysis import SALIENT, FactorAnalysis
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.nouns import row_noun
from regdesk.data.phrases import in_words, listed, plural
from regdesk.results.blocks import Role, Text
from regdesk.results.wording import Emphasis, Form, Number, Words, in_a_list, joined, say
from regdesk.stats.factors.suitability import sampling_adequacy, simulated_samples, sphericity

_MOST_CORRELATIONS = 3
_EXTRACTIONS = EXTRACTIONS | {"likelihood": "Maximum likelihood factoring"}
"""As the subject of a sentence."""


def reading(found: FactorAnalysis) -> Text:
    if found.suggested:
        finding = plural(
            found.suggested,
            "By parallel analysis, the {k} items measure **one** thing.",
            "By parallel analysis, the {k} items measure {many} things.",
        )
    else:
        finding = "By parallel analysis, the {k} items share no more than chance would give."
    if found.count != found.suggested and found.options.count:
        share = plural(
            found.count,
            "The one {noun} that you asked for accounts for {share} of their variance.",
            "The {count} {noun}s that you asked for account for {share} of their variance.",
        )
    else:
        share = plural(
            found.count,
            "The first {noun} accounts for {share} of their variance.",
            "The {count} {noun}s account for {share} of their variance.",
        )
    words = say(
        f"{finding} {share}",
        k=str(len(found.items)),
        many=Emphasis(in_words(found.suggested), bold=True),
        count=in_words(found.count),
        noun=found.noun,
        share=percent(found.explained),
    )
    return Text("reading", words, Role.READING)


def paragraph(found: FactorAnalysis, names: Sequence[str]) -> Words:
    """`names` has one for each factor."""
    return joined(
        _retained(found),
        _correlated(found, names) if found.is_oblique else "",
        *(_items(found) if found.sorts_items else ()),
    )


def _retained(found: FactorAnalysis) -> Words:
    method = "{extraction} of the {k} items (*N* = {n})"
    if found.is_rotated:
        method = "{extraction} of the {k} items (*N* = {n}), with {rotation} rotation,"
    outcome = plural(
        found.count,
        "gave one {noun}, which accounted for {share} of their variance.",
        "gave {count} {noun}s, which accounted for {share} of their variance.",
    )
    return say(
        f"{method} {outcome}",
        extraction=_EXTRACTIONS[found.options.extraction],
        k=in_words(len(found.items)),
        n=Number(found.n, Form.COUNT),
        rotation=found.options.rotation,
        count=in_words(found.count),
        noun=found.noun,
        share=percent(found.explained),
    )


def _correlated(found: FactorAnalysis, names: Sequence[str]) -> Words:
    pairs = {pair: found.solution.correlations[pair] for pair in combinations(range(len(names)), 2)}
    if len(pairs) > _MOST_CORRELATIONS:
        low, high = bounded(min(pairs.values())), bounded(max(pairs.values()))
        sentence = "Correlations among the {noun}s ran from {low} to {high}."
        return say(sentence, noun=found.noun, low=low, high=high)
    each = [
        say("{r} ({one} with {other})", r=bounded(r), one=names[j], other=names[k])
        for (j, k), r in pairs.items()
    ]
    return say("The {noun}s correlated at {each}.", noun=found.noun, each=in_a_list(each))


def _items(found: FactorAnalysis) -> list[Words]:
    def naming(items: Sequence[Column], sentence: str) -> Words:
        names = listed(item.name for item in items)
        return say(sentence, items=names, least=bounded(SALIENT), noun=found.noun) if items else ""

    return [
        naming(found.flat, "{items} did not vary, and had to be left out."),
        naming(found.weak, "{items} loaded below {least} on every {noun}."),
        naming(found.cross_loading, "{items} loaded {least} or more on more than one {noun}."),
    ]


def missing_values(found: FactorAnalysis, data: Dataset) -> Words:
    """For the chapter's opening. A score can be made although one of its items was skipped."""
    if len(found.cases.sample.rows) == np.count_nonzero(data.included):
        return ""
    return say(
        "The {noun} analysis used the {n} {cases} with an answer to every item.",
        cases=row_noun(data).many,
        noun=found.noun,
        n=Number(found.n, Form.COUNT),
    )


def checks(found: FactorAnalysis, has_dependent_rows: bool) -> Words:
    correlations, extraction = found.covariance.correlations, found.extraction
    heywood = listed(item.name for item in compress(found.items, extraction.heywood))
    fit = extraction.goodness_of_fit(found.n) if found.options.extraction == "likelihood" else None
    return joined(
        _number_words(found),
        say(
            "The Kaiser–Meyer–Olkin measure of sampling adequacy was {kmo}, and Bartlett's test of "
            "sphericity gave {test}.",
            kmo=bounded(sampling_adequacy(correlations)[0]),
            test=test_words(sphericity(correlations, found.n)),
        ),
        say("The test of fit gave {test}.", test=test_words(fit)) if fit and fit.df1 else "",
        "These treat the rows as independent, which they were not." if has_dependent_rows else "",
        f"The communality of {heywood} reached 1 (a Heywood case)." if heywood else "",
        "" if extraction.has_converged else "The extraction did not converge.",
    )


def _number_words(found: FactorAnalysis) -> Words:
    if found.count == found.suggested:
        sentence = "The number of {noun}s was chosen by parallel analysis ({method})."
    else:
        sentence = "Parallel analysis ({method}) suggested {suggested} rather than {count}."
    return say(
        sentence,
        noun=found.noun,
        method=f"95th percentile of {simulated_samples(len(found.items)):,} random samples",
        suggested=in_words(found.suggested) if found.suggested else "none",
        count=in_words(found.count),
    )
