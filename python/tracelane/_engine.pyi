"""python/binding.cc. A reply is JSON: {"value": ...} or {"error": ...}."""

class Endpoint:
    def __init__(self) -> None: ...
    def call(
        self, ticket: int, name: str, parameters_json: str, /
    ) -> tuple[bytes, list[tuple[str, str, bytes]]] | None:
        """The reply, and each buffer's place in it, type and bytes. None where it has paused."""
    def cancel(self, ticket: int, /) -> None: ...
    def push(self, chunk: bytes, /) -> bytes: ...
