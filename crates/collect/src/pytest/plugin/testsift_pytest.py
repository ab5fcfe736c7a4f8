"""Runs the tests of pytest that testsift asks for, and reports each."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator
from typing import Any

import pytest
import testsift_lines
from _pytest.assertion import rewrite
from _pytest.pathlib import fnmatch_ex
from _pytest.terminal import TerminalReporter
from testsift_recorder import Recorder, settle_heap

Wrapper = Generator[None, Any, None]


def name_of(node: Any) -> str:
    name: str = node.nodeid or "."
    # xdist appends the group, but only in its workers.
    if getattr(node.config.option, "loadgroup", False) and node.get_closest_marker("xdist_group"):
        return name.rpartition("@")[0] or name
    return name


class Selector:
    """Keeps the wanted tests, in the wanted order."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.done = set(recorder.request["done"])
        needed = recorder.request["needed"]
        self.files = None if needed is None else {name.partition("::")[0] for name in needed}
        self.names = {file.rpartition("/")[2] for file in self.files or ()} | {"__init__.py"}

    # Folders are still entered, for their `conftest.py`.
    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Any) -> bool | None:
        is_needed = self.files is None or collection_path.name in self.names
        return None if is_needed or not collection_path.is_file() else True

    def is_left_out(self, collector: Any) -> bool:
        # Loading it failed in an earlier process, or brought that down.
        left_out = collector.nodeid in self.done
        is_file = isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package)
        if is_file and self.files is not None and (collector.nodeid or ".") not in self.files:
            left_out = True
        # pytest refuses an argument that names a test which it does not find.
        named = (word.partition("::")[0] for word in collector.config.args if "::" in word)
        return left_out and not any(file.endswith(collector.path.name) for file in named)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        if self.is_left_out(collector):
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        return None

    # The project's own rules come after, such as pytest-django's for tests that flush a database.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Wrapper:
        selection = self.recorder.request["selection"]
        if selection["order"] is not None or selection["preference"]:
            items.sort(key=lambda item: self.recorder.place(item.nodeid))
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: Any) -> None:
        wanted = self.recorder.wanted(map(name_of, session.items))
        session.items[:] = [item for item in session.items if name_of(item) in wanted]

    # A command may start pytest several times, and must not end at one that has no wanted test.
    def pytest_sessionfinish(self, session: Any) -> None:
        if self.recorder.request["is_part"] and session.exitstatus == 5:
            session.exitstatus = 0


