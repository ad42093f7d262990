"""A model's conclusions as the JSON lists them."""

from math import nan

from regdesk.claims import Estimate
from regdesk.models.conclusions import Conclusions
from regdesk.models.curves import curves_in
from regdesk.models.inference import Estimator, Inference
from regdesk.results.conclusions import Basis, Conclusion
from regdesk.stats.estimates import VcovKind

_BASES = {
    VcovKind.HC3: Basis.ROBUST,
    VcovKind.HC2: Basis.ROBUST,
    VcovKind.LAGGED: Basis.SERIAL,
    VcovKind.CR2: Basis.CLUSTERED,
    VcovKind.CR2_BY_ROW: Basis.CLUSTERED,
    VcovKind.NEWEY_WEST: Basis.SERIAL,
    VcovKind.BOOTSTRAP: Basis.BOOTSTRAP,
}


def basis_of(inference: Inference) -> Basis:
    """Return the one word for what stands out most in an inference."""
    if inference.after_selection:
        return Basis.SELECTED
    if inference.imputations:
        return Basis.IMPUTED
    if inference.estimator is Estimator.FIRTH:
        return Basis.FIRTH
    return _BASES.get(inference.vcov, Basis.CLASSICAL)


def listed_conclusions(conclusions: Conclusions) -> tuple[Conclusion, ...]:
    fitted, basis = conclusions.fitted, basis_of(conclusions.fitted.inference)
    found = [
        Conclusion(parameter.full_label, basis, estimate, conclusions.finds_parameter(index))
        for index, (parameter, estimate) in enumerate(
            zip(fitted.parameters, conclusions.estimates, strict=True)
        )
    ]
    for curve in curves_in(conclusions):
        name, whole, bend = curve.variable.name, curve.overall(), curve.bend()
        found += (
            Conclusion(name, basis, Estimate(nan, p=whole.p), curve.is_found),
            Conclusion(f"{name}: Nonlinear", basis, Estimate(nan, p=bend.p), curve.bends_clearly),
        )
    if fitted.r_squared is not None:
        low, high = conclusions.r_squared_interval or (nan, nan)
        share = Estimate(fitted.r_squared, p=conclusions.overall.p, low=low, high=high)
        found.append(Conclusion("R Square", basis, share, conclusions.is_clear(share.p)))
    return tuple(found)
