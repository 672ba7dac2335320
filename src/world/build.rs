//! Builds a problem from a run's settings.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::direction::Move;
use super::grid::{Cell, moves_of};
use super::problem::Formula;
use super::{Assets, Context, Graph, Grid, Input, Names, Problem, Puzzle, Space, WorldKind};
use crate::expr::{Lowering, Term, Type};
use crate::number::Number;
use crate::search::State;
use crate::source::{Diagnostic, Diagnostics, Span};
use crate::syntax::{Form, Key, Settings};

/// As much of a world as could be built. With errors, there is still enough to check names.
pub struct Built {
    pub kind: WorldKind,
    pub space: Option<Arc<Space>>,
    pub problem: Option<Problem>,
    moves: Vec<Move>,
}

impl Built {
    /// `None` if no world is set.
    pub fn new(settings: &Settings, assets: &Assets, errors: &mut Diagnostics) -> Option<Self> {
        let (kind, world) = WorldKind::of(settings).zip(settings.get(&Key::World))?;
        let grid_only = [Key::Walls, Key::Values, Key::Coordinates, Key::Corners];
        for setting in grid_only.iter().filter_map(|key| settings.get(key)).filter(|_| kind != WorldKind::Grid) {
            let error = Diagnostic::at(&setting.span, format!("a {} takes no `{}`", kind.name(), setting.keyword()));
            errors.push(error.label(&world.span, format!("this makes it a {}", kind.name())));
        }
        let moves = if kind == WorldKind::Grid { moves_of(settings, errors) } else { Vec::new() };
        let space = match &world.form {
            Form::Grid(form) => {
                Grid::build(form, &world.span, moves.clone(), settings, assets, errors).map(Space::Grid)
            }
            Form::Graph(lines) => Some(Space::Graph(Graph::build(lines, &world.span, settings, assets, errors))),
            _ => Puzzle::build(&world.span, settings, &assets.sources, errors).map(Space::Puzzle),
        };
        let mut built = Self { kind, space: space.map(Arc::new), problem: None, moves };

        let mut formula = |key: Key, context, wanted, default| match settings.expr(&key) {
            None => Formula::unwritten(default),
            Some(expr) => {
                let term = Lowering::new(built.names(context, assets), settings, errors).expect(expr, wanted);
                Formula { term: Arc::new(term), span: Some(expr.span.clone()) }
            }
        };
        let unit = if kind == WorldKind::Graph { Term::Input(Input::Weight) } else { Term::Number(Number::ONE) };
        let cost = formula(Key::Cost, Context::Move, Type::Number, unit);
        let allow = formula(Key::Allow, Context::Move, Type::Bool, Term::Bool(true));
        let heuristic = formula(Key::Heuristic, Context::Heuristic, Type::Number, Term::Number(Number::ZERO));

        if let Some(space) = built.space.clone() {
            let [starts, goals] =
                [Key::Start, Key::Goal].map(|key| errors.keep(endpoints(&space, &key, &world.span, settings)));
            built.problem = starts.zip(goals).map(|(starts, goals)| Problem {
                space,
                starts: starts.into_iter().collect(),
                goals,
                cost,
                allow,
                heuristic,
                shares: OnceLock::new(),
            });
        }
        Some(built)
    }

    pub fn names<'a>(&'a self, context: Context, assets: &'a Assets) -> Names<'a> {
        Names { kind: self.kind, context, space: self.space.as_deref(), moves: &self.moves, sources: &assets.sources }
    }
}

fn endpoints(
    space: &Space,
    key: &Key,
    world: &Span,
    settings: &Settings,
) -> Result<IndexSet<State, FxBuildHasher>, Diagnostic> {
    let is_goal = *key == Key::Goal;
    let (role, default) = if is_goal { ("goal", "G") } else { ("start", "S") };
    let mut states = IndexSet::default();
    let (any, written) = match settings.form(key) {
        Some(Form::States { any, states }) => (*any, &states[..]),
        _ => (false, &[][..]),
    };
    match space {
        Space::Puzzle(puzzle) => states.extend([if is_goal { &puzzle.goal } else { &puzzle.start }.clone()]),
        Space::Grid(grid) if written.is_empty() => {
            let cells = grid.endpoints(Cell::WithText(default.into()), world, role).map_err(Diagnostic::omission)?;
            states.extend(cells.into_iter().map(State::Place));
        }
        Space::Grid(grid) => {
            for expr in written {
                states.extend(
                    grid.endpoints(Grid::cell(&grid.frame, expr, settings)?, &expr.span, role)?
                        .into_iter()
                        .map(State::Place),
                );
            }
        }
        Space::Graph(_) if written.is_empty() => {
            return Err(Diagnostic::at(world, format!("this graph has no {role}"))
                .help(format!("add `{role} NODE`"))
                .omission());
        }
        Space::Graph(graph) => {
            for expr in written {
                states.insert(State::Place(graph.node(expr, settings)?));
            }
        }
    }
    if is_goal && !any && states.len() > 1 {
        let span = settings.get(key).map_or(world, |goal| &goal.span);
        let named = written.first().zip(written.last()).map(|(first, last)| first.span.to(&last.span));
        return Err(Diagnostic::at(span, format!("there are {} goals", states.len())).help(format!(
            "to stop at the first one that is reached, write `goal any {}`",
            named.as_ref().map_or("\"G\"", Span::text)
        )));
    }
    Ok(states)
}
