"""Puts what went wrong in a student's code into words, with none of our own frames."""

from __future__ import annotations

import os
import sys

from scn.imports import FOLDER, standard_module, unfinished
from scn.notebook import cell_lines
from scn.values import WrongValue, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, Tuple

    # A file, a line and a function.
    Frame = Tuple[str, int, str]

# Of a long traceback, so many frames are shown from its beginning and from its end.
FIRST_FRAMES = 3
LAST_FRAMES = 5
MOST_UNFINISHED = 3
MOST_FOLDERS = 200


def failure(kind: str, message: str, notes: list[str]) -> object:
    return {"failed": {"kind": kind, "message": message, "notes": [note for note in notes if note]}}


def of_unknown_state(state: object, start: object) -> object:
    frames: list[Frame] = []
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        frames.insert(0, (frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name))
        frame = frame.f_back
    message = f"the program asked about {shown(state)}, which is no state that it was handed"
    return failure("unknown_state", message, [f"the start is {shown(start)}", traceback(students_own(frames))])


def of_exception(error: BaseException) -> object:
    if isinstance(error, WrongValue):
        return failure("wrong_value", str(error), [])
    frames = frames_of(error)
    is_about_name = isinstance(error, (ImportError, AttributeError, NameError))
    causes = [f"{place} stopped early: {ending(cause)}" for place, cause in unfinished if is_about_name]
    missing = None if frames else what_is_missing(error)
    if missing:
        return failure("missing", missing, causes[:MOST_UNFINISHED])
    return failure("exception", ending(error), [traceback(frames), *causes[:MOST_UNFINISHED]])


def ending(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"the program called `sys.exit({'' if error.code is None else shown(error.code)})`"
    if isinstance(error, EOFError):
        return "the program waits for input, but nothing is typed to a function that is called (EOFError)"
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        text = ""
    return f"the program raised {type(error).__name__}" + (f": {text[:300]}" if text else "")


def frames_of(error: BaseException) -> list[Frame]:
    frames: list[Frame] = []
    entry = error.__traceback__
    while entry is not None:
        frames.append((entry.tb_frame.f_code.co_filename, entry.tb_lineno, entry.tb_frame.f_code.co_name))
        entry = entry.tb_next
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        frames.append((error.filename, error.lineno, "<module>"))
    return students_own(frames)


def students_own(frames: list[Frame]) -> list[Frame]:
    """Our frames, those of the scenario's code and those of Python's importer all have names such as `<scn>`."""
    return [frame for frame in frames if not frame[0].startswith("<")]


def traceback(frames: list[Frame]) -> str:
    left_out = len(frames) - FIRST_FRAMES - LAST_FRAMES
    if left_out > 1:
        lines = [
            *map(described, frames[:FIRST_FRAMES]),
            f"… {left_out} more calls",
            *map(described, frames[-LAST_FRAMES:]),
        ]
    else:
        lines = list(map(described, frames))
    return "\n".join(["the traceback is", *lines]) if lines else ""


def described(frame: Frame) -> str:
    file, number, function = frame
    name = os.path.relpath(file, FOLDER) if file.startswith(FOLDER) else os.path.basename(file)
    try:
        if file in cell_lines:
            lines = cell_lines[file]
        else:
            with open(file, encoding="utf-8-sig", errors="replace") as source:
                lines = list(source)
    except OSError:
        lines = []
    code = "".join(f"\n  {line.strip()[:160]}" for line in lines[(number or 1) - 1 : number])
    return f'File "{name}", line {number}, in {function}{code}'


def what_is_missing(error: BaseException) -> str | None:
    """The module or the name that the scenario's code asks for in vain, if that is what `error` is about."""
    text = str(error)
    quoted = text.split("'")[1::2]
    if isinstance(error, ModuleNotFoundError) and error.name:
        return missing_file(error.name.replace(".", "/"))
    if isinstance(error, AttributeError) and text.startswith("module '") and len(quoted) > 1:
        return missing_name(sys.modules.get(quoted[0]), quoted[1])
    if isinstance(error, ImportError) and text.startswith("cannot import name"):
        return missing_name(sys.modules.get(error.name or ""), quoted[0])
    return text if isinstance(error, ImportError) else None


def missing_file(stem: str) -> str:
    found: list[str] = []
    for _, (folder, _, files) in zip(range(MOST_FOLDERS), os.walk(FOLDER)):
        found += [os.path.relpath(os.path.join(folder, file), FOLDER) for file in files if not file.startswith(".")]
    wanted = os.path.basename(stem).lower()
    near = [file for file in sorted(found) if wanted in os.path.basename(file).lower() and ".py" in file.lower()]
    return f"the submission has no `{stem}.py`" + (f", but it has `{min(near, key=len)}`" if near else "")


def missing_name(module: Any, name: str) -> str | None:
    file = getattr(module, "__file__", None) or ""
    if not file.startswith(FOLDER):
        return None if module is None else missing_file(module.__name__)
    defined = [defined for defined in vars(module) if not defined.startswith("_")]
    near = standard_module("difflib").get_close_matches(name, defined, 1, 0.7)
    return f"`{os.path.relpath(file, FOLDER)}` has no `{name}`" + (f", but it has `{near[0]}`" if near else "")
