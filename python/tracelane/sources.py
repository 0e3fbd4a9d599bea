"""Lists the files that a source stands for, and reads them."""

from __future__ import annotations

import io
import json
import os
import tempfile
import weakref
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO, Protocol, cast, runtime_checkable

from .assets import read_asset
from .errors import TracelaneError

# Most files are only looked at, and a bucket prefers few large requests.
HEAD_BYTES = 128 << 10
CHUNK_BYTES = 8 << 20


@runtime_checkable
class TorchProfile(Protocol):
    def export_chrome_trace(self, path: str, /) -> object: ...


Single = str | os.PathLike[str] | bytes | bytearray | memoryview | TorchProfile
Source = Single | Sequence[Single]


@dataclass(frozen=True)
class File:
    path: str
    open: Callable[[], BinaryIO]
    # Met inside a folder, rather than named by the user.
    found: bool = False
    modified_ms: float | None = None
    size_bytes: int | None = None

    def described(self) -> dict[str, object]:
        return {"path": self.path, "found": self.found, "modifiedMs": self.modified_ms}

    def chunks(self) -> Generator[bytes]:
        try:
            with self.open() as stream:
                size_bytes = HEAD_BYTES
                while chunk := stream.read(size_bytes):
                    yield chunk
                    size_bytes = CHUNK_BYTES
        # Each kind of bucket has errors of its own.
        except Exception as error:
            raise _read_failure(self.path, error) from error


def _read_failure(path: str, error: Exception) -> TracelaneError:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return TracelaneError("not-found", f"There is no file or folder at {path}.", path)
    return TracelaneError("read-failed", f"Could not read {path}: {error}", path)


@cache
def _profile_suffixes() -> tuple[str, ...]:
    formats = json.loads(read_asset("formats.json"))
    plain = ["/trace", *(suffix for each in formats for suffix in each["suffixes"])]
    return tuple(suffix + packing for suffix in plain for packing in ("", ".gz", ".zst"))


def may_be_profile(file: File) -> bool:
    """For where a look at every file would take long: a logdir may also hold a whole data set."""
    return file.path.endswith(_profile_suffixes())


def _disk_file(location: Path, path: str, found: bool) -> File:
    stats = location.stat()
    return File(path, lambda: location.open("rb"), found, stats.st_mtime * 1000, stats.st_size)


def _walk(folder: Path, path: str, seen: set[Path]) -> Iterator[File]:
    """Each file once, however links lead to it."""
    for entry in sorted(folder.iterdir(), key=lambda each: (each.is_symlink(), each.name)):
        real = Path(os.path.realpath(entry))
        if real in seen or not os.access(entry, os.R_OK):
            continue
        seen.add(real)
        if entry.is_dir():
            yield from _walk(entry, f"{path}/{entry.name}", seen)
        elif entry.is_file():
            yield _disk_file(entry, f"{path}/{entry.name}", found=True)


def _disk_files(location: Path) -> list[File]:
    if location.is_dir():
        name = Path(os.path.normpath(location.absolute())).name
        return list(_walk(location, name, {location.resolve()}))
    if location.is_file():
        return [_disk_file(location, location.as_posix(), found=False)]
    # A pipe can be read only once.
    return [_bytes_file(location.as_posix(), location.read_bytes())]


def _bytes_file(path: str, data: bytes) -> File:
    return File(path, partial(io.BytesIO, data))


def _url_files(url: str, storage_options: Mapping[str, Any]) -> list[File]:
    import fsspec

    system, root = fsspec.core.url_to_fs(url, **storage_options)
    system.invalidate_cache(root)

    def file_of(location: str, path: str, facts: Mapping[str, Any], found: bool) -> File:
        changed = facts.get("LastModified") or facts.get("mtime")
        seconds = changed.timestamp() if isinstance(changed, datetime) else changed
        modified_ms = seconds * 1000 if isinstance(seconds, int | float) else None
        opener = partial(system.open, location, "rb", cache_type="none")
        return File(path, opener, found, modified_ms, facts.get("size"))

    root_facts = system.info(root)
    if root_facts["type"] != "directory":
        # A query may be a signature, which must not end up in a report.
        return [file_of(root, root.partition("?")[0], root_facts, found=False)]
    parent_length = root.rstrip("/").rfind("/") + 1
    entries = sorted(system.find(root, detail=True).items())
    files = [file_of(name, name[parent_length:], facts, found=True) for name, facts in entries]
    return list(filter(may_be_profile, files))


# PyTorch exports a profile only once.
_exported: weakref.WeakKeyDictionary[TorchProfile, tuple[object, bytes]]
_exported = weakref.WeakKeyDictionary()


def _torch_file(profile: TorchProfile) -> File:
    recording = getattr(profile, "profiler", None)
    if profile not in _exported or _exported[profile][0] is not recording:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "profile.json")
            try:
                profile.export_chrome_trace(str(path))
                _exported[profile] = (recording, path.read_bytes())
            except (AssertionError, AttributeError, OSError, RuntimeError) as error:
                message = (
                    f"PyTorch did not export the profile ({error}). Open it after its `with` block "
                    "or in on_trace_ready or, if it was saved already, open that file."
                )
                raise TracelaneError("read-failed", message) from error
    return _bytes_file("profile.pt.trace.json", _exported[profile][1])


def list_files(source: Source, storage_options: Mapping[str, Any] | None = None) -> list[File]:
    if isinstance(source, bytes | bytearray | memoryview):
        return [_bytes_file("", bytes(source))]
    if isinstance(source, str | os.PathLike):
        location = os.fspath(source)
        try:
            if "://" in location:
                return _url_files(location, storage_options or {})
            return _disk_files(Path(location).expanduser())
        except Exception as error:
            raise _read_failure(location.partition("?")[0], error) from error
    if isinstance(source, TorchProfile):
        return [_torch_file(source)]
    if isinstance(source, Sequence):
        parts = cast("Sequence[Single]", source)
        return [file for each in parts for file in list_files(each, storage_options)]
    message = f"A source is a path, a URL, bytes or a torch profile, not {type(source).__name__}."
    raise TracelaneError("invalid-argument", message)
