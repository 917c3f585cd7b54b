"""Stream any rosbag2 bag: MCAP or sqlite3, split, compressed, or left behind by a power cut."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml
import zstandard

from tanav_core.bags.storage import SUFFIXES, Findings, Record, UnreadableError, read_file
from tanav_core.errors import InputError

METADATA = "metadata.yaml"


class Bag:
    """A bag's folder, its metadata.yaml, or a lone storage file.

    Everything but the list of files comes from the files themselves, so that stale or missing
    metadata does no harm.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._notes: list[str] = []
        try:
            self.files = self._find_files(path.parent if path.name == METADATA else path)
        except OSError as error:
            raise InputError(f"Cannot read the bag {path}: {error.strerror}.") from error
        self.findings = Findings()

    def records(self) -> Iterator[Record]:
        """Every message in the order written; `findings` is complete once this has run out."""
        self.findings = findings = Findings(notes=list(self._notes))
        first = last = None
        problem = None
        for file in self.files:
            try:
                for record in read_file(file, findings):
                    first, last = first or record, record
                    yield _decompressed(record)
            except UnreadableError as error:
                problem = f"{file.name} {error}"
                seconds = (last.stamp_ns - first.stamp_ns) / 1e9 if first and last else 0.0
                findings.notes.append(
                    f"{problem}: whatever it held after {seconds:.1f} s of the recording is lost."
                )
        if problem and not findings.types:
            raise InputError(f"The bag {self.path} holds nothing readable: {problem}.")

    def _find_files(self, path: Path) -> list[Path]:
        path.stat()
        candidates = list(path.iterdir()) if path.is_dir() else [path]
        found = sorted((file for file in candidates if file.name.endswith(SUFFIXES)), key=_in_order)
        files = {_plain_name(file.name): file for file in found}
        if not files:
            raise InputError(
                f"{path} is not a bag: expected a .mcap or .db3 file, or a folder that holds one."
            )
        listed = self._listed_files(path / METADATA) if path.is_dir() else []
        if not any(name in files for name in listed):
            return list(files.values())
        self._notes += [
            f"{name} is listed in {METADATA} but missing: its messages are lost."
            for name in listed
            if name not in files
        ]
        return [files[name] for name in listed if name in files]

    def _listed_files(self, metadata: Path) -> list[str]:
        try:
            fields = yaml.safe_load(metadata.read_bytes())["rosbag2_bagfile_information"]
            return [_plain_name(Path(name).name) for name in fields["relative_file_paths"]]
        except (OSError, yaml.YAMLError, KeyError, TypeError):
            self._notes.append(
                f"There is no usable {METADATA}, so the recording may have been interrupted; "
                "`ros2 bag reindex` writes one."
            )
            return []


@dataclass(frozen=True)
class BagSummary:
    """Message counts and types by topic, seconds recorded, and sentences on what is wrong."""

    counts: dict[str, int]
    types: dict[str, str]
    duration: float
    notes: tuple[str, ...]


def summarise_bag(path: Path) -> BagSummary:
    """What a bag really holds, from reading all of it."""
    bag = Bag(path)
    counts: Counter[str] = Counter()
    first, last = float("inf"), 0
    for topic, _, stamp_ns, _ in bag.records():
        counts[topic] += 1
        first, last = min(first, stamp_ns), max(last, stamp_ns)
    types = dict(sorted(bag.findings.types.items()))
    duration = max(last - first, 0) / 1e9
    notes = tuple(bag.findings.notes)
    return BagSummary({topic: counts[topic] for topic in types}, types, duration, notes)


def topic_counts(path: Path) -> dict[str, int]:
    """The number of messages on each topic."""
    return summarise_bag(path).counts


def _decompressed(record: Record) -> Record:
    """Undo rosbag2's per-message compression; CDR never starts as a zstd frame does."""
    if record.data[:4] != zstandard.FRAME_HEADER:
        return record
    try:
        data = zstandard.ZstdDecompressor().decompressobj().decompress(record.data)
    except zstandard.ZstdError as error:
        raise UnreadableError("is damaged") from error
    return record._replace(data=data)


def _plain_name(name: str) -> str:
    return name.removesuffix(".zstd")


def _in_order(file: Path) -> str:
    """A key that puts part 10 after part 9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name)
