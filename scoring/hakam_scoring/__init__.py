"""Agreement between annotators, on arrays. Every figure comes with its count and a 95% interval."""

from hakam_scoring.categories import Ratings, alpha_nominal, cohen_kappa, fleiss_kappa, observed_agreement
from hakam_scoring.estimate import Estimate, Reason
from hakam_scoring.spans import SpanCounts

__all__ = [
    "Estimate",
    "Ratings",
    "Reason",
    "SpanCounts",
    "alpha_nominal",
    "cohen_kappa",
    "fleiss_kappa",
    "observed_agreement",
]
