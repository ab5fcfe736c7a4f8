"""Marks each line that runs in a file shared with testsift.

The file has a byte per line of the project. It is mapped into memory, so the marks outlive a crash,
and the processes that a test starts can add their own.
"""

from __future__ import annotations

import mmap
import os
import sys
from importlib.machinery import SourceFileLoader
from os.path import basename, normcase, realpath
from types import CodeType
from typing import Any

SUPPORTED = sys.implementation.name == "cpython" and sys.version_info >= (3, 9)


class Marks(mmap.mmap):
    """A constant of probed code, which libraries like cloudpickle send to other processes."""

    def __reduce__(self) -> tuple[Any, ...]:
        return open_marks, (os.environ["TESTSIFT_MARKS"],)


def open_marks(path: str) -> Marks:
    with open(path, "r+b") as file:
        return Marks(file.fileno(), 0)


class Tracer:
    """Reads `TESTSIFT_SOURCES`, whose lines are `first byte, number of bytes, path`."""

    def __init__(self) -> None:
        self.marks = open_marks(os.environ["TESTSIFT_MARKS"])
        self.blank = bytes(len(self.marks))
        self.slots: dict[str, range | None] = {}
        with open(os.environ["TESTSIFT_SOURCES"], encoding="utf-8") as table:
            for row in table:
                first, count, path = row.rstrip("\n").split(" ", 2)
                slots = range(int(first), int(first) + int(count))
                self.slots[normcase(os.path.normpath(path))] = slots
        self.names = {basename(path) for path in self.slots}

    def slots_of(self, filename: str) -> range | None:
        """The byte of each line of a measured file, by line number."""
        if filename not in self.slots:
            is_candidate = normcase(basename(filename)) in self.names
            found = self.slots.get(normcase(realpath(filename))) if is_candidate else None
            self.slots[filename] = found
        return self.slots[filename]

    def prepare(self, code: CodeType) -> CodeType:
        """The code to run in place of a module's own."""
        return code

    def take(self) -> list[tuple[int, int]]:
        """The ranges of bytes marked since the last call."""
        marked = self.marks[:]
        ranges = []
        start = marked.find(1)
        while start >= 0:
            # The last byte belongs to no line, so every range ends.
            end = marked.find(0, start)
            ranges.append((start, end))
            start = marked.find(1, end)
        if ranges:
            self.marks[:] = self.blank
        return ranges


class Monitor(Tracer):
    """From Python 3.12: a line reports itself once, and is silent until the next test."""

    def __init__(self) -> None:
        super().__init__()
        self.monitoring = monitoring = getattr(sys, "monitoring")  # noqa: B009
        # Debuggers, coverage tools, profilers and optimisers have claims on the other ids.
        self.tool = tool = next(n for n in (4, 3, 2, 1) if monitoring.get_tool(n) is None)
        # Code objects are keyed by id: they are slow to hash, and equal across files.
        self.spent: dict[int, CodeType] = {}
        watched: list[CodeType] = []
        firsts: dict[int, int] = {}
        marks, spent, disable = self.marks, self.spent, monitoring.DISABLE
        slots_of, identify = self.slots_of, id

        def on_start(code: CodeType, _offset: int) -> object:
            slots = slots_of(code.co_filename)
            if slots and all((line or 0) < len(slots) for _, _, line in code.co_lines()):
                watched.append(code)
                firsts[identify(code)] = slots.start
                monitoring.set_local_events(tool, code, monitoring.events.LINE)
            return disable

        def on_line(code: CodeType, line: int) -> object:
            key = identify(code)
            marks[firsts[key] + line] = 1
            spent[key] = code
            return disable

        monitoring.use_tool_id(tool, "testsift")
        monitoring.register_callback(tool, monitoring.events.PY_START, on_start)
        monitoring.register_callback(tool, monitoring.events.LINE, on_line)
        monitoring.set_events(tool, monitoring.events.PY_START)

    def take(self) -> list[tuple[int, int]]:
        ranges = super().take()
        # `restart_events` would also wake every function of pytest and of the libraries.
        set_events, line = self.monitoring.set_local_events, self.monitoring.events.LINE
        while self.spent:
            _, code = self.spent.popitem()
            set_events(self.tool, code, 0)
            set_events(self.tool, code, line)
        return ranges


class Prober(Tracer):
    """Before Python 3.12, where `sys.settrace` is slow: modules get probes as they are loaded."""

    def __init__(self) -> None:
        super().__init__()
        get_code = SourceFileLoader.get_code

        # This comes after the loader has written its cache, which stays free of probes.
        def get_probed_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            code = get_code(loader, name)
            return code and self.prepare(code)

        setattr(SourceFileLoader, "get_code", get_probed_code)  # noqa: B010

    def prepare(self, code: CodeType) -> CodeType:
        slots = self.slots_of(code.co_filename)
        return with_probes(code, self.marks, slots) if slots else code


if sys.version_info < (3, 12):
    from testsift_probes import with_probes


def start() -> Tracer:
    return Monitor() if hasattr(sys, "monitoring") else Prober()
