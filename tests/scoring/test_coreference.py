import pytest

from hakam_scoring import CoreferenceCounts, Reason


def test_lea_by_its_definition():
    # Recall: (3 * 1/3 + 4 * 1/6) / 7. Precision: (2 * 1 + 2 * 0 + 4 * 1/6) / 8.
    recall, precision = 5 / 21, 1 / 3
    counts = CoreferenceCounts()
    counts.add([["abc", "defg"], ["ab", "cd", "fghi"]])
    found = counts.estimates()
    assert found["lea"].value == pytest.approx(2 * recall * precision / (recall + precision))
    assert found["conll_f1"].value == pytest.approx(sum(found[name].value for name in ("muc", "b_cubed", "ceaf_e")) / 3)


def test_agreement_on_links_is_undefined_where_nobody_linked():
    counts = CoreferenceCounts()
    counts.add([["a", "b"], ["a"]])
    found = counts.estimates()
    assert (found["conll_f1"].reason, found["mention_f1"].value) == (Reason.NO_LINKS, pytest.approx(2 / 3))
