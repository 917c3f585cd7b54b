import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
import yaml
from mcap.reader import make_reader
from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from tanav_core.bags import cdr
from tanav_core.bags.reader import Bag, summarise_bag, topic_counts
from tanav_core.bags.writer import BagWriter
from tanav_core.errors import InputError
from tanav_core.messages import read_scan, read_transforms
from tanav_core.transforms import TransformTree, roll_pitch_yaw

TEXT = "std_msgs/msg/String"
RANDOM = np.random.default_rng(0)
WORDS = [cdr.serialise(cdr.TYPES.types[TEXT](RANDOM.bytes(1500).hex())) for _ in range(200)]
TENTH = 10**8


def write_ours(path):
    with BagWriter(path) as bag:
        for step, data in enumerate(WORDS):
            bag.add("/words", TEXT, step * TENTH, data)
    return next(path.glob("*.mcap"))


def write_theirs(path, storage, mode=CompressionMode.NONE):
    writer = Writer(path, version=9, storage_plugin=storage)
    writer.set_compression(mode, CompressionFormat.ZSTD)
    with writer:
        words = writer.add_connection("/words", TEXT, typestore=cdr.TYPES)
        for step, data in enumerate(WORDS):
            writer.write(words, step * TENTH, data)
    return next(path.glob(f"{path.name}.*"))


def payloads(path):
    return [bytes(record.data) for record in Bag(path).records()]


def test_other_libraries_read_our_bags(tmp_path):
    with BagWriter(tmp_path) as bag:
        bag.add("/tf_static", cdr.TRANSFORMS, 5, cdr.serialise(cdr.blank(cdr.TRANSFORMS)))
        bag.add("/words", TEXT, 7, WORDS[0])
    with AnyReader([tmp_path]) as reader:
        found = [reader.deserialize(data, link.msgtype) for link, _, data in reader.messages()]
        durability = [
            link.ext.offered_qos_profiles[0].durability.name for link in reader.connections
        ]
    assert (found[0].transforms, len(found[1].data)) == ([], 3000)
    assert durability == ["TRANSIENT_LOCAL", "VOLATILE"]
    with next(tmp_path.glob("*.mcap")).open("rb") as file:
        indexed = make_reader(file, validate_crcs=True).iter_messages()
        assert [message.log_time for _, _, message in indexed] == [5, 7]


def test_a_bag_is_never_overwritten(tmp_path):
    write_ours(tmp_path)
    with pytest.raises(InputError, match="already exists"):
        BagWriter(tmp_path)
    assert payloads(tmp_path) == WORDS


def test_an_interrupted_recording_is_completed(tmp_path):
    with pytest.raises(KeyboardInterrupt), BagWriter(tmp_path) as bag:
        bag.add("/words", TEXT, 0, WORDS[0])
        raise KeyboardInterrupt
    summary = summarise_bag(tmp_path)
    assert (summary.counts, summary.notes) == ({"/words": 1}, ())


def test_a_killed_recorder_loses_less_than_a_second(tmp_path):
    recorder = (
        "import pathlib, signal, sys\n"
        "from tanav_core.bags.writer import BagWriter\n"
        "bag = BagWriter(pathlib.Path(sys.argv[1]))\n"
        "for step in range(50):\n"
        f"    bag.add('/words', '{TEXT}', step * {TENTH}, bytes(9))\n"
        "signal.raise_signal(signal.SIGKILL)\n"
    )
    assert subprocess.run([sys.executable, "-c", recorder, tmp_path]).returncode == -signal.SIGKILL
    summary = summarise_bag(tmp_path)
    assert summary.counts == {"/words": 46}
    assert "no usable metadata.yaml" in summary.notes[0]
    assert "after 4.5 s of the recording is lost" in summary.notes[1]


@pytest.mark.parametrize("storage", StoragePlugin)
@pytest.mark.parametrize("mode", ["NONE", "FILE", "MESSAGE"])
def test_any_storage_and_compression_is_read_with_or_without_metadata(tmp_path, storage, mode):
    bag = tmp_path / "a bag #1?"
    file = write_theirs(tmp_path / "bag", storage, CompressionMode[mode])
    file.parent.rename(bag)
    metadata = bag / "metadata.yaml"
    metadata.write_text(metadata.read_text().replace(f": {storage.name.lower()}", ": ''"))
    assert payloads(bag) == payloads(metadata) == payloads(bag / file.name) == WORDS
    metadata.unlink()
    assert payloads(bag) == WORDS
    assert [path.name for path in bag.iterdir()] == [file.name]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("compression", CompressionType)
