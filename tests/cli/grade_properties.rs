//! Right answers, printed through each form with the noise that students add, get full marks. With one value changed they do not.

use fastrand::Rng;

use crate::project::*;

const RUNS: u64 = 600;

/// A problem with just one path, so that any change to an answer makes it wrong.
struct Corridor {
    settings: String,
    /// The words of each state of the path, which is also the order of the search.
    states: Vec<Vec<String>>,
    moves: Vec<String>,
    step_cost: f64,
    width: usize,
}

fn on_grid(random: &mut Rng) -> Corridor {
    let (mut cells, mut moves) = (vec![(0, 0)], Vec::new());
    for _ in 0..random.usize(2..9) {
        let ((x, y), goes_east) = (cells[cells.len() - 1], random.bool());
        cells.push(if goes_east { (x + 1, y) } else { (x, y + 1) });
        moves.push(if goes_east { "right" } else { "down" }.to_string());
    }
    let goal = cells[cells.len() - 1];
    let row = |y: i32| (0..=goal.0 + 1).map(|x| if cells.contains(&(x, y)) { '.' } else { '#' }).collect::<String>();
    let rows: Vec<String> = (0..=goal.1).map(row).collect();
    Corridor {
        settings: format!("grid \"{}\"; start (0, 0); goal {goal:?}; expect order == {cells:?}", rows.join("\\n")),
        states: cells.iter().map(|(x, y)| vec![x.to_string(), y.to_string()]).collect(),
        moves,
        step_cost: 1.0,
        width: 2,
    }
}

fn in_graph(random: &mut Rng) -> Corridor {
    let pools = [
        ["S", "B", "C", "Q", "K", "G"],
        ["Ash", "New Elm", "Oak", "n10", "n1", "Yew"],
        ["7", "12", "3", "40", "5", "61"],
    ];
    let mut names = pools[random.usize(..3)].to_vec();
    random.shuffle(&mut names);
    names.truncate(random.usize(3..=6));
    let quoted: Vec<String> = names.iter().map(|name| format!("{name:?}")).collect();
    let edges: Vec<String> = quoted.windows(2).map(|ends| ends.join(" -> ")).collect();
    let (start, goal) = (&quoted[0], &quoted[quoted.len() - 1]);
    Corridor {
        settings: format!(
            "graph {{ {} }}; start {start}; goal {goal}; expect order == [{}]",
            edges.join("; "),
            quoted.join(", ")
        ),
        states: names.iter().map(|name| vec![name.to_string()]).collect(),
        moves: names[1..].iter().map(|name| name.to_string()).collect(),
        step_cost: 1.0,
        width: 1,
    }
}

fn on_board(random: &mut Rng) -> Corridor {
    let mut board: Vec<u32> = (1..9).collect();
    random.shuffle(&mut board);
    board.insert(0, 0);
    let mut boards = vec![board.clone()];
    for blank in 0..2 {
        board.swap(blank, blank + 1);
        boards.push(board.clone());
    }
    let states: Vec<Vec<String>> = boards.iter().map(|board| board.iter().map(u32::to_string).collect()).collect();
    let written: Vec<String> = states.iter().map(|board| format!("{:?}", board.join(" "))).collect();
    Corridor {
        settings: format!(
            "puzzle tiles; moves blank east; start {}; goal {}; expect order == [{}]",
            written[0],
            written[2],
            written.join(", ")
        ),
        states,
        moves: vec!["right".into(); 2],
        step_cost: 1.0,
        width: 3,
    }
}

/// Prints one answer. Two printers with one seed make the same choices.
struct Printer<'a> {
    problem: &'a Corridor,
    random: Rng,
    /// How many values have been printed, and the index of the one to get wrong.
    values: usize,
    wrong: Option<usize>,
}

