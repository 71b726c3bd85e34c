RULES = {}


def furnish(made):
    return {}
