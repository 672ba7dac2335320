//! The names that a puzzle gives to expressions.

use std::sync::Arc;

use super::Puzzle;
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Lowered, Lowering, Resolution, Scope, Term, Type, Value, WorldBuiltins, WorldFunction};
use crate::lang::syntax::{Expr, ExprKind};
use crate::solve::search::State;
use crate::solve::world::cells;
use crate::solve::world::direction::Direction;
use crate::solve::world::input::{CellField, CellRole, Distance, Input};
use crate::solve::world::names::{Name, NameScope, SettingKind, WorldNames};

/// The names that depend on the board or the move, such as `misplaced` and `tile.up`.
pub struct PuzzleNames;

/// The constants and the functions that a puzzle adds to every expression.
pub struct PuzzleBuiltins(pub Arc<Puzzle>);

impl WorldBuiltins for PuzzleBuiltins {
    fn constant(&self, name: &str) -> Option<Resolution<(Value, Type)>> {
        let constant = match name {
            "goal_board" => (self.0.numbers(self.0.goal.expect_board()).ok()?, Type::list(Type::Number)),
            _ => cells::constant(&self.0.frame, name)?,
        };
        Some(Resolution::Given(constant))
    }

    fn function(&self, name: &str) -> Option<Resolution<WorldFunction>> {
        cells::function(self.0.frame, name).map(Resolution::Given)
    }

    fn pair(&self) -> Option<Resolution<WorldFunction>> {
        Some(Resolution::Given(cells::pair()))
    }

    fn member(&self, name: &str) -> Option<Resolution<WorldFunction>> {
        cells::member(self.0.frame, name).map(Resolution::Given)
    }

    fn names(&self) -> Vec<String> {
        cells::NAMES.iter().chain(&["goal_board"]).map(|name| name.to_string()).collect()
    }
}

impl WorldNames for PuzzleNames {
    fn heuristic_advice(&self) -> Option<&'static str> {
        Some(
            "use `manhattan`, `euclidean`, `misplaced` or `conflicts`; or write your own as a sum over the tiles, \
             such as `sum(2 * dx + 3 * steps.north + steps.south)`",
        )
    }

    fn world(&self) -> &'static str {
        "puzzle"
    }

    fn places(&self, setting_kind: SettingKind) -> &'static [(&'static str, CellRole)] {
        match setting_kind {
            SettingKind::Move => &[("from", CellRole::From), ("to", CellRole::To)],
            SettingKind::Tile => &[("here", CellRole::Here), ("goal", CellRole::Goal)],
            SettingKind::Heuristic
            | SettingKind::State
            | SettingKind::FirstValue
            | SettingKind::Tie
            | SettingKind::Print
            | SettingKind::Sending => &[],
        }
    }

    fn place_type(&self) -> Option<Type> {
        Some(Type::Cell)
    }

    fn fields(&self) -> &'static [CellField] {
        &[CellField::X, CellField::Y, CellField::Row, CellField::Col]
    }

    fn names(&self, setting_kind: SettingKind) -> Vec<Name<'_>> {
        let tile_value = Name::number("tile", Input::TileValue).dot("value");
        let board = Name::new("board", Input::Board, Type::list(Type::Number));
        let summed = |name, distance| Name::number(name, Input::Sum(Arc::new(Term::Input(Input::Distance(distance)))));
        match setting_kind {
            SettingKind::Move => {
                let headings = Direction::sides().iter().flat_map(|&(way, step)| {
                    [("tile", -step), ("blank", step)]
                        .map(|(mover, step)| Name::condition(mover, Input::Heading(step)).dot(way))
                });
                headings.chain([tile_value]).collect()
            }
            SettingKind::Tile => Name::distances().into_iter().chain([tile_value, board]).collect(),
            SettingKind::Heuristic => vec![
                summed("manhattan", Distance::Manhattan),
                summed("euclidean", Distance::Euclidean),
                summed("misplaced", Distance::Misplaced),
                Name::number("conflicts", Input::Conflicts),
                board,
            ],
            SettingKind::State
            | SettingKind::FirstValue
            | SettingKind::Tie
            | SettingKind::Print
            | SettingKind::Sending => Vec::new(),
        }
    }

    fn misplaced(&self, names: &NameScope, name: &str, span: &Span) -> Option<Diagnostic> {
        if names.setting_kind == SettingKind::Move && names.lookup(&format!("tile.{name}")).is_some() && name != "value"
        {
            let error = Diagnostic::at(span, format!("say whose direction `{name}` is"));
            return Some(error.help(format!("write `tile.{name}` or `blank.{name}`; they are opposite")));
        }
        (names.setting_kind == SettingKind::Heuristic && names.within(SettingKind::Tile).lookup(name).is_some()).then(
            || {
                Diagnostic::at(span, format!("`{name}` belongs to one tile"))
                    .help(format!("add it up over the tiles: `sum({name})`"))
            },
        )
    }

    fn special(&self, lowering: &mut Lowering<NameScope>, expr: &Expr) -> Option<Lowered<Input>> {
        let (scope, ExprKind::Call(name, arguments)) = (lowering.scope, &expr.kind) else { return None };
        let [only] = &arguments[..] else { return None };
        if name.text() != "sum" || scope.setting_kind != SettingKind::Heuristic || lowering.defines_function("sum") {
            return None;
        }
        lowering.scope = scope.within(SettingKind::Tile);
        let share = lowering.typed(only);
        lowering.scope = scope;
        // The sum of a collection is the ordinary one, in which no tile has a name.
        if lowering.resolved(&share.kind).item().is_some() {
            return None;
        } else if lowering.reads_outer_local(&share.term) {
            return Some(Err(Diagnostic::at(
                &expr.span,
                "a `sum` over the tiles cannot use a `for` name or a parameter from around it",
            )
            .help("go through the tiles yourself: `sum(… for i in indices(board))`")));
        }
        Some(Ok((Term::Input(Input::Sum(Arc::new(lowering.fit(share, &Type::Number, None)))), Type::Number)))
    }

    fn state_arm(
        &self,
        lowering: &mut Lowering<NameScope>,
        condition: &Expr,
    ) -> Option<Result<Term<Input>, Diagnostic>> {
        let is_board = matches!(lowering.resolve(condition).kind, ExprKind::Text(_));
        let is_here =
            |board: Option<State>| board.map_or(Term::Bool(false), |board| Term::Input(Input::IsBoard(board)));
        if !is_board {
            return None;
        }
        let board = lowering.scope.space.map(|space| space.existing_state(condition, lowering.environment));
        Some(board.transpose().map(is_here))
    }
}