impl Printer<'_> {
    fn pick<'t>(&mut self, choices: &[&'t str]) -> &'t str {
        choices[self.random.usize(..choices.len())]
    }

    fn is_wrong(&mut self) -> bool {
        self.values += 1;
        self.wrong == Some(self.values - 1)
    }

    fn number(&mut self, value: f64) -> String {
        let value = value + f64::from(u8::from(self.is_wrong()));
        match self.random.u8(..5) {
            0 => format!("{value:.4}"),
            1 => format!("{value:?}"),
            2 => format!("np.float64({value:?})"),
            3 if value >= 1000.0 => format!("{},{:06.2}", (value / 1000.0).floor(), value % 1000.0),
            _ => value.to_string(),
        }
    }

    fn state(&mut self, index: usize, style: u8) -> String {
        let states = &self.problem.states;
        let words = &states[if self.is_wrong() { (index + 1) % states.len() } else { index }];
        let rows = |gap: &str| words.chunks(3).map(|row| row.join(gap)).collect::<Vec<_>>();
        match (self.problem.width, style) {
            (1, 0) => format!("'{}'", words[0]),
            (1, 1) => words[0].to_uppercase(),
            (2, 0) => format!("[{}]", words.join(", ")),
            (2, 1) => words.join(","),
            (2, 2) => format!("(np.int64({}), np.int64({}))", words[0], words[1]),
            (2, _) => format!("({})", words.join(", ")),
            (3, 0) => format!("[[{}]]", rows(", ").join("], [")),
            (3, 1) => rows(" ").join("\n").replace('0', "_") + "\n",
            (3, _) => rows("  ").join("\n") + "\n",
            _ => words[0].clone(),
        }
    }

    fn a_move(&mut self, index: usize, style: u8) -> String {
        let name = &self.problem.moves[index];
        match (self.is_wrong(), self.problem.width, style) {
            (true, 1, _) => self.problem.states[0][0].clone(),
            (true, ..) => "up".into(),
            (false, 2.., 0) => name[..1].to_uppercase(),
            (false, _, 1) => format!("\"{name}\""),
            _ => name.clone(),
        }
    }

    fn list(&mut self, length: usize, item: fn(&mut Self, usize, u8) -> String, is_on_one_line: bool) -> String {
        let style = self.random.u8(..if is_on_one_line && self.problem.width == 3 { 1 } else { 4 });
        let items: Vec<String> = (0..length).map(|index| item(self, index, style)).collect();
        let layouts = ["[, ]", " ", " -> ", "(; )", "{,}", "\n", "[,\n ]", "Step"];
        match self.pick(&layouts[..if is_on_one_line { 5 } else { 8 }]) {
            "Step" => items.iter().enumerate().map(|(count, item)| format!("Step {count}:\n{item}\n")).collect(),
            layout if layout.starts_with(['[', '(', '{']) => {
                format!("{}{}{}", &layout[..1], items.join(&layout[1..layout.len() - 1]), &layout[layout.len() - 1..])
            }
            separator => items.join(separator),
        }
    }

    fn answer(&mut self, form: &str) -> String {
        let (length, step_cost, style) = (self.problem.moves.len(), self.problem.step_cost, self.random.u8(..4));
        let cost = step_cost * length as f64;
        match form {
            "" => format!("Cost = {}\npath: {}", self.number(cost), self.list(length + 1, Self::state, false)),
            "{cost}" => self.number(cost),
            "{path}" | "{order}" => self.list(length + 1, Self::state, false),
            "{moves}" => self.list(length, Self::a_move, false),
            "{each case}{path}{else}FAIL{end}" => self.list(length + 1, Self::state, true),
            "cost: {cost}\\n{path}" => {
                format!("COST:{}\n{}", self.number(cost), self.list(length + 1, Self::state, false))
            }
            "{moves}\\nexpanded {expanded}" => {
                format!("{}\nExpanded  {}", self.list(length, Self::a_move, false), self.number(length as f64 + 1.0))
            }
            "{each step}{from} to {to} by {move}, {step_cost} km{end}" => (0..length)
                .map(|step| {
                    let ends = [step, step + 1].map(|index| self.state(index, 0));
                    format!(
                        "{} to {} by {}, {} km\n",
                        ends[0],
                        ends[1],
                        self.a_move(step, style),
                        self.number(step_cost)
                    )
                })
                .collect(),
            "{each state}{state}\\ng = {g}{end}" => (0..=length)
                .map(|step| format!("{}\ng={}\n", self.state(step, style), self.number(step_cost * step as f64)))
                .collect(),
            other => unreachable!("{other}"),
        }
    }

    fn output(&mut self, form: &str) -> String {
        let debugging =
            ["", "", "reading the input\n", "debug: 14 entries wait, -1 is the parent\n", "time 0.25 s\n\n", "-----\n"];
        let before = [self.pick(&debugging), self.pick(&debugging)].concat();
        let prompt = self.pick(&["", "", "Enter the problem: ", "\x1b[32m"]);
        // After a prompt, an answer has no line to itself, and so the `else` form stands.
        let before = if form == "{cost}" && prompt.ends_with(' ') { before.replace("-1", "none") } else { before };
        let text = format!("{before}{prompt}{}{}", self.answer(form), self.pick(&["", "\n", "\n\nDone.\n"]));
        text.replace('\n', self.pick(&["\n", "\r\n", " \n"]))
    }
}

