import sys

import pytest

from tests.support import crowd, faults
from tests.support.installation import stack_under_test


@pytest.mark.skipif(sys.platform != "linux", reason="the harness finds its processes in /proc")
@pytest.mark.long
def test_one_fault_of_each_kind_loses_nothing(tmp_path):
    outcome = faults.run(tmp_path, 4, embedded=not stack_under_test())
    assert outcome.problems == [] and len(outcome.faults) == 4 and outcome.saves > 100 and outcome.repeats
    assert not any(" gap " in log.read_text() for log in tmp_path.glob("*.log"))


def test_the_check_notices_each_kind_of_damage():
    yes = {"sentiment": "positive"}
    state = {
        "saves": [(1, 1, 1, yes), (2, 1, 2, yes), (3, 2, 1, yes)],
        "assignments": [(1, 1, 1, "submitted", 2), (2, 1, 2, "submitted", 0), (3, 1, 3, "held", 0)],
        "items": [(1, 0, "gold", False)],
        "gold": [(1, "negative", [2, 3])],
        "texts": ["first gap 0"],
        "imports": [],
        "jobs": [("refresh", "failed", "")],
    }
    people = type("Crowd", (), {"imports": {"first": 2}, "accepted": set()})
    found = [*crowd.faults_in_saves(state, [(9, 1, yes)]), *crowd.faults_at_rest(state, people)]
    kinds = ["lost", "saved twice", "half saved", "wrong seats", "half imported", "wrong gold", "silent failure"]
    assert [each.partition(":")[0] for each in found] == kinds
