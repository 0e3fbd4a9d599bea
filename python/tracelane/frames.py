"""The engine's typed rows as DataFrames."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .engine import Json

if TYPE_CHECKING:
    from pandas import DataFrame

# An unknown value must not turn a column of ids into floats.
_TYPE_OF_UNIT = {"flag": "boolean", "id": "Int64", "event": "Int64", "ms": "float64"}
_TYPE_OF_UNIT |= dict.fromkeys(["percent", "flops/s", "bytes/s", "tokens/s"], "float64")


def frame_of(rows: Sequence[Mapping[str, Any]], names: Sequence[str]) -> DataFrame:
    # It takes longer to import than most profiles take to open.
    import pandas

    return pandas.DataFrame({name: [row[name] for row in rows] for name in names})


def typed_frame(table: Json) -> DataFrame:
    units = {column["id"]: column["unit"] for column in table["columns"]}
    frame = frame_of(table["rows"], list(units))
    for name, unit in units.items():
        values = [row[name] for row in table["rows"] if row[name] is not None]
        wanted = _TYPE_OF_UNIT.get(unit)
        # An expression in SQL may hold anything, whatever its name says.
        kinds = {"boolean": (bool,), "Int64": (int,), "float64": (int, float)}.get(wanted or "", ())
        if wanted and all(type(value) in kinds for value in values):
            frame[name] = frame[name].astype(wanted)
    frame.attrs = {"units": units, "notes": table["notes"]}
    return frame
