"""Stream the messages of one MCAP or sqlite3 file, as far as the file is readable.

The MCAP libraries need the index at a file's end, or give up a whole chunk that is cut short, so
the records are framed here: https://mcap.dev/spec.
"""

from __future__ import annotations

import io
import shutil
import sqlite3
import struct
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

import lz4.frame
import zstandard
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Channel, Chunk, Schema
from mcap.writer import MCAP0_MAGIC

SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")
MAX_RECORD_BYTES = 2**30

_RECORD = struct.Struct("<BQ")
_MESSAGE = struct.Struct("<HIQQ")
_DAMAGE = (McapError, struct.error, ValueError, RuntimeError, zstandard.ZstdError)


class Record(NamedTuple):
    """One serialised message, and its time of arrival at the recorder."""

    topic: str
    type_name: str
    stamp_ns: int
    data: bytes | memoryview


@dataclass
class Findings:
    """What reading has shown so far: each topic's type, and sentences on what is wrong."""

    types: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class UnreadableError(Exception):
    """The rest of a file cannot be read; the message says why, to follow the file's name."""


def read_file(path: Path, findings: Findings) -> Iterator[Record]:
    """The messages in the order in which they were written."""
    try:
        if path.suffix == ".db3":
            yield from _read_sqlite(path, findings)
            return
        with zstandard.open(path) if path.suffix == ".zstd" else path.open("rb") as stream:
            if path.name.endswith(".db3.zstd"):
                with tempfile.NamedTemporaryFile() as unpacked:
                    shutil.copyfileobj(stream, unpacked)
                    unpacked.flush()
                    yield from _read_sqlite(Path(unpacked.name), findings)
            else:
                yield from _McapFile(path.name, findings).read(stream)
    except OSError as error:
        raise UnreadableError(f"cannot be read ({error.strerror})") from error
    except (sqlite3.DatabaseError, *_DAMAGE) as error:
        raise UnreadableError("is damaged or cut short") from error


def _read_sqlite(path: Path, findings: Findings) -> Iterator[Record]:
    has_log = path.with_name(f"{path.name}-wal").exists()
    uri = f"{path.absolute().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"
    with closing(sqlite3.connect(uri, uri=True)) as database:
        database.execute("PRAGMA writable_schema = ON")  # or a file cut short is refused whole
        rows = database.execute("SELECT id, name, type FROM topics")
        topics = {number: (str(name), str(type_name)) for number, name, type_name in rows}
        findings.types.update(topics.values())
        rows = database.execute("SELECT topic_id, timestamp, data FROM messages ORDER BY id")
        for number, stamp_ns, data in rows:
            if number in topics and isinstance(stamp_ns, int) and isinstance(data, bytes):
                yield Record(*topics[number], stamp_ns, data)


class _McapFile:
    def __init__(self, name: str, findings: Findings) -> None:
        self._name = name
        self._findings = findings
        self._schemas: dict[int, str] = {}
        self._channels: dict[int, tuple[str, str]] = {}

    def read(self, stream: IO[bytes]) -> Iterator[Record]:
        if stream.read(len(MCAP0_MAGIC)) != MCAP0_MAGIC:
            raise UnreadableError("is not an MCAP file")
        while len(head := stream.read(_RECORD.size)) == _RECORD.size:
            opcode, length = _RECORD.unpack(head)
            if opcode == Opcode.FOOTER:
                return
            if not opcode or length > MAX_RECORD_BYTES:
                break
            body = stream.read(length)
            if opcode == Opcode.CHUNK:
                yield from self._parse(self._unpack(body, whole=len(body) == length))
            elif opcode in (Opcode.SCHEMA, Opcode.CHANNEL, Opcode.MESSAGE):
                yield from self._parse(head + body)
        raise UnreadableError("is cut short")

    def _unpack(self, body: bytes, *, whole: bool) -> bytes:
        """A chunk's records; of one that is cut short, as many bytes as can be had."""
        chunk = Chunk.read(ReadDataStream(io.BytesIO(body)))
        try:
            data = _decompress(chunk)
            if not whole or chunk.uncompressed_crc in (0, zlib.crc32(data)):
                return data
        except _DAMAGE:
            pass
        self._findings.notes.append(
            f"{self._name} is damaged: the messages from {chunk.message_start_time / 1e9:.1f} s "
            f"to {chunk.message_end_time / 1e9:.1f} s on the bag's clock are lost."
        )
        return b""

    def _parse(self, data: bytes) -> Iterator[Record]:
        view, end = memoryview(data), 0
        while end + _RECORD.size <= len(data):
            opcode, length = _RECORD.unpack_from(data, end)
            start = end + _RECORD.size
            end = start + length
            if end > len(data):
                return
            if opcode == Opcode.MESSAGE:
                number, _, stamp_ns, _ = _MESSAGE.unpack_from(data, start)
                if number in self._channels:
                    yield Record(
                        *self._channels[number], stamp_ns, view[start + _MESSAGE.size : end]
                    )
            else:
                self._define(opcode, ReadDataStream(io.BytesIO(view[start:end])))

    def _define(self, opcode: int, body: ReadDataStream) -> None:
        if opcode == Opcode.SCHEMA:
            schema = Schema.read(body)
            self._schemas[schema.id] = schema.name
        elif opcode == Opcode.CHANNEL:
            channel = Channel.read(body)
            type_name = self._schemas.get(channel.schema_id, "")
            self._channels[channel.id] = channel.topic, type_name
            self._findings.types[channel.topic] = type_name


def _decompress(chunk: Chunk) -> bytes:
    if chunk.compression == "zstd":
        return zstandard.ZstdDecompressor().decompressobj().decompress(chunk.data)
    if chunk.compression == "lz4":
        return bytes(lz4.frame.LZ4FrameDecompressor().decompress(chunk.data))
    return bytes(chunk.data)
