"""Agreement between annotators, on arrays. Every figure comes with its count and a 95% interval."""

from hakam_scoring.categories import Ratings, alpha_nominal, cohen_kappa, fleiss_kappa, observed_agreement
from hakam_scoring.coreference import CoreferenceCounts
from hakam_scoring.estimate import Estimate, Reason
from hakam_scoring.scales import alpha_interval, alpha_ordinal
from hakam_scoring.shares import Shares
from hakam_scoring.spans import SpanCounts

__all__ = [
    "CoreferenceCounts",
    "Estimate",
    "Ratings",
    "Reason",
    "Shares",
    "SpanCounts",
    "alpha_interval",
    "alpha_nominal",
    "alpha_ordinal",
    "cohen_kappa",
    "fleiss_kappa",
    "observed_agreement",
]
