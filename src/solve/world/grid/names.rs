//! The names that a grid gives to expressions.

use crate::base::source::Diagnostic;
use crate::lang::expr::{Lowering, Term, Type, Value};
use crate::lang::syntax::{Expr, ExprKind};
use crate::solve::world::compass;
use crate::solve::world::direction::{CompassMove, Direction};
use crate::solve::world::input::{CellField, CellRole, Input};
use crate::solve::world::names::{Name, NameScope, SettingKind, WorldNames, is_equal};

/// The names that depend on the state or the move on a grid, such as `north` and `manhattan`.
pub struct GridNames {
    pub moves: Vec<CompassMove>,
}

impl WorldNames for GridNames {
    fn world(&self) -> &'static str {
        "grid"
    }

    fn place_type(&self) -> Option<Type> {
        Some(Type::Cell)
    }

    fn fields(&self) -> &'static [CellField] {
        &CellField::NAMED
    }

    fn names(&self, setting_kind: SettingKind) -> Vec<Name<'_>> {
        match setting_kind {
            SettingKind::Move => {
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
            SettingKind::Heuristic | SettingKind::Tie => Name::distances(),
            SettingKind::Tile
            | SettingKind::State
            | SettingKind::FirstValue
            | SettingKind::Print
            | SettingKind::Sending => Vec::new(),
        }
    }

    fn directions(&self) -> Vec<Value> {
        let jumps = self.moves.iter().filter(|step| step.is_jump).map(|jump| Value::text(&jump.name));
        Direction::CLOCKWISE.into_iter().map(compass::name_of).chain(jumps).collect()
    }

    fn state_arm(
        &self,
        lowering: &mut Lowering<NameScope>,
        condition: &Expr,
    ) -> Option<Result<Term<Input>, Diagnostic>> {
        let is_text = matches!(lowering.resolve(condition).kind, ExprKind::Text(_));
        is_text.then(|| {
            Ok(is_equal(Input::Cell(CellRole::Here, CellField::Text), lowering.expect(condition, &Type::Text)))
        })
    }
}
