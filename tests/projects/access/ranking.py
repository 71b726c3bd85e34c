from tests.projects.access import ADJUDICATORS, CREATORS, LEADS

RULES = {
    **{name: {"get post": ADJUDICATORS} for name in ["ranking", "layer-ranking"]},
    **{name: {"get": ADJUDICATORS} for name in ["api-scores", "api-scores-file"]},
    "score-ranking": {"post": LEADS},
    "ranking-design": {"get post": LEADS},
    "api-study": {"get": ADJUDICATORS, "post": LEADS},
    "api-design": {"get patch": LEADS},
    "api-tuples": {"get": LEADS},
    "new-study": {"get post": CREATORS},
    "api-studies": {"post": CREATORS},
}


def furnish(made):
    return {}
