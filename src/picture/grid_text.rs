//! Grids in plain characters. Colour only repeats what the characters say.

use anstyle::{AnsiColor, Style};

use super::coverage::{CellStatus, Coverage, Numbering};
use super::terrain::is_wall;
use super::window::Window;
use crate::check::evaluate::Divergence;
use crate::check::model::Run;
use crate::solve::search::{Halt, Meter, State, World};
use crate::solve::world::{Grid, Problem};

const MOST: [u32; 2] = [96, 64];
const AROUND_DIVERGENCE: [u32; 2] = [11, 7];

/// A narrow map gets a space between cells, which makes them about square.
fn lines(window: &Window, symbol: impl Fn(usize) -> String) -> String {
    let gap = if window.width() <= MOST[0] as usize / 2 { " " } else { "" };
    let symbols: Vec<String> = window.blocks().map(symbol).collect();
    symbols.chunks(window.width()).map(|row| row.join(gap) + "\n").collect()
}

fn with_remark(text: String, window: &Window, block: &str) -> String {
    window.remark(block).into_iter().fold(text, |text, remark| format!("{text}\n{remark}"))
}

/// The map with a symbol for what the search did to each cell, and a legend.
pub fn grid_picture(grid: &Grid, coverage: &Coverage, has_colour: bool) -> String {
    let window = coverage.window(grid, MOST);
    let paint =
        |symbol: &str, style: Style| if has_colour { format!("{style}{symbol}{style:#}") } else { symbol.into() };
    let symbol = |mark: CellStatus| match mark {
        CellStatus::Start => paint("S", Style::new().bold().invert()),
        CellStatus::Goal => paint("G", Style::new().bold().invert()),
        CellStatus::Path => paint("*", AnsiColor::Magenta.on_default().bold()),
        CellStatus::Frontier => paint("+", AnsiColor::Yellow.on_default()),
        CellStatus::Expanded => paint("o", AnsiColor::Blue.on_default()),
        CellStatus::Untouched => paint(".", Style::new().dimmed()),
    };
    let map = lines(&window, |block| match coverage.mark_of(&window, block) {
        mark if mark < CellStatus::Path && is_wall(grid, &window, block) => "#".into(),
        CellStatus::Expanded if coverage.several_in(&window, block).is_some() => {
            paint("8", AnsiColor::Blue.on_default())
        }
        mark => symbol(mark),
    });
    let legend = [
        (CellStatus::Start, "start"),
        (CellStatus::Goal, "goal"),
        (CellStatus::Path, "path"),
        (CellStatus::Expanded, "expanded"),
        (CellStatus::Frontier, "frontier"),
    ];
    let legend = legend.map(|(mark, meaning)| format!("{} {meaning}", symbol(mark))).join("  ");
    let crowding = coverage
        .crowding()
        .map_or(String::new(), |crowding| format!("\n{crowding}; off the path, `8` marks an expanded one"));
    with_remark(format!("{map}\n{legend}  # wall{crowding}"), &window, "character")
}

/// The cells near the start, each with its number under `numbering`.
pub fn numbered_grid(
    problem: &Problem,
    grid: &Grid,
    coverage: &Coverage,
    numbering: Numbering,
    meter: &Meter,
) -> Result<String, Halt> {
    let window = &coverage.numbered;
    let number = |cell: u32| {
        let numbers = coverage.numbers.get(&cell);
        Some(match numbering {
            Numbering::Order => numbers?.order?.to_string(),
            Numbering::Discovery => numbers?.discovery.to_string(),
            Numbering::G => numbers?.g.to_string(),
            Numbering::H if problem.has_variables() => numbers?.h.to_string(),
            Numbering::H => problem.estimate(&State::Place(cell)).ok()?.to_string(),
            Numbering::F => numbers.map(|numbers| numbers.g + numbers.h)?.to_string(),
        })
    };
    let cells: Vec<u32> = window.blocks().map(|block| window.first_cell_of(block)).collect();
    let in_time = |&cell: &u32| meter.admit_start().map(|()| (!grid.is_wall(cell)).then(|| number(cell)).flatten());
    let numbers: Vec<Option<String>> = cells.iter().map(in_time).collect::<Result<_, _>>()?;
    let width = numbers.iter().flatten().map(String::len).max().unwrap_or(0).max(2);
    let map = lines(window, |block| match &numbers[block] {
        None if grid.is_wall(cells[block]) => "#".repeat(width),
        number => format!("{:>width$}", number.as_deref().unwrap_or(".")),
    });
    let legend = match numbering {
        Numbering::Order => "the order in which cells are first expanded, from 1",
        Numbering::Discovery => "the order in which cells enter the frontier, from 0 at the start",
        Numbering::G => "g of each cell when it is first expanded, or else its least in the frontier",
        Numbering::H => "h of each cell",
        Numbering::F => "f of each cell when it is first expanded, or else its least in the frontier",
    };
    let crowding = coverage.crowding().map_or(String::new(), |crowding| format!("\n{crowding}; each shows its first"));
    Ok(with_remark(format!("{map}\n{legend}{crowding}"), window, "number"))
}

/// The place where two lists of cells part. `None` if the run is not on a grid.
pub fn divergence_picture(run: &Run, divergence: &Divergence) -> Option<String> {
    let grid = run.problem.space.geometry().map()?;
    let (actual, expected) = (divergence.actual.as_ref(), divergence.expected.as_ref());
    let centre = actual.or(expected).filter(|_| actual.map(State::place) != expected.map(State::place))?.place()?;
    let mut window = Window::around(&grid.frame, centre, AROUND_DIVERGENCE);
    if let Some(far) = expected.and_then(State::place).filter(|&cell| window.block_of(cell).is_none()) {
        let wider = Window::holding(&grid.frame, [centre, far], AROUND_DIVERGENCE.map(|side| 2 * side));
        window = if wider.scale == 1 { wider } else { window };
    }
    let ground = |block: usize| if is_wall(grid, &window, block) { '#' } else { '.' };
    let mut symbols: Vec<char> = window.blocks().map(ground).collect();
    let problem = &run.problem;
    let layers: [(Vec<&State>, char, &str); 5] = [
        (divergence.shared.iter().collect(), 'o', "in both so far"),
        (problem.goal.states.iter().collect(), 'G', "goal"),
        (problem.starts.iter().collect(), 'S', "start"),
        (expected.into_iter().collect(), 'E', "expected"),
        (actual.into_iter().collect(), 'A', "actual"),
    ];
    for (states, symbol, _) in &layers {
        states.iter().filter_map(|state| window.block_of(state.place()?)).for_each(|block| symbols[block] = *symbol);
    }
    let shown = layers.iter().rev().filter(|(_, symbol, _)| symbols.contains(symbol));
    let legend = shown.map(|(_, symbol, meaning)| format!("{symbol} {meaning}")).collect::<Vec<_>>().join(", ");
    let map = lines(&window, |block| symbols[block].into());
    Some(with_remark(format!("where they part ({legend}):\n{}", map.trim_end()), &window, "character"))
}
