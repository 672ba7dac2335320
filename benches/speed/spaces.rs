//! Questions about a whole space, each beside a search that expands all of the same states.

use super::{Cost, checker, hill, measure};

/// A problem, the settings of a search that expands 99% of its states or more, and those of each question.
struct Space {
    name: &'static str,
    problem: String,
    search: &'static str,
    questions: &'static [(&'static str, &'static str)],
}

const HANOI: &str = "state peg = [1 for disc in 1..10]
    move shift(disc in indices(peg), target in 1..4) {
      allow target != peg[disc] and peg[disc] not in peg[:disc] and target not in peg[:disc]
      next peg[disc] = target
    }
    let away = count(p != 4 for p in peg)
    goal when away == 0";

/// The pocket cube's 24 stickers, face by face: up, right, front, down, left, back. One corner stays in its place.
const CUBE: &str = "let whole = [face for face in 0..5 for sticker in 0..3]
    let U = [2, 0, 3, 1, 20, 21, 6, 7, 4, 5, 10, 11, 12, 13, 14, 15, 8, 9, 18, 19, 16, 17, 22, 23]
    let R = [0, 9, 2, 11, 6, 4, 7, 5, 8, 13, 10, 15, 12, 22, 14, 20, 16, 17, 18, 19, 3, 21, 1, 23]
    let F = [0, 1, 19, 17, 2, 5, 3, 7, 10, 8, 11, 9, 6, 4, 14, 15, 16, 12, 18, 13, 20, 21, 22, 23]
    state cube = whole
    move turn(face in [U, R, F]) { next cube = [cube[i] for i in face] }
    move back(face in [U, R, F]) { next cube = [cube[index(face, i)] for i in 0..23] }
    let away = ceil(count(cube[i] != whole[i] for i in 0..23) / 12)";

const RANGE: (&str, &str) = ("the range", "heuristic 0; expect most_expanded >= least_expanded");
const OPTIMAL: (&str, &str) = ("`optimal`", "search uniform_cost; expect optimal");

fn spaces() -> [Space; 4] {
    let hanoi = Space {
        name: "Hanoi",
        problem: HANOI.into(),
        search: "search breadth_first; expect expanded > 0.99 * 4 ^ 10",
        questions: &[
            ("`reachable`", "search uniform_cost; expect reachable == 4 ^ 10"),
            ("`consistent`", "heuristic away; expect consistent"),
            ("`admissible`", "heuristic away; expect admissible"),
            ("`admissible`, where h is not consistent", "heuristic away * (peg[0] % 2); expect admissible"),
            (
                "not `admissible`, beside the goal",
                "heuristic { away == 1 and peg[0] == 2 => 2, else => away }; expect not admissible",
            ),
            OPTIMAL,
            RANGE,
        ],
    };
    let hill = Space {
        name: "hill",
        problem: hill::map(&hill::heights(1000)) + "\ncost 1 + max(to.value, from.value) - from.value",
        search: "search uniform_cost; expect expanded > 0.99 * 1000 ^ 2",
        questions: &[
            ("`reachable`", "search uniform_cost; expect reachable == 1000 ^ 2"),
            ("`consistent`", "heuristic manhattan; expect consistent"),
            ("`optimal`, where a cost could be negative", OPTIMAL.1),
            RANGE,
        ],
    };
    let puzzle = Space {
        name: "8-puzzle",
        problem: "puzzle tiles; start \"8 6 7 2 5 4 3 0 1\"; goal \"1 2 3 4 5 6 7 8 0\"".into(),
        search: "search breadth_first; expect expanded > 0.99 * 181440",
        questions: &[
            ("`reachable`", "search uniform_cost; expect reachable == 181440"),
            ("`consistent`", "heuristic manhattan + 2 * conflicts; expect consistent"),
            RANGE,
        ],
    };
    let cube = Space {
        name: "pocket cube",
        problem: CUBE.into(),
        search: "goal when away > 2; search breadth_first; expect not solved",
        questions: &[
            ("`reachable`", "goal when cube == whole; search uniform_cost; expect reachable == 3674160"),
            ("`admissible`", "goal when cube == whole; heuristic away; expect admissible"),
        ],
    };
    [hanoi, hill, puzzle, cube]
}

fn best_of(rounds: usize, settings: &str) -> Cost {
    let text = format!("scenario \"space\" {{\n{settings}\n}}");
    let round = |_| {
        let (report, cost) = measure(|| checker().check_text("space.scn", &text));
        assert_eq!(report.status(), scn::Status::Passed, "{report}");
        cost
    };
    (0..rounds).map(round).min_by_key(|cost| cost.time).unwrap()
}

pub fn report(rounds: usize) {
    println!(
        "\n| Space | Question | Time, memory | A search's | Times as long | Times the memory |\n|---|---|---|---|---|---|"
    );
    for Space { name, problem, search, questions } in spaces() {
        let with = |settings: &str| best_of(rounds, &format!("{problem}\n{settings}"));
        let search = with(search);
        for (question, settings) in questions {
            let own = with(settings);
            let (time, memory) = (own.time.div_duration_f64(search.time), own.megabytes() / search.megabytes());
            println!("| {name} | {question} | {own} | {search} | {time:.1} | {memory:.1} |");
        }
    }
}
