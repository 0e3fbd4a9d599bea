"""TensorBoard's tab. js/hosted/tensorboard.ts is its page."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import TYPE_CHECKING

from tensorboard.plugins import base_plugin
from werkzeug import Request, Response

from .assets import read_asset
from .errors import TracelaneError
from .logdir import Logdir
from .viewer_link import encode_failure

if TYPE_CHECKING:
    from wsgiref.types import WSGIApplication


def _route(respond: Callable[[Request], Response]) -> WSGIApplication:
    def guarded(request: Request) -> Response:
        try:
            response = respond(request)
        except TracelaneError as error:
            response = Response(str(error), 500, mimetype="text/plain")
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return Request.application(guarded)


class TracelanePlugin(base_plugin.TBPlugin):
    plugin_name = "tracelane"

    def __init__(self, context: base_plugin.TBContext) -> None:
        self._logdir = Logdir(context.logdir) if context.logdir else None

    def is_active(self) -> bool:
        """Also with no profile, when the tab says how to record one."""
        return True

    def frontend_metadata(self) -> base_plugin.FrontendMetadata:
        return base_plugin.FrontendMetadata(
            es_module_path="/index.js", tab_name="Tracelane", disable_reload=True
        )

    def get_plugin_apps(self) -> dict[str, WSGIApplication]:
        return {
            "/index.js": _route(self._script),
            "/runs": _route(self._runs),
            "/engine": _route(self._engine),
        }

    def _required_logdir(self) -> Logdir:
        if self._logdir is None:
            raise TracelaneError("invalid-argument", "Start TensorBoard with --logdir.")
        return self._logdir

    def _script(self, _request: Request) -> Response:
        return Response(read_asset("tensorboard.js"), mimetype="text/javascript")

    def _runs(self, _request: Request) -> Response:
        runs = [{"name": run.name, "hosts": run.hosts} for run in self._required_logdir().runs()]
        return Response(json.dumps(runs), mimetype="application/json")

    def _engine(self, request: Request) -> Response:
        # It refuses any other media type, and no other site's page may send this one.
        message = request.get_json()
        if "template" in message:
            return Response(read_asset("report.html"), mimetype="text/plain")
        try:
            # A viewer's first call.
            is_new = message.get("request", {}).get("name") == "info"
            link = self._required_logdir().link_for(message["run"], message["caller"], is_new)
            reply = link.answer(message)
        except TracelaneError as error:
            reply = encode_failure(message, error)
        except (AttributeError, KeyError, TypeError, ValueError):
            return Response("That is no message of the viewer.", 400, mimetype="text/plain")
        return Response(reply, mimetype="application/octet-stream")
