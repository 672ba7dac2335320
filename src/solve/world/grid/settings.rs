//! Builds a grid from a run's settings.

use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use super::builtins::GridBuiltins;
use super::map::{Map, MapFormat};
use super::names::GridNames;
use super::{CellPattern, Grid, Obstacles, moving_ai, read};
use crate::base::number::Number;
use crate::base::source::wording::quote;
use crate::base::source::{ChosenLines, Diagnostic, Diagnostics, Memo, Span, Text};
use crate::lang::expr::{Environment, Resolution, Type};
use crate::lang::syntax::{GridForm, Key, ListedMove, SettingValue, Settings, ValueArm, Word};
use crate::solve::world::base_world::{BaseWorld, WorldKind};
use crate::solve::world::direction::{CompassMove, Direction};
use crate::solve::world::frame::{CoordinateFrame, Coordinates};
use crate::solve::world::space::{Endpoint, PlaceSpace};

const MAX_MOVES: usize = 250;

pub fn build(
    form: &GridForm,
    span: &Span,
    environment: Environment,
    cache: &MapCache,
    errors: &mut Diagnostics,
) -> BaseWorld {
    let moves = moves_of(environment.settings, errors);
    let world_names = Box::new(GridNames { moves: moves.clone() });
    let mut warnings = Vec::new();
    match Grid::build(form, span, moves, environment, cache, errors, &mut warnings).map(Arc::new) {
        Some(grid) => BaseWorld {
            warnings,
            ..BaseWorld::new(world_names, Box::new(GridBuiltins::new(&grid, true)), WorldKind::Places(grid))
        },
        None => BaseWorld::broken(world_names),
    }
}

impl Grid {
    fn build(
        form: &GridForm,
        span: &Span,
        moves: Vec<CompassMove>,
        environment: Environment,
        cache: &MapCache,
        errors: &mut Diagnostics,
        warnings: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let settings = environment.settings;
        let map = errors.keep(map(form, span, environment, cache));
        let coordinates = errors.keep(Coordinates::of(settings));
        let corners = errors.keep(settings.choice(&Key::Corners, &[("both_open", 2), ("one_open", 1), ("any", 0)]));
        let (map, coordinates) = map.zip(coordinates)?;
        warnings.extend(map.warning.clone());
        let frame = CoordinateFrame { width: map.width, height: map.height, coordinates };
        let values = errors.keep(values(&map, environment)).unwrap_or_else(|| map.numbers.clone());
        let obstacles = Obstacles {
            is_wall: vec![false; map.kinds.len()],
            wall_cells: Vec::new(),
            water: None,
            open_corners: corners.flatten().unwrap_or(0),
        };
        let without_walls = Arc::new(Self { map, frame, moves, obstacles, values });
        let obstacles = self::obstacles(&without_walls, span, environment, errors, warnings);
        let has_walls =
            obstacles.is_wall.contains(&true) || !obstacles.wall_cells.is_empty() || obstacles.water.is_some();
        if corners == Some(None) && has_walls && without_walls.moves.iter().any(CompassMove::is_diagonal) {
            let moves = settings.get(&Key::Moves).map_or(span, |moves| &moves.span);
            let error = Diagnostic::at(moves, "there are diagonal moves and walls, so `corners` must be set");
            errors.push(error.help("add `corners both_open`, `corners one_open` or `corners any`").omission());
        }
        Some(Self { obstacles, ..Arc::unwrap_or_clone(without_walls) })
    }
}

/// The maps that have been read, by where their text is and how it is read.
pub type MapCache = Memo<(Span, MapForm), Result<Arc<Map>, Diagnostic>>;

/// The way in which a text is read as a map.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MapForm {
    is_table: bool,
    lines: Option<ChosenLines>,
}

