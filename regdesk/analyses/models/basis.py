"""Chooses the standard errors that a model's conclusions rest on, and applies them."""

from dataclasses import dataclass, replace

from regdesk.analyses.common.evidence import bounded
from regdesk.analyses.common.grouping import are_survey_weights
from regdesk.analyses.models.fitted import Fitted
from regdesk.analyses.models.frame import ModelFrame
from regdesk.analyses.models.grouping import clusters_of, find_clusters
from regdesk.analyses.models.options import ErrorOptions
from regdesk.analyses.models.row_order import serial_correlation
from regdesk.data.column import Column
from regdesk.data.phrases import counted
from regdesk.results.conclusions import Advice, Basis, Remedy
from regdesk.results.wording import Words, say
from regdesk.stats.clustered import cr2
from regdesk.stats.sandwich import hc3, newey_west
from regdesk.work import Checkpoint, Refusal, stage, unwatched

_REMEDIES = {
    Basis.CLUSTERED: Remedy.CLUSTERS,
    Basis.SERIAL: Remedy.SERIAL,
    Basis.ROBUST: Remedy.ROBUST,
}


@dataclass(frozen=True)
class Grounds:
    """A basis, and why it was chosen."""

    basis: Basis = Basis.CLASSICAL
    because: Words = ""
    """A clause on what the data show. Empty if the user asked, or there is nothing to explain."""
    cluster: Column | None = None
    groups: int = 0
    overruled: "Grounds | None" = None
    """What the data call for, where the user insists on classical errors."""

    @property
    def needed(self) -> "Grounds":
        return self.overruled or self

    @property
    def advice(self) -> tuple[Advice, ...]:
        needed = self.needed
        if needed.basis not in _REMEDIES or not (needed.because or needed.cluster):
            return ()
        return (Advice(_REMEDIES[needed.basis], (needed.cluster.name,) if needed.cluster else ()),)


def choose_grounds(
    fitted: Fitted, asked: ErrorOptions, checkpoint: Checkpoint = unwatched
) -> Grounds:
    needed = _needed(fitted, asked, checkpoint)
    if asked.classical and not asked.robust and needed.basis is not Basis.CLASSICAL:
        return Grounds(overruled=needed)
    return needed


def resting_on(fitted: Fitted, grounds: Grounds, checkpoint: Checkpoint = unwatched) -> Fitted:
    """The fit that conclusions rest on, with the same errors at each earlier block."""
    fitted = fitted.trusted(checkpoint)
    if grounds.basis is Basis.CLASSICAL:
        return fitted
    model = None if grounds.basis is Basis.SELECTED else fitted.working_model()
    if model is None:
        return replace(fitted, basis=grounds.basis) if fitted.frame.selects else fitted
    if grounds.cluster:
        vcov = cr2(model, clusters_of(grounds.cluster, fitted.frame.rows).codes, checkpoint)
    elif grounds.basis is Basis.SERIAL:
        vcov = newey_west(model, checkpoint)
    else:
        vcov = hc3(model.by_rows() if fitted.frame.spec.rescaled else model, checkpoint)
    still = stage(checkpoint, 1, 1)
    earlier = tuple(resting_on(replace(e, earlier=()), grounds, still) for e in fitted.earlier)
    basis = fitted.basis if fitted.own_basis else grounds.basis
    return replace(fitted, vcov=vcov, basis=basis, earlier=earlier)


def has_survey_weights(frame: ModelFrame) -> bool:
    column, weights = frame.frequency, frame.design.frequencies
    if column is None or weights is None:
        return False
    return are_survey_weights(column, weights, frame.outcome.values)


def _needed(fitted: Fitted, asked: ErrorOptions, checkpoint: Checkpoint) -> Grounds:
    frame = fitted.frame
    if frame.selects:
        return Grounds(Basis.SELECTED)
    if not fitted.has_residuals:
        return Grounds()
    if asked.cluster is not None:
        return _named_clusters(frame, frame.data[asked.cluster])
    if found := find_clusters(fitted, stage(checkpoint, 0, 0.5)):
        clusters, alike = found
        because = say(
            "cases of the same {name} are alike "
            "({count} groups{lone}, intraclass correlation {icc})",
            name=clusters.column.name,
            count=f"{clusters.named:,}",
            lone=f" and {counted(clusters.lone, 'lone case')}" if clusters.lone else "",
            icc=bounded(alike.icc),
        )
        return Grounds(Basis.CLUSTERED, because, clusters.column, clusters.named)
    if (r := serial_correlation(fitted)) is not None:
        because = say("neighbouring rows are alike, as in a time series (*r* = {r})", r=bounded(r))
        return Grounds(Basis.SERIAL, because)
    if frame.frequency and frame.spec.rescaled:
        return Grounds(Basis.ROBUST, f"{frame.frequency.name} holds weights, not counts of cases")
    if asked.robust:
        return Grounds(Basis.ROBUST)
    if doubt := fitted.distrust(stage(checkpoint, 0.5, 1)):
        return Grounds(Basis.ROBUST, doubt)
    return Grounds()


def _named_clusters(frame: ModelFrame, column: Column) -> Grounds:
    count = clusters_of(column, frame.rows).named
    if column.id == frame.spec.dependent:
        raise Refusal(f"{column.name} is the outcome, so it cannot also say how cases are grouped.")
    if count < 3:
        raise Refusal(
            f"{column.name} has fewer than three groups, too few for clustered errors. Take it out "
            "of “Cases are grouped by”, and use it as a predictor."
        )
    return Grounds(Basis.CLUSTERED, cluster=column, groups=count)
