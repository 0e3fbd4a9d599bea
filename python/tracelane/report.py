"""One HTML file to share, put together as js/engine/report.ts does."""

from __future__ import annotations

import base64
import gzip
import io
import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from .assets import read_asset
from .engine import Engine, Json
from .errors import TracelaneError
from .results import safe_lines

MARKER = "<!--report-->"
# A multiple of three, so that each piece is base64 by itself.
PIECE_BYTES = 3 << 18


@dataclass(frozen=True, repr=False)
class Report:
    # What it holds, in sentences.
    contents: list[str]
    html: bytes

    @property
    def size_bytes(self) -> int:
        return len(self.html)

    def save(self, path: str | os.PathLike[str]) -> None:
        """The file appears whole or not at all, and what was there stays until then."""
        target = Path(os.path.realpath(Path(path).expanduser()))
        draft = target.parent / f".tracelane-{secrets.token_hex(6)}.part"
        try:
            try:
                draft.write_bytes(self.html)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            message = f"Could not write {path}: {error.strerror}."
            raise TracelaneError("write-failed", message, os.fspath(path)) from error

    def __repr__(self) -> str:
        heading = f"The report takes {self.size_bytes / 2**20:.1f} MiB, and holds:"
        return safe_lines([heading, *(f"- {sentence}" for sentence in self.contents)])


def make_report(engine: Engine, title: str, state: Json, **scope: Json) -> Report:
    described = engine.call("report", title=title, state=state, **scope)
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as stream:
        for piece in engine.export(format=described["format"], **scope):
            stream.write(piece)
    profile = packed.getbuffer()
    before, _, after = read_asset("report.html").partition(MARKER)
    elements = [
        b'\n<script type="text/plain" class="profile">%b</script>'
        % base64.b64encode(profile[at : at + PIECE_BYTES])
        for at in range(0, len(profile), PIECE_BYTES)
    ]
    parts = [(before + described["html"]).encode(), *elements, after.encode()]
    return Report(described["contents"], b"".join(parts))
