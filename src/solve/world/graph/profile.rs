//! What the examples' graphs are like, so that a made-up one is a fair input for the same programs.

use indexmap::IndexSet;

use super::{Edge, Graph, is_whole_number};
use crate::base::number::Number;
use crate::lang::syntax::{DataForm, Expr, GraphForm, Key, SettingValue, Settings};
use crate::solve::world::made_up::{EndpointLine, HeuristicGuarantee, PartRequest, SeededRng, SentLayout, SentSizes};
use crate::solve::world::space::Geometry;

/// So many edges of each example stand for all.
const SAMPLES: usize = 400;
const MOST_NAMES: usize = 1000;

/// The traits of the examples' graphs that every made-up graph keeps.
pub struct GraphProfile {
    /// The node names to draw from. Those that the rules mention come first.
    pub names: Vec<String>,
    /// How many of `names` the rules mention, so that every graph needs them.
    pub required: usize,
    /// If the nodes are numbered without a gap: the first number.
    pub first_number: Option<usize>,
    /// The most nodes that an example has.
    pub largest: usize,
    pub keeps_size: bool,
    /// If one number that is sent has to give both counts: how many more edges a graph has than a tree, 0 or 1.
    pub extra_edges: Option<usize>,
    pub endpoint_lines: Vec<EndpointLine>,
    /// The names of the goals, if those are not made up.
    pub fixed_goals: Vec<String>,
    /// A sample of the examples' weights, ascending.
    pub weights: Vec<Number>,
    /// Whether edges go both ways, as often as in the examples.
    pub two_way: Vec<bool>,
    /// The number of edges for every hundred nodes.
    pub edge_share: usize,
    pub is_complete: bool,
    /// The edges are written by their nodes, which may be all that a program can know of their order.
    pub is_in_order: bool,
    pub has_lone_nodes: bool,
    /// Whether the heuristic lists an h for each node, so that it has to be made up too.
    pub has_table: bool,
    pub guarantee: HeuristicGuarantee,
    pub position_range: Option<PositionRange>,
}

/// The rectangle in which the nodes lie, and how weights follow from distances in it.
pub struct PositionRange {
    /// The least and the greatest of each coordinate.
    bounds: [(i64, i64); 2],
    /// If the heuristic measures distances: the examples' weights over their lengths.
    stretches: Vec<f64>,
    is_manhattan: bool,
}

impl Graph {
    fn first_number(&self) -> Option<usize> {
        let number = |name: &str| name.parse::<usize>().ok().filter(|_| is_whole_number(name));
        let numbers: Vec<usize> = self.nodes.iter().map(|name| number(name)).collect::<Option<_>>()?;
        let (least, most) = (*numbers.iter().min()?, *numbers.iter().max()?);
        (most - least + 1 == numbers.len()).then_some(least)
    }

    fn has_lone_node(&self) -> bool {
        let mut is_joined = vec![false; self.nodes.len()];
        self.edges.iter().flat_map(|edge| [edge.from, edge.to]).for_each(|node| is_joined[node as usize] = true);
        is_joined.contains(&false)
    }
}

