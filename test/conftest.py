import os
from pathlib import Path

import pytest

from tanav_description import load_robot

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def test_data():
    folder = Path(os.environ.get("TANAV_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no public test data at {folder}; set TANAV_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def hsr():
    return load_robot("hsr")
