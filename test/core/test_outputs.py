from pathlib import Path

import pytest

from tanav_core.errors import InputError
from tanav_core.outputs import check_new_file, check_new_folder, make_new_folder, write_file


def test_checks_accept_new_names_and_leave_nothing_behind(tmp_path):
    check_new_folder(tmp_path)
    check_new_folder(tmp_path / "a" / "b")
    check_new_file(tmp_path / "a" / "b.json")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("check", [check_new_file, check_new_folder, make_new_folder])
def test_a_taken_or_impossible_name_is_refused(tmp_path, check):
    (tmp_path / "file").touch()
    (tmp_path / "link").symlink_to("nowhere")
    for path in (tmp_path, tmp_path / "file", tmp_path / "link"):
        with pytest.raises(InputError, match="already exists"):
            check(path)
    for path in (tmp_path / "file" / "inside", tmp_path / ("x" * 300), Path("/proc/tanav")):
        with pytest.raises(InputError, match="Cannot write"):
            check(path)


def test_a_file_is_replaced_only_on_request(tmp_path):
    path = tmp_path / "new" / "result.json"
    write_file(path, b"first")
    with pytest.raises(InputError, match="already exists"):
        write_file(path, b"second")
    assert path.read_bytes() == b"first"
    write_file(path, b"third", overwrite=True)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"third"]


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="Cannot write"):
        write_file(tmp_path / "folder", b"content", overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]