def test_an_mcap_cut_inside_a_chunk_gives_what_it_can(tmp_path, compression, chunked):
    path = tmp_path / "lone.mcap"
    writer = McapWriter(str(path), compression=compression, use_chunking=chunked)
    writer.start()
    channel = writer.register_channel("/words", "cdr", writer.register_schema(TEXT, "ros2msg", b""))
    for step, data in enumerate(WORDS):
        writer.add_message(channel, step, data, step)
    writer.finish()
    assert payloads(path) == WORDS
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    found = payloads(path)
    assert len(found) > 100
    assert found == WORDS[: len(found)]


@pytest.mark.parametrize("storage", ["ours", "sqlite3"])
def test_a_file_cut_anywhere_gives_its_beginning_and_names_the_loss(tmp_path, storage):
    bag = tmp_path / "bag"
    file = write_ours(bag) if storage == "ours" else write_theirs(bag, StoragePlugin.SQLITE3)
    whole = file.read_bytes()
    for share in np.random.default_rng(1).uniform(0.2, 0.9, 15):
        file.write_bytes(whole[: int(share * len(whole))])
        found = payloads(bag)[:-1]
        assert len(found) > (share - 0.1) * len(WORDS)
        assert found == WORDS[: len(found)]
        assert "is lost" in summarise_bag(bag).notes[-1]


def test_a_damaged_chunk_is_skipped_and_named(tmp_path):
    file = write_ours(tmp_path)
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 0xFF
    file.write_bytes(data)
    summary = summarise_bag(tmp_path)
    assert summary.counts == {"/words": 195}
    assert "is damaged: the messages from" in summary.notes[0]


def test_parts_are_read_in_numerical_order(tmp_path):
    for part in range(12):
        with BagWriter(tmp_path / "parts" / str(part)) as bag:
            bag.add("/words", TEXT, part, WORDS[part])
        shutil.move(tmp_path / "parts" / str(part) / f"{part}_0.mcap", tmp_path / f"a_{part}.mcap")
    assert payloads(tmp_path) == WORDS[:12]
    listing = {"rosbag2_bagfile_information": {"relative_file_paths": ["a_0.mcap", "a_99.mcap"]}}
    (tmp_path / "metadata.yaml").write_text(yaml.safe_dump(listing))
    assert "a_99.mcap is listed" in summarise_bag(tmp_path).notes[0]


@pytest.mark.parametrize("content", [b"", b"garbage" * 100])
@pytest.mark.parametrize("name", ["a.mcap", "a.db3", "a.mcap.zstd", "a.db3.zstd", "a.txt"])
def test_what_is_no_bag_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    for path in (tmp_path, tmp_path / name, tmp_path / "gone"):
        with pytest.raises(InputError, match=path.name):
            topic_counts(path)


def test_public_bags_hold_what_their_metadata_says(test_data):
    for path in (test_data / "bags").rglob("metadata.yaml"):
        listed = yaml.safe_load(path.read_bytes())["rosbag2_bagfile_information"]
        expected = {
            topic["topic_metadata"]["name"]: topic["message_count"]
            for topic in listed["topics_with_message_count"]
            if topic["message_count"]
        }
        summary = summarise_bag(path.parent)
        assert {topic: n for topic, n in summary.counts.items() if n} == expected, path
        assert summary.notes == ()


def test_a_split_bag_without_metadata_is_the_same_in_both_storages(test_data):
    mcap, sqlite = map(topic_counts, (test_data / "bags").glob("*/reindex_test_bags/*"))
    assert mcap == sqlite
    assert sum(mcap.values()) > 1000


def test_a_real_robots_scans_and_mount_convert(test_data):
    tree, scans = TransformTree(), []
    for record in Bag(test_data / "bags/turtlebot4_real/bags/macfirst_floor_take_2").records():
        if record.topic == "/tf_static":
            read_transforms(cdr.deserialise(record.data, record.type_name), tree, static=True)
        elif record.type_name == cdr.SCAN:
            scans.append(cdr.deserialise(record.data, record.type_name))
    mount = tree.lookup("base_link", scans[0].header.frame_id)
    assert roll_pitch_yaw(mount) == pytest.approx((0, 0, np.pi / 2), abs=0.01)
    ranges = np.concatenate([read_scan(scan, mount).ranges for scan in scans])
    assert np.isinf(ranges).mean() == pytest.approx(0.23, abs=0.01)
