"""Best-worst scaling on arrays: designs, scores with intervals, and how far a study can be trusted."""

from hakam_scoring.bestworst.designs import design
from hakam_scoring.bestworst.gaps import DesignError, FitError, Obstacle
from hakam_scoring.bestworst.halves import Reliability, Verdict, reliability, split_half
from hakam_scoring.bestworst.judgments import NO_ITEM, Judgments
from hakam_scoring.bestworst.people import Annotator, Position, annotators, position_bias
from hakam_scoring.bestworst.scores import Method, Scores, score
from hakam_scoring.bestworst.spreading import repeated_pairs

__all__ = [
    "NO_ITEM",
    "Annotator",
    "DesignError",
    "FitError",
    "Judgments",
    "Method",
    "Obstacle",
    "Position",
    "Reliability",
    "Scores",
    "Verdict",
    "annotators",
    "design",
    "position_bias",
    "reliability",
    "repeated_pairs",
    "score",
    "split_half",
]
