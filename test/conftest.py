import os
from pathlib import Path

import pytest

from tanav_description import load_robot
from tanav_sim.stage import Stage

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def own_user_data(tmp_path_factory, monkeypatch):
    """Places that the user has added to the shipped model are neither read nor changed."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def test_data():
    folder = Path(os.environ.get("TANAV_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no public test data at {folder}; set TANAV_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def hsr():
    return load_robot("hsr")


@pytest.fixture(scope="session")
def room(tmp_path_factory):
    """A world of 5 by 4 m with coloured walls, and at (1, 0) a table that is all top."""

    def box(name, centre, size, colour):
        shape = f"<geometry><box><size>{size}</size></box></geometry>"
        look = f"<material><diffuse>{colour} 1</diffuse></material>"
        return (
            f"<model name='{name}'><static>true</static><pose>{centre} 0 0 0</pose><link name='l'>"
            f"<collision name='c'>{shape}</collision><visual name='v'>{shape}{look}</visual>"
            "</link></model>"
        )

    models = [
        box("floor", "0 0 -0.05", "5.2 4.2 0.1", "0.6 0.5 0.4"),
        box("east", "2.55 0 1", "0.1 4.2 2", "0.9 0.2 0.2"),
        box("west", "-2.55 0 1", "0.1 4.2 2", "0.2 0.8 0.2"),
        box("north", "0 2.05 1", "5.2 0.1 2", "0.2 0.3 0.9"),
        box("south", "0 -2.05 1", "5.2 0.1 2", "0.9 0.9 0.3"),
        box("stem", "1 0 0.35", "0.06 0.06 0.7", "0.1 0.1 0.1"),
        box("top", "1 0 0.72", "0.7 0.7 0.04", "0.9 0.9 0.9"),
    ]
    path = tmp_path_factory.mktemp("room") / "room.sdf"
    path.write_text(f"<sdf version='1.9'><world name='room'>{''.join(models)}</world></sdf>")
    return str(path)


@pytest.fixture(scope="session")
def room_stage(room, hsr):
    return Stage(room, hsr)
