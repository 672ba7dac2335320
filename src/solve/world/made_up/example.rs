//! The instructor's own problems, which made-up ones imitate.

use std::collections::BTreeSet;

use crate::base::number::Number;
use crate::lang::syntax::{Expr, ExprKind, Key, Setting, SettingValue, Settings};
use crate::solve::search::State;
use crate::solve::world::problem::Problem;
use crate::solve::world::space::Geometry;

/// A problem that the instructor wrote, and that made-up ones imitate.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub problem: &'a Problem,
    pub settings: &'a Settings,
    /// The number of moves in its answer.
    pub length: usize,
}

impl Example<'_> {
    /// Whether the setting for `key` lists pairs or nodes, as against a rule for finding them such as `"S"`.
    pub fn names_places(&self, key: &Key) -> bool {
        let Some(SettingValue::States { states, .. }) = self.settings.form(key) else { return false };
        let is_place = |expr: &Expr| match (self.problem.space.backdrop(), &self.settings.resolve(expr).kind) {
            (Geometry::Map(_), ExprKind::MapCell { .. }) => true,
            (Geometry::Map(_), _) => written_pair(self.settings.resolve(expr)).is_some(),
            (Geometry::Nodes(graph), _) => expr.word().is_some_and(|word| graph.nodes.find(&word).is_some()),
            (Geometry::Board(_) | Geometry::None, _) => false,
        };
        states.iter().any(is_place)
    }

    /// The text, such as `S`, that the map has on the start or the goal and nowhere else, although that end is written
    /// as a pair. A program may well go by the text.
    pub fn endpoint_marker(&self, key: &Key) -> Option<&str> {
        let (grid, Some(SettingValue::States { states, .. })) =
            (self.problem.space.geometry().map()?, self.settings.form(key))
        else {
            return None;
        };
        let is_pair = |state: &Expr| matches!(self.settings.resolve(state).kind, ExprKind::Pair(_));
        let ends = if *key == Key::Start {
            Vec::from_iter(&self.problem.starts)
        } else {
            Vec::from_iter(&self.problem.goal.states)
        };
        let cells: BTreeSet<u32> = ends.into_iter().filter_map(State::place).collect();
        let text = grid.map.text(*cells.first()?);
        let is_badge = states.iter().all(is_pair) && Number::parse(text).is_none() && ![".", " "].contains(&text);
        (is_badge && grid.map.cells_with(text).eq(cells)).then_some(text)
    }

    /// Whether `setting` says which problem this is, as against the rules for all of its sort.
    pub fn is_instance(&self, setting: &Setting) -> bool {
        match (&setting.key, self.problem.space.backdrop()) {
            (Key::World | Key::Positions, _) | (Key::Start, Geometry::Board(_)) => true,
            (Key::Start | Key::Goal | Key::Walls, _) => self.names_places(&setting.key),
            (Key::Heuristic, Geometry::Nodes(graph)) => graph.has_table_of_estimates(self.settings),
            _ => written_numbers(setting).is_some(),
        }
    }

    /// The numbers by which a program may be told how large the world is.
    pub fn dimensions(&self) -> Vec<usize> {
        match self.problem.space.backdrop() {
            Geometry::Map(grid) => vec![grid.frame.width as usize, grid.frame.height as usize],
            Geometry::Nodes(graph) => graph.dimensions().into(),
            Geometry::Board(_) | Geometry::None => Vec::new(),
        }
    }
}

/// The endpoints that all the examples mark with one and the same text, each with that text.
pub fn shared_endpoint_markers(examples: &[Example]) -> Vec<(Key, String)> {
    let common = |key: Key| {
        let text = examples[0].endpoint_marker(&key)?;
        examples.iter().all(|example| example.endpoint_marker(&key) == Some(text)).then(|| (key, text.into()))
    };
    [Key::Start, Key::Goal].into_iter().filter_map(common).collect()
}

/// The two numbers, if `expr` is a pair of plain ones.
pub fn written_pair(expr: &Expr) -> Option<(i64, i64)> {
    let ExprKind::Pair(parts) = &expr.kind else { return None };
    parts[0].whole_number().zip(parts[1].whole_number())
}

/// The value of a `let` or a variable that is written as a whole number, or as a list of them.
pub struct WrittenNumbers<'a> {
    pub items: Vec<i64>,
    pub is_list: bool,
    pub(super) expr: &'a Expr,
}

pub fn written_numbers(setting: &Setting) -> Option<WrittenNumbers<'_>> {
    let expr = match (&setting.key, &setting.value) {
        _ if setting.is_loop_item() => return None,
        (Key::Let(_), SettingValue::Expr(expr)) | (Key::State(_), SettingValue::Variable { first: expr, .. }) => expr,
        _ => return None,
    };
    match &expr.kind {
        ExprKind::List { items, .. } if !items.is_empty() => Some(WrittenNumbers {
            items: items.iter().map(Expr::whole_number).collect::<Option<_>>()?,
            is_list: true,
            expr,
        }),
        _ => Some(WrittenNumbers { items: vec![expr.whole_number()?], is_list: false, expr }),
    }
}
