"""A logdir's runs, of which the last few that were asked for stay open."""

from __future__ import annotations

import threading
from dataclasses import dataclass

from .engine import Engine, Json
from .errors import TracelaneError
from .loading import load, read_head
from .sources import File, list_files, may_be_profile
from .viewer_link import ViewerLink

# Two, for the page that compares.
MOST_OPEN_RUNS = 2

Version = tuple[str, float | None, int | None]


def _version_of(file: File) -> Version:
    return file.path, file.modified_ms, file.size_bytes


@dataclass(frozen=True)
class Run:
    name: str
    hosts: list[str]
    files: list[File]


@dataclass
class OpenRun:
    versions: list[Version]
    link: ViewerLink
    callers: set[str]


class Logdir:
    def __init__(self, location: str) -> None:
        self._location = location
        self._heads: dict[Version, Json] = {}
        # The most recently used last.
        self._open: list[OpenRun] = []
        self._lock = threading.RLock()

    def runs(self) -> list[Run]:
        """Newest first."""
        try:
            listed = list_files(self._location)
        except TracelaneError as error:
            # A job may not have made it yet.
            if error.code == "not-found":
                return []
            raise
        with self._lock:
            files = [file for file in listed if may_be_profile(file) and self._head_of(file)]
            described = [{**file.described(), "head": self._head_of(file)} for file in files]
        return [
            Run(
                run["name"],
                list(dict.fromkeys(each["host"] for each in run["files"] if not each["isCopy"])),
                [files[each["index"]] for each in run["files"]],
            )
            for run in Engine().call("listRuns", files=described, otherPaths=[])
        ]

    def link_for(self, name: str, caller: str, is_new_caller: bool) -> ViewerLink:
        """A caller stays with the trace that it began with, since ids hold only within one."""
        with self._lock:
            found = next((each for each in self._open if caller in each.callers), None)
            if found is None and not is_new_caller:
                message = "Other runs have taken this one's place in memory. Reload the page."
                raise TracelaneError("closed", message)
            found = found or self._opened(name)
            found.callers.add(caller)
            self._open = [*(each for each in self._open if each is not found), found]
            return found.link

    def _opened(self, name: str) -> OpenRun:
        run = next((each for each in self.runs() if each.name == name), None)
        if run is None:
            raise TracelaneError("not-found", f'The logdir has no run "{name}".')
        versions = [_version_of(file) for file in run.files]
        for each in self._open:
            if each.versions == versions:
                return each
        del self._open[: 1 - MOST_OPEN_RUNS]
        return OpenRun(versions, ViewerLink(load(run.files)), set())

    def _head_of(self, file: File) -> Json:
        version = _version_of(file)
        if version not in self._heads:
            try:
                self._heads[version] = read_head(file)
            except TracelaneError:
                return None
        return self._heads[version]
