//! Prints the answer to a corridor in a drawn form, as students would, and with the noise that they add.

use fastrand::Rng;

use super::corridor::Corridor;
use super::forms::{DrawnForm, Field};

/// Prints one answer. Two printers with one seed make the same choices.
pub struct Printer<'a> {
    pub problem: &'a Corridor,
    pub random: Rng,
    /// How many values have been printed, and the index of the one to get wrong.
    pub values: usize,
    pub wrong: Option<usize>,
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

    fn step(&mut self, body: &str, step: usize, style: u8) -> String {
        let mut text = String::new();
        for piece in body.split_inclusive('}') {
            let (literal, field) = piece.split_once('{').unwrap_or((piece, ""));
            let cost = self.problem.step_cost;
            text += &self.words(literal);
            text += &match field {
                "from}" => self.state(step - 1, 0),
                "to}" => self.state(step, 0),
                "state}" => self.state(step, style),
                "move}" => self.a_move(step - 1, style),
                "step_cost}" => self.number(cost),
                "g}" => self.number(cost * step as f64),
                _ => String::new(),
            };
        }
        text
    }

    /// The form's own words, in another case and with other spacing.
    fn words(&mut self, text: &str) -> String {
        match self.random.u8(..6) {
            0 => text.to_uppercase(),
            1 => text.replace(": ", " = "),
            2 => text.replace(' ', "  "),
            _ => text.into(),
        }
    }

    fn field(&mut self, field: Field, is_on_one_line: bool) -> String {
        let (length, style) = (self.problem.moves.len(), self.random.u8(..4));
        let mut steps = |body: &str, first: usize| -> Vec<String> {
            (first..=length).map(|step| self.step(body, step, style)).collect()
        };
        match field {
            Field::Steps(body) => steps(body, 1).join("\n"),
            Field::States(body) => steps(body, 0).join("\n"),
            Field::Trace => steps("{state} g={g}", 0).join("\n").replace("\n ", " "),
            Field::Cost => self.number(self.problem.step_cost * length as f64),
            Field::Length => self.number(length as f64),
            Field::Expanded => self.number(length as f64 + 1.0),
            Field::Solved if self.is_wrong() => "False".into(),
            Field::Solved => self.pick(&["true", "True", "yes"]).into(),
            Field::Path | Field::Order => self.list(length + 1, Self::state, is_on_one_line),
            Field::Moves => self.list(length, Self::a_move, is_on_one_line),
            Field::Skip => self.pick(&["0.25 s", "12 ms", "unknown"]).into(),
        }
    }

    fn answer(&mut self, form: &DrawnForm) -> String {
        let mut text = String::new();
        for part in &form.parts {
            text += &self.words(part.label);
            text += self.field(part.field, form.cases > 1).trim_end();
            text += part.unit;
            text += part.separator;
        }
        text
    }

    /// Lines that have nothing to do with the answer are left out unless it `is_noisy`.
    pub fn output(&mut self, form: &DrawnForm, is_noisy: bool) -> String {
        let debugging =
            ["", "", "reading the input\n", "debug: 14 entries wait, -1 is the parent\n", "time 0.25 s\n\n", "-----\n"];
        let before = [self.pick(&debugging), self.pick(&debugging), self.pick(&["", "", "Enter the problem: "])];
        let (colour, after) = (self.pick(&["", "", "\x1b[32m"]), self.pick(&["", "\n", "\nDone.\n"]));
        let answers: String = (0..form.cases).map(|_| self.answer(form)).collect();
        let text = if is_noisy { format!("{}{colour}{answers}{after}", before.concat()) } else { answers };
        text.replace('\n', self.pick(&["\n", "\r\n", " \n"]))
    }
}
