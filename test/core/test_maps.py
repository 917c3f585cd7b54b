import numpy as np
import pytest
from PIL import Image

from tanav_core.errors import InputError
from tanav_core.geometry import Pose
from tanav_core.maps import load_map

FIELDS = {
    "image": "map.png",
    "resolution": "0.05",
    "origin": "[1, -2, 0.5]",
    "negate": "0",
    "occupied_thresh": "0.65",
    "free_thresh": "0.196",
}


def save(folder, pixels=((0, 205, 254),), **changes):
    Image.fromarray(np.array(pixels, np.uint8)).save(folder / "map.png")
    fields = {key: value for key, value in (FIELDS | changes).items() if value is not None}
    path = folder / "map.yaml"
    path.write_text("".join(f"{key}: {value}\n" for key, value in fields.items()))
    return path


def test_the_pictures_bottom_row_comes_first(tmp_path):
    grid = load_map(save(tmp_path, [[0, 205], [254, 254]]))
    assert grid.cells.dtype == np.int8
    assert grid.cells.tolist() == [[0, 0], [100, -1]]
    assert (grid.resolution, grid.origin, grid.notes) == (0.05, Pose(1, -2, 0.5), ())
    assert [grid.free.sum(), grid.occupied.sum(), grid.unknown.sum()] == [2, 1, 1]


@pytest.mark.parametrize(
    ("pixels", "changes", "cells"),
    [
        ([0, 128, 255], {"negate": 1}, [0, -1, 100]),
        ([0, 128, 255], {"negate": "true"}, [0, -1, 100]),
        ([0, 147, 255], {"mode": "Scale"}, [100, 50, 0]),
        ([0, 42, 100, 101, 255], {"mode": "raw", "negate": 1}, [0, 42, 100, -1, -1]),
        ([(0, 255), (0, 0), (255, 254), (205, 255)], {}, [100, -1, -1, -1]),
        ([(0, 255), (0, 0)], {"mode": "scale"}, [100, -1]),
        ([(255, 0, 0), (255, 255, 0)], {}, [100, -1]),
    ],
)
def test_modes_colour_and_alpha_follow_map_server(tmp_path, pixels, changes, cells):
    assert load_map(save(tmp_path, [pixels], **changes)).cells.tolist() == [cells]


def test_unexplored_grey_is_never_free(tmp_path):
    grid = load_map(save(tmp_path, [[205, 200, 254]], free_thresh=0.25))
    assert grid.cells.tolist() == [[-1, 0, 0]]
    assert "0.25" in grid.notes[0]


def test_an_ascii_pgm_is_scaled_by_its_maximum(tmp_path):
    (tmp_path / "map.pgm").write_bytes(b"P2\r\n# by hand\r\n3 1\r\n1000\r\n0 500 1000\r\n")
    assert load_map(save(tmp_path, image="map.pgm")).cells.tolist() == [[100, -1, 0]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_map(tmp_path, encoding):
    path = save(tmp_path, resolution="5e-2")
    path.write_text(path.read_text(), encoding, newline="\r\n")
    grid = load_map(path)
    assert (grid.cells.tolist(), grid.resolution) == ([[100, -1, 0]], 0.05)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"resolution": None}, "has no resolution"),
        ({"resolution": "0,05"}, "resolution '0,05'"),
        ({"resolution": 0}, "resolution '0'"),
        ({"origin": "[0, 0]"}, r"origin: \[x, y, yaw\]"),
        ({"origin": "[nan, 0, 0]"}, "origin 'nan'"),
        ({"origin": "[0, 0"}, "not valid YAML at line"),
        ({"mode": "binary"}, "mode 'binary'"),
        ({"free_thresh": 0.7}, "free_thresh 0.7 above"),
        ({"occupied_thresh": 65}, "occupied_thresh '65'"),
        ({"image": "gone.pgm"}, "gone.pgm"),
        ({"comment": "x" * 100_000}, "100 kB"),
    ],
)
def test_a_bad_map_is_refused_with_the_reason(tmp_path, changes, reason):
    with pytest.raises(InputError, match=reason):
        load_map(save(tmp_path, **changes))


@pytest.mark.parametrize("name", ["gone.yaml", "map.png", "."])
def test_what_is_no_map_yaml_is_refused(tmp_path, name):
    save(tmp_path)
    with pytest.raises(InputError):
        load_map(tmp_path / name)


def test_public_maps_load(test_data):
    grids = {path.stem: load_map(path) for path in (test_data / "maps").rglob("*.yaml")}
    assert all(grid.free.any() for grid in grids.values())
    depot = grids["depot"]
    assert [depot.free.sum(), depot.occupied.sum(), depot.unknown.sum()] == [170587, 5947, 8894]
    assert grids["testmap2"].free.sum() == 88
    assert grids["stata_basement"].origin.yaw == 3.14
    assert np.unique(grids["depot_speed"].cells).tolist() == [0, 20, 25, 50, 100]
