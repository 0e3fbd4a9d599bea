"""Feeds an engine the files that it asks for."""

from __future__ import annotations

from collections.abc import Sequence

from .engine import Engine, Json
from .sources import File


def load(files: Sequence[File], **choices: Json) -> Engine:
    engine = Engine()
    engine.call("begin", files=[file.described() for file in files], **choices)
    while (request := engine.call("nextFile")) is not None:
        engine.feed(files[request["index"]].chunks())
        engine.call("endFile")
    engine.call("finish")
    return engine


def read_head(file: File) -> Json:
    """What a file's first bytes say, for the call "listRuns"."""
    engine = Engine()
    engine.call("beginHead")
    engine.feed(file.chunks())
    return engine.call("endHead")
