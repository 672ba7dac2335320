//! A run's problem as a figure and in sentences: its states, moves, costs and heuristic.

use super::document::Statement;
use super::map::map_statement;
use super::words::{compass_note, gap, has_heuristic, heuristic_name, one_for_each, plain_geometry, states_in_words};
use crate::base::number::Number;
use crate::base::source::wording::series;
use crate::check::model::Run;
use crate::lang::expr::{Fault, fault};
use crate::lang::syntax::Key;
use crate::picture::{CellNotes, Drawing, GraphContent, Layouts, caption};
use crate::solve::search::State;
use crate::solve::world::{EvalContext, Geometry, Graph, Puzzle};

const MOST_NODES: usize = 40;
const MOST_ON_SIDE: u32 = 24;

/// All that a student is told of a problem.
#[derive(Clone, PartialEq)]
pub struct ProblemStatement {
    pub figure: Drawing,
    pub statements: Vec<Statement>,
}

/// How much of the heuristic a student is given.
#[derive(Clone, Copy, PartialEq)]
pub enum HeuristicShown {
    No,
    /// Its values are asked for, so the figure must not have them.
    InWords,
    Fully,
}

impl ProblemStatement {
    pub fn new(run: &Run, heuristic: HeuristicShown, layouts: &mut Layouts) -> Result<Self, Fault> {
        check_size(run)?;
        let heuristic = if has_heuristic(run) { heuristic } else { HeuristicShown::No };
        match plain_geometry(run) {
            Geometry::Nodes(graph) => of_graph(run, graph, heuristic, layouts),
            Geometry::Map(grid) => {
                let (figure, more) =
                    map_statement(run, grid, heuristic != HeuristicShown::No, heuristic == HeuristicShown::Fully);
                Ok(Self { figure, statements: [vec![task(run, grid.frame.cells())], more].concat() })
            }
            Geometry::Board(puzzle) => Ok(of_puzzle(run, puzzle, heuristic)),
            Geometry::None => of_variables(run, heuristic, layouts),
        }
    }
}

fn check_size(run: &Run) -> Result<(), Fault> {
    match run.problem.space.backdrop() {
        Geometry::Nodes(graph) if graph.nodes.len() > MOST_NODES => {
            Err(fault(format!("a sheet has room for {MOST_NODES} nodes, and this graph has {}", graph.nodes.len())))
        }
        Geometry::Map(grid) if grid.frame.width.max(grid.frame.height) > MOST_ON_SIDE => {
            let size = format!("{} by {}", grid.frame.width, grid.frame.height);
            Err(fault(format!("a sheet has room for a map of {MOST_ON_SIDE} by {MOST_ON_SIDE}, and this is {size}")))
        }
        _ => Ok(()),
    }
}

/// Says where to search from and to, among so many `places`.
fn task(run: &Run, places: usize) -> Statement {
    let problem = &run.problem;
    let is_goal = |state: &State| !problem.space.is_wall_at(state) && problem.checked_is_goal(state) == Ok(true);
    let goals: Vec<State> = (0..places as u32).map(State::Place).filter(is_goal).collect();
    let starts = states_in_words(run, &problem.starts, "and");
    let starts = match problem.starts.len() {
        1 => format!("The start is {starts}."),
        _ => format!("The starts are {starts}, which are added to the frontier in this order."),
    };
    match goals.len() {
        0 => format!("{starts} There is no goal.").into(),
        1 => format!("{starts} The goal is {}.", states_in_words(run, &goals, "")).into(),
        _ => format!("{starts} The goals are {}, and any of them will do.", states_in_words(run, &goals, "and")).into(),
    }
}

fn of_graph(
    run: &Run,
    graph: &Graph,
    heuristic: HeuristicShown,
    layouts: &mut Layouts,
) -> Result<ProblemStatement, Fault> {
    let mut content = GraphContent::new(run, graph, true)?;
    let has_edge = |is_arrow: bool| content.edges.iter().any(|edge| edge.is_arrow == is_arrow);
    let directions = match (has_edge(true), has_edge(false)) {
        (true, true) => "An arrow can be followed only in its direction, and a plain line both ways.",
        (true, false) => "An edge can be followed only in the direction of its arrow.",
        (false, _) => "Every edge can be followed both ways.",
    };
    let mut statements =
        vec![task(run, graph.nodes.len()), directions.into(), "The number at an edge is its cost.".into()];
    if heuristic != HeuristicShown::Fully {
        content.nodes.iter_mut().for_each(|node| node.estimate = None);
    }
    statements.extend(match heuristic {
        HeuristicShown::No => None,
        HeuristicShown::InWords => Some(gap(run, "say how h is worked out", &[Key::Heuristic])),
        HeuristicShown::Fully => Some("Each node shows the value of the heuristic h.".into()),
    });
    Ok(ProblemStatement { figure: Drawing::of_graph(&content, graph, layouts), statements })
}

