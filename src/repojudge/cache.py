"""Keeps work between runs, under keys made from all that the work read.

A repository has one folder, and each kind of work one file in it, called a shelf. A shelf is read whole and replaced
whole, so processes may share a folder and anyone may delete from it. One that is damaged, or was written by other code,
reads as empty.
"""

import hashlib
import importlib.util
import logging
import os
import sys
import tempfile
import threading
import zlib
from collections import ChainMap
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

import repojudge
from repojudge import limits

Entry = TypeVar("Entry")

JUDGING = ("source", "analysis", "rules", "results", "evaluation")
"""The packages that a code check's result depends on."""

_SMALL_BYTES = 4 * limits.MIB
_MOST_BYTES = 256 * limits.MIB
_WORTH_REWRITING = 0.02
"""A large shelf is written again only once this share of it is new. Until then, that goes in a small file beside it."""
_CHECKSUM_BYTES = 4
_RUNS_IN_MEMORY = 3

log = logging.getLogger(__name__)


class _Stored(msgspec.Struct, array_like=True):
    version: str
    room: int
    """How many bytes of entries it may hold: twice the most that one run has used."""
    entries: dict[str, memoryview]
    """The most recently used come first."""


class Shelf(Generic[Entry]):
    """Entries of one type, by key. With no file, it keeps nothing."""

    def __init__(self, file: Path | None, entry_type: Any, version: str) -> None:
        self._file = file
        self._stored = (file and _load(file, version)) or _Stored(version, _SMALL_BYTES, {})
        recent = file and _load(_beside(file), version)
        self._recent = recent.entries if recent else {}
        self._decoder: msgspec.msgpack.Decoder[Entry] = msgspec.msgpack.Decoder(entry_type)
        self._used: dict[str, memoryview] = {}
        self._size = sum(map(len, self._stored.entries.values()))
        self._unsaved = 0
        self._lock = threading.Lock()

    def get(self, key: str) -> Entry | None:
        packed = self._used.get(key) or self._recent.get(key) or self._stored.entries.get(key)
        if packed is None:
            return None
        self._used[key] = packed
        try:
            return self._decoder.decode(packed)
        except (msgspec.DecodeError, RecursionError):
            return None

    def put(self, key: str, entry: Entry) -> None:
        if self._file and self._unsaved < _MOST_BYTES:
            with suppress(UnicodeEncodeError, RecursionError):  # such an entry is worked out again each time
                self._used[key] = self._recent[key] = packed = memoryview(msgspec.msgpack.encode(entry))
                self._unsaved += len(packed)

    def save(self) -> None:
        with self._lock:
            if not (self._file and self._unsaved):
                return
            recent, self._unsaved = dict(self._recent), 0
            try:
                if self._size < _SMALL_BYTES or sum(map(len, recent.values())) > self._size * _WORTH_REWRITING:
                    self._merge(recent)
                    _write(self._file, self._stored)
                    _beside(self._file).unlink(missing_ok=True)
                else:
                    _write(_beside(self._file), _Stored(self._stored.version, 0, recent))
            except OSError as error:
                log.warning("%s cannot be written, so the next run will be slower: %s", self._file, error.strerror)
                self._file = None

    def _merge(self, recent: dict[str, memoryview]) -> None:
        """Takes the recent entries in, and drops those that were used longest ago if there is no room."""
        used = dict(self._used)
        room = min(max(self._stored.room, 2 * sum(map(len, used.values()))), _MOST_BYTES)
        newer = recent | used
        kept, self._size, self._recent = {}, 0, {}
        for key, packed in (used | recent | self._stored.entries | newer).items():
            if self._size + len(packed) <= room:
                kept[key] = packed
                self._size += len(packed)
        self._stored = _Stored(self._stored.version, room, kept)


class _PatientShelf(Shelf[Entry]):
    def save(self) -> None:
        """Leaves the writing to `WarmCache.end_run`, for which nobody waits."""