class Reporter:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.test_files: list[str] = []
        # Under xdist, the workers run and report the tests.
        self.is_controller = False
        self.tearing_down: set[int] = set()
        self.torn_down: list[str] = []

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session: Any) -> Wrapper:
        self.is_controller = session.config.pluginmanager.has_plugin("dsession")
        if not self.is_controller:
            self.recorder.claim()
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        recorder = self.recorder
        if isinstance(collector, pytest.Module) and is_test_file(collector):
            self.test_files.append(str(collector.path))
        recorder.begin(name_of(collector), "collector", collector.path, None)
        outcome = yield
        if outcome.excinfo:
            recorder.break_off(outcome.excinfo[1])
            return
        report = outcome.get_result()
        if report.failed:
            # Another may have been loaded inside this one.
            if recorder.open is None:
                recorder.begin(name_of(collector), "collector", collector.path, None)
            raised = getattr(getattr(report, "call", None), "excinfo", None)
            error = raised and raised.value
            if isinstance(error, collector.CollectError):
                error = error.__cause__ or error
            recorder.result.update(
                outcome="failed",
                message=report.longreprtext,
                frames=recorder.frames(error),
                unloadable=isinstance(error, (ImportError, SyntaxError)),
            )
        recorder.end()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: Any) -> None:
        # Nobody reads the tests' tracebacks, for which pytest would parse the source of each frame.
        session.config.option.tbstyle = "line"
        self.recorder.leave_out_formatting()
        if self.recorder.tracer:
            settle_heap()
        self.recorder.send("collected", tests=len(session.items), test_files=self.test_files)
        if self.recorder.tracer and "TESTSIFT_TRACE" not in os.environ:
            hide_progress(session.config)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> None:
        openers = (item for item in session.items if name_of(item) == self.recorder.opener)
        if self.recorder.opener and (item := next(openers, None)):
            with self.recorder.opening():
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        path, line, _ = item.location
        kind = "function" if isinstance(item, pytest.Function) else "other"
        line = line + 1 if isinstance(line, int) and line >= 0 else None
        self.torn_down.clear()
        self.recorder.begin(name_of(item), kind, item.config.rootpath / path, line)
        # A test that ends the session, as `pytest.exit` does, stays open like one that crashed.
        if raised := (yield).excinfo:
            self.recorder.break_off(raised[1])
            return
        self.recorder.end()
        if self.recorder.is_told_to_stop():
            item.session.shouldstop = "the run was stopped"

    # `setUpClass` and `setUpModule` are fixtures too.
    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Wrapper:
        if request.scope == "function":
            yield
            return
        key = str(id(fixturedef))
        self.recorder.use([key])
        self.recorder.share(key)
        yield
        self.recorder.unshare()
        fixturedef.addfinalizer(lambda: self.tear_down(id(fixturedef)))

    def tear_down(self, fixture: int) -> None:
        """The test that happens to come last is not to blame for these lines, unless they fail."""
        self.tearing_down.add(fixture)
        self.torn_down.append(f"after {fixture}")
        self.recorder.share(self.torn_down[-1])

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if id(fixturedef) in self.tearing_down:
            self.tearing_down.remove(id(fixturedef))
            self.recorder.unshare()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        recorder = self.recorder
        if call.when != "teardown":
            fixtures = getattr(getattr(item, "_request", None), "_fixture_defs", {}).values()
            recorder.use(str(id(it)) for it in fixtures if it.scope != "function")
        # unittest keeps a test's errors aside until now.
        is_formatting = call.excinfo or getattr(item, "_excinfo", None)
        if is_formatting:
            recorder.flush()
        outcome = yield
        if is_formatting:
            recorder.marked()
        if call.excinfo and not outcome.excinfo and outcome.get_result().failed:
            if call.when != "call":
                recorder.use(self.torn_down)
            if not recorder.result["frames"]:
                recorder.result["frames"] = recorder.frames(call.excinfo.value)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if self.is_controller:
            if report.when == "???":
                self.recorder.send("lost", name=report.nodeid)
            return
        result, is_subtest = self.recorder.result, hasattr(report, "context")
        if not is_subtest:
            result["seconds"] += report.duration
        if result["outcome"] == "failed":
            return
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            result.update(outcome="failed", message=crash.message if crash else report.longreprtext)
        elif not is_subtest and (report.skipped or hasattr(report, "wasxfail")):
            result["outcome"] = "skipped"

    # pytest would parse the source of every frame first, in the time that the teardown has.
    @pytest.hookimpl(tryfirst=True)
    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        excinfo.traceback = excinfo.traceback[-1:]

    def pytest_internalerror(self) -> None:
        self.recorder.send("broken")

    def pytest_unconfigure(self) -> None:
        self.recorder.finish()


def hide_progress(config: Any) -> None:
    """Nobody sees the dots, which take as long as many a test. The summary stays."""
    terminal = config.pluginmanager.get_plugin("terminalreporter")

    def count(report: Any) -> None:
        if not report.passed or hasattr(report, "wasxfail"):
            terminal.pytest_runtest_logreport(report)
        elif report.when == "call":
            terminal.stats.setdefault("passed", []).append(report)

    for hook, quiet in (("pytest_runtest_logstart", lambda *_: None), ("pytest_runtest_logreport", count)):
        for each in getattr(config.hook, hook).get_hookimpls():
            if each.plugin is terminal and type(terminal) is TerminalReporter:
                each.function = quiet


def is_test_file(module: Any) -> bool:
    """A project that has every file searched keeps its tests beside its code."""
    patterns = (it for it in module.config.getini("python_files") if it not in ("*", "*.py"))
    return any(fnmatch_ex(pattern, module.path) for pattern in patterns)


def start(recorder: Recorder) -> list[object]:
    recorder.start("pytest")
    settle_heap()
    if copy := sys.modules.get("testsift_copy"):
        copy.go_first()
    if isinstance(recorder.tracer, testsift_lines.Prober):
        prepare = recorder.tracer.prepare
        # pytest compiles the modules whose assertions it rewrites by itself.
        vars(rewrite)["exec"] = lambda code, names: exec(prepare(code), names)  # noqa: S102
    return [Selector(recorder), Reporter(recorder)]
