from dataclasses import replace

import pytest

from tanav_core.geometry import Pose
from tanav_core.navigator import ErrorCode
from tanav_sim.evaluation.counting import Run, judge, summarise, wilson_interval
from tanav_sim.evaluation.episodes import Episode, draw_episode

EPISODE = Episode(0, Pose(-2, 0), Pose(2, 1.7), shortest=4.0, noise_seed=0)
GOOD = Run(ErrorCode.NONE, Pose(1.6, 1.7), seconds=119.0, driven=5.0, contacts=0)


def test_episodes_are_far_enough_apart_and_depend_on_seed_and_index_alone(room_stage):
    episodes = [draw_episode(room_stage.floor, 3, index) for index in range(6)]
    assert min(episode.shortest for episode in episodes) >= 3
    assert len({episode.goal for episode in episodes}) == 6
    assert (
        draw_episode(room_stage.floor, 3, 4) == episodes[4] != draw_episode(room_stage.floor, 4, 4)
    )


@pytest.mark.parametrize(
    ("change", "success", "false_arrival"),
    [
        ({}, True, False),
        ({"code": ErrorCode.BLOCKED}, False, False),
        ({"end": Pose(1.45, 1.7)}, False, True),
        ({"end": Pose(2, 2.15)}, False, True),
        ({"contacts": 1}, False, False),
        ({"seconds": 121.0}, False, False),
    ],
)
def test_success_needs_all_its_conditions(room_stage, change, success, false_arrival):
    result = judge(room_stage, EPISODE, replace(GOOD, **change))
    assert (result.success, result.false_arrival) == (success, false_arrival)
    assert result.spl == pytest.approx(0.8 * success)


def test_failures_count_in_every_figure(room_stage):
    runs = GOOD, replace(GOOD, driven=3.8), replace(GOOD, contacts=2), replace(GOOD, end=Pose())
    summary = summarise([judge(room_stage, EPISODE, run) for run in runs])
    expected = {"success_rate": 0.5, "spl": 0.45, "contacts": 2, "false_arrivals": 1}
    assert {key: summary[key] for key in expected} == pytest.approx(expected)


def test_the_wilson_interval_has_its_textbook_values():
    assert wilson_interval(95, 100) == pytest.approx((0.8882, 0.9785), abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
