import csv

import pytest

from hakam_corpus import formats
from hakam_scoring import CoreferenceCounts, Reason

NAMES = {"muc": "muc", "bcub": "b_cubed", "ceafe": "ceaf_e"}


def scores(*answers):
    counts = CoreferenceCounts()
    counts.add(answers)
    return counts.estimates()


def chains(path):
    [document] = formats.read(formats.Source(path))
    found = {}
    for mention, chain in {
        (a, b): chain for a, b, chain in reversed(document.joined().markup.mentions["coreference"])
    }.items():
        found.setdefault(chain, []).append(mention)
    return list(found.values())


def test_the_reference_scorers_cases(data):
    folder, checked = data / "coref/reference-scorer", 0
    for case in csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"):
        if case["metric"] in NAMES:
            found = scores(chains(folder / case["key"]), chains(folder / case["response"]))[NAMES[case["metric"]]]
            assert (0 if found.reason is Reason.NO_LINKS else found.value) == pytest.approx(
                float(case["f1"]), abs=1e-4
            ), case
            checked += 1
    assert checked == 54


def test_lea_by_its_definition():
    # Recall: (3 * 1/3 + 4 * 1/6) / 7. Precision: (2 * 1 + 2 * 0 + 4 * 1/6) / 8.
    recall, precision = 5 / 21, 1 / 3
    found = scores(["abc", "defg"], ["ab", "cd", "fghi"])
    assert found["lea"].value == pytest.approx(2 * recall * precision / (recall + precision))
    assert found["conll_f1"].value == pytest.approx(sum(found[name].value for name in NAMES.values()) / 3)
