"""Reports a runner's tests to testsift, each event as a line of JSON."""

from __future__ import annotations

import atexit
import faulthandler
import gc
import io
import os
import signal
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from json import JSONEncoder, load
from os import getpid
from traceback import walk_tb
from types import ModuleType, SimpleNamespace
from typing import Any

import testsift_environment
import testsift_launchers
import testsift_lines
from testsift_sources import Sources


class Recorder:
    """Every process of the command has one, but only one that runs tests reports."""

    def __init__(self, request: str, sources: Sources) -> None:
        with open(request, encoding="utf-8") as file:
            self.request: dict[str, Any] = load(file)
        self.folder = os.path.dirname(request)
        self.events = os.path.join(self.folder, "events.jsonl")
        # Tests may replace the functions of `os` and `io`, in every module.
        self.write = io.FileIO(self.events, "a").write
        self.access = os.access
        self.to_json = JSONEncoder(ensure_ascii=False, check_circular=False).encode
        self.stop_file = os.path.join(self.folder, "stop")
        self.process = self.reporter = getpid()
        self.runner: str | None = None
        self.open: str | None = None
        self.result: dict[str, Any] = {}
        self.used: set[str] = set()
        self.is_formatting = False
        self.marks: str | None = None
        self.tracer: testsift_lines.Tracer | None = None
        self.sources = sources
        self.has_heard_child = False
        # In a plain run, the test that is measured alone beforehand.
        self.opener: str | None = self.request["opener"] if testsift_lines.can_stop() else None
        if self.request["is_measured"]:
            self.start_tracer()
            # As the first to be registered, it runs last.
            atexit.register(settle_heap)

    def start_tracer(self) -> None:
        self.marks = os.path.join(self.folder, f"marks-{self.process}")
        with open(self.marks, "wb") as marks:
            marks.truncate(self.request["byte_count"])
        self.tracer = testsift_lines.start(self.sources, self.marks)

    @contextmanager
    def opening(self) -> Iterator[None]:
        """Measures the opener, which spares it a start of the command."""
        self.start_tracer()
        self.claim()
        self.leave_out_formatting()
        self.send("opening", has_ended=False)
        yield
        self.send("opening", has_ended=True)
        if isinstance(self.tracer, testsift_lines.Monitor):
            self.tracer.stop()
        self.opener = self.tracer = self.marks = None
        self.claim()

    def start(self, runner: str) -> None:
        self.runner, self.reporter = runner, getpid()
        # A shell starts a background job deaf to Ctrl-C.
        if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if hasattr(faulthandler, "register"):
            # Shows where a test hangs, even in native code.
            stack = io.FileIO(os.path.join(self.folder, f"stack-{self.process}"), "w")
            faulthandler.register(signal.SIGINT, stack, all_threads=False, chain=True)
        self.send("started", has_probes=isinstance(self.tracer, testsift_lines.Prober))

    def claim(self) -> None:
        testsift_environment.claim(self.marks)

    def send(self, event: str, **fields: object) -> None:
        # A child that a test forked may return into the runner.
        if getpid() == self.reporter:
            self.write(encode(self.to_json([self.process, {event: fields}]) + "\n"))

    def marked(self) -> testsift_lines.Marked:
        if not self.tracer or getpid() != self.reporter:
            return []
        while self.tracer.stale:
            self.send("stale", file=self.tracer.stale.pop())
        marked = self.tracer.take()
        self.has_heard_child |= bool(marked) and marked[0][0] == testsift_lines.CHILD
        return marked

    def flush(self) -> None:
        if marked := self.marked():
            self.send("ran", marked=marked)

    def wanted(self, names: Iterable[str]) -> set[str]:
        """The tests for this process to run."""
        selection, part, parts = (self.request[key] for key in ("selection", "part", "parts"))
        kept = set(names) - set(selection["skip"])
        if selection["only"] is not None:
            only, files = set(selection["only"]), set(selection["files"])
            kept = {name for name in kept if name in only or name.partition("::")[0] in files}
        if shard := selection["shard"]:
            count, number = shard["count"], shard["number"]
            kept = {name for name in kept if zlib.crc32(encode(name)) % count + 1 == number}
        # Neighbours share fixtures, so each process takes one stretch of the sorted names.
        stretch = sorted(kept)[len(kept) * part // parts : len(kept) * (part + 1) // parts]
        return set(stretch) - set(self.request["done"])

    def place(self, name: str) -> int:
        selection = self.request["selection"]
        if selection["order"] is None:
            return int(selection["preference"].get(name.partition("::")[0], 0))
        return int(selection["order"].get(name, 0))

    def is_told_to_stop(self) -> bool:
        """A test may swallow the interrupt that was meant to end the run."""
        return self.access(self.stop_file, os.F_OK)

    def begin(self, name: str, kind: str, path: object, line: int | None) -> None:
        self.flush()
        self.open, self.used, self.has_heard_child = name, set(), False
        self.result = {"outcome": "passed", "seconds": 0.0, "frames": []}
        self.send("begin", name=name, kind=kind, file=str(path), line=line)

    def end(self) -> None:
        if self.open is not None:
            name, self.open = self.open, None
            self.send("end", marked=self.marked(), **self.result)
            if testsift_launchers.started and not self.has_heard_child:
                self.send("unheard", test=name, program=testsift_launchers.started[0])
            testsift_launchers.started.clear()

    def break_off(self, error: BaseException | None) -> None:
        """The test ends the whole run. What runs from now on is not its doing."""
        self.flush()
        self.send("broken_off", frames=self.frames(error))

    def share(self, key: str) -> None:
        """Until `unshare`, lines are set aside for the tests that `use` the key."""
        self.flush()
        self.send("share", key=key)

    def unshare(self) -> None:
        self.flush()
        self.send("unshare")

    def use(self, keys: Iterable[str]) -> None:
        if self.tracer and (new := set(keys) - self.used):
            self.used |= new
            self.send("use", keys=list(new))

    def finish(self) -> None:
        self.flush()
        if self.tracer:
            self.send("imported", files=imported_files())
        if self.tracer and (names := self.tracer.compiled()):
            self.send("compiled", names=names)
        self.send("finished")

    def unrecorded(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """`function` formats a failure, so the `__repr__` that it calls is no suspect."""

        @wraps(function)
        def formats(*arguments: Any, **options: Any) -> Any:
            if self.is_formatting:
                return function(*arguments, **options)
            self.flush()
            self.is_formatting = True
            try:
                return function(*arguments, **options)
            finally:
                self.is_formatting = False
                self.marked()

        return formats

    def leave_out_formatting(self) -> None:
        """Call it when the tests have been loaded, and with them the libraries that they use."""
        if not self.tracer or "TESTSIFT_TRACE" in os.environ:
            return
        for module, names in FORMATTERS.items():
            found = vars(sys.modules[module]) if module in sys.modules else {}
            for name in found.keys() & names:
                found[name] = self.unrecorded(found[name])
        if case := sys.modules.get("unittest.case"):
            import pprint

            vars(case)["pprint"] = SimpleNamespace(pformat=self.unrecorded(pprint.pformat))

    def frames(self, error: BaseException | None, depth: int = 4) -> list[tuple[str, int]]:
        """Innermost first, starting with the error that caused this one."""
        if error is None or depth == 0:
            return []
        files = self.tracer.files if self.tracer else {}
        stack = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        own = [(files.get(file) or file, line) for file, line in reversed(stack) if line]
        # `assertEqual` and `raises` also fail inside the handler of what went wrong.
        earlier = None if error.__suppress_context__ else error.__context__
        chain = self.frames(error.__cause__, depth - 1) + own + self.frames(earlier, depth - 1)
        return list(dict.fromkeys(chain))


FORMATTERS = {
    "_pytest.assertion.rewrite": {"_saferepr", "_call_reprcompare", "_format_assertmsg"},
    "unittest.case": {"safe_repr", "_common_shorten_repr"},
    "unittest.mock": {"_format_call_signature", "safe_repr"},
}


def settle_heap() -> None:
    """What is alive now lives to the end, and needs no search for garbage, not even at the exit."""
    if hasattr(gc, "freeze") and "TESTSIFT_TRACE" not in os.environ:
        gc.freeze()


def imported_files() -> list[str]:
    # Asking a lazy module for an attribute would load it.
    modules = (it for it in list(sys.modules.values()) if issubclass(type(it), ModuleType))
    files = [object.__getattribute__(module, "__dict__").get("__file__") for module in modules]
    files += [entry for entry in sys.path if str(entry).endswith("-packages")]
    return [file for file in files if isinstance(file, str)]


def encode(text: str) -> bytes:
    return text.encode("utf-8", "replace")
