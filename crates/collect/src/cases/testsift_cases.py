"""Calls one function on each case, and reports the lines that it runs.

The plan comes as JSON on standard input. Each event is a line of JSON on standard output, sent at
once, so that a crash or an endless loop loses none.
"""

from __future__ import annotations

import ast
import dis
import importlib.util
import inspect
import json
import os
import reprlib
import sys
import threading
import time
import traceback
from collections.abc import Callable
from types import CodeType, FrameType, ModuleType
from typing import Any

EVENTS = os.dup(1)
ROOT = os.path.join(os.getcwd(), "")
SHOWN_FRAMES = 50

brief = reprlib.Repr()
brief.maxlist = brief.maxtuple = 20


def send(event: object) -> None:
    data = (json.dumps(event) + "\n").encode()
    while data:
        data = data[os.write(EVENTS, data) :]


def executable_lines(path: str) -> dict[int, str | None]:
    """Each line that has code, with the outermost function around it."""
    lines: dict[int, str | None] = {}

    def visit(code: CodeType, classes: str, function: str | None) -> None:
        if function is None and not code.co_name.startswith("<"):
            if code.co_flags & inspect.CO_NEWLOCALS:
                function = classes + code.co_name
                lines[code.co_firstlineno] = function
            else:
                classes += code.co_name + "."
        lines.update((line, function) for _, line in dis.findlinestarts(code) if line)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                visit(constant, classes, function)

    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    visit(compile(tree, path, "exec", dont_inherit=True), "", None)
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef)) and ast.get_docstring(node) is not None:
            lines.pop(node.body[0].lineno, None)
    return lines


class Tracer:
    """Reports each line of the project once for each case."""

    def __init__(self, is_on: bool) -> None:
        self.is_on = is_on
        self.numbers: dict[str, int | None] = {}
        self.announced = 0
        self.seen: set[tuple[str, int]] = set()
        self.lock = threading.Lock()

    def number_of(self, filename: str) -> int | None:
        """Announces a file of the project when it is first met. Others have no number."""
        if filename not in self.numbers:
            with self.lock:
                self.numbers[filename] = self.announce(os.path.realpath(filename))
        return self.numbers[filename]

    def announce(self, path: str) -> int | None:
        is_ours = path.startswith(ROOT) and path.endswith(".py") and os.path.isfile(path)
        if not is_ours or "site-packages" in path[len(ROOT) :]:
            return None
        send({"file": {"path": path, "lines": list(executable_lines(path).items())}})
        self.announced += 1
        return self.announced - 1

    def on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        return None if self.number_of(frame.f_code.co_filename) is None else self.on_line

    def on_line(self, frame: FrameType, event: str, _argument: object) -> Any:
        place = frame.f_code.co_filename, frame.f_lineno
        if event == "line" and place not in self.seen and frame.f_lineno:
            self.seen.add(place)
            send({"hit": [self.numbers[place[0]], place[1]]})
        return self.on_line

    def call(self, function: Callable[[Any], Any], argument: object) -> object:
        self.seen.clear()
        if self.is_on:
            threading.settrace(self.on_call)
            sys.settrace(self.on_call)
        try:
            result = function(argument)
            return list(result) if hasattr(result, "__iter__") else result
        finally:
            sys.settrace(None)


def load(name: str) -> ModuleType:
    """A file of this name wins over a module of the standard library."""
    path = f"{ROOT}{name}.py"
    spec = importlib.util.spec_from_file_location(name, path)
    if not (os.path.isfile(path) and spec and spec.loader):
        return importlib.import_module(name)
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def judge(tracer: Tracer, function: Callable[[Any], Any], case: dict[str, Any]) -> dict[str, Any]:
    failure = None
    frames: list[tuple[str, int]] = []
    started = time.perf_counter()
    try:
        result = tracer.call(function, case["argument"])
        if result != case["expected"]:
            failure = f"expected {brief.repr(case['expected'])}, got {brief.repr(result)}"
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # noqa: BLE001
        failure = "".join(traceback.format_exception_only(type(error), error)).strip()
        stack = traceback.walk_tb(error.__traceback__)
        frames = [(frame.f_code.co_filename, line) for frame, line in stack if line]
    return {
        "failure": failure and failure.encode(errors="replace").decode(),
        "frames": frames[::-1][:SHOWN_FRAMES],
        "nanoseconds": int((time.perf_counter() - started) * 1e9),
    }


def main() -> None:
    plan = json.load(sys.stdin.buffer)
    os.dup2(2, 1)
    sys.path[0] = ROOT
    try:
        function = getattr(load(plan["module"]), plan["function"], None)
    except ModuleNotFoundError as error:
        if not f"{plan['module']}.".startswith(f"{error.name}."):
            raise
        return send({"missing": f"there is no Python module `{plan['module']}` in {ROOT}"})
    if not callable(function):
        return send({"missing": f"`{plan['module']}` has no function `{plan['function']}`"})

    tracer = Tracer(plan["is_measuring"])
    for module in list(sys.modules.values()):
        filename = getattr(module, "__file__", None)
        if tracer.is_on and isinstance(filename, str):
            tracer.number_of(filename)
    # An endless loop that prints must not fill the memory.
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    send("ready")
    for case in plan["cases"]:
        send({"verdict": judge(tracer, function, case)})
    return None


if __name__ == "__main__":
    main()
