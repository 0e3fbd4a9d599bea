from __future__ import annotations

from importlib.resources import files


def read_asset(name: str) -> str:
    """One of the built files that the wheel carries."""
    return (files("tracelane") / "assets" / name).read_text("utf-8")
