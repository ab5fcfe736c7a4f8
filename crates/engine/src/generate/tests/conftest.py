"""Runs generated tests in a folder of their own, and holds each to the way that it first ended.

Pynguin marks a test that ends in an exception `xfail`, under which a failed assertion, or any other
exception, would do as well. So the mark is switched off (`--runxfail`), and such a test passes only
if it raises the same kind of exception, at the same line, as on the code that it was made from.
"""

import json
import traceback
from pathlib import Path

import pytest

ENDINGS = Path(__file__).with_name("endings.jsonl")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    # The tests pass random paths.
    monkeypatch.chdir(tmp_path)


def first_ending(test: str, ending: str) -> str:
    """What is recorded of the test. The first run, which is on the faulty code, records it."""
    with ENDINGS.open("a+", encoding="utf-8") as file:
        file.seek(0)
        for name, first in map(json.loads, file):
            if name == test:
                return str(first)
        file.write(json.dumps([test, ending]) + "\n")
    return ending


def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> "bool | None":
    if pyfuncitem.get_closest_marker("xfail") is None:
        return None
    try:
        pyfuncitem.obj()
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        is_own_assertion = isinstance(error, AssertionError) and len(frames) == 1
        if is_own_assertion or not frames:
            raise
        ending = f"{type(error).__name__} at line {frames[0].lineno}"
        if ending != first_ending(f"{pyfuncitem.path.name}::{pyfuncitem.name}", ending):
            raise
        return True
    pytest.fail("the test no longer ends in an exception")