fn map(form: &GridForm, span: &Span, environment: Environment, cache: &MapCache) -> Result<Arc<Map>, Diagnostic> {
    let (text, is_table) = match form {
        GridForm::Size { width, height } => {
            return cache.get((span.clone(), MapForm::default()), || Map::open(*width, *height, span).map(Arc::new));
        }
        GridForm::Characters(text) => (environment.text(text)?, false),
        GridForm::Table(text) => (environment.text(text)?, true),
    };
    let read = if is_table { read::table } else { read::characters };
    cache.get((text.span.clone(), MapForm { is_table, lines: text.chosen_lines() }), || read(&text).map(Arc::new))
}

fn moves_of(settings: &Settings, errors: &mut Diagnostics) -> Vec<CompassMove> {
    let Some(SettingValue::Moves { mover, steps }) = settings.form(&Key::Moves) else { return CompassMove::defaults() };
    if let Some(mover) = mover {
        errors.push(
            Diagnostic::at(&mover.span, format!("a grid has no {}", mover.text)).help("list the directions alone"),
        );
    }
    let steps: Vec<&ListedMove> =
        steps.iter().filter(|step| !step.legs.is_empty() || !settings.declares_move(&step.name.text)).collect();
    if let Some(excess) = steps.get(MAX_MOVES) {
        errors.push(Diagnostic::at(&excess.name.span, format!("a grid is limited to {MAX_MOVES} moves")));
    }
    let mut moves = Vec::new();
    for step in steps.iter().take(MAX_MOVES) {
        errors.keep(step_or_jump(step, settings).and_then(|found| found.add_to(&mut moves, &step.name)));
    }
    moves
}

fn step_or_jump(ListedMove { name, legs }: &ListedMove, settings: &Settings) -> Result<CompassMove, Diagnostic> {
    if legs.is_empty() {
        let declared = settings
            .declarations()
            .filter_map(|setting| if let Key::Move(name) = &setting.key { Some(name.as_str()) } else { None });
        let known: Vec<&str> = declared.chain(Direction::NAMED.map(|(name, _)| name)).collect();
        let what = if known.len() > Direction::NAMED.len() { "move" } else { "direction" };
        let step =
            Direction::named(&name.text).ok_or_else(|| Diagnostic::unknown(&name.span, what, &name.text, &known))?;
        return Ok(CompassMove { name: name.text.clone(), step, is_jump: false });
    }
    let mut step = Direction { right: 0, down: 0 };
    for (length, direction) in legs {
        let direction = direction.choose("direction", &Direction::NAMED)?;
        step.right += i64::from(*length) * direction.right;
        step.down += i64::from(*length) * direction.down;
    }
    if Direction::named(&name.text).is_some()
        || settings.declares_move(&name.text)
        || ["diagonal", "from", "to"].contains(&name.text.as_str())
    {
        return Err(Diagnostic::at(
            &name.span,
            format!("`{}` already has a meaning, so a jump needs another name", name.text),
        ));
    }
    Ok(CompassMove { name: name.text.clone(), step, is_jump: true })
}

/// Evaluates `walls`, or its default, on a `grid` that has no walls yet.
fn obstacles(
    grid: &Arc<Grid>,
    world: &Span,
    environment: Environment,
    errors: &mut Diagnostics,
    warnings: &mut Vec<Diagnostic>,
) -> Obstacles {
    let map = &grid.map;
    let (mut texts, mut wall_cells) = (Vec::new(), Vec::new());
    let mut water = None;
    match environment.settings.form(&Key::Walls) {
        Some(SettingValue::States { states, .. }) if states.len() == 1 && states[0].name() == Some("none") => {}
        Some(SettingValue::States { states, .. }) => {
            let builtins = GridBuiltins::new(grid, false);
            let environment = Environment { builtins: &builtins, ..environment };
            let starts = grid.endpoint_places(&Endpoint::of(Key::Start, environment.settings, world), environment);
            let start = match starts.as_deref() {
                Ok([first, ..]) => Resolution::Given((grid.frame.value_of(*first), Type::Cell)),
                _ => Resolution::Refused("it is not known before the walls are"),
            };
            for expr in states {
                let written = grid.cells_written(expr, Environment { start: &start, ..environment });
                for cell in errors.keep(written).unwrap_or_default() {
                    match cell {
                        CellPattern::At(cell) => wall_cells.push(cell),
                        CellPattern::OffMap => {
                            errors.push(Grid::off_map(&grid.frame, &expr.span));
                            break;
                        }
                        CellPattern::WithText(text) => {
                            warnings.extend(near_miss(map, &text, &expr.span));
                            texts.extend(errors.keep(check_cell_text(map, &text, &expr.span)).map(|()| text))
                        }
                    }
                }
            }
        }
        _ if map.format == MapFormat::MovingAi => {
            texts.extend(moving_ai::WALLS.map(String::from));
            water = map.kinds.get_index_of(moving_ai::WATER);
        }
        _ if map.no_data.is_some() => texts.extend(map.no_data.iter().flatten().cloned()),
        _ => texts.push("#".into()),
    }
    wall_cells.sort_unstable();
    let mut is_wall = vec![false; map.kinds.len()];
    texts.iter().flat_map(|text| map.kinds_like(text)).for_each(|kind| is_wall[kind] = true);
    Obstacles { is_wall, wall_cells, water, open_corners: grid.obstacles.open_corners }
}

