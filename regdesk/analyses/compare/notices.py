"""What the checks found: cases that are not independent, and cases that lie far from the rest."""

from collections.abc import Sequence

from regdesk.analyses.common.case_names import case_namer, full_name
from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.compare.comparison import Comparison, independent
from regdesk.data.dataset import Dataset
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Level, Notice
from regdesk.results.conclusions import Basis
from regdesk.results.wording import Words, say


def basis_notice(found: Comparison) -> Notice | None:
    if not found.model:
        return None
    grounds = found.model.grounds
    cluster = grounds.needed.cluster
    because = grounds.needed.because or f"cases are grouped by {cluster.name if cluster else ''}"
    if grounds.needed.basis in (Basis.CLUSTERED, Basis.SERIAL) and grounds.overruled:
        words = say(
            "The cases are treated as independent, as you asked, although {because}. The "
            "*p*-value may be far too small.",
            because=because,
        )
        way_back = SetOptions("Let RegDesk choose", {"classical": False})
        return Notice("basis", words, actions=(way_back,))
    if found.is_independent:
        return None
    usual = independent(found.samples, found.level).test
    words = say(
        "The sentences and the plot rest on {errors}, because {because}. {change}",
        errors=found.method.errors,
        because=because,
        change=say("That changes the conclusion: the usual test gives {p}.", p=p_words(usual.p))
        if found.is_clear(usual) != found.is_clear(found.test)
        else "The conclusion is the same.",
    )
    return Notice("basis", words, Level.INFO, (SetOptions("Use the usual test", {"classical": True}),))
