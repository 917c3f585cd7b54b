import json

import numpy as np
import pytest
from typer.testing import CliRunner

from tanav_bringup.cli import app
from tanav_bringup.inspection import examine
from tanav_core.bags.reader import Bag
from tanav_core.bags.writer import BagWriter
from tanav_core.errors import InputError
from tanav_core.maps import load_map
from tanav_core.slam import map_home


def tanav(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def without(bag, words, out):
    with BagWriter(out) as copy:
        for record in Bag(bag).records():
            if not any(word in record.topic for word in words):
                copy.add(record.topic, record.type_name, record.stamp_ns, bytes(record.data))
    return out


@pytest.fixture(scope="module")
def bag(tmp_path_factory, room):
    path = tmp_path_factory.mktemp("map") / "bag"
    tanav("collect", "--world", room, "--minutes", 1.5, "--out", path)
    return path


def test_collect_stores_depth_twice_a_second_and_no_localiser(bag):
    facts = examine(str(bag)).facts
    assert facts["mapping"] == {"scans": 900, "depth_images": 180}
    assert not facts["drive"]["localised"]


def test_a_table_top_is_in_the_map_but_not_in_the_lasers(bag, tmp_path):
    out, result = tmp_path / "map", tmp_path / "result.json"
    assert tanav("map", bag, "--out", out, "--json", result).exit_code == 0
    full, laser = load_map(out / "map.yaml"), load_map(out / "laser_map.yaml")
    rows, columns = np.nonzero(laser.free)
    inner = np.s_[rows.min() + 4 : rows.max() - 3, columns.min() + 4 : columns.max() - 3]
    assert laser.free.sum() * 0.05**2 == pytest.approx(20, rel=0.06)
    assert laser.occupied[inner].sum() < 12
    assert full.occupied[inner].sum() * 0.05**2 == pytest.approx(0.7**2, rel=0.35)
    assert json.loads(result.read_text())["keyframes"] > 10
    with pytest.raises(InputError, match="already exists"):
        tanav("map", bag, "--out", out)


def test_ground_truth_makes_no_difference_and_no_camera_is_needed(bag, tmp_path):
    whole = map_home([bag])
    assert map_home([without(bag, ["sim/"], tmp_path / "a")]).files() == whole.files()
    bare = map_home([without(bag, ["camera", "depth"], tmp_path / "b")])
    assert np.array_equal(bare.map.cells, bare.laser_map.cells)
    assert bare.poses(0, [80.05]) == pytest.approx(whole.poses(0, [80.05]), abs=0.02)


@pytest.mark.parametrize(("word", "cause"), [("scan", "no usable laser"), ("odom", "no odometry")])
def test_a_bag_that_lacks_a_sensor_is_refused_and_nothing_is_written(bag, tmp_path, word, cause):
    with pytest.raises(InputError, match=cause):
        tanav("map", without(bag, [word], tmp_path / "bag"), "--out", tmp_path / "map")
    assert not (tmp_path / "map").exists()
