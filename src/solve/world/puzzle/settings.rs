//! Builds a puzzle from a run's settings.

use std::sync::Arc;

use super::Puzzle;
use super::names::{PuzzleBuiltins, PuzzleNames};
use super::read::written_board;
use crate::base::source::{Diagnostic, Diagnostics, Sources, Span};
use crate::lang::syntax::{Expr, Key, Quantifier, SettingValue, Settings};
use crate::solve::search::State;
use crate::solve::world::base_world::{BaseWorld, WorldKind};
use crate::solve::world::direction::{CompassMove, Direction};
use crate::solve::world::frame::{CoordinateFrame, Coordinates};

pub fn build(span: &Span, settings: &Settings, sources: &Sources, errors: &mut Diagnostics) -> BaseWorld {
    let world_names = Box::new(PuzzleNames);
    match Puzzle::build(span, settings, sources, errors).map(Arc::new) {
        Some(puzzle) => BaseWorld::new(world_names, Box::new(PuzzleBuiltins(puzzle.clone())), WorldKind::Board(puzzle)),
        None => BaseWorld::broken(world_names),
    }
}

impl Puzzle {
    fn build(span: &Span, settings: &Settings, sources: &Sources, errors: &mut Diagnostics) -> Option<Self> {
        let (moves, names_blank) = errors.keep(moves(settings)).unwrap_or((CompassMove::defaults(), true));
        let [start, goal] = [(Key::Start, "start"), (Key::Goal, "goal")].map(|(key, role)| {
            let expr = errors.keep(only_board(settings, &key, role, span))?;
            Some((errors.keep(written_board(expr, settings, sources))?, &expr.span))
        });
        let ((start, start_span), (goal, goal_span)) = start.zip(goal)?;
        let mut labels: Vec<u64> = start.tiles.iter().map(|(tile, _)| *tile).collect();
        labels.sort_unstable();
        let frame = CoordinateFrame {
            width: start.width as u32,
            height: start.height as u32,
            coordinates: Coordinates::default(),
        };
        let blank = start.blank.clone();
        // Stands for both boards until the puzzle exists that can rank their tiles.
        let empty = State::Board([].into());
        let counts_blank = errors.keep(settings.switch(&Key::CountBlank)).flatten().unwrap_or(false);
        let mut puzzle = Self {
            frame,
            moves,
            names_blank,
            counts_blank,
            labels,
            blank,
            homes: Vec::new(),
            start: empty.clone(),
            goal: empty,
        };
        puzzle.start = errors.keep(puzzle.state_of(&start, span))?;
        puzzle.goal =
            errors.keep(puzzle.state_of(&goal, goal_span).map_err(|error| error.label(start_span, "the start")))?;
        puzzle.homes = vec![0; frame.cells()];
        for (place, &tile) in puzzle.goal.expect_board().iter().enumerate() {
            puzzle.homes[usize::from(tile)] = place as u32;
        }
        Some(puzzle)
    }
}

fn only_board<'a>(settings: &'a Settings, key: &Key, role: &str, world: &Span) -> Result<&'a Expr, Diagnostic> {
    match settings.form(key) {
        Some(SettingValue::States { condition: Some(condition), .. }) => {
            Err(Diagnostic::at(&condition.span, "a puzzle's goal is a board, and takes no `when`"))
        }
        Some(SettingValue::States { quantifier: Quantifier::All, states, .. }) => {
            Err(Diagnostic::at(&states[0].span, "a puzzle's goal is a board, and takes no `all`"))
        }
        Some(SettingValue::States { states, .. }) if states.len() == 1 => Ok(&states[0]),
        Some(SettingValue::States { states, .. }) => {
            Err(Diagnostic::at(&states[1].span, format!("a puzzle has one {role}"))
                .help("a board goes in one pair of quotes: `\"1 2 3 / 4 5 6 / 7 8 -\"`"))
        }
        _ => Err(Diagnostic::at(world, format!("this puzzle has no {role}"))
            .help(format!("add `{role} \"1 2 3 / 4 5 6 / 7 8 -\"`"))
            .omission()),
    }
}

/// The moves, and whether they name the blank's directions.
fn moves(settings: &Settings) -> Result<(Vec<CompassMove>, bool), Diagnostic> {
    let Some(SettingValue::Moves { mover, steps }) = settings.form(&Key::Moves) else {
        return Ok((CompassMove::defaults(), true));
    };
    let mut moves = Vec::new();
    for step in steps {
        if !step.legs.is_empty() {
            return Err(Diagnostic::at(&step.name.span, "a tile cannot jump"));
        }
        let direction = step.name.choose("direction", Direction::sides())?;
        CompassMove { name: step.name.text.clone(), step: direction, is_jump: false }.add_to(&mut moves, &step.name)?;
    }
    let Some(mover) = mover else {
        let names = moves.iter().map(|step| step.name.as_str()).collect::<Vec<_>>().join(", ");
        return Err(Diagnostic::at(&steps[0].name.span, "say whether these are the blank's directions or the tile's")
            .note("the two are opposite, and handouts use both")
            .help(format!("write `moves blank {names}` or `moves tile {names}`")));
    };
    Ok((moves, mover.text == "blank"))
}