const FORMS: [&str; 10] = [
    "",
    "{cost}",
    "{path}",
    "{order}",
    "{moves}",
    "{each case}{path}{else}FAIL{end}",
    "cost: {cost}\\n{path}",
    "{moves}\\nexpanded {expanded}",
    "{each step}{from} to {to} by {move}, {step_cost} km{end}",
    "{each state}{state}\\ng = {g}{end}",
];

#[test]
fn a_right_answer_passes_through_any_noise_and_one_with_a_changed_value_does_not() {
    let (project, mut scenarios, mut outputs) = (Project::new(), String::new(), Vec::new());
    for seed in 0..RUNS {
        let mut random = Rng::with_seed(seed);
        let mut problem = [on_grid, in_graph, on_board][random.usize(..3)](&mut random);
        problem.step_cost = [1.0, 0.25, 3.0, 600.25][random.usize(..4)];
        let form = FORMS[seed as usize % FORMS.len()];
        let mut right = Printer { problem: &problem, random: random.fork(), values: 0, wrong: None };
        let choices = right.random.clone();
        let right_output = right.output(form);
        let mut wrong = Printer { random: choices, values: 0, wrong: Some(random.usize(..right.values)), ..right };
        for (kind, output) in [("right", right_output), ("wrong", wrong.output(form))] {
            let (name, length) = (format!("{kind}-{seed}"), problem.moves.len());
            scenarios += &format!(
                "scenario \"{name}\" {{ {}; cost {}; search uniform_cost; arguments \"{name}\"; {}
                expect optimal; expect expanded == {} }}\n",
                problem.settings,
                problem.step_cost,
                match form {
                    "" => String::new(),
                    "{cost}" => "output \"{cost}\" else \"-1\"".into(),
                    _ => format!("output \"{form}\""),
                },
                length + 1
            );
            project.write(&name, &output);
            outputs.push((kind, form, output));
        }
    }
    project.write("a.scn", scenarios);
    let report = project.scn("grade a.scn --no-explain --format json -- cat").exits(1).json();
    let runs = report["runs"].as_array().unwrap();
    assert_eq!(runs.len(), outputs.len());
    let misjudged =
        runs.iter().zip(outputs).filter(|(run, (kind, ..))| (run["status"] == "passed") != (*kind == "right"));
    let describe = |(run, (_, form, output)): (&serde_json::Value, (&str, &str, String))| {
        format!("{} {form}: {output:?}\n  {}", run["name"], run["failures"][0]["message"])
    };
    let misjudged: Vec<String> = misjudged.map(describe).collect();
    assert!(misjudged.is_empty(), "{}", misjudged.join("\n"));
}
