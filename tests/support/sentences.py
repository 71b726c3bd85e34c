"""Made-up sentences that share nothing by chance."""

import random

_SYLLABLES = ["ta", "lar", "o‘", "qi", "ning", "da", "sh", "bo", "g'a", "mi", "ri", "ku", "zi", "man"]


def sentences(count, seed=0, size=12):
    dice = random.Random(seed)
    return [
        " ".join("".join(dice.choices(_SYLLABLES, k=3)) for _ in range(size)).capitalize() + "." for _ in range(count)
    ]
