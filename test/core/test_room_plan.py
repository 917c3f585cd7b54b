import cv2
import numpy as np
import pytest

from tanav_core.errors import InputError
from tanav_core.geometry import Pose
from tanav_core.maps import FREE, OCCUPIED, UNKNOWN, OccupancyMap
from tanav_core.rooms.discovery import lay_out
from tanav_core.rooms.partition import partition
from tanav_core.rooms.plan import FILE, Part, RoomPlan, SavedRooms
from tanav_core.rooms.sense import HomeClassifier

NAMES = "kitchen", "bedroom 1", "bedroom 2", "kitchen"
PLAN = RoomPlan(parts=[Part(name=n, x=k, y=0, leeway=0.5, area=k + 1) for k, n in enumerate(NAMES)])


def flat(degrees=0.0):
    """Three rooms of 4 by 4 m in a row. In the last, two chests leave a gap as wide as a door."""
    cells = np.full((320, 320), 2, np.uint8)
    cells[118:202, 38:282] = 1
    cells[120:200, 40:280] = 0
    for wall, door in (119, slice(130, 148)), (199, slice(150, 186)):
        cells[120:200, wall : wall + 2] = 1
        cells[door, wall : wall + 2] = 0
    cells[120:150, 230:246] = cells[168:200, 230:246] = 1
    turn = cv2.getRotationMatrix2D((160, 160), degrees, 1.0)
    cells = cv2.warpAffine(cells, turn, (320, 320), flags=cv2.INTER_NEAREST, borderValue=2)
    grid = OccupancyMap(np.int8([FREE, OCCUPIED, UNKNOWN])[cells], 0.05, Pose(1.0, -2.0, 0.4))
    spots = np.array([(column, 160, 1) for column in (60, 100, 160, 215, 265)]) @ turn.T
    return grid, grid.point(spots[:, ::-1])


@pytest.mark.parametrize("degrees", [0, 3, 27, 45, 100])
def test_doors_part_rooms_and_furniture_does_not(degrees):
    grid, trail = flat(degrees)
    parts = partition(grid, trail)
    a, b, c, d, e = parts.cells[grid.index(trail)]
    assert (a, d, len({a, c, d}), len(parts.spaces)) == (b, e, 3, 3)


def test_a_room_that_was_only_looked_into_is_left_out():
    grid, trail = flat()
    assert len(partition(grid, trail[:3]).spaces) == 2


def test_two_bedrooms_with_a_door_between_are_two_places():
    grid, trail = flat()
    trails = [trail[:2], trail[2:3], trail[3:]]
    plan = lay_out(grid, partition(grid, trail), ["kitchen", "bedroom", "bedroom"], trails)
    assert [part.name for part in plan.parts] == ["kitchen", "bedroom 1", "bedroom 2"]
    assert (plan.parts[1].x, plan.parts[1].y) == pytest.approx(trail[2], abs=0.01)


def test_an_open_plan_is_cut_up_and_joined_again_by_what_is_seen():
    cells = np.pad(np.full((80, 300), FREE, np.int8), 20, constant_values=OCCUPIED)
    grid, trail = OccupancyMap(cells, 0.05, Pose()), np.linspace((1.5, 3), (15.5, 3), 99)
    assert len(partition(grid, trail[:9]).spaces) == 1
    trail = np.vstack([trail + (0, 1.2), trail - (0, 1.2)])
    parts = partition(grid, trail)
    trails = [trail[parts.cells[grid.index(trail)] == part] for part in range(len(parts.spaces))]
    kinds = ["kitchen" if own[:, 0].mean() < 5 else "living room" for own in trails]
    assert len(kinds) == 4
    assert sorted(lay_out(grid, parts, kinds, trails).names) == ["kitchen", "living room"]


def test_a_name_leads_to_its_largest_part_and_an_unclear_one_lists_the_choices():
    assert PLAN.destination(" KITCHEN").x == 3
    with pytest.raises(InputError, match=r"more than one bedroom; .*'bedroom 1', 'bedroom 2'\."):
        PLAN.destination("bedroom")
    with pytest.raises(InputError, match=r"'attic'; choose from: 'bedroom 1', 'bedroom 2', 'kit"):
        PLAN.destination("attic")


def test_rooms_are_renamed_split_and_joined_and_the_classifier_follows(tmp_path):
    (tmp_path / FILE).write_bytes(PLAN.to_json())
    rooms = SavedRooms(tmp_path, tmp_path / "own")
    rooms.change(lambda plan: plan.renamed("Bedroom 2", "Ana's room").assigned(1, "pantry"))
    rooms.change(lambda plan: plan.assigned(2, "anas room"))
    assert rooms.read().names == ["pantry", "Ana's room", "kitchen"]
    assert SavedRooms(tmp_path).read() == PLAN

    class Parts:
        names = "1234"

        def probabilities(self, picture):
            return np.array([0.1, 0.2, 0.3, 0.4])

    assert HomeClassifier(Parts(), rooms.read()).probabilities(None) == pytest.approx(
        [0.1, 0.5, 0.4]
    )


def test_the_users_names_follow_their_rooms_into_a_model_that_was_trained_again(tmp_path):
    (tmp_path / FILE).write_bytes(PLAN.to_json())
    rooms = SavedRooms(tmp_path, tmp_path / "own")
    rooms.change(lambda plan: plan.renamed("bedroom 2", "den"))
    moved = [part.model_copy(update={"y": 0.3}) for part in PLAN.parts[2:0:-1]]
    (tmp_path / FILE).write_bytes(RoomPlan(parts=moved).to_json())
    assert [(part.name, part.y) for part in rooms.read().parts] == [
        ("den", 0.3),
        ("bedroom 1", 0.3),
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda plan: plan.renamed("kitchen", "Bedroom 1"), "name the same room"),
        (lambda plan: plan.renamed("kitchen", "unknown"), "cannot be called"),
        (lambda plan: plan.assigned(0, "den"), "from 1 to 4"),
        (lambda plan: plan.assigned(1, " "), "cannot be called"),
    ],
)
def test_a_bad_correction_changes_nothing(tmp_path, change, cause):
    (tmp_path / FILE).write_bytes(PLAN.to_json())
    with pytest.raises(InputError, match=cause):
        SavedRooms(tmp_path).change(change)
    assert SavedRooms(tmp_path).read() == PLAN
