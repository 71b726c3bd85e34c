"""The measures take tables as a notebook has them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from hakam_scoring import Ratings, cohen_kappa, measures

FIRST, SECOND = ["x", "y", "x", "y", "x"], ["x", "y", "y", "y", None]
FRAME = pd.DataFrame({"ali": FIRST, "vali": SECOND})
NUMBERS = FRAME.map({"x": 1, "y": 2}.get)


@pytest.mark.parametrize(
    "table",
    [list(zip(FIRST, SECOND, strict=True)), FRAME, FRAME.astype("string"), NUMBERS.to_numpy(), NUMBERS.astype("Int64")],
)
def test_any_table_gives_the_same_kappa(table):
    found = cohen_kappa(table)
    assert (found.value, found.count) == (pytest.approx(cohen_kappa_score(FIRST[:4], SECOND[:4])), 4)
    assert measures(table)["cohen_kappa"] == found


@pytest.mark.parametrize(
    "call, said",
    [
        (lambda: cohen_kappa(FRAME["ali"]), "a row for each unit"),
        (lambda: cohen_kappa([1, 2, 1]), "a row for each unit"),
        (lambda: Ratings.from_codes([[0, 1], [1, np.nan]]), "use from_table"),
        (lambda: measures(FRAME, "ordered"), "ordinal"),
    ],
)
def test_another_shape_is_refused(call, said):
    with pytest.raises(ValueError, match=said):
        call()
