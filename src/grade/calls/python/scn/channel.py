"""The two ends of the talk with `scn`: marshalled values come in, and lines of JSON go out."""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"))}


def to_json(value: object) -> str:
    """The module `json` would take longer to import than all of `scn`."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, dict):
        return "{" + ",".join(f"{to_json(key)}:{to_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(to_json, value)) + "]"
    return '"' + str(value).translate(ESCAPES) + '"'


class Channel:
    """Takes over standard input and output. What the student prints then goes to standard error."""

    def __init__(self) -> None:
        self._incoming = os.fdopen(os.dup(0), "rb")
        self._outgoing = os.fdopen(os.dup(1), "wb")
        empty, closed = os.pipe()
        os.close(closed)
        os.dup2(empty, 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def exchange(self, line: str) -> Any:
        """Sends a line of JSON, and returns what comes back. The process ends when `scn` has no more to say."""
        try:
            self._outgoing.write(line.encode("utf-8", "replace") + b"\n")
            self._outgoing.flush()
            length = int.from_bytes(self._incoming.read(4), "little")
            return marshal.loads(self._incoming.read(length))
        except (OSError, EOFError):
            end()

    def conclude(self, message: object) -> NoReturn:
        self.exchange(to_json(message))
        end()


def end() -> NoReturn:
    """Ends the process without waiting for the student's threads."""
    try:
        sys.stderr.flush()
    finally:
        os._exit(0)
