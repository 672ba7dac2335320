//! The names that a puzzle gives to expressions.

use std::sync::Arc;

use super::Puzzle;
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Atlas, Lowered, Lowering, Native, Offer, Scope, Term, Type, Value};
use crate::lang::syntax::{Expr, ExprKind};
use crate::solve::search::State;
use crate::solve::world::cells;
use crate::solve::world::direction::Direction;
use crate::solve::world::input::{Distance, Field, Input, Role};
use crate::solve::world::names::{Context, Name, Names, Vocabulary};

pub struct PuzzleNames;

pub struct PuzzleAtlas(pub Arc<Puzzle>);

impl Atlas for PuzzleAtlas {
    fn constant(&self, name: &str) -> Option<Offer<(Value, Type)>> {
        let constant = match name {
            "goal_board" => (self.0.numbers(self.0.goal.expect_board()).ok()?, Type::list(Type::Number)),
            _ => cells::constant(&self.0.frame, name)?,
        };
        Some(Offer::Given(constant))
    }

    fn function(&self, name: &str) -> Option<Offer<Native>> {
        cells::function(self.0.frame, name).map(Offer::Given)
    }

    fn pair(&self) -> Option<Offer<Native>> {
        Some(Offer::Given(cells::pair()))
    }

    fn member(&self, name: &str) -> Option<Offer<Native>> {
        cells::member(self.0.frame, name).map(Offer::Given)
    }

    fn names(&self) -> Vec<String> {
        cells::NAMES.iter().chain(&["goal_board"]).map(|name| name.to_string()).collect()
    }
}

impl Vocabulary for PuzzleNames {
    fn world(&self) -> &'static str {
        "puzzle"
    }

    fn places(&self, context: Context) -> &'static [(&'static str, Role)] {
        match context {
            Context::Move => &[("from", Role::From), ("to", Role::To)],
            Context::Tile => &[("here", Role::Here), ("goal", Role::Goal)],
            Context::Heuristic
            | Context::State
            | Context::FirstValue
            | Context::Tie
            | Context::Print
            | Context::Sending => &[],
        }
    }

    fn place_type(&self) -> Option<Type> {
        Some(Type::Cell)
    }

    fn fields(&self) -> &'static [Field] {
        &[Field::X, Field::Y, Field::Row, Field::Col]
    }

    fn names(&self, context: Context) -> Vec<Name<'_>> {
        let tile_value = Name::number("tile", Input::TileValue).dot("value");
        let board = Name::new("board", Input::Board, Type::list(Type::Number));
        let summed = |name, distance| Name::number(name, Input::Sum(Arc::new(Term::Input(Input::Distance(distance)))));
        match context {
            Context::Move => {
                let headings = Direction::sides().iter().flat_map(|&(way, step)| {
                    [("tile", -step), ("blank", step)]
                        .map(|(mover, step)| Name::condition(mover, Input::Heading(step)).dot(way))
                });
                headings.chain([tile_value]).collect()
            }
            Context::Tile => Name::distances().into_iter().chain([tile_value, board]).collect(),
            Context::Heuristic => vec![
                summed("manhattan", Distance::Manhattan),
                summed("euclidean", Distance::Euclidean),
                summed("misplaced", Distance::Misplaced),
                Name::number("conflicts", Input::Conflicts),
                board,
            ],
            Context::State | Context::FirstValue | Context::Tie | Context::Print | Context::Sending => Vec::new(),
        }
    }

    fn misplaced(&self, names: &Names, name: &str, span: &Span) -> Option<Diagnostic> {
        if names.context == Context::Move && names.lookup(&format!("tile.{name}")).is_some() && name != "value" {
            let error = Diagnostic::at(span, format!("say whose direction `{name}` is"));
            return Some(error.help(format!("write `tile.{name}` or `blank.{name}`; they are opposite")));
        }
        (names.context == Context::Heuristic && names.within(Context::Tile).lookup(name).is_some()).then(|| {
            Diagnostic::at(span, format!("`{name}` belongs to one tile"))
                .help(format!("add it up over the tiles: `sum({name})`"))
        })
    }

    fn special(&self, lowering: &mut Lowering<Names>, expr: &Expr) -> Option<Lowered<Input>> {
        let (scope, ExprKind::Call(name, arguments)) = (lowering.scope, &expr.kind) else { return None };
        let [only] = &arguments[..] else { return None };
        if name.text() != "sum" || scope.context != Context::Heuristic || lowering.defines_function("sum") {
            return None;
        }
        lowering.scope = scope.within(Context::Tile);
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

    fn state_arm(&self, lowering: &mut Lowering<Names>, condition: &Expr) -> Option<Result<Term<Input>, Diagnostic>> {
        let is_board = matches!(lowering.resolve(condition).kind, ExprKind::Text(_));
        let is_here =
            |board: Option<State>| board.map_or(Term::Bool(false), |board| Term::Input(Input::IsBoard(board)));
        is_board.then(|| {
            lowering
                .scope
                .space
                .map(|space| space.existing_state(condition, lowering.environment))
                .transpose()
                .map(is_here)
        })
    }
}