/// Shared rules meet maps without walls, so a text that is missing is odd only if the map has one much like it.
fn near_miss(map: &Map, text: &str, span: &Span) -> Option<Diagnostic> {
    if !map.kinds_like(text).is_empty() {
        return None;
    }
    let number = Number::parse(text);
    let is_near = |(kind_text, value): &(&Arc<str>, &Option<Number>)| match number {
        Some(_) => **value == number,
        None => kind_text.len() == text.len() && kind_text.to_lowercase() == text.to_lowercase(),
    };
    let (near, _) = map.kinds.keys().zip(map.numbers.iter()).find(is_near)?;
    let warning = Diagnostic::at(span, format!("no cell is {}, but some are {}", quote(text), quote(near)));
    Some(
        warning
            .help(format!("texts are compared exactly: if those are walls, write `walls {}`", Text::literal(near)))
            .warning(),
    )
}

/// A text that no cell of this sort of map could have is a mistake, not just unused.
fn check_cell_text(map: &Map, text: &str, span: &Span) -> Result<(), Diagnostic> {
    if map.format == MapFormat::Table || text.graphemes(true).count() == 1 {
        return Ok(());
    }
    Err(Diagnostic::at(span, format!("a cell of this map is one character, so none is {}", quote(text)))
        .help("give each character its own quotes"))
}

fn values(map: &Map, environment: Environment) -> Result<Arc<[Option<Number>]>, Diagnostic> {
    let Some(SettingValue::Values(arms)) = environment.settings.form(&Key::Values) else {
        return Ok(map.numbers.clone());
    };
    let character = |word: &Word| {
        word.text.parse::<char>().map_err(|_| Diagnostic::at(&word.span, "each end of a range is one character"))
    };
    let mut values = map.numbers.to_vec();
    // A text named alone wins over a range, and an earlier range over a later one.
    for ValueArm { first, last, value } in arms.iter().rev() {
        let Some(last) = last else { continue };
        let (range, base) = (character(first)?..=character(last)?, environment.number(value)?);
        if range.is_empty() {
            return Err(
                Diagnostic::at(&first.span.to(&last.span), "this range is empty").help("put the lower character first")
            );
        }
        for (text, value) in map.kinds.keys().zip(&mut values) {
            if let Some(c) = text.parse::<char>().ok().filter(|c| range.contains(c)) {
                *value = Some(base + (u32::from(c) - u32::from(*range.start())).into());
            }
        }
    }
    let mut named = rustc_hash::FxHashSet::default();
    for ValueArm { first, value, .. } in arms.iter().filter(|arm| arm.last.is_none()) {
        check_cell_text(map, &first.text, &first.span)?;
        let value = environment.number(value)?;
        if !named.insert(&first.text) {
            return Err(Diagnostic::at(&first.span, format!("{} is given a value twice", quote(&first.text))));
        }
        map.kinds_like(&first.text).into_iter().for_each(|kind| values[kind] = Some(value));
    }
    Ok(values.into())
}
