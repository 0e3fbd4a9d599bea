"""An open profile. All that it says comes from the engine."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .engine import Engine, Json
from .errors import TracelaneError
from .frames import frame_of, typed_frame
from .loading import load
from .report import Report, make_report
from .results import Diff, Explanation, Note, Prediction, safe_lines
from .sources import Source, list_files
from .viewer_link import ViewerLink

if TYPE_CHECKING:
    from pandas import DataFrame

    from .widget import Viewer

Cell = str | float | bool | None
# As JSON a row takes many times its room in a DataFrame, so a long table comes in pages.
PAGE_ROWS = 50_000


def _listed(names: str | Sequence[str] | None) -> list[str] | None:
    return None if names is None else [names] if isinstance(names, str) else list(names)


class Trace:
    """What `tracelane.open` gives. A host is named by its name or its number."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._link = ViewerLink(engine)
        self._info = engine.call("info")

    @property
    def events(self) -> int:
        return int(self._info["events"])

    @property
    def duration_ms(self) -> float:
        return float(self._info["durationMs"])

    @property
    def hosts(self) -> list[str]:
        return [host["name"] for host in self._info["hosts"]]

    @property
    def run(self) -> str:
        return str(self._info["run"])

    @property
    def runs(self) -> list[str]:
        """Every run of the source, newest first."""
        return [run["name"] for run in self._info["runs"]]

    @property
    def notes(self) -> list[Note]:
        return [Note(**note) for note in self._info["notes"]]

    def explain(self) -> Explanation:
        """Where the steps' time goes, what was slow, and what to try."""
        return Explanation(self._engine.call("explain"), lambda: self._engine.call("findingsHtml"))

    def tables(self) -> DataFrame:
        """Every table, and whether this profile has rows for it."""
        return frame_of(self._engine.call("tables"), ["name", "description", "available", "reason"])

    def table(
        self,
        name: str,
        *,
        host: str | int | None = None,
        step: str | int | None = None,
        kind: str | None = None,
        where: Mapping[str, Cell] | None = None,
        filter: str | None = None,
        sort: str | None = None,
        descending: bool = False,
        columns: Sequence[str] | None = None,
        limit: int | None = None,
    ) -> DataFrame:
        """One of `tables()`. Its `attrs` has the columns' units, and notes to read."""
        import pandas

        query = {
            "name": name,
            "host": self._host_id(host),
            "step": step,
            "kind": kind,
            "where": None if where is None else dict(where),
            "filter": filter,
            "sort": sort,
            "descending": descending,
            "columns": _listed(columns),
        }

        def page(offset: int) -> Json:
            rows = PAGE_ROWS if limit is None else min(PAGE_ROWS, limit - offset)
            return self._engine.call("table", **query, offset=offset, limit=rows)

        first = page(0)
        total = first["totalRows"] if limit is None else min(limit, first["totalRows"])
        rest = [typed_frame(page(offset)) for offset in range(PAGE_ROWS, total, PAGE_ROWS)]
        return pandas.concat([typed_frame(first), *rest], ignore_index=True)

    def sql(
        self,
        query: str,
        parameters: Sequence[Cell] | Mapping[str, Cell] | None = None,
        *,
        step: str | int | None = None,
    ) -> DataFrame:
        """One SQLite statement that reads the tables."""
        return typed_frame(self._engine.call("sql", query=query, parameters=parameters, step=step))

    def what_if(
        self,
        *,
        scale: Mapping[str, float] | None = None,
        free: str | Sequence[str] | None = None,
        step: str | int | None = None,
        host: str | int | None = None,
    ) -> Prediction:
        """Replays a step with changes: `scale={"attention": 0.5}`, or `free="input"`."""
        factors = None if scale is None else dict(scale)
        place = {"step": step, "host": self._host_id(host)}
        return Prediction(self._engine.call("whatIf", scale=factors, free=_listed(free), **place))

    def diff(self, after: Trace | Source) -> Diff:
        """What changed from this run to another."""
        return diff(self, after)

    def set_hardware(
        self,
        device: str | None = None,
        *,
        peak_teraflops: float | Mapping[str, float] | None = None,
        peak_gigabytes_per_second: float | None = None,
    ) -> None:
        """Says what the devices can do. `device` is a row of the table known_devices."""
        self._engine.call(
            "setHardware",
            device=device,
            peakTeraflops=peak_teraflops,
            peakGigabytesPerSecond=peak_gigabytes_per_second,
        )

    def show(self, *, height_pixels: int = 640) -> Viewer:
        """The viewer, for a notebook's cell. The profile stays in the kernel."""
        try:
            from .widget import Viewer
        except ImportError as error:
            message = "The viewer in a notebook needs anywidget: pip install anywidget"
            raise TracelaneError("engine-unavailable", message) from error
        return Viewer(self._link, self._title, height_pixels)

    def report(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        title: str | None = None,
        start_ms: float | None = None,
        end_ms: float | None = None,
        hosts: Sequence[str | int] | None = None,
        view: Viewer | None = None,
    ) -> Report:
        """One HTML file that opens offline. It is written if there is a `path`.

        `view` is what `show()` gave: the report opens in its view, with its marks.
        """
        chosen = [hosts] if isinstance(hosts, str) else hosts
        ids = None if chosen is None else [self._host_id(host) for host in chosen]
        state = None if view is None else view.state
        scope = {"startMs": start_ms, "endMs": end_ms, "hosts": ids}
        report = make_report(self._engine, title or self._title, state, **scope)
        if path is not None:
            report.save(path)
        return report

    def close(self) -> None:
        """Returns its memory at once."""
        self._engine.close()

    def __enter__(self) -> Trace:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        hosts = self.hosts[0] if len(self.hosts) == 1 else f"{len(self.hosts)} hosts"
        heading = f"Trace of {self.events:,} events over {self.duration_ms:,.1f} ms, from {hosts}"
        return safe_lines([heading, *(f"{note.kind}: {note.message}" for note in self.notes)])

    @property
    def _title(self) -> str:
        return self.run or self.hosts[0]

    def _host_id(self, host: str | int | None) -> int | None:
        if not isinstance(host, str):
            return host
        if host not in self.hosts:
            message = f'There is no host "{host}". There are: {", ".join(self.hosts)}.'
            raise TracelaneError("invalid-argument", message)
        return self.hosts.index(host)


def open(
    source: Source,
    *,
    run: str | None = None,
    hosts: str | Sequence[str] | None = None,
    start_ms: float | None = None,
    end_ms: float | None = None,
    storage_options: Mapping[str, Any] | None = None,
) -> Trace:
    """Loads a path, a logdir, any fsspec URL, bytes, a `torch.profiler.profile`, or a list of them.

    `run` is one of a logdir's, by default the newest. `hosts` and the times load only a part.
    """
    files = list_files(source, storage_options)
    return Trace(load(files, run=run, hosts=_listed(hosts), startMs=start_ms, endMs=end_ms))


def diff(before: Trace | Source, after: Trace | Source) -> Diff:
    """What changed from one run to another, for each step."""

    def summary_of(run: Trace | Source) -> Json:
        return (run if isinstance(run, Trace) else open(run))._engine.call("diffSummary")

    return Diff(Engine().call("diff", a=summary_of(before), b=summary_of(after)))
