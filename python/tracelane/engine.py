"""The calls of core/rpc. js/engine/calls.ts has their parameters and replies."""

from __future__ import annotations

import json
import threading
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from ._engine import Endpoint
from .errors import TracelaneError

Json = Any
Answer = tuple[bytes, list[tuple[str, str, bytes]]]

# The lowest, so that it never waits for a viewer, which only this thread could let go on.
OWN_TICKET = 0


def _plain(value: object) -> Json:
    """NumPy's numbers, as they come out of a DataFrame."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} is no number or text")


def _value_of(reply: bytes) -> Json:
    answer = json.loads(reply.decode(errors="replace"))
    if "error" in answer:
        raise TracelaneError(**answer["error"])
    return answer["value"]


class Engine:
    def __init__(self) -> None:
        self._endpoint: Endpoint | None = Endpoint()
        self._lock = threading.RLock()

    @property
    def endpoint(self) -> Endpoint:
        if self._endpoint is None:
            raise TracelaneError("closed", "The trace is closed.")
        return self._endpoint

    def close(self) -> None:
        self._endpoint = None

    def call(self, name: str, /, **parameters: Json) -> Json:
        return _value_of(self._answer(name, parameters)[0])

    def feed(self, chunks: Generator[bytes]) -> None:
        """Gives the open file's bytes, for as long as the engine wants them."""
        with closing(chunks):
            for chunk in chunks:
                if not _value_of(self.endpoint.push(chunk)):
                    break

    def export(self, **parameters: Json) -> Iterator[bytes]:
        handle = self.call("exportStart", **parameters)
        try:
            while True:
                reply, buffers = self._answer("exportNext", {"handle": handle})
                _value_of(reply)
                if not buffers[0][2]:
                    return
                yield buffers[0][2]
        finally:
            self.call("exportClose", handle=handle)

    def _answer(self, name: str, parameters: dict[str, Json]) -> Answer:
        """A long call returns after each slice of time, which is where Ctrl-C gets in."""
        given = {key: value for key, value in parameters.items() if value is not None}
        try:
            text = json.dumps(given, default=_plain, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise TracelaneError("invalid-argument", f"{error}.") from error
        with self._lock:
            endpoint = self.endpoint
            try:
                while (answer := endpoint.call(OWN_TICKET, name, text)) is None:
                    pass
            finally:
                endpoint.cancel(OWN_TICKET)
        return answer
