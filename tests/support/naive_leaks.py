"""The leak check as anyone would write it, to compare the real one with."""

import unicodedata

from hakam_corpus.spelling import match_key


def words(text, language="uz"):
    key = match_key(text, language)
    spaced = "".join(each if each == "'" or unicodedata.category(each)[0] in "LMN" else " " for each in key)
    return [word.strip("'") for word in spaced.split() if word.strip("'")]


def whole(text, language="uz"):
    return " ".join(words(text, language)) or match_key(text, language)


def windows(text, window, language="uz"):
    found = words(text, language)
    return {" ".join(found[at : at + window]) for at in range(len(found) - window + 1)}


def leaks(train, test, window=8, language="uz"):
    """For each leaking item: its index, the first training item's, and whether it repeats that one."""
    wholes, parts = {}, {}
    for at, text in enumerate(train):
        wholes.setdefault(whole(text, language), at)
        for part in windows(text, window, language):
            parts.setdefault(part, at)
    found = []
    for at, text in enumerate(test):
        if (key := whole(text, language)) and key in wholes:
            found.append((at, wholes[key], True))
        elif shared := [parts[part] for part in windows(text, window, language) if part in parts]:
            found.append((at, min(shared), False))
    return found


def crossings(sides, window=8):
    """The leaks between any two of some lists of texts."""
    sides = list(sides)
    return [leak for at, one in enumerate(sides) for other in sides[:at] for leak in leaks(other, one, window)]
