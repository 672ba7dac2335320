"""Runs the code of a scenario's `call` lines, and reports to `scn`."""

from __future__ import annotations

import _ast
import sys

from scn.channel import Channel
from scn.imports import open_submission
from scn.world import World

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from scn.plain import Interface

STACK_BYTES = 256 << 20


class Code:
    """The code of one call: statements that run once, and a last expression that gives its value."""

    def __init__(self, called: str, text: str) -> None:
        file = f"<call {called}>"
        tree: Any = compile(text.strip(), file, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        if not tree.body or not isinstance(tree.body[-1], _ast.Expr):
            raise SyntaxError("it must end in an expression, which gives its value")
        last = _ast.Expression(tree.body.pop().value)
        self.statements = compile(tree, file, "exec", dont_inherit=True)
        self.expression = compile(last, file, "eval", dont_inherit=True)


class Constants:
    """The scenario's `let`s, as attributes."""

    def __init__(self, values: list[tuple[str, Any]]) -> None:
        vars(self).update(values)


def run(setup: dict[str, Any], preloaded: set[str]) -> NoReturn:
    channel = Channel()
    codes = {}
    for index, (called, text) in enumerate(setup["codes"]):
        try:
            codes[called] = Code(called, text)
        except (SyntaxError, ValueError) as error:
            channel.conclude({"bad_code": (index, error)})
    widen_stack()
    world = World(channel, setup)
    # Nothing of the student's has run so far. From here on, `scn` trusts no message.
    world.send("ready")
    open_submission(preloaded)
    try:
        channel.conclude(make_calls(codes, world, setup))
    except BaseException as error:
        from scn.failures import of_exception

        channel.conclude(of_exception(error))


def make_calls(codes: dict[str, Code], world: World, setup: dict[str, Any]) -> object:
    __import__(setup["interface"])
    interface: Interface = sys.modules[setup["interface"]].Interface(world)
    names = {"start": world.start, "starts": list(world.starts), "goal": world.goal, "goals": list(world.goals)}
    names.update(interface.names(), grid=world.grid, let=Constants(setup["constants"]), __name__="call")
    if "search" not in codes:
        from scn.questions import answer_questions

        answer_questions(codes, names, interface)

    from scn.returned import read_returned

    exec(codes["search"].statements, names)
    return read_returned(eval(codes["search"].expression, names), setup["returns"] or [interface.returns])


def widen_stack() -> None:
    """Before Python 3.11, each call of a function takes room on the machine's stack."""
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_STACK)
        wanted = STACK_BYTES if most == resource.RLIM_INFINITY else min(STACK_BYTES, most)
        resource.setrlimit(resource.RLIMIT_STACK, (wanted, most))
