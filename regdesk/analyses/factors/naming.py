"""The form in which the user names the scales and scores them, and what stands there afterwards."""

from collections.abc import Iterator, Sequence
from functools import partial

from regdesk.analyses.common.evidence import bounded
from regdesk.analyses.factors import Factors
from regdesk.analyses.factors.scales import FactorScale
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import in_words, listed, plural, quoted
from regdesk.results.actions import AddAnalyses, SetOptions
from regdesk.results.blocks import Block, Controls, Entry, Notice, Text, Unreported
from regdesk.results.wording import Words, in_a_list, joined, say

_LONGEST_QUOTE = 90


def scoring_blocks(scales: Sequence[FactorScale], options: Factors, noun: str) -> Iterator[Block]:
    if scored := [each for each in scales if each.score]:
        yield _scored(scored)
    if earlier := [each for each in scales if each.earlier]:
        advice = plural(
            len(earlier),
            "Change it on its own page of Scales, if you wish.",
            "Change each on its own page of Scales, if you wish.",
        )
        yield Notice(
            "earlier scores",
            joined(scored_otherwise(scales), advice),
            reported=Unreported.IN_WRITE_UP,
            is_fact=True,
        )
    if waiting := [each for each in scales if not (each.score or each.earlier)]:
        entries = tuple(_entry(each, options, noun) for each in waiting)
        title = plural(len(waiting), "Name your scale", "Name your scales")
        yield Controls("names", title, entries, (_all(waiting),))


def scored_otherwise(scales: Sequence[FactorScale]) -> Words:
    """A factor keeps its score's name, though new cases may have given it other items."""
    names = [each.earlier.name for each in scales if each.earlier]
    sentence = plural(
        len(names),
        "{names} was scored with other items or reversals than the loadings here suggest.",
        "{names} were scored with other items or reversals than the loadings here suggest.",
    )
    return say(sentence, names=listed(names)) if names else ""


def _scored(scales: Sequence[FactorScale]) -> Text:
    sentence = plural(
        len(scales),
        "{scores} is now among your variables.",
        "{scores} are now among your variables.",
    )
    each = [say("{name} (α = {alpha})", name=s.name, alpha=bounded(s.alpha)) for s in scales]
    return Text("scores", say(sentence, scores=in_a_list(each)))


def _entry(each: FactorScale, options: Factors, noun: str) -> Entry:
    own = {column.id for column in each.scale.columns}
    forward = (item.column.id for item in each.scale.items if not item.is_reversed)
    reverse = (*(column for column in options.reverse if column not in own), *forward)

    def naming(name: str) -> SetOptions:
        others = (pair for pair in options.names if pair[0] not in own)
        return SetOptions("Name a scale", {"names": (*others, (each.marker.id, name))})

    caption = joined(_direction(each), _contents(each))
    turn = SetOptions("Turn round", {"reverse": reverse})
    label = f"{noun.title()} {each.factor + 1}"
    return Entry(label, each.typed, naming, each.name, caption, (turn,))


def _direction(each: FactorScale) -> str:
    scale, marker = each.scale, each.marker
    is_low = marker in scale.reversed_columns
    question = quoted(marker.statement, _LONGEST_QUOTE)
    if scale.words:
        answer = scale.words[0 if is_low else -1]
    else:
        answer = marker.value_labels.get(scale.ends.low if is_low else scale.ends.high, "")
    if answer:
        return f"High means {quoted(answer)} to {question}"
    return f"High means low on {question}" if is_low else f"High means high on {question}"


def _contents(each: FactorScale) -> Words:
    turned = len(each.scale.reversed_columns)
    return say(
        "({k} items, {turned} reversed; α = {alpha})" if turned else "({k} items; α = {alpha})",
        k=in_words(len(each.scale.items)),
        turned=in_words(turned),
        alpha=bounded(each.alpha),
    )


def _all(scales: Sequence[FactorScale]) -> AddAnalyses:
    """Each scale gets an analysis of its own, which its score follows from then on."""
    label = plural(len(scales), "Make the score", "Score them all")
    return AddAnalyses(label, tuple(each.options for each in scales), partial(_added, scales))


def _added(scales: Sequence[FactorScale], data: Dataset) -> Dataset:
    for each in scales:
        data = each.scoring.add_to(data)
    return data
