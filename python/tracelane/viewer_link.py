"""Answers viewers' calls: the other end of js/engine/remote/polled-engine.ts."""

from __future__ import annotations

import itertools
import json
import re
import struct
import threading
import time

from .engine import OWN_TICKET, Answer, Engine, Json
from .errors import TracelaneError

# A viewport waits this long at most behind another call.
SLICE_SECONDS = 0.1
# A page that has gone says nothing, and its paused call would hold up a move of the hosts.
MOST_PAUSED_SECONDS = 60
# A viewer asks, and loads nothing.
LOAD_CALL = re.compile("begin|end|next|finish|expect|image|shard|part|take")


def encode_reply(call_id: int, answer: Answer) -> bytes:
    """As js/engine/remote/wire.ts reads it."""
    reply, buffers = answer
    message = {"id": call_id, "response": {"reply": reply.decode(errors="replace")}}
    layout = [[path, kind, len(data)] for path, kind, data in buffers]
    head = json.dumps([message, layout]).encode()
    return b"".join([struct.pack("<I", len(head)), head, *(data for *_, data in buffers)])


def encode_failure(message: Json, error: TracelaneError) -> bytes:
    failure = {"code": error.code, "message": error.message, "file": error.file}
    return encode_reply(message.get("id", 0), (json.dumps({"error": failure}).encode(), []))


class ViewerLink:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._tickets = itertools.count(OWN_TICKET + 1)
        # By caller and call: the engine's ticket, and when it was last asked about.
        self._paused: dict[tuple[str, int], tuple[int, float]] = {}
        self._last_drawer = ""
        self._lock = threading.Lock()

    def answer(self, message: Json) -> bytes:
        """Empty for a call that has paused, and for a cancellation."""
        try:
            with self._lock:
                self._forget(message["caller"], message.get("cancel"))
                return b"" if "cancel" in message else self._run_slice(message)
        except TracelaneError as error:
            return encode_failure(message, error)

    def _forget(self, caller: str, cancelled: int | None) -> None:
        for key, (ticket, asked_at) in list(self._paused.items()):
            if key == (caller, cancelled) or time.monotonic() - asked_at > MOST_PAUSED_SECONDS:
                del self._paused[key]
                self._engine.endpoint.cancel(ticket)

    def _run_slice(self, message: Json) -> bytes:
        caller, call_id, request = message["caller"], message["id"], message["request"]
        if request["kind"] != "call" or LOAD_CALL.match(request["name"]):
            raise TracelaneError("invalid-argument", "Python's engine does not take that request.")
        name, parameters = request["name"], request["parameters"]
        # The engine sends each name once, and another viewer has had them.
        if name == "view" and caller != self._last_drawer:
            self._last_drawer = caller
            parameters = json.dumps({**json.loads(parameters), "resendsNames": True})

        ticket, _ = self._paused.pop((caller, call_id), (next(self._tickets), 0))
        deadline = time.monotonic() + SLICE_SECONDS
        while (answer := self._engine.endpoint.call(ticket, name, parameters)) is None:
            if time.monotonic() > deadline:
                self._paused[caller, call_id] = (ticket, time.monotonic())
                return b""
        return encode_reply(call_id, answer)