def _beside(file: Path) -> Path:
    return file.with_name(f"{file.name}.recent")


def _load(file: Path, version: str) -> _Stored | None:
    try:
        data = memoryview(file.read_bytes())
        body = data[_CHECKSUM_BYTES:]
        if zlib.crc32(body) != int.from_bytes(data[:_CHECKSUM_BYTES]):
            return None
        stored = msgspec.msgpack.decode(body, type=_Stored)
    except (OSError, msgspec.DecodeError):
        return None
    with suppress(OSError):
        os.utime(file)  # pruning goes by the time of last use
    return stored if stored.version == version else None


def _write(file: Path, stored: _Stored) -> None:
    body = msgspec.msgpack.encode(stored)
    file.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=file.parent)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.writelines([zlib.crc32(body).to_bytes(_CHECKSUM_BYTES), body])
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


class Cache:
    """The shelves of one repository, each read once. With no folder, nothing is kept."""

    _shelf_type: type[Shelf[Any]] = Shelf

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self._shelves: dict[str, Shelf[Any]] = {}
        self._lock = threading.Lock()

    def shelf(self, name: str, entry_type: type[Entry], made_by: tuple[str, ...] = JUDGING) -> Shelf[Entry]:
        """Opens a shelf. `made_by` names the packages whose code decides what its entries hold."""
        if self.folder is None:
            return Shelf(None, entry_type, "")
        with self._lock:
            if name not in self._shelves:
                version = key_of(_installed(), *map(_code_of, made_by))
                self._shelves[name] = self._shelf_type(self.folder / name, entry_type, version)
            return self._shelves[name]

    def close(self, name: str) -> None:
        """Frees the memory of a shelf. It is read again if it is needed again."""
        self._shelves.pop(name, None)

    def in_memory(self, key: Hashable, make: Callable[[], Entry]) -> Entry:
        """Returns what `make` gives. A warm cache keeps it for the next run, so it must never be changed."""
        return make()


class WarmCache(Cache):
    """The cache of a process that judges one repository again and again. Call `end_run` after each time."""

    _shelf_type = _PatientShelf

    def __init__(self, folder: Path | None) -> None:
        super().__init__(folder)
        self._runs: ChainMap[Hashable, Any] = ChainMap()
        """What each of the last runs used, newest first."""

    def in_memory(self, key: Hashable, make: Callable[[], Entry]) -> Entry:
        entry: Entry = self._runs[key] if key in self._runs else make()
        self._runs[key] = entry
        return entry

    def close(self, name: str) -> None:
        """Keeps the shelf, since `end_run` has yet to write it."""

    def end_run(self) -> None:
        """Writes the shelves, and lets them go so that the next run sees what other processes have added."""
        for shelf in self._shelves.values():
            Shelf.save(shelf)
        self._shelves = {}
        if self._runs.maps[0]:
            self._runs = ChainMap({}, *self._runs.maps[:_RUNS_IN_MEMORY])


NO_CACHE = Cache()


def key_of(*parts: object) -> str:
    """Returns one short key for these values."""
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:32]


@cache
def _installed() -> str:
    """Returns a digest of the interpreter, the versions of all libraries, and this package's top-level modules."""
    libraries = sorted(entry.name for entry in Path(msgspec.__file__).parent.parent.glob("*.dist-info"))
    return key_of(sys.version, libraries, [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))])


@cache
def _code_of(package: str) -> str:
    """Returns a digest of a package's code and tables."""
    top, _, rest = package.partition("/")
    spec = importlib.util.find_spec(f"{repojudge.__name__}.{top}")
    assert spec and spec.submodule_search_locations
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(Path(spec.submodule_search_locations[0], rest)):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for name in sorted(name for name in names if not name.endswith(".examples.yaml")):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 (pathlib would double the time)
                digest.update(name.encode() + file.read())
    return digest.hexdigest()
