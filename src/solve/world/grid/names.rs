//! The names that a grid gives to expressions.

use crate::base::source::Diagnostic;
use crate::lang::expr::{Lowering, Term, Type, Value};
use crate::lang::syntax::{Expr, ExprKind};
use crate::solve::world::compass;
use crate::solve::world::direction::{Direction, Move};
use crate::solve::world::input::{Field, Input, Role};
use crate::solve::world::names::{Context, Name, Names, Vocabulary, is_equal};

#[derive(Default)]
pub struct GridNames {
    pub moves: Vec<Move>,
}

impl Vocabulary for GridNames {
    fn world(&self) -> &'static str {
        "grid"
    }

    fn place_type(&self) -> Option<Type> {
        Some(Type::Cell)
    }

    fn fields(&self) -> &'static [Field] {
        &Field::NAMED
    }

    fn names(&self, context: Context) -> Vec<Name<'_>> {
        match context {
            Context::Move => {
                let headings = Direction::NAMED.iter().map(|&(way, step)| Name::condition(way, Input::Heading(step)));
                let jumps = (0..).zip(&self.moves).filter(|(_, step)| step.is_jump);
                let jumps = jumps.map(|(via, jump)| Name::condition(&jump.name, Input::Jump(via)));
                headings
                    .chain([
                        Name::condition("diagonal", Input::Diagonal),
                        Name::new("direction", Input::Direction, Type::Text),
                    ])
                    .chain(jumps)
                    .collect()
            }
            Context::Heuristic | Context::Tie => Name::distances(),
            Context::Tile | Context::State | Context::FirstValue | Context::Print | Context::Sending => Vec::new(),
        }
    }

    fn directions(&self) -> Vec<Value> {
        let jumps = self.moves.iter().filter(|step| step.is_jump).map(|jump| Value::text(&jump.name));
        Direction::CLOCKWISE.into_iter().map(compass::name_of).chain(jumps).collect()
    }

    fn state_arm(&self, lowering: &mut Lowering<Names>, condition: &Expr) -> Option<Result<Term<Input>, Diagnostic>> {
        let is_text = matches!(lowering.resolve(condition).kind, ExprKind::Text(_));
        is_text.then(|| Ok(is_equal(Input::Cell(Role::Here, Field::Text), lowering.expect(condition, &Type::Text))))
    }
}
