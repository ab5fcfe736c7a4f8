"""The pytest plugin: runs the tests that testsift asks for, and reports each as a line of JSON."""

from __future__ import annotations

import faulthandler
import os
import signal
import zlib
from collections.abc import Generator
from json import dumps, load
from os import getpid, write
from traceback import walk_tb
from typing import Any

import pytest
import testsift_lines
from _pytest.assertion import rewrite

Wrapper = Generator[None, Any, None]


class Selector:
    """Keeps the wanted tests, in the wanted order."""

    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request
        self.done = set(request["done"])

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        # Loading this file brought an earlier process down.
        if collector.nodeid in self.done:
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        return None

    # Any earlier hook would lose to `--ff` and to plugins that shuffle.
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: Any) -> None:
        selection, part, parts = (self.request[key] for key in ("selection", "part", "parts"))
        names = {item.nodeid for item in session.items} - set(selection["skip"])
        if selection["only"] is not None:
            names.intersection_update(selection["only"])
        if shard := selection["shard"]:
            count, number = shard["count"], shard["number"]
            names = {name for name in names if zlib.crc32(encode(name)) % count + 1 == number}
        # Neighbours share fixtures, so each process takes one stretch of the sorted names.
        stretch = sorted(names)[len(names) * part // parts : len(names) * (part + 1) // parts]
        wanted = set(stretch) - self.done
        places = selection["order"] or {}
        kept = [item for item in session.items if item.nodeid in wanted]
        session.items[:] = sorted(kept, key=lambda item: places.get(item.nodeid, 0))
        if self.request["fail_fast"]:
            session.config.option.maxfail = 1


class Reporter:
    def __init__(self, events: str, tracer: testsift_lines.Tracer | None) -> None:
        self.events = os.open(events, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
        self.process = getpid()
        self.tracer = tracer
        self.result: dict[str, Any] = {}

    def send(self, event: str, **fields: object) -> None:
        # A child that a test forked may return into pytest.
        if getpid() == self.process:
            write(self.events, encode(dumps({event: fields}, ensure_ascii=False) + "\n"))

    def marked(self) -> list[tuple[int, int]]:
        return self.tracer.take() if self.tracer and getpid() == self.process else []

    def begin(self, name: str, kind: str, path: object, line: int | None) -> None:
        self.result = {"outcome": "passed", "seconds": 0.0, "frames": []}
        self.send("begin", name=name, kind=kind, file=str(path), line=line, outside=self.marked())

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        self.begin(collector.nodeid, "collector", collector.path, None)
        report = (yield).get_result()
        if report.failed:
            raised = getattr(getattr(report, "call", None), "excinfo", None)
            error = raised and raised.value
            if isinstance(error, collector.CollectError):
                error = error.__cause__ or error
            self.result.update(
                outcome="failed",
                message=report.longreprtext,
                frames=frames(error),
                unloadable=isinstance(error, (ImportError, SyntaxError)),
            )
        self.send("end", marked=self.marked(), **self.result)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: Any) -> None:
        self.send("collected", tests=len(session.items), outside=self.marked())

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        path, line, _ = item.location
        kind = "function" if isinstance(item, pytest.Function) else "other"
        line = line + 1 if isinstance(line, int) and line >= 0 else None
        self.begin(item.nodeid, kind, item.config.rootpath / path, line)
        # A test that ends the session, as `pytest.exit` does, stays open like one that crashed.
        if (yield).excinfo is None:
            self.send("end", marked=self.marked(), **self.result)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        if (yield).get_result().failed and call.excinfo and not self.result["frames"]:
            self.result["frames"] = frames(call.excinfo.value)

    def pytest_runtest_logreport(self, report: Any) -> None:
        result, is_subtest = self.result, hasattr(report, "context")
        if not is_subtest:
            result["seconds"] += report.duration
        if result["outcome"] == "failed":
            return
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            result.update(outcome="failed", message=crash.message if crash else report.longreprtext)
        elif not is_subtest and (report.skipped or hasattr(report, "wasxfail")):
            result["outcome"] = "skipped"

    def pytest_internalerror(self) -> None:
        self.send("broken")

    def pytest_unconfigure(self) -> None:
        self.send("finished")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def frames(error: BaseException | None, depth: int = 4) -> list[tuple[str, int]]:
    """Innermost first, starting with the error that caused this one."""
    if error is None or depth == 0:
        return []
    own = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__) if line]
    # `assertEqual` and `raises` also fail inside the handler of what went wrong.
    earlier = None if error.__suppress_context__ else error.__context__
    chain = frames(error.__cause__, depth - 1) + own[::-1] + frames(earlier, depth - 1)
    return list(dict.fromkeys(chain))


def start(request: dict[str, Any]) -> list[object]:
    # A pytest that a test starts is none of our business.
    os.environ["PYTEST_ADDOPTS"] = request["addopts"]
    if not hasattr(pytest, "CollectReport") or not testsift_lines.SUPPORTED:
        raise pytest.UsageError("testsift needs pytest 7 or later, on CPython 3.9 or later")
    if hasattr(faulthandler, "register"):
        # Shows where a test hangs when testsift stops it.
        faulthandler.register(signal.SIGTERM, os.dup(2), all_threads=False, chain=True)
    tracer = None
    if request["marks"]:
        os.environ.update(TESTSIFT_MARKS=request["marks"], TESTSIFT_SOURCES=request["sources"])
        tracer = testsift_lines.start()
    if isinstance(tracer, testsift_lines.Prober):
        prepare = tracer.prepare
        # pytest compiles the modules whose assertions it rewrites by itself.
        vars(rewrite)["exec"] = lambda code, names: exec(prepare(code), names)  # noqa: S102
    reporter = Reporter(request["events"], tracer)
    reporter.send("started")
    return [Selector(request), reporter]


# Tracing starts on import, before other plugins and `conftest.py` load the project.
unregistered: list[object] = []
if request_path := os.environ.pop("TESTSIFT_REQUEST", None):
    with open(request_path, encoding="utf-8") as request_file:
        unregistered = start(load(request_file))


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any) -> Wrapper:
    # pytest-cov would slow the run, overwrite the user's reports and enforce its threshold.
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: Any) -> Wrapper:
    while unregistered:
        config.pluginmanager.register(unregistered.pop())
    option = config.option
    option.continue_on_collection_errors = True
    option.usepdb = False
    if hasattr(option, "numprocesses"):
        option.numprocesses, option.dist, option.tx, option.distload = 0, "no", [], False
    # A ranking needs the passing tests too, so only a limit that the user typed stays.
    typed = map(str, config.invocation_params.args)
    if not any(word.startswith(("-x", "--exitfirst", "--maxfail")) for word in typed):
        option.maxfail = 0
    # Nobody reads the long tracebacks, which are slow to make.
    if option.tbstyle == "auto":
        option.tbstyle = "short"
    yield
