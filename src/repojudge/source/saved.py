"""Keeps a snapshot on disk, so that an evaluation can resume after its working tree was edited."""

import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from repojudge.source.reading import Contents
from repojudge.source.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class _Saved:
    format: Literal[1]
    commit: str | None
    contents: Contents


def save_snapshot(snapshot: Snapshot, file: Path) -> None:
    """Writes masked text only, whole or not at all, for the owner alone. Raises OSError."""
    contents = Contents(
        dict(snapshot.files),
        {path: snapshot.text(path) for path in snapshot.files},
        {skipped.path: skipped.reason for skipped in snapshot.skipped},
        list(snapshot.secrets),
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
        draft.write(zlib.compress(msgspec.msgpack.encode(_Saved(1, snapshot.commit, contents)), level=1))
    Path(draft.name).replace(file)


def load_snapshot(file: Path) -> Snapshot | None:
    """Null if the file is missing, damaged or of another format."""
    try:
        saved = msgspec.msgpack.decode(zlib.decompress(file.read_bytes()), type=_Saved)
    except (OSError, zlib.error, msgspec.DecodeError):
        return None
    return Snapshot(saved.contents, saved.commit)