impl GraphProfile {
    /// `None` for graphs that cannot be imitated: those with named moves, with no edge, or whose edges cannot be counted.
    pub fn new(request: &PartRequest) -> Option<Self> {
        let graph_of = |geometry| if let Geometry::Nodes(graph) = geometry { Some(graph) } else { None };
        let graphs: Vec<&Graph> =
            request.examples.iter().filter_map(|example| graph_of(example.problem.space.geometry())).collect();
        let (first_graph, first_example) = (*graphs.first()?, request.first_example());
        if request.keeps_size || first_graph.edges.is_empty() || graphs.iter().any(|graph| !graph.edge_names.is_empty())
        {
            return None;
        }
        let is_complete = |graph: &&Graph| {
            graph.nodes.len() > 2 && graph.out_edges.len() == graph.nodes.len() * (graph.nodes.len() - 1)
        };
        // A tour needs every edge, while three towns with three roads are just a small map.
        let is_complete = graphs.iter().all(is_complete) && first_example.problem.has_variables();
        let extra_edges = request.sent.filter(|_| !is_complete).and_then(|sent| extra_edges(&graphs, sent));
        // Of the count of nodes or of edges: all the examples share it, and a program is not sent it.
        let is_unsaid = |count: usize| {
            let is_shared = graphs.iter().all(|graph| graph.dimensions()[count] == first_graph.dimensions()[count]);
            is_shared && extra_edges.is_none() && request.sent.is_some_and(|sent| !sent.as_numbers[count])
        };
        if is_unsaid(1) && request.sent.is_some_and(|sent| sent.layout == SentLayout::OneLine) {
            return None;
        }
        let (endpoint_lines, has_table) =
            (request.endpoint_lines(), first_graph.has_table_of_estimates(first_example.settings));
        let first_number = first_graph.first_number();
        let mut replaced: Vec<Key> = endpoint_lines.iter().map(|line| line.key.clone()).chain([Key::World]).collect();
        replaced.extend(has_table.then_some(Key::Heuristic));
        let mut names = mentioned_nodes(first_graph, request, &replaced);
        let required = names.len();
        // A program that is not told of a goal at node 5 may take it to be the last node, or just that one.
        let names_later_node = first_number.is_some_and(|first| names.iter().any(|name| *name != first.to_string()));
        let keeps_size = names_later_node || (first_number.is_some() && is_unsaid(0));
        names.extend(graphs.iter().flat_map(|graph| graph.nodes.iter().take(MOST_NAMES)).map(|name| name.to_string()));

        let edges = || graphs.iter().flat_map(|graph| graph.edges.iter().step_by(graph.edges.len() / SAMPLES + 1));
        let mut weights: Vec<Number> = edges().map(|edge| edge.weight).collect();
        weights.sort_unstable();
        let fixed_goals = first_example.problem.goal.states.iter().filter(|_| !replaced.contains(&Key::Goal));
        let world = first_example.settings.form(&Key::World);
        let is_matrix = matches!(world, Some(SettingValue::Graph(GraphForm::Data(DataForm::Matrix(_), _))));
        let ranks_of_ends = |edge: &Edge| [edge.from, edge.to].map(|node| first_graph.ranks[node as usize]);
        Some(Self {
            names: names.into_iter().collect(),
            required,
            first_number,
            largest: graphs[..if keeps_size { 1 } else { graphs.len() }].iter().map(|graph| graph.nodes.len()).max()?,
            keeps_size,
            extra_edges,
            endpoint_lines,
            fixed_goals: fixed_goals.map(|goal| first_graph.node_name(goal.expect_place()).into()).collect(),
            weights,
            two_way: edges().map(|edge| edge.goes_both_ways).collect(),
            edge_share: (100 * first_graph.edges.len() / first_graph.nodes.len()).clamp(150, 400),
            is_complete,
            is_in_order: is_matrix || (first_number.is_some() && first_graph.edges.is_sorted_by_key(ranks_of_ends)),
            has_lone_nodes: graphs.iter().any(|graph| graph.has_lone_node()),
            has_table,
            guarantee: request.guarantee,
            position_range: PositionRange::new(
                first_graph,
                first_example.settings,
                first_example.problem.heuristic.reads_goal,
            ),
        })
    }

    /// The names of a graph of `nodes`.
    pub fn draw_names(&self, nodes: usize, rng: &mut SeededRng) -> Vec<String> {
        if let Some(first) = self.first_number {
            return (first..first + nodes).map(|number| number.to_string()).collect();
        }
        let mut names = self.names.clone();
        rng.shuffle(&mut names[self.required..]);
        let are_numbers = names.iter().all(|name| is_whole_number(name));
        let letters = ('A'..='Z').map(String::from).filter(|_| !are_numbers);
        let numbered = (1..).map(|number| format!("{}{number}", if are_numbers { "" } else { "N" }));
        let more = letters.chain(numbered).filter(|name| !self.names.contains(name));
        names.into_iter().chain(more).take(nodes.max(self.required)).collect()
    }

