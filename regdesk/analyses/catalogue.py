"""Every analysis, in the order of the toolbar. One entry here puts an analysis everywhere."""

from regdesk.analyses.analysis import Analysis
from regdesk.analyses.compare import Compare
from regdesk.analyses.correlation import Correlation
from regdesk.analyses.counts import Counts
from regdesk.analyses.crosstabs import Crosstabs
from regdesk.analyses.descriptives import Descriptives
from regdesk.analyses.factors import Factors
from regdesk.analyses.graph import Graph
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.mediation import Mediation
from regdesk.analyses.missing import MissingValues
from regdesk.analyses.mixed import Mixed
from regdesk.analyses.moderation import Moderation
from regdesk.analyses.multinomial import Multinomial
from regdesk.analyses.note import Note
from regdesk.analyses.ordinal import Ordinal
from regdesk.analyses.power import Power
from regdesk.analyses.regression import Regression
from regdesk.analyses.reliability import Reliability
from regdesk.analyses.survival import Survival
from regdesk.analyses.two_variables import TwoVariables

ANALYSES: tuple[type[Analysis], ...] = (
    Regression,
    Logistic,
    Ordinal,
    Multinomial,
    Counts,
    Survival,
    Mediation,
    Moderation,
    Mixed,
    TwoVariables,
    Correlation,
    Crosstabs,
    Descriptives,
    MissingValues,
    Graph,
    Compare,
    Reliability,
    Factors,
    Power,
    Note,
)

BY_NAME = {analysis.name: analysis for analysis in ANALYSES}
