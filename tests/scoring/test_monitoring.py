import pytest
from statsmodels.stats.proportion import proportion_confint

from benchmarks.alarms import simulate
from hakam_scoring.monitoring import accuracy, rises


def test_a_steady_team_is_left_alone_and_a_fall_is_caught():
    false, caught = simulate([1 / 3] * 3, runs=300)
    assert false < 0.05 and caught >= 0.9


def test_an_alarm_says_where_and_is_not_repeated():
    steady, worse = [0] * 9 + [1], [0, 0, 1]
    [rise] = rises(steady * 100 + worse * 500)
    assert (
        950 < rise.start < 1030 < rise.end < 1200 and rise.before == pytest.approx(0.1, abs=0.01) and rise.after > 0.25
    )


@pytest.mark.parametrize("right, count", [(0, 5), (17, 20), (40, 40)])
def test_the_interval_of_an_accuracy_is_wilsons(right, count):
    found = accuracy([1] * right + [0] * (count - right))
    assert (found.low, found.high) == pytest.approx(proportion_confint(right, count, method="wilson"), abs=1e-6)
