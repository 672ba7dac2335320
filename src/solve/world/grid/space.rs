//! A grid as a [`Space`].

use super::{CellPattern, Grid};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Text};
use crate::lang::expr::{Environment, Fault, Type, Value};
use crate::lang::syntax::{Expr, Key, Quantifier, SettingValue};
use crate::solve::search::State;
use crate::solve::world::choice::{Choice, Choices, Target};
use crate::solve::world::compass;
use crate::solve::world::direction::CompassMove;
use crate::solve::world::frame::{CoordinateFrame, CoordinateSystem, Coordinates};
use crate::solve::world::input::{CellField, Distance, EvalContext, Input};
use crate::solve::world::space::{
    Endpoint, Geometry, Notation, ParsedState, PlaceNotation, PlaceSpace, Rows, Space, Successors, ToolSupport,
    WorldConvention,
};

const CORNERS: [&str; 3] = ["any", "one_open", "both_open"];

impl Space for Grid {
    fn name(&self) -> &'static str {
        "grid"
    }

    fn geometry(&self) -> Geometry<'_> {
        Geometry::Map(self)
    }

    fn read(&self, input: &Input, context: &EvalContext) -> Result<Value, Fault> {
        let step = || &self.moves[context.via as usize];
        Ok(match input {
            Input::Cell(role, CellField::Value) => Value::Number(self.required_value(context.place(*role))?),
            Input::Cell(role, CellField::Text) => self.map.text_value(context.place(*role)),
            Input::Direction if step().is_jump => Value::text(&step().name),
            Input::Direction => compass::name_of(step().step),
            Input::Heading(direction) => Value::Bool(step().step == *direction && !step().is_jump),
            Input::Jump(jump) => Value::Bool(context.via == *jump),
            Input::Diagonal => Value::Bool(step().is_diagonal()),
            other => return context.read_in_frame(&self.frame, other),
        })
    }
}

impl PlaceSpace for Grid {
    fn place_type(&self) -> Type {
        Type::Cell
    }

    fn value_of(&self, cell: u32) -> Value {
        self.frame.value_of(cell)
    }

    fn open_place(&self, value: &Value) -> Option<u32> {
        self.frame.cell_of(value).filter(|&cell| !self.is_wall(cell))
    }

    fn endpoint_places(
        &self,
        Endpoint { role, written, world }: &Endpoint,
        environment: Environment,
    ) -> Result<Vec<u32>, Diagnostic> {
        if written.is_empty() {
            let marker = if *role == "goal" { "G" } else { "S" };
            return self.open_cells(CellPattern::WithText(marker.into()), world, role).map_err(Diagnostic::omission);
        }
        let visits_all = matches!(
            environment.settings.form(&Key::Goal),
            Some(SettingValue::States { quantifier: Quantifier::All, .. })
        );
        let may_be_absent = visits_all && *role == "goal";
        let mut cells = Vec::new();
        for expr in *written {
            for cell in self.cells_written(expr, environment)? {
                let is_absent =
                    matches!(&cell, CellPattern::WithText(text) if !self.map.kinds.contains_key(text.as_str()));
                if !(is_absent && may_be_absent) {
                    cells.extend(self.open_cells(cell, &expr.span, role)?);
                }
            }
        }
        Ok(cells)
    }
}

impl Successors for Grid {
    fn moves(&self, _: &State) -> Result<Choices, Fault> {
        Ok(Choices::built_in(self.moves.len()))
    }

    fn target(&self, state: &State, choice: &Choice) -> Result<Target<'_>, Fault> {
        Ok(Target::unless_blocked(self.neighbour(state.expect_place(), choice.expect_built_in()).map(State::Place)))
    }

    fn move_name(&self, _: &State, choice: &Choice) -> Result<String, Fault> {
        Ok(self.moves[choice.expect_built_in() as usize].name.clone())
    }

    fn sort_key(&self, state: &State) -> State {
        let CoordinateFrame { width, height, coordinates } = self.frame;
        let (first, second) = self.frame.pair(state.expect_place());
        let seconds = if coordinates.system == CoordinateSystem::RowCol { width } else { height };
        State::Place((first - coordinates.origin) * seconds + second - coordinates.origin)
    }

    fn branching(&self) -> usize {
        self.moves.len()
    }

    fn is_wall_at(&self, state: &State) -> bool {
        self.is_wall(state.expect_place())
    }
}

