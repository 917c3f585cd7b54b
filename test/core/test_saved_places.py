import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tanav_bringup.cli.place import add, list_places, remove, rooms
from tanav_bringup.inspection import examine
from tanav_bringup.resources import SHIPPED_MODEL, user_folder
from tanav_core import images
from tanav_core.errors import InputError
from tanav_core.saved_places import SavedPlaces
from tanav_core.scoring.registry import load_scorer

PICTURE = np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8)


@pytest.mark.parametrize("name", ["Ana's room", "../../up", "台所", "a/b", "x" * 999, "123"])
def test_any_name_comes_back_and_none_becomes_a_path(tmp_path, name):
    SavedPlaces(tmp_path / "model").add({name: PICTURE, "other": PICTURE[::-1]})
    places = SavedPlaces(tmp_path / "model")
    assert places.names == [name, "other"]
    assert_array_equal(places.picture(f" {name.upper()}"), PICTURE)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path.parent for path in files] == [tmp_path / "model" / "places"] * 3


def test_an_unknown_name_lists_the_known_ones(tmp_path):
    places = SavedPlaces(tmp_path)
    with pytest.raises(InputError, match="the model has none"):
        places.picture("sofa")
    places.add({"desk": PICTURE, "door": PICTURE})
    with pytest.raises(InputError, match="'sofa'; choose from: 'desk', 'door'"):
        places.picture("sofa")


@pytest.mark.parametrize(
    ("name", "cause"), [("CAFE\u0301", "already holds"), (" ", "needs a name")]
)
def test_a_taken_or_empty_name_saves_nothing(tmp_path, name, cause):
    SavedPlaces(tmp_path).add({"café": PICTURE})
    with pytest.raises(InputError, match=cause):
        SavedPlaces(tmp_path).add({"new": PICTURE[::-1], name: PICTURE})
    assert SavedPlaces(tmp_path).names == ["café"]
    assert len(list((tmp_path / "places").iterdir())) == 2


@pytest.mark.parametrize(
    ("version", "picture", "where"), [(2, "0" * 16, "format_version"), (1, "../x", "picture")]
)
def test_a_damaged_index_is_refused(tmp_path, version, picture, where):
    index = {"format_version": version, "places": [{"name": "a", "picture": picture}]}
    (tmp_path / "places").mkdir()
    (tmp_path / "places" / "places.json").write_text(json.dumps(index))
    with pytest.raises(InputError, match=f"damaged at .*{where}"):
        SavedPlaces(tmp_path).picture("a")


def test_a_removed_place_takes_its_picture_along_unless_another_shares_it(tmp_path):
    places = SavedPlaces(tmp_path)
    places.add({"Ana's desk": PICTURE, "study": PICTURE, "door": PICTURE[::-1]})
    places.remove("ana\N{RIGHT SINGLE QUOTATION MARK}s desk")
    places.remove("door")
    assert_array_equal(places.picture("study"), PICTURE)
    assert len(list(places.folder.iterdir())) == 2
    with pytest.raises(InputError, match=r"'door'; choose from: 'study'\."):
        places.remove("door")


def test_places_that_are_added_at_once_are_all_kept(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: SavedPlaces(tmp_path).add({str(n): PICTURE}), range(16)))
    assert sorted(map(int, SavedPlaces(tmp_path).names)) == list(range(16))


def test_changes_to_the_shipped_places_are_kept_outside_the_installation(tmp_path, capsys):
    shipped, file = SavedPlaces(SHIPPED_MODEL), tmp_path / "picture.png"
    before = shipped.names
    file.write_bytes(images.encode_png(shipped.picture("kitchen")))
    add("sink", file, SHIPPED_MODEL)
    remove("bathroom", SHIPPED_MODEL)
    capsys.readouterr()
    list_places(SHIPPED_MODEL)
    assert capsys.readouterr().out.splitlines() == [*before[1:], "sink"]
    assert shipped.names == before
    own = SavedPlaces(SHIPPED_MODEL, user_folder(SHIPPED_MODEL))
    assert_array_equal(own.picture("bedroom"), shipped.picture("bedroom"))


def test_a_picture_that_could_not_be_driven_to_is_not_saved(tmp_path):
    (tmp_path / "noise.png").write_bytes(images.encode_png(PICTURE * 0))
    with pytest.raises(InputError, match="Nothing was saved"):
        add("nowhere", tmp_path / "noise.png", SHIPPED_MODEL)


def test_the_shipped_places_are_what_the_command_makes_and_the_model_knows_them(hsr, tmp_path):
    model = tmp_path / "model"
    shutil.copytree(SHIPPED_MODEL, model, ignore=shutil.ignore_patterns("places"))
    rooms(model)
    made, shipped, scorer = SavedPlaces(model), SavedPlaces(SHIPPED_MODEL), load_scorer(model, hsr)
    assert examine(str(SHIPPED_MODEL)).facts["places"] == made.names
    assert {"bathroom", "bedroom", "dining room", "kitchen", "living room"} <= set(made.names)
    for name in made.names:
        assert np.abs(made.picture(name).astype(int) - shipped.picture(name)).mean() < 0.5
        scorer.set_goal(shipped.picture(name), 0.3)
