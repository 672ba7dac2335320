//! The names that a graph gives to expressions.

use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Lowering, Scope, Term, Type};
use crate::lang::syntax::Expr;
use crate::solve::world::input::{CellField, CellRole, Distance, Input, SentValue};
use crate::solve::world::names::{Name, NameScope, SettingKind, WorldNames, is_equal};
use crate::solve::world::space::{Geometry, PlaceSpace};

/// The names that depend on the state or the move in a graph, such as `weight`.
pub struct GraphNames {
    pub has_positions: bool,
}

impl WorldNames for GraphNames {
    fn world(&self) -> &'static str {
        "graph"
    }

    fn place_type(&self) -> Option<Type> {
        Some(Type::Node)
    }

    fn fields(&self) -> &'static [CellField] {
        if self.has_positions { &[CellField::Text, CellField::X, CellField::Y] } else { &[CellField::Text] }
    }

    fn names(&self, setting_kind: SettingKind) -> Vec<Name<'_>> {
        let edges =
            |name, as_written| Name::new(name, Input::Sent(SentValue::Edges { as_written }), Type::list(Type::Edge));
        match setting_kind {
            SettingKind::Move => vec![Name::number("weight", Input::Weight)],
            SettingKind::Heuristic | SettingKind::Tie if self.has_positions => Name::distances(),
            SettingKind::Sending => vec![edges("edges", false), edges("written_edges", true)],
            SettingKind::Heuristic
            | SettingKind::Tile
            | SettingKind::State
            | SettingKind::FirstValue
            | SettingKind::Tie
            | SettingKind::Print => Vec::new(),
        }
    }

    fn default_cost(&self) -> Term<Input> {
        Term::Input(Input::Weight)
    }

    fn misplaced(&self, names: &NameScope, name: &str, span: &Span) -> Option<Diagnostic> {
        let is_distance = Distance::NAMED.iter().any(|(known, _)| *known == name) || name.starts_with("steps.");
        (names.setting_kind == SettingKind::Heuristic && is_distance).then(|| {
            Diagnostic::at(span, format!("a graph has no `{name}`"))
                .help("give each node its estimate: `heuristic { A => 3, B => 1, else => 0 }`")
                .help("or say where the nodes are, with a line `node x y` for each: `positions file \"name\"`")
        })
    }

    fn state_arm(
        &self,
        lowering: &mut Lowering<NameScope>,
        condition: &Expr,
    ) -> Option<Result<Term<Input>, Diagnostic>> {
        let graph = lowering
            .scope
            .space
            .and_then(|space| if let Geometry::Nodes(graph) = space.geometry() { Some(graph) } else { None })?;
        if condition.name().is_some_and(|name| lowering.is_bound_nearby(name)) {
            return None;
        } else if let Some(node) = graph.node_written(condition, lowering.environment.settings) {
            return Some(Ok(is_equal(Input::Cell(CellRole::Here, CellField::Whole), graph.value_of(node).into())));
        }
        let resolved = lowering.resolve(condition);
        let has_meaning = |name: &str| {
            name == "start"
                || lowering.scope.lookup(name).is_some()
                || lowering.environment.settings.binding(name).is_some()
        };
        let name = resolved.word().filter(|_| !resolved.name().is_some_and(has_meaning))?;
        Some(Err(graph.unknown_node(&name, &condition.span)))
    }
}