impl Notation for Grid {
    fn state(&self, expr: &Expr, environment: Environment) -> Result<Option<State>, Diagnostic> {
        Ok(match &self.cells_written(expr, environment)?[..] {
            [CellPattern::At(cell)] => Some(State::Place(*cell)),
            [CellPattern::OffMap] => None,
            [CellPattern::WithText(text)] => Some(State::Place(self.only_cell_with(text, &expr.span)?)),
            _ => {
                return Err(Diagnostic::at(&expr.span, "one cell is needed here")
                    .help("write a pair in round brackets, such as `(3, 0)`"));
            }
        })
    }

    fn show(&self, state: &State) -> String {
        self.frame.show(state.expect_place())
    }

    fn literal(&self, state: &State) -> String {
        self.show(state)
    }

    fn json(&self, state: &State) -> serde_json::Value {
        serde_json::json!(self.frame.pair(state.expect_place()))
    }

    fn state_words(&self, state: &State) -> Vec<Vec<String>> {
        let (first, second) = self.frame.pair(state.expect_place());
        vec![vec![first.to_string(), second.to_string()]]
    }

    fn place_notation(&self) -> Option<PlaceNotation<'_>> {
        Some(PlaceNotation::Cell)
    }

    fn state_from_json(&self, json: &serde_json::Value) -> ParsedState {
        match json.as_array().map(Vec::as_slice) {
            Some([first, second]) => self.state_from_words(&[&first.to_string(), &second.to_string()]),
            _ => ParsedState::Nonsense,
        }
    }

    fn state_from_words(&self, words: &[&str]) -> ParsedState {
        let whole = |word: &str| Number::parse(word)?.as_whole();
        let (Some(first), Some(second)) = (whole(words[0]), whole(words[1])) else { return ParsedState::Nonsense };
        self.frame
            .cell_of_pair(first, second)
            .map_or(ParsedState::Nowhere, |cell| ParsedState::State(State::Place(cell)))
    }

    fn listed_moves(&self) -> Option<&[CompassMove]> {
        Some(&self.moves)
    }
}

impl ToolSupport for Grid {
    fn table_name(&self) -> Option<&'static str> {
        Some("grid")
    }

    fn table(&self) -> Rows {
        let CoordinateFrame { width, height, .. } = self.frame;
        let line = |row: u32| (row * width..(row + 1) * width).map(|cell| self.drawn(cell).to_string()).collect();
        Rows { lines: (0..height).map(line).collect(), gap: if self.is_table() { " " } else { "" } }
    }

    fn stated(&self, convention: WorldConvention) -> Option<String> {
        match convention {
            WorldConvention::Mover
            | WorldConvention::Walls
            | WorldConvention::CountBlank
            | WorldConvention::Distance => None,
            WorldConvention::MoveOrder => Some(compass::listed(&self.moves)),
            WorldConvention::Coordinates => Some(self.frame.coordinates.written()),
            WorldConvention::Corners => Some(CORNERS[usize::from(self.obstacles.open_corners)].into()),
        }
    }

    fn rivals(&self, convention: WorldConvention) -> Vec<String> {
        match convention {
            WorldConvention::MoveOrder => compass::orders(&self.moves).into_iter().map(compass::listed).collect(),
            WorldConvention::Coordinates => {
                let origins = [self.frame.coordinates.origin, 1 - self.frame.coordinates.origin];
                let systems =
                    |origin| CoordinateSystem::NAMED.map(|(_, system)| Coordinates { system, origin }.written());
                origins.into_iter().flat_map(systems).collect()
            }
            WorldConvention::Corners if self.moves.iter().any(CompassMove::is_diagonal) => {
                CORNERS.iter().rev().map(|name| name.to_string()).collect()
            }
            WorldConvention::Distance => Distance::of_places(),
            WorldConvention::Walls => self.ring().map(Text::literal).into_iter().collect(),
            WorldConvention::Mover | WorldConvention::Corners | WorldConvention::CountBlank => Vec::new(),
        }
    }
}