    /// A weight within the examples' range.
    pub fn draw_weight(&self, rng: &mut SeededRng) -> Number {
        let are_whole = self.weights.iter().all(|weight| weight.as_whole().is_some());
        let [least, most] = [0, self.weights.len() - 1].map(|at| self.weights[at].as_whole().unwrap_or(0));
        if are_whole {
            Number::exactly(rng.whole(least, most) as f64)
        } else {
            self.weights[rng.below(self.weights.len())]
        }
    }
}

/// The nodes of `graph` that are named in the settings which are not `replaced`.
fn mentioned_nodes(graph: &Graph, request: &PartRequest, replaced: &[Key]) -> IndexSet<String> {
    let words: Vec<String> = if graph.first_number().is_some() {
        // Outside `start` and `goal`, a number is just a number.
        let kept = [Key::Start, Key::Goal].into_iter().filter(|key| !replaced.contains(key));
        let settings = kept.filter_map(|key| request.first_example().settings.get(&key));
        settings.flat_map(|setting| setting.exprs()).filter_map(Expr::word).collect()
    } else {
        request.kept_exprs(replaced).into_iter().filter_map(Expr::word).collect()
    };
    words.into_iter().filter(|word| graph.nodes.find(word).is_some()).collect()
}

/// A program that is sent only n may read n - 1 edges, or n, if that is what every example has.
fn extra_edges(graphs: &[&Graph], sent: SentSizes) -> Option<usize> {
    let [has_nodes, has_edges] = sent.as_numbers;
    let all_have = |extra: &usize| graphs.iter().all(|graph| graph.edges.len() + 1 == graph.nodes.len() + extra);
    [0, 1].into_iter().find(all_have).filter(|_| has_nodes != has_edges)
}

impl PositionRange {
    fn new(graph: &Graph, settings: &Settings, is_measured: bool) -> Option<Self> {
        let positions: Vec<[f64; 2]> = graph.positions.as_ref()?.iter().map(|both| both.map(Number::key)).collect();
        let bounds = [0, 1].map(|axis| {
            let all = positions.iter().map(|position| position[axis] as i64);
            let least = all.clone().min().unwrap_or(0);
            (least, all.max().unwrap_or(0).max(least + 5))
        });
        let is_manhattan =
            settings.expr(&Key::Heuristic).is_some_and(|heuristic| heuristic.span.text().contains("manhattan"));
        let mut position_range = Self { bounds, stretches: Vec::new(), is_manhattan };
        let edges = graph.edges.iter().step_by(graph.edges.len() / SAMPLES + 1).filter(|_| is_measured);
        let stretches = edges.map(|edge| {
            edge.weight.key() / position_range.length(positions[edge.from as usize], positions[edge.to as usize])
        });
        position_range.stretches = stretches.filter(|stretch| stretch.is_finite()).collect();
        Some(position_range)
    }

    /// Whether weights have to follow from distances, as the heuristic measures those.
    pub fn is_measured(&self) -> bool {
        !self.stretches.is_empty()
    }

    pub fn draw_position(&self, rng: &mut SeededRng) -> [f64; 2] {
        self.bounds.map(|(least, most)| rng.whole(least, most) as f64)
    }

    pub fn length(&self, from: [f64; 2], to: [f64; 2]) -> f64 {
        let [across, up] = [0, 1].map(|axis| (from[axis] - to[axis]).abs());
        if self.is_manhattan { across + up } else { (across * across + up * up).sqrt() }
    }

    /// `None` if weights have nothing to do with lengths.
    pub fn draw_weight(&self, from: [f64; 2], to: [f64; 2], rng: &mut SeededRng) -> Option<Number> {
        Some(Number::exactly((rng.pick(&self.stretches)? * self.length(from, to)).ceil().max(1.0)))
    }
}
