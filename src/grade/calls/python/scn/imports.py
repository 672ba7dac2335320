"""Imports from the submission's folder, and keeps those apart from our own."""

from __future__ import annotations

import io
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

FOLDER = os.getcwd()

# Each file or notebook cell that did not run to its end, with the reason. They may explain a name that is missing.
unfinished: list[tuple[str, BaseException]] = []

# The names of the submission's files and folders, without their endings.
_own_names: set[str] = set()
_standard_modules: dict[str, ModuleType] = {}


class NoInput(io.TextIOWrapper):
    """Reading from it fails as `input()` does, so that a script ends there."""

    def read(self, *_: Any) -> Any:
        raise EOFError

    readline = readlines = read


class NoArguments(list):  # type: ignore[type-arg]
    """A script that wants an argument ends there."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int) and index >= len(self):
            raise MissingArgument("list index out of range")
        return super().__getitem__(index)


class MissingArgument(IndexError):
    pass


def open_submission(preloaded: set[str]) -> None:
    """From now on, imports work as they do for a script in the submission's folder."""
    _own_names.update({os.path.splitext(name)[0] for name in os.listdir(FOLDER)} - {"scn", "__future__"})
    _own_names.difference_update(preloaded)
    _take_shadowed()
    os.environ.pop("PYTHONSAFEPATH", None)
    sys.stdin, sys.argv = NoInput(sys.stdin.detach(), "utf-8"), NoArguments(sys.argv)  # type: ignore[union-attr]
    sys.path.insert(0, FOLDER)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), SubmissionFinder())


def _take_shadowed() -> dict[str, ModuleType]:
    """Removes the modules that are named like a file of the submission from those that are loaded."""
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in _own_names}


def standard_module(name: str) -> Any:
    """The standard library's module, even if a student's file has its name, or that of one that it imports."""
    if name not in _standard_modules:
        students_path, students_modules = list(sys.path), _take_shadowed()
        sys.path[:] = [folder for folder in students_path if folder not in (FOLDER, "", ".")]
        try:
            _standard_modules[name] = __import__(name)
        finally:
            _take_shadowed()
            sys.modules.update(students_modules)
            sys.path[:] = students_path
    return _standard_modules[name]


class ScriptLoader(SourceFileLoader):
    """A file that goes on to act as a script, and exits or wants input or arguments, keeps what it has defined by then."""

    def exec_module(self, module: ModuleType) -> None:
        try:
            super().exec_module(module)
        except (SystemExit, EOFError, MissingArgument) as error:
            unfinished.append((f"`{os.path.relpath(self.path, FOLDER)}`", error))


class SubmissionFinder:
    """Finds the files of the submission, and a notebook where there is no such module."""

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec is not None and spec.origin is not None:
            if spec.origin.startswith(FOLDER) and isinstance(spec.loader, SourceFileLoader):
                spec.loader = ScriptLoader(name, spec.origin)
            return spec
        for folder in path or ([FOLDER] if FOLDER in sys.path else []):
            file = os.path.join(folder, name.rpartition(".")[2] + ".ipynb")
            if os.path.isfile(file):
                from scn.notebook import NotebookLoader

                return ModuleSpec(name, NotebookLoader(file), origin=file)  # type: ignore[arg-type]
        return spec
