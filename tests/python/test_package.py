"""Tests the Python side of calls on its own, with a stand-in for `scn`."""

import collections
import enum
import fractions
import json
import pathlib
import sys
import types
import unittest

sys.path.insert(0, str(pathlib.Path(__file__).parents[2] / "src/grade/calls/python"))

from scn import cs188, networkx
from scn.channel import to_json
from scn.notebook import compile_cell
from scn.questions import copy_of
from scn.returned import read_returned
from scn.runner import Code
from scn.values import WrongValue, move_name, number_text
from scn.world import World


class Concluded(Exception):
    pass


class Line:
    """Stands in for `scn` on the problem A -- B -- C, and keeps what it is sent."""

    def __init__(self):
        self.received, self.handed = [], 1

    def exchange(self, line):
        self.received.append(json.loads(line))
        [index] = self.received[-1].values()
        new = [("ABC"[child], child == 2, 2 - child) for child in range(self.handed, min(index + 2, 3))]
        self.handed += len(new)
        steps = [("west", index - 1, 1), ("east", index + 1, 1)]
        return new, [step for step in steps if 0 <= step[1] <= 2]

    def conclude(self, message):
        raise Concluded(message)


def line_world():
    line = Line()
    setup = {"states": [("A", False, 2)], "starts": 1, "goals": ["C"], "grid": None, "places": 3}
    return line, World(line, dict(setup, has_compass=True, has_place_and_variables=False))


class WorldTest(unittest.TestCase):
    def test_each_expansion_is_sent_but_no_goal_test_or_h(self):
        line, world = line_world()
        world.expand("A").clear()
        self.assertEqual(world.expand("A"), [("east", "B", 1)])
        self.assertEqual((world.is_goal("B"), world.estimate("B")), (False, 1))
        self.assertEqual(line.received, [{"expand": 0}, {"expand": 0}])

    def test_pricing_a_path_is_no_expansion(self):
        line, world = line_world()
        self.assertEqual(cs188.Problem(world).getCostOfActions(["East", "West", "East", "East"]), 4)
        self.assertEqual(line.received, [{"peek": 0}, {"peek": 1}])

    def test_one_node_several_times_in_a_row_is_one_expansion(self):
        line, world = line_world()
        graph = networkx.Graph(world)
        for node in "AABBA":
            graph.neighbors(node)
        self.assertEqual(line.received, [{"expand": 0}, {"expand": 1}, {"expand": 0}])

    def test_a_state_that_was_not_handed_out_ends_the_run(self):
        for state in ["B", ["A"], {}]:
            with self.assertRaisesRegex(Concluded, "no state that it was handed"):
                line_world()[1].expand(state)


class ValuesTest(unittest.TestCase):
    def test_json_is_read_back_as_it_was(self):
        value = {'a"\\': [None, True, -(2**70), "\n\0é😀"], "": {}}
        self.assertEqual(json.loads(to_json(value)), value)

    def test_numbers_of_any_type(self):
        numbers = [3.0, True, fractions.Fraction(1, 4), 10**400, float("nan")]
        self.assertEqual([number_text(number, "h") for number in numbers], ["3", "1", "0.25", "inf", "nan"])
        for wrong in ["3", None, [1], 1j]:
            with self.assertRaisesRegex(WrongValue, "which is no number"):
                number_text(wrong, "h")

    def test_a_move_may_be_a_member_of_an_enum(self):
        moves = enum.Enum("Move", {"UP": (0, 1), "N": "north"})
        self.assertEqual([move_name(move) for move in [*moves, 7]], ["UP", "north", "7"])

    def test_a_copy_shares_only_what_is_compared_by_identity(self):
        node = object()
        state = (node, [1], collections.deque([2]), {3: {4}})
        copy = copy_of(state)
        self.assertEqual(copy, state)
        self.assertEqual([part is copied for part, copied in zip(state, copy)], [True, False, False, False])


class ReturnedTest(unittest.TestCase):
    def read(self, value, *returns):
        results = read_returned(value, list(returns))["returned"]
        return {name: result for name, result in results.items() if name != "shown"}

    def test_a_count_is_kept_beside_no_path(self):
        self.assertEqual(self.read((None, -1, 9), "path", "cost", "expanded"), {"has_path": False, "expanded": "9"})

    def test_a_cost_of_0_is_a_path(self):
        self.assertEqual(self.read(0, "cost"), {"has_path": True, "cost": "0"})

    def test_a_node_gives_its_path_or_its_moves(self):
        root = types.SimpleNamespace(state=(0, frozenset([1])), action=None, parent=None)
        node = types.SimpleNamespace(state=(1.0, frozenset()), action="east", parent=root)
        self.assertEqual(self.read(node, "path")["path"], [[0, [1]], [1, []]])
        self.assertEqual(self.read(node, "moves")["moves"], ["east"])

    def test_an_endless_path_is_refused(self):
        node = types.SimpleNamespace(state=0)
        node.parent = node
        for endless in [node, iter(int, 1)]:
            with self.assertRaises(WrongValue):
                self.read(endless, "path")


class CodeTest(unittest.TestCase):
    def test_all_but_the_last_expression_runs_once(self):
        code, names = Code("heuristic", " seen = []; seen.append(1) or len(seen)\n"), {}
        exec(code.statements, names)
        self.assertEqual([eval(code.expression, names) for _ in range(2)], [1, 2])

    def test_magic_lines_keep_their_place(self):
        names = {}
        exec(compile_cell("if True:\n    !ls\n%time\nx = 1", "cell"), names)
        self.assertEqual(names["x"], 1)


if __name__ == "__main__":
    unittest.main()
