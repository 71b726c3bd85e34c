"""Agreement and consensus between annotators, on arrays. Every figure comes with its count and a 95% interval."""

from hakam_scoring.coefficients import (
    alpha_interval,
    alpha_jaccard,
    alpha_linear,
    alpha_masi,
    alpha_nominal,
    alpha_ordinal,
    alpha_ratio,
    cohen_kappa,
    cohen_kappa_linear,
    cohen_kappa_quadratic,
    fleiss_kappa,
    gwet_ac1,
    gwet_ac2_linear,
    gwet_ac2_quadratic,
    observed_agreement,
    pairwise_kappa,
    randolph_kappa,
    scott_pi,
    specific_agreement,
)
from hakam_scoring.consensus import Consensus, dawid_skene, majority_vote
from hakam_scoring.coreference import CoreferenceCounts
from hakam_scoring.correlation import pearson, spearman
from hakam_scoring.estimate import Estimate, Reason
from hakam_scoring.levels import measures
from hakam_scoring.matches import AttachmentCounts, RelationCounts, SpanCounts
from hakam_scoring.ratings import Ratings
from hakam_scoring.unitizing import Unitizing

__all__ = [
    "AttachmentCounts",
    "Consensus",
    "CoreferenceCounts",
    "Estimate",
    "Ratings",
    "Reason",
    "RelationCounts",
    "SpanCounts",
    "Unitizing",
    "alpha_interval",
    "alpha_jaccard",
    "alpha_linear",
    "alpha_masi",
    "alpha_nominal",
    "alpha_ordinal",
    "alpha_ratio",
    "cohen_kappa",
    "cohen_kappa_linear",
    "cohen_kappa_quadratic",
    "dawid_skene",
    "fleiss_kappa",
    "gwet_ac1",
    "gwet_ac2_linear",
    "gwet_ac2_quadratic",
    "majority_vote",
    "measures",
    "observed_agreement",
    "pairwise_kappa",
    "pearson",
    "randolph_kappa",
    "scott_pi",
    "spearman",
    "specific_agreement",
]
