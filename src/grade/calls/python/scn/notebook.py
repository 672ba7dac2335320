"""Loads a Jupyter notebook as a module."""

from __future__ import annotations

import os

from scn.imports import FOLDER, standard_module, unfinished

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType

MOST_MEGABYTES = 64

# The lines of each cell that has been run, by its name in a traceback.
cell_lines: dict[str, list[str]] = {}


def without_magic(line: str) -> str:
    """A line such as `%time` or `!pip install` is no Python. It keeps its place, so that line numbers stay."""
    code = line.lstrip()
    target, _, value = code.partition("=")
    is_assigned = target.strip().isidentifier() and value.lstrip().startswith(("%", "!"))
    return line[: len(line) - len(code)] + "pass" if is_assigned or code.startswith(("%", "!")) else line


def is_python(source: str) -> bool:
    """A cell that begins with `%%writefile` or `%%bash` is not run as Python by Jupyter either."""
    first = source.lstrip()
    return not first.startswith("%%") or first.startswith(("%%time", "%%capture", "%%prun"))


def compile_cell(source: str, name: str) -> CodeType:
    cell_lines[name] = source.split("\n")
    try:
        # A line that goes on from the one before may begin with `%` or `!=`.
        return compile(source, name, "exec", dont_inherit=True)
    except SyntaxError:
        return compile("\n".join(map(without_magic, cell_lines[name])), name, "exec", dont_inherit=True)


class NotebookLoader:
    """Runs the code cells in order. One that fails costs only itself."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.name = os.path.relpath(file, FOLDER)

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(__file__=self.file, display=print)
        for number, source in enumerate(self.code_cells(), 1):
            try:
                if is_python(source):
                    exec(compile_cell(source, f"{self.name}, code cell {number}"), vars(module))
            except BaseException as error:
                unfinished.append((f"code cell {number} of `{self.name}`", error))

    def code_cells(self) -> list[str]:
        if os.path.getsize(self.file) > MOST_MEGABYTES << 20:
            raise ImportError(f"`{self.name}` is larger than {MOST_MEGABYTES} MB; clear its outputs")
        with open(self.file, "rb") as file:
            content = file.read()
        try:
            cells = standard_module("json").loads(content)["cells"]
            return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        except (ValueError, LookupError, TypeError):
            raise ImportError(f"`{self.name}` is not a notebook as Jupyter saves it") from None