fn of_puzzle(run: &Run, puzzle: &Puzzle, heuristic: HeuristicShown) -> ProblemStatement {
    let mover = if puzzle.names_blank { "the blank" } else { "the tile" };
    let north = compass_note(&puzzle.moves);
    let mut statements = vec![
        format!("A move slides a tile into the blank, and is named by the direction in which {mover} goes.{north}")
            .into(),
        format!("A board is written row by row, so the start is {}.", run.problem.space.show(&puzzle.start)).into(),
        slide_costs(run, puzzle).unwrap_or_else(|| gap(run, "say what a move costs", &[Key::Allow, Key::Cost])),
    ];
    let counted = if puzzle.counts_blank { "The blank counts as a tile." } else { "The blank is not counted." };
    let meaning = match heuristic_name(run) {
        Some("manhattan") => Some(
            "the sum, over the tiles, of the difference in row plus the difference in column between a tile and its place in the goal",
        ),
        Some("misplaced") => Some("the number of tiles that are not at their places in the goal"),
        Some("euclidean") => {
            Some("the sum, over the tiles, of the straight-line distance from a tile to its place in the goal")
        }
        _ => None,
    };
    if heuristic != HeuristicShown::No {
        let sentence = meaning.map(|meaning| format!("The heuristic h is {meaning}. {counted}").into());
        statements
            .push(sentence.unwrap_or_else(|| gap(run, "say how h is worked out", &[Key::Heuristic, Key::CountBlank])));
    }
    ProblemStatement { figure: Drawing::of_boards(puzzle), statements }
}

/// `None` unless every slide is allowed, and its cost goes by its direction alone or by its tile alone.
fn slide_costs(run: &Run, puzzle: &Puzzle) -> Option<Statement> {
    let priced = |slide: EvalContext<'static>| Some((slide.via, slide.tile, run.problem.price_at(&slide).ok()??));
    let slides: Vec<(u32, u8, Number)> = puzzle.slides().map(priced).collect::<Option<_>>()?;
    let listed = |costs: Vec<String>| series(&costs, "and");
    Some(if let Some([((), cost)]) = one_for_each(slides.iter().map(|&(.., cost)| ((), cost))).as_deref() {
        format!("Every move costs {cost}.").into()
    } else if let Some(costs) = one_for_each(slides.iter().map(|&(via, _, cost)| (via, cost))) {
        let costs = costs.iter().map(|(via, cost)| format!("{} costs {cost}", puzzle.moves[*via as usize].name));
        format!("The move {}.", listed(costs.collect())).into()
    } else {
        let costs = one_for_each(slides.iter().map(|&(_, tile, cost)| (tile, cost)))?;
        let costs = costs.iter().map(|(tile, cost)| format!("{cost} for tile {}", puzzle.label(*tile)));
        format!("A move costs {}.", listed(costs.collect())).into()
    })
}

/// Declared moves have no words that `scn` could know.
fn of_variables(run: &Run, heuristic: HeuristicShown, layouts: &mut Layouts) -> Result<ProblemStatement, Fault> {
    let figure = match run.problem.space.backdrop() {
        Geometry::Nodes(graph) => Drawing::of_graph(&GraphContent::new(run, graph, true)?, graph, layouts),
        Geometry::Map(grid) => {
            let notes = |cell| CellNotes { top_left: caption(&run.problem, grid, cell), ..CellNotes::default() };
            Drawing::of_map(run, grid, &Vec::from_iter((0..grid.frame.cells() as u32).map(notes)))
        }
        Geometry::Board(_) | Geometry::None => Drawing::of_start(run),
    };
    let mut statements = vec![
        format!("The start is written {}.", states_in_words(run, &run.problem.starts, "and")).into(),
        gap(run, "describe the states, the moves with their order and their costs, and the goal", &[Key::Goal]),
    ];
    statements
        .extend((heuristic != HeuristicShown::No).then(|| gap(run, "say how h is worked out", &[Key::Heuristic])));
    Ok(ProblemStatement { figure, statements })
}
