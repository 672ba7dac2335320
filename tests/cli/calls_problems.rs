//! `call problem`.

use crate::project::*;

fn corners(name: &str, flags: &str) -> Ran {
    Project::with_calls().scn(&format!("grade problems.scn --set 'let name = \"{name}\"' {flags}"))
}

#[test]
fn right_problems_get_full_marks() {
    for name in ["Corners", "InAnotherOrder", "MarkedOnLeaving", "MarkedByTheGoalTest"] {
        corners(name, "").exits(0);
    }
}

/// The moves can be followed on the map of `problems.scn`.
#[test]
fn each_planted_bug_earns_nothing_and_is_shown_with_its_moves() {
    for (name, reason) in [
        ("SharedList", "your start was ((4, 3), []), and is now ((4, 3), [("),
        ("VisitsInTheProblem", "says that this is a goal, but (1, 4), (7, 1) and (7, 4) are still to visit"),
        ("CountedTwice", "West, East, West your problem says that this is a goal, but (1, 4) is still to visit"),
        ("CarriesItsPath", "after North, South, the moves North, South lead back to the same state, but your two"),
        ("ThreeAreEnough", "says that this is a goal, but (1, 4) is still to visit"),
        ("OneStepLate", "says that this is no goal, but ((1, 4), {}) is one"),
        ("ThroughWalls", "at the start your problem has the move `East`, which is not possible"),
        ("NeverWest", "at the start your problem lacks the move `west`"),
        ("FreeCorners", "after South, East, East your problem says that `East` costs 0, but it costs 1"),
        ("Pairs", "a successor must be (state, move, cost), but one is (((4, 2), []), 'North')"),
    ] {
        corners(name, "").exits(1).says(reason).says("score: 0/1");
    }
}

#[test]
fn the_states_that_are_tried_reach_the_goals_however_few_they_are() {
    let few = "--set 'limit asked 40' --set 'search depth_first'";
    corners("Corners", few).exits(0).says("the problem was tried on");
    corners("ThreeAreEnough", few).exits(1);
}

#[test]
fn a_heuristic_gets_the_students_own_state_and_may_change_it() {
    let project = Project::with_calls();
    let scenario = project.read("problems.scn").replace("search breadth_first", "").replace(
        "expect solved",
        "call heuristic \"problems.farthest_by_emptying_the_list(state, problem)\"; grade consistent and optimal and h(start) == 5",
    );
    project.file("a.scn", scenario).scn("grade a.scn").exits(0);
}

#[test]
fn a_problem_needs_no_expectation() {
    let python = "
class Line:
    start = 0
    def is_goal(self, state): return state == 2
    def children(self, state): return [('east', state + 1, 1)] + [('left', state - 1, 1)] * state
";
    let body = "grid \"S.G\"; search breadth_first; call problem \"import student; student.Line()\"";
    grade_call(body, python).exits(0);
    check_scenario(body).exits(0);
}

const TWO_DOTS: &str = "grid \".S.\"; goal all \".\"; moves east, west; search breadth_first; call problem \"import student; student.P()\"";

#[test]
fn states_that_are_equal_must_be_equally_far_from_a_goal() {
    let python = |compared: &str, hash: &str| {
        format!(
            "
class S:
    def __init__(self, x, seen): self.x, self.seen = x, seen
    def __eq__(self, other): return {compared}
    {hash}
class P:
    start = S(1, frozenset())
    def is_goal(self, s): return len(s.seen) == 2
    def children(self, s):
        steps = [('east', s.x + 1), ('west', s.x - 1)]
        return [(move, S(x, s.seen | ({{x}} & {{0, 2}})), 1) for move, x in steps if 0 <= x <= 2]
"
        )
    };
    for hash in ["def __hash__(self): return self.x", ""] {
        grade_call(TWO_DOTS, &python("self.x == other.x", hash)).exits(1).says("not equally far from a goal");
        grade_call(TWO_DOTS, &python("vars(self) == vars(other)", hash)).exits(0);
    }
}

#[test]
fn a_problem_may_rest_on_the_goal_test_that_comes_before_an_expansion() {
    let python = "
class P:
    start = (1, frozenset())
    def is_goal(self, s):
        self.seen = s[1] | ({s[0]} & {0, 2})
        return len(self.seen) == 2
    def children(self, s):
        return [(move, (x, self.seen), 1) for move, x in [('east', s[0] + 1), ('west', s[0] - 1)] if 0 <= x <= 2]
";
    grade_call(TWO_DOTS, python).exits(0);
}
