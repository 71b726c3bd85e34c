"""The measures that make sense for each level of measurement. The first is its headline."""

from hakam_scoring import coefficients, correlation
from hakam_scoring.coefficients import Measure
from hakam_scoring.estimate import Estimate
from hakam_scoring.ratings import Ratings, Table

_ANY = ("alpha_nominal", "observed_agreement", "cohen_kappa", "scott_pi", "fleiss_kappa")
_LISTED = (*_ANY, "randolph_kappa", "gwet_ac1")
_WEIGHTED = ("alpha_linear", "cohen_kappa_linear", "cohen_kappa_quadratic", "gwet_ac2_linear", "gwet_ac2_quadratic")
_ORDERED = ("spearman", "pearson", *_WEIGHTED, *_LISTED)

LEVELS = {
    "open": _ANY,  # categories that no list declares, such as lemmas
    "nominal": _LISTED,
    "sets": ("alpha_masi", "alpha_jaccard", *_ANY),
    "ordinal": ("alpha_ordinal", "alpha_interval", *_ORDERED),
    "interval": ("alpha_interval", "alpha_ordinal", *_ORDERED),
    "ratio": ("alpha_ratio", "alpha_interval", "alpha_ordinal", *_ORDERED),
}
MEASURES: dict[str, Measure] = {
    name: getattr(coefficients, name, None) or getattr(correlation, name) for each in LEVELS.values() for name in each
}


def measures(ratings: Ratings | Table, level: str = "nominal") -> dict[str, Estimate]:
    if level not in LEVELS:
        raise ValueError(f"The levels are: {', '.join(LEVELS)}.")
    ratings = ratings if isinstance(ratings, Ratings) else Ratings.from_table(ratings)
    return {name: MEASURES[name](ratings) for name in LEVELS[level]}
