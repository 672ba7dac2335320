//! What a run's entries are drawn on: a map, roads, or the search tree.

use indexmap::IndexSet;
use serde::Serialize;

use crate::base::source::wording::shorten;
use crate::check::model::Run;
use crate::picture::road_map::RoadMap;
use crate::picture::terrain::{Terrain, TerrainBlock, caption};
use crate::picture::tree::state_lines;
use crate::picture::window::Window;
use crate::solve::search::State;
use crate::solve::world::{Geometry, Graph, Grid};

const MOST_BLOCKS: [u32; 2] = [1024, 1024];
/// Larger maps have no room for their cells' texts.
const MOST_WITH_TEXTS: usize = 60 * 60;

const MOST_ON_ROAD_MAP: usize = 20_000;

/// The picture that a run's entries are drawn on. Exactly one field is set.
#[derive(Default, Serialize)]
pub struct Backdrop {
    map: Option<MapBackdrop>,
    roads: Option<RoadBackdrop>,
    tree: Option<TreeBackdrop>,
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
    roads: Vec<[u32; 2]>,
    /// The node of each state.
    nodes: Vec<u32>,
}

/// The labels for a search tree, which is drawn where there is no map.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TreeBackdrop {
    /// By state.
    lines: Vec<Vec<String>>,
    /// If states are boards, how the blank is written.
    blank: Option<String>,
}

/// The graph as its map, if it has positions and is small enough for a page.
pub fn road_map(run: &Run) -> Option<(&Graph, RoadMap)> {
    let Geometry::Nodes(graph) = run.problem.space.geometry() else { return None };
    Some((graph, RoadMap::of(graph, MOST_ON_ROAD_MAP)?))
}

impl Backdrop {
    pub fn new(run: &Run, states: &IndexSet<&State>) -> Self {
        let geometry = run.problem.space.geometry();
        if let Some(grid) = geometry.map() {
            return Self { map: Some(MapBackdrop::new(run, grid, states)), ..Self::default() };
        } else if let Some((graph, RoadMap { places, is_roomy, roads })) = road_map(run) {
            let names = graph.nodes.iter().map(|name| shorten(name, 20).into()).collect();
            let nodes = states.iter().filter_map(|state| state.place()).collect();
            return Self { roads: Some(RoadBackdrop { names, places, is_roomy, roads, nodes }), ..Self::default() };
        }
        let tree = TreeBackdrop {
            lines: states.iter().map(|state| state_lines(run, state)).collect(),
            blank: geometry.board().map(|puzzle| puzzle.blank.to_string()),
        };
        Self { tree: Some(tree), ..Self::default() }
    }

    pub fn blocks(&self) -> usize {
        self.map.as_ref().map_or(0, |map| map.ground.len())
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
        let text = |block: usize| caption(problem, grid, window.first_cell_of(block)).unwrap_or_default();
        Self {
            width: window.width(),
            height: window.height(),
            ground: Terrain::new(grid, &window).blocks.iter().map(symbol).collect(),
            texts: window.blocks().filter(|_| window.blocks().len() <= MOST_WITH_TEXTS).map(text).collect(),
            blocks: blocks(&mut states.iter().copied()),
            starts: blocks(&mut problem.starts.iter()),
            goals: blocks(&mut problem.goal.states.iter()),
            has_variables: problem.has_variables(),
            remark: window
                .remark("square")
                .into_iter()
                .chain(crowding)
                .reduce(|first, second| format!("{first}; {second}")),
        }
    }
}
