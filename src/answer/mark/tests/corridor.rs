//! Draws small problems whose answers are known without a search.

use fastrand::Rng;

/// A problem with just one path, so that any change to an answer makes it wrong.
pub struct Corridor {
    pub settings: String,
    /// The words of each state of the path, which is also the order of the search.
    pub states: Vec<Vec<String>>,
    pub moves: Vec<String>,
    pub step_cost: f64,
    /// 1 for a node, 2 for a cell and 3 for a board.
    pub width: usize,
}

impl Corridor {
    pub fn draw(random: &mut Rng) -> Self {
        let problem = [on_grid, in_graph, on_board][random.usize(..3)](random);
        Self { step_cost: [1.0, 0.25, 3.0, 600.25][random.usize(..4)], ..problem }
    }

    /// What `print "{state} g={g}"` gives.
    pub fn trace(&self) -> String {
        let step = |(step, words): (usize, &Vec<String>)| {
            let state = match self.width {
                1 => words[0].clone(),
                2 => format!("({})", words.join(", ")),
                _ => words.chunks(3).map(|row| row.join(" ")).collect::<Vec<_>>().join("\n"),
            };
            format!("{state} g={}", self.step_cost * step as f64)
        };
        self.states.iter().enumerate().map(step).collect::<Vec<_>>().join("\n")
    }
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
