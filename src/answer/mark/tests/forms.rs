//! Draws the form of an answer: which results it has, in what order, and with what words and signs around them.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Cost,
    Length,
    Expanded,
    Solved,
    Path,
    Order,
    Moves,
    Trace,
    Skip,
    /// With the body of an `{each step}`.
    Steps(&'static str),
    /// With the body of an `{each state}`.
    States(&'static str),
}

/// One field, with the text before and after it.
pub struct DrawnPart {
    pub label: &'static str,
    pub field: Field,
    pub unit: &'static str,
    pub separator: &'static str,
}

pub struct DrawnForm {
    pub parts: Vec<DrawnPart>,
    /// How many are sent together.
    pub cases: usize,
    otherwise: Option<&'static str>,
    /// There is no `output`, and each line has the name of its result.
    is_unwritten: bool,
}

const STEPS: [&str; 5] = [
    "{from} to {to} by {move}, {step_cost} km",
    "{from} -> {to}",
    "go {move} (so far {g})",
    "{to}: {step_cost}",
    "{move}",
];
const STATES: [&str; 3] = ["{state}\ng = {g}", "{state}", "at {state} after {g}"];

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

impl Field {
    /// The first is that of a line that names its result.
    fn labels(self) -> &'static [&'static str] {
        match self {
            Self::Cost => &["cost: ", "", "Total cost = ", "It costs ", "Distance: "],
            Self::Length => &["length: ", "", "Depth ", "number of steps: "],
            Self::Expanded => &["expanded: ", "", "Nodes expanded = ", "visited "],
            Self::Solved => &["solved: ", "", "found? "],
            Self::Path => &["path: ", "", "", "Route:\n", "Solution = "],
            Self::Order => &["order: ", "", "Expansions:\n"],
            Self::Moves => &["moves: ", "", "", "Plan "],
            Self::Skip => &["time: "],
            Self::Trace | Self::Steps(_) | Self::States(_) => &["", "", "Details:\n"],
        }
    }

    fn written(self) -> String {
        match self {
            Self::Steps(body) => format!("{{each step}}{body}{{end}}"),
            Self::States(body) => format!("{{each state}}{body}{{end}}"),
            Self::Trace => "{trace}".into(),
            Self::Skip => "{_}".into(),
            _ => format!("{{{}}}", self.labels()[0].trim_end_matches(": ")),
        }
    }

    fn is_number(self) -> bool {
        matches!(self, Self::Cost | Self::Length | Self::Expanded)
    }

    fn takes_lines(self) -> bool {
        matches!(self, Self::Trace | Self::Steps(_) | Self::States(_))
    }
}

impl DrawnForm {
    pub fn draw(random: &mut Rng) -> Self {
        let (steps, states) = (Field::Steps(pick(random, &STEPS)), Field::States(pick(random, &STATES)));
        let route = pick(random, &[Field::Path, Field::Path, Field::Moves, steps, states]);
        let expansions = pick(random, &[Field::Order, Field::Trace]);
        let mut fields = vec![Field::Cost, Field::Length, Field::Expanded, Field::Solved, route, expansions];
        random.shuffle(&mut fields);
        fields.truncate(random.usize(1..=4));
        // No reader could tell such steps from those of the trace.
        if fields.contains(&Field::Trace) {
            fields.retain(|field| *field != Field::States(STATES[0]));
        }
        let is_plain = !fields.iter().any(|field| field.takes_lines());
        let is_unwritten = is_plain && random.u8(..8) == 0;
        let cases = if is_plain && !is_unwritten && random.u8(..5) == 0 { random.usize(2..=3) } else { 1 };
        if !is_unwritten && random.u8(..6) == 0 {
            fields.insert(random.usize(..=fields.len()), Field::Skip);
        }
        let mut parts = Vec::new();
        for (index, &field) in fields.iter().enumerate() {
            let shares_line = field.is_number() && fields.get(index + 1).is_some_and(|next| !next.takes_lines());
            // In a graph moves look like states, so only a label can part them from an order.
            let is_moves = matches!(field, Field::Moves | Field::Steps("{move}"));
            let needs_label = is_moves && index > 0 && fields[index - 1] == Field::Order;
            parts.push(match is_unwritten {
                true => DrawnPart { label: field.labels()[0], field, unit: "", separator: "\n" },
                false => DrawnPart {
                    label: if needs_label { "Plan:\n" } else { pick(random, field.labels()) },
                    field,
                    unit: if field.is_number() { pick(random, &["", "", " units", "."]) } else { "" },
                    separator: if shares_line { pick(random, &["\n", "\n", ", ", " ", " | "]) } else { "\n" },
                },
            });
        }
        let otherwise = pick(random, &[None, None, Some("No path found"), Some("-1")]);
        Self { parts, cases, otherwise, is_unwritten }
    }

    pub fn has(&self, field: Field) -> bool {
        self.parts.iter().any(|part| part.field == field)
    }

    /// Whether a right answer must give `field`: without an `output`, one that is expected.
    pub fn may_expect(&self, field: Field) -> bool {
        !self.is_unwritten || self.has(field)
    }

    pub fn setting(&self) -> String {
        let part = |part: &DrawnPart| [part.label, &part.field.written(), part.unit, part.separator].concat();
        let one = self.parts.iter().map(part).collect::<String>().trim_end().to_string();
        match self.otherwise {
            _ if self.is_unwritten => String::new(),
            Some(otherwise) if self.cases > 1 => {
                format!("output {:?}", format!("{{each case}}{one}{{else}}{otherwise}{{end}}"))
            }
            None if self.cases > 1 => format!("output {:?}", format!("{{each case}}{one}{{end}}")),
            Some(otherwise) => format!("output {one:?} else {otherwise:?}"),
            None => format!("output {one:?}"),
        }
    }
}
