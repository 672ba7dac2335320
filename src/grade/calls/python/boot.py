"""The first thing that Python is sent. It reads the package `scn` from standard input, and runs it."""

import marshal
import sys

# A student's file may be named like a standard module, so their folder comes on the path only later.
sys.path[:] = [folder for folder in sys.path if folder]
PRELOADED = set(sys.modules)

from importlib.machinery import ModuleSpec

LENGTH = int.from_bytes(sys.stdin.buffer.read(4), "little")
SOURCES, SETUP = map(dict, marshal.loads(sys.stdin.buffer.read(LENGTH)))


class SentModules:
    """Finds and loads the modules of `scn`. Each is compiled only if it is imported."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name not in SOURCES:
            return None
        return ModuleSpec(name, self, is_package=name == "scn")  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: object) -> None:
        names = vars(module)
        exec(compile(SOURCES[names["__name__"]], "<scn>", "exec"), names)


sys.meta_path.insert(0, SentModules())

from scn.runner import run

run(SETUP, PRELOADED)
