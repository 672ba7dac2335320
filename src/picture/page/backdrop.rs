//! What a run's entries are drawn on: a map, roads, or the search tree.

use indexmap::IndexSet;
use serde::Serialize;

use super::pieces::Pieces;
use crate::base::source::wording::shorten;
use crate::check::model::Run;
use crate::picture::figure::GraphContent;
use crate::picture::road_map::RoadMap;
use crate::picture::terrain::{Terrain, TerrainBlock, caption};
use crate::picture::window::Window;
use crate::solve::search::State;
use crate::solve::world::{Geometry, Graph, Grid};

const MOST_BLOCKS: [u32; 2] = [1024, 1024];
/// Larger maps have no room for their cells' texts.
const MOST_WITH_TEXTS: usize = 60 * 60;

const MOST_ON_ROAD_MAP: usize = 20_000;

/// The picture that a run's entries are drawn on. If neither field is set, that is the search tree.
#[derive(Serialize)]
pub struct Backdrop {
    map: Option<MapBackdrop>,
    roads: Option<RoadBackdrop>,
}

/// A grid map, cropped and scaled to blocks.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MapBackdrop {
    width: usize,
    height: usize,
    /// For each block `#`, or its shade as a digit.
    ground: String,
    texts: Vec<String>,
    /// The block of each state.
    blocks: Vec<usize>,
    starts: Vec<usize>,
    goals: Vec<usize>,
    /// Then a cell may hold several states.
    has_variables: bool,
    pieces: Pieces,
    remark: Option<String>,
}

/// A graph whose nodes have positions.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RoadBackdrop {
    /// By node.
    names: Vec<String>,
    places: Vec<(f64, f64)>,
    is_roomy: bool,
    roads: Vec<Road>,
    starts: Vec<u32>,
    goals: Vec<u32>,
    /// The node of each state.
    nodes: Vec<u32>,
}

/// The moves between two nodes.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Road {
    ends: [usize; 2],
    /// Their costs. It is empty if there is no room for those.
    label: String,
    is_arrow: bool,
    /// Whether another arrow goes back.
    has_twin: bool,
}

/// The graph as its map, if it has positions and is small enough for a page.
pub fn road_map(run: &Run) -> Option<(&Graph, RoadMap)> {
    let Geometry::Nodes(graph) = run.problem.space.geometry() else { return None };
    Some((graph, RoadMap::of(graph, MOST_ON_ROAD_MAP)?))
}

impl Backdrop {
    pub fn new(run: &Run, states: &IndexSet<&State>) -> Self {
        let map = run.problem.space.geometry().map().map(|grid| MapBackdrop::new(run, grid, states));
        Self { map, roads: road_map(run).map(|(graph, map)| RoadBackdrop::new(run, graph, map, states)) }
    }

    pub fn is_tree(&self) -> bool {
        self.map.is_none() && self.roads.is_none()
    }

    pub fn blocks(&self) -> usize {
        self.map.as_ref().map_or(0, |map| map.ground.len())
    }
}

impl RoadBackdrop {
    fn new(run: &Run, graph: &Graph, RoadMap { places, is_roomy, roads }: RoadMap, states: &IndexSet<&State>) -> Self {
        let plain = |ends: [u32; 2]| Road {
            ends: ends.map(|end| end as usize),
            label: String::new(),
            is_arrow: false,
            has_twin: false,
        };
        let roads = match is_roomy.then(|| GraphContent::new(run, graph, false).ok()).flatten() {
            Some(content) => {
                let edges = content.edges.into_iter().filter(|edge| edge.ends[0] != edge.ends[1]);
                edges
                    .map(|edge| Road {
                        ends: edge.ends,
                        label: edge.label,
                        is_arrow: edge.is_arrow,
                        has_twin: edge.has_twin,
                    })
                    .collect()
            }
            None => roads.into_iter().map(plain).collect(),
        };
        Self {
            names: graph.nodes.iter().map(|name| shorten(name, 40).into()).collect(),
            starts: run.problem.starts.iter().filter_map(State::place).collect(),
            goals: run.problem.goal.states.iter().filter_map(State::place).collect(),
            nodes: states.iter().filter_map(|state| state.place()).collect(),
            places,
            is_roomy,
            roads,
        }
    }
}

impl MapBackdrop {
    fn new(run: &Run, grid: &Grid, states: &IndexSet<&State>) -> Self {
        let problem = &run.problem;
        let window = Window::holding(&grid.frame, states.iter().filter_map(|state| state.place()), MOST_BLOCKS);
        let blocks = |states: &mut dyn Iterator<Item = &State>| {
            states.filter_map(|state| window.block_of(state.place()?)).collect()
        };
        let crowding =
            problem.has_variables().then(|| "a cell may hold several states, and each click picks the next".into());
        let symbol = |ground: &TerrainBlock| {
            if let TerrainBlock::Open { shade } = ground { char::from(b'0' + shade) } else { '#' }
        };
        let pieces = Pieces::new(problem, grid, &window, states);
        let text = |block: usize| {
            let text = caption(problem, grid, window.first_cell_of(block));
            text.filter(|_| !pieces.homes.contains(&block)).unwrap_or_default()
        };
        Self {
            width: window.width(),
            height: window.height(),
            ground: Terrain::new(grid, &window).blocks.iter().map(symbol).collect(),
            texts: window.blocks().filter(|_| window.blocks().len() <= MOST_WITH_TEXTS).map(text).collect(),
            blocks: blocks(&mut states.iter().copied()),
            starts: blocks(&mut problem.starts.iter()),
            goals: blocks(&mut problem.goal.states.iter()),
            has_variables: problem.has_variables(),
            pieces,
            remark: window
                .remark("square")
                .into_iter()
                .chain(crowding)
                .reduce(|first, second| format!("{first}; {second}")),
        }
    }
}
