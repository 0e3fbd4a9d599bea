"""The viewer in a notebook's cell. js/hosted/notebook.ts is its other end."""

from __future__ import annotations

import anywidget
import traitlets

from .assets import read_asset
from .engine import Json
from .viewer_link import ViewerLink


class Viewer(anywidget.AnyWidget):
    _esm = read_asset("notebook.js")
    title = traitlets.Unicode().tag(sync=True)
    height_pixels = traitlets.Int().tag(sync=True)
    # What the user is looking at. It follows the viewer.
    state: traitlets.Dict[str, Json] = traitlets.Dict().tag(sync=True)

    def __init__(self, link: ViewerLink, title: str, height_pixels: int) -> None:
        super().__init__(title=title, height_pixels=height_pixels)
        self._link = link
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        return "Tracelane's viewer. It needs a running kernel, and a notebook that has widgets."

    def _receive(self, _widget: object, content: Json, _buffers: object) -> None:
        message = content["message"]
        wants_template = "template" in message
        reply = read_asset("report.html").encode() if wants_template else self._link.answer(message)
        self.send({"replyTo": content["replyTo"]}, [reply] if reply else [])
