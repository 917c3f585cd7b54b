import os
from pathlib import Path
from unittest.mock import patch

import pytest

from tanav_bringup.environment import isolate
from tanav_bringup.environment.gazebo import has_gazebo


@pytest.fixture(scope="module")
def gazebo():
    with patch.dict(os.environ):
        if not has_gazebo():
            pytest.skip("needs Gazebo; `./tanav test --gazebo` sets it up")
        isolate()
        yield


@pytest.fixture
def survivors(tmp_path, monkeypatch):
    """A function that lists the living processes which were started since the test began."""
    monkeypatch.setenv("TANAV_TEST_MARK", str(tmp_path))

    def marked(file):
        try:
            return f"TANAV_TEST_MARK={tmp_path}\0".encode() in file.read_bytes()
        except OSError:
            return False

    return lambda: [int(f.parent.name) for f in Path("/proc").glob("[0-9]*/environ") if marked(f)]
