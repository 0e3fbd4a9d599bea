"""What the analyses give. `json` is always what the command line prints with --json."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .engine import Json
from .errors import TracelaneError
from .frames import frame_of

if TYPE_CHECKING:
    from pandas import DataFrame

BAR_CHARACTERS = 30
CHANGES_SHOWN = 8
_HEADINGS = {"a": "A", "b": "B", "delta": "change"}
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def safe_lines(lines: Iterable[str]) -> str:
    """Keeps a profile's names from steering a terminal."""
    return "\n".join(_CONTROLS.sub("\ufffd", line) for line in lines)


def notebook_html(content: str) -> str:
    """Keeps a notebook from taking the dollars in a profile's names for formulae."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


@dataclass(frozen=True)
class Note:
    """A repair that the load made, or something else to know about the files."""

    code: str
    kind: str
    count: int
    message: str
    file: str | None
    offset: int | None


@dataclass(frozen=True, repr=False)
class Finding:
    code: str
    summary: str
    cost_ms: float | None
    evidence: list[str]
    advice: str
    figures: dict[str, float | str | None]
    # For `Trace.sql`: one row, with a column for each of the figures.
    query: str
    host: int | None
    step: str | None

    def _lines(self) -> list[str]:
        advice = [f"Try: {self.advice}"] if self.advice else []
        return [self.summary, *(f"- {sentence}" for sentence in self.evidence), *advice]

    def __repr__(self) -> str:
        return safe_lines(self._lines())


def _float_of(number: float | None) -> float | None:
    return None if number is None else float(number)


def _finding_of(finding: Json) -> Finding:
    figures = {figure["label"]: figure["value"] for figure in finding["figures"]}
    same = ("code", "summary", "evidence", "advice", "query", "host", "step")
    return Finding(
        cost_ms=_float_of(finding["costMs"]), figures=figures, **{key: finding[key] for key in same}
    )


@dataclass(frozen=True, repr=False)
class Explanation:
    json: Json
    _read_html: Callable[[], str] | None = field(default=None, compare=False)

    @property
    def healthy(self) -> bool:
        return bool(self.json["healthy"])

    @property
    def summary(self) -> str:
        return str(self.json["summary"])

    @property
    def step_ms(self) -> float | None:
        """Of the typical step. None for a profile without steps."""
        step = self.json["typicalStep"]
        return float(step["durationMs"]) if step else None

    @property
    def parts_ms(self) -> dict[str, float]:
        """They add up to `step_ms`."""
        step = self.json["typicalStep"]
        return dict(step["partsMs"]) if step else {}

    @property
    def findings(self) -> list[Finding]:
        """The costliest first."""
        return [_finding_of(finding) for finding in self.json["findings"]]

    @property
    def suggestions(self) -> list[Prediction]:
        """What a change would gain in the typical step, the most first."""
        return [Prediction(suggestion) for suggestion in self.json["suggestions"]]

    def to_frame(self) -> DataFrame:
        """A row for each finding."""
        names = ["code", "summary", "cost_ms", "advice", "host", "step"]
        return frame_of([vars(finding) for finding in self.findings], names)

    def __repr__(self) -> str:
        lines = [self.summary, ""]
        for part, ms in sorted(self.parts_ms.items(), key=lambda item: -item[1]):
            share = ms / (self.step_ms or 1)
            if share >= 0.0005:
                bar = "█" * round(share * BAR_CHARACTERS)
                lines.append(f"  {part:<14}{ms:>10.3f} ms{share:>8.1%}  {bar}".rstrip())
        for number, finding in enumerate(self.findings, 1):
            first, *rest = finding._lines()
            lines += ["", f"{number}. {first}", *(f"   {line}" for line in rest)]
        if self.suggestions:
            lines += ["", "What a change would gain:"]
            lines += [f"  {suggestion.summary}" for suggestion in self.suggestions]
        return safe_lines(lines).rstrip()

    def _repr_html_(self) -> str | None:
        try:
            return notebook_html(self._read_html()) if self._read_html else None
        # Its trace is closed, and the notebook shows the text instead.
        except TracelaneError:
            return None

    def __reduce__(self) -> tuple[type[Explanation], tuple[Json]]:
        return Explanation, (self.json,)


@dataclass(frozen=True, repr=False)
class Prediction:
    json: Json

    @property
    def summary(self) -> str:
        return str(self.json["summary"])

    @property
    def baseline_ms(self) -> float:
        return float(self.json["baselineMs"])

    @property
    def predicted_ms(self) -> float | None:
        """None where the profile allows no prediction. `summary` then says why."""
        return _float_of(self.json["predictedMs"])

    @property
    def gain_ms(self) -> float | None:
        return _float_of(self.json["gainMs"])

    @property
    def assumptions(self) -> list[str]:
        return list(self.json.get("assumptions", []))

    def __repr__(self) -> str:
        return safe_lines([self.summary, *(f"- {each}" for each in self.assumptions)])

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{html.escape(each)}</li>" for each in self.assumptions)
        return notebook_html(f"<p><b>{html.escape(self.summary)}</b></p><ul>{items}</ul>")


@dataclass(frozen=True, repr=False)
class Diff:
    """Figures are milliseconds for each step, and bytes for memory."""

    json: Json

    @property
    def summary(self) -> str:
        return str(self.json["summary"])

    @property
    def percent(self) -> float | None:
        """How much the time from step to step grew: what `tracelane diff --fail-above` gates on."""
        return _float_of(self.json["time"]["percent"])

    def to_frame(self) -> DataFrame:
        """A row for each change. `group` is such as parts, ops, kernels or memory."""
        groups = {key: value for key, value in self.json.items() if isinstance(value, list)}
        rows = [{"group": key, **change} for key, changes in groups.items() for change in changes]
        return frame_of(rows, ["group", "name", "a", "b", "delta", "percent", "spread", "status"])

    def _largest(self) -> DataFrame:
        """As text, with its units."""
        has_times = self.json["hasTimes"]
        scale, unit = (1, "ms") if has_times else (2**20, "MiB")
        rows = [
            {
                "name": change["name"],
                **{
                    heading: "" if change[key] is None else f"{change[key] / scale:,.3f} {unit}"
                    for key, heading in _HEADINGS.items()
                },
            }
            for group in (["parts", "ops"] if has_times else ["memory", "memoryRoles"])
            for change in self.json[group][:CHANGES_SHOWN]
            if change["status"] != "noise"
        ]
        return frame_of(rows, ["name", *_HEADINGS.values()])

    def __repr__(self) -> str:
        largest = self._largest()
        table = "" if largest.empty else largest.to_string(index=False, max_colwidth=60)
        return safe_lines([self.summary, "", *table.split("\n")]).rstrip()

    def _repr_html_(self) -> str:
        largest = self._largest()
        table = "" if largest.empty else largest.to_html(index=False)
        return notebook_html(f"<p><b>{html.escape(self.summary)}</b></p>{table}")
