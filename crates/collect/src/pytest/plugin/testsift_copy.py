"""Makes a copy of the project import its own code, where the environment leads to the original."""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import MAGIC_NUMBER, source_hash, spec_from_file_location
from os.path import dirname, exists, isdir, join, realpath
from types import ModuleType
from typing import Any

from testsift_sources import Sources, read, split_installed

BYTECODE = join(dirname(dirname(__file__)), "bytecode")


class CopyLoader(SourceFileLoader):
    """Keeps bytecode by the text of its source, since an edit may leave size and time alike."""

    def source_to_code(self, data: Any, path: Any, *_: Any, **options: Any) -> Any:  # type: ignore[override,unused-ignore]
        name = os.fsencode(path)
        key = MAGIC_NUMBER + bytes([sys.flags.optimize]) + source_hash(name + data)
        file = join(BYTECODE, f"{zlib.crc32(name):08x}")
        stored = read(file)
        if stored.startswith(key):
            return marshal.loads(stored[len(key) :])
        code = super().source_to_code(data, path, **options)
        with suppress(OSError):
            os.makedirs(BYTECODE, exist_ok=True)
            with open(f"{file}.{os.getpid()}", "wb") as draft:
                draft.write(key + marshal.dumps(code))
            os.replace(draft.name, file)
        return code


class Redirector:
    """Asks the other finders, whatever kind of install they serve, and corrects their answer."""

    def __init__(self, sources: Sources, origin: str, copy: str) -> None:
        self.sources, self.origin, self.copy = sources, join(origin, ""), join(copy, "")
        # An installed package may have modules that only its build makes.
        self.installed: dict[str, list[str]] = {}

    def in_copy(self, path: str) -> str | None:
        real = join(realpath(path), "")
        if real.startswith(self.copy) or not real.startswith(self.origin):
            return None
        moved = (self.copy + real[len(self.origin) :]).rstrip(os.sep)
        # The copy links to an environment inside the project, or leaves it out.
        is_own = isdir(dirname(moved)) and join(realpath(moved), "") != real
        return moved if is_own else None

    def made_by_build(self, name: str, path: Sequence[str]) -> ModuleSpec | None:
        installed = self.installed.get(name.rpartition(".")[0])
        originals = [folder.replace(self.copy, self.origin, 1) for folder in path]
        # What the original has was removed from the copy on purpose.
        if not installed or PathFinder.find_spec(name, originals):
            return None
        return PathFinder.find_spec(name, installed)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        others = (it for it in sys.meta_path if it is not self and hasattr(it, "find_spec"))
        spec = next(filter(None, (it.find_spec(name, path, target) for it in others)), None)
        if spec is None:
            return self.made_by_build(name, path or [])
        found = spec.origin
        if not (found and found.endswith(".py")):
            return spec
        if split_installed(found)[0]:
            file = self.sources.installed_from(found)
            if file and spec.submodule_search_locations:
                self.installed[name] = list(spec.submodule_search_locations)
        else:
            file = found if found.startswith(self.copy) else self.in_copy(found)
        if file is None:
            return spec
        if not exists(file):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        loader = CopyLoader(name, file) if type(spec.loader) is SourceFileLoader else spec.loader
        folders = spec.submodule_search_locations and [dirname(file)]
        return spec_from_file_location(name, file, loader=loader, submodule_search_locations=folders)


def redirect(sources: Sources, origin: str, copy: str) -> None:
    redirector = Redirector(sources, origin, copy)
    sys.path[:] = [redirector.in_copy(entry) or entry for entry in sys.path]
    sys.meta_path.insert(0, redirector)


def go_first() -> None:
    """pytest puts a finder of its own in front."""
    sys.meta_path.sort(key=lambda finder: not isinstance(finder, Redirector))
