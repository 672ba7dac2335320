//! The rules of a run's search in plain sentences. docs/language/search.md defines what they have to say.

use std::collections::HashSet;

use super::document::Statement;
use super::words::{noun, plain_geometry};
use crate::check::explain::Convention;
use crate::check::model::{ListResult, Measure, Query, Run};
use crate::lang::expr::Fault;
use crate::solve::search::{Algorithm, DecidingRule, Duplicates, Limits, State, StopRule, TieBreak, TieKey};
use crate::solve::world::{CoordinateSystem, Geometry, Graph};

/// In a search of more expansions, the order of children is taken to matter.
const MOST_LOOKED_AT: u64 = 500;
const OVER_ROUNDS: &str = "Each round begins afresh at the start. Include all the rounds in your lists and counts.";

/// The choices of words that hold for a whole sheet, so that its parts can share their sentences.
pub struct Wording {
    /// Whether the rule for ties says what is equal in a tie.
    names_rank: bool,
    /// Whether the children of each node are listed, if they are in no usual order.
    lists_children: bool,
}

impl Wording {
    pub fn of(runs: &[&Run]) -> Self {
        let is_shared = |of: fn(&Run) -> String| runs.iter().all(|run| of(run) == of(runs[0]));
        Self {
            names_rank: is_shared(|run| run.strategy.algorithm.rank_name())
                || !is_shared(|run| Convention::Ties.line_of(run)),
            lists_children: runs.iter().any(|run| noun(run) == "node" && child_order_matters(run)),
        }
    }
}

/// The search first, and then its conventions.
pub fn conventions(run: &Run, wording: &Wording) -> Result<Vec<Statement>, Fault> {
    let (strategy, noun) = (&run.strategy, noun(run));
    let entry = format!(
        "An entry is a {noun} with a path to it from the start. Its g is the cost of that path, and its depth is the number of moves."
    );
    let mut statements = vec![search(run).into(), entry.into()];
    if strategy.algorithm.keeps_frontier() {
        let steps = "The frontier begins with the start. Each step takes one entry off it and expands it, which adds its children one by one.";
        statements.push(steps.into());
    }
    statements.extend(child_order(run, wording)?);
    if strategy.algorithm.keeps_frontier() {
        statements.extend(ties(run, wording.names_rank));
    }
    statements.push(duplicates(run).into());
    if strategy.algorithm.has_beam() && strategy.duplicates.removes() {
        statements.push(format!("A {noun} that the beam has dropped is added again only with a lower g.").into());
    }
    let limit =
        |depth| format!("The depth limit is {depth}. An entry at that depth counts as expanded, but gets no children.");
    statements.extend(strategy.depth_limit.map(|depth| limit(depth).into()));
    statements.push(stop(run).into());
    Ok(statements)
}

fn search(run: &Run) -> String {
    match run.strategy.algorithm {
        Algorithm::AStar => "Use A*: take the entry with the least f = g + h.".into(),
        Algorithm::UniformCost => "Use uniform-cost search: take the entry with the least g.".into(),
        Algorithm::Greedy => "Use greedy search: take the entry with the least h.".into(),
        Algorithm::BreadthFirst => "Use breadth-first search: take the entry with the least depth.".into(),
        Algorithm::DepthFirst => "Use depth-first search: take the entry with the greatest depth.".into(),
        Algorithm::IterativeDeepening => format!(
            "Use iterative deepening: take the entry with the greatest depth, in rounds with a depth limit of 0, then 1, and so on. \
             An entry at the limit counts as expanded, but gets no children. {OVER_ROUNDS} \
             If a round expands nothing at its limit, there is no path."
        ),
        Algorithm::IdaStar => format!(
            "Use IDA*: search depth first, in rounds with a bound on f = g + h. Generate an entry's children one at a time, each when its turn comes. \
             One whose f is at most the bound is expanded at once, and any other is passed over. \
             The first bound is h of the start, and each later one is the least f that exceeded the bound before it. {OVER_ROUNDS} \
             If a round passes nothing over, there is no path."
        ),
        Algorithm::Beam => {
            let width = run.strategy.beam_width.unwrap_or(1);
            format!(
                "Use beam search of width {width}: take the entry with the least depth, and among those the one with the least h. \
                 Expand at most {width} of each depth. Any further entry of that depth, even a goal, is dropped when it is taken, and does not count as expanded."
            )
        }
    }
}

/// `None` where the instructor has to describe the moves, or where a long list would decide nothing.
fn child_order(run: &Run, wording: &Wording) -> Result<Option<Statement>, Fault> {
    if let Geometry::Nodes(graph) = plain_geometry(run) {
        return children_of_nodes(run, graph, wording);
    }
    let moves = run.problem.space.listed_moves().filter(|_| noun(run) != "state");
    let names = moves.map(|moves| Vec::from_iter(moves.iter().map(|step| step.name.as_str())).join(", "));
    Ok(names.map(|names| format!("Take the moves in this order: {names}.").into()))
}

fn children_of_nodes(run: &Run, graph: &Graph, wording: &Wording) -> Result<Option<Statement>, Fault> {
    let (space, mut lists, mut is_sorted) = (&run.problem.space, Vec::new(), true);
    for node in (0..graph.nodes.len() as u32).map(State::Place) {
        let children = run.problem.children(&node)?;
        is_sorted &= children.is_sorted_by(|a, b| space.sort_key(&a.state) < space.sort_key(&b.state));
        let names: Vec<String> =
            children.iter().map(|child| space.move_name(&node, &child.choice)).collect::<Result<_, _>>()?;
        lists.extend((names.len() > 1).then(|| format!("from {}: {}", space.show(&node), names.join(", "))));
    }
    let sentence = match usual_order(run, graph).filter(|_| is_sorted) {
        Some(order) => Some(format!("Generate and add a node's children in {order} order.")),
        None if lists.is_empty() || !wording.lists_children => None,
        None => Some(format!("Generate and add children in these orders ({}).", lists.join("; "))),
    };
    Ok(sentence.map(Statement::from))
}

/// False only if no two children of one entry are tied, and nothing else goes by their order.
fn child_order_matters(run: &Run) -> bool {
    let strategy = &run.strategy;
    let lists_children = |query: &Query| match query {
        Query::Matches(list, _) | Query::Same(list @ ListResult::Children(_), _) | Query::Same(_, list) => {
            list.measure().is_none()
        }
        _ => false,
    };
    let (history, outcome) = run.history(MOST_LOOKED_AT, Limits::default());
    let are_tied_siblings = |a: u32, b: u32| {
        history.entries[a as usize].parent == history.entries[b as usize].parent
            && history.compare(a, b).1 == DecidingRule::Age
    };
    let mut entries = history.in_order(0..history.entries.len() as u32);
    entries.sort_by_key(|&entry| history.entries[entry as usize].parent);
    outcome.is_err()
        || !strategy.algorithm.keeps_frontier()
        || strategy.stop == StopRule::AtGeneration
        || strategy.duplicates == Duplicates::ReplaceInPlace
        || strategy.ties.iter().any(|tie| matches!(tie.key, TieKey::Move))
        || run.expects(Measure::Discovery)
        || run.clauses().flat_map(|clause| clause.term.inputs()).any(lists_children)
        || has_parallel_edges(run)
        || entries.windows(2).any(|pair| are_tied_siblings(pair[0], pair[1]))
}

/// Of two moves to one node, `duplicates` may keep the first.
fn has_parallel_edges(run: &Run) -> bool {
    let (Geometry::Nodes(graph), mut seen) = (run.problem.space.geometry(), HashSet::new()) else { return false };
    !graph.directed_edges().all(|(from, to, _)| seen.insert((from, to)))
}

fn sorted_names<'a>(run: &Run, graph: &'a Graph) -> Vec<&'a str> {
    let mut nodes = Vec::from_iter(0..graph.nodes.len() as u32);
    nodes.sort_by_key(|&node| run.problem.space.sort_key(&State::Place(node)));
    nodes.into_iter().map(|node| graph.node_name(node)).collect()
}

/// What a student would call the order of the nodes, unless some could take that for another order.
fn usual_order(run: &Run, graph: &Graph) -> Option<&'static str> {
    let names = sorted_names(run, graph);
    if names.iter().all(|name| name.bytes().all(|byte| byte.is_ascii_digit())) {
        return Some("numerical");
    }
    let is_decided_by_letters = |pair: &[&str]| {
        let mut letters = pair[0].chars().zip(pair[1].chars());
        letters.find(|(a, b)| a != b).is_none_or(|(a, b)| {
            a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && a.to_ascii_lowercase() < b.to_ascii_lowercase()
        })
    };
    names.windows(2).all(is_decided_by_letters).then_some("alphabetical")
}

fn ties(run: &Run, names_rank: bool) -> Vec<Statement> {
    let strategy = &run.strategy;
    let has_one_entry = strategy.duplicates.removes() || strategy.duplicates == Duplicates::KeepFirst;
    let (mut choices, mut gaps, mut is_settled) = (Vec::new(), Vec::new(), false);
    for tie in &strategy.ties {
        let (choice, gap) = tie_key(run, tie);
        choices.push(choice);
        gaps.extend(gap.map(Statement::Gap));
        is_settled |= has_one_entry && matches!(tie.key, TieKey::State);
    }
    if !is_settled {
        choices.push(format!("the one that was added {}", if strategy.lifo { "last" } else { "first" }));
    }
    let tied = match names_rank {
        true => format!("Among equal {}", strategy.algorithm.rank_name()),
        false => "Among entries that are equally good".into(),
    };
    let sentence = format!("{tied}, take {}.", choices.join(". If that leaves a tie, take "));
    [sentence.into()].into_iter().chain(gaps).collect()
}

/// Which entry `tie` prefers, and what the instructor has to explain of that.
fn tie_key(run: &Run, tie: &TieBreak) -> (String, Option<String>) {
    let (least, first) = if tie.high { ("greatest", "last") } else { ("least", "first") };
    let (noun, (order, gap)) = (noun(run), state_order(run));
    match &tie.key {
        TieKey::G => (format!("the one with the {least} g"), None),
        TieKey::H => (format!("the one with the {least} h"), None),
        TieKey::Move => {
            let rule = "Number each entry's moves 1, 2, 3 and so on, in their order; a start has the number 0";
            (format!("the one whose last move has the {least} number. {rule}"), None)
        }
        TieKey::State => (format!("the {noun} that comes {first} {order}"), gap),
        TieKey::Path => {
            let rule = format!(
                "Compare two paths {noun} by {noun} from the start, {order}; a path comes before any that extends it"
            );
            (format!("the one whose path comes {first}. {rule}"), gap)
        }
        TieKey::Formula(_) => match tie.text.trim_start_matches(char::is_alphabetic).trim() {
            "depth" => (format!("the one with the {least} depth"), None),
            "f" => (format!("the one with the {least} g + h"), None),
            formula => (format!("the one with the {least} {formula}"), Some(format!("say what {formula} means."))),
        },
    }
}

/// How states are ordered, as the end of a sentence, and what the instructor has to explain of that.
fn state_order(run: &Run) -> (String, Option<String>) {
    let order = match plain_geometry(run) {
        Geometry::Nodes(graph) => match usual_order(run, graph) {
            Some("alphabetical") => "in the alphabet".into(),
            Some(order) => format!("in {order} order"),
            None => format!("in the order {}", sorted_names(run, graph).join(", ")),
        },
        Geometry::Map(grid) if grid.frame.coordinates.system == CoordinateSystem::RowCol => {
            "when cells are sorted by their row numbers, and then by their column numbers".into()
        }
        Geometry::Map(_) => "when cells are sorted by their column numbers, and then by their row numbers".into(),
        Geometry::Board(_) => "when boards are sorted by their tiles, read row by row: the first difference decides, a lower tile comes first, and the blank is the lowest".into(),
        Geometry::None => return ("in the order of the states".into(), Some("say how states are ordered.".into())),
    };
    (order, None)
}

fn duplicates(run: &Run) -> String {
    let noun = noun(run);
    let drops = format!("If you take an entry whose {noun} has been expanded, drop it: it does not count as expanded.");
    let replaces = format!(
        "Do not add a child whose {noun} has been expanded. If its {noun} is on the frontier with a greater g, the child replaces that entry; with an equal or lower g, the child is discarded."
    );
    let is_cheaper = format!(
        "Add a child only if its {noun} has never been on the frontier, or if its g is lower than any that the {noun} has had."
    );
    let tree = format!("This is tree search: a {noun} may be expanded more than once.");
    match run.strategy.duplicates {
        Duplicates::SkipExpanded => format!(
            "Do not add a child whose {noun} has been expanded. Add any other, even if its {noun} is on the frontier. {drops}"
        ),
        Duplicates::SkipWhenTaken => format!("Add every child, even if its {noun} has been expanded. {drops}"),
        Duplicates::KeepFirst => {
            format!("Do not add a child whose {noun} has ever been on the frontier, even if the new path is cheaper.")
        }
        Duplicates::Replace => format!("{replaces} A child that replaces an entry counts as newly added."),
        Duplicates::ReplaceInPlace => {
            format!("{replaces} A child that replaces an entry takes over its place in the order of adding.")
        }
        Duplicates::Reopen => format!(
            "{is_cheaper} It replaces the {noun}'s entry on the frontier, if there is one, and counts as newly added. So a {noun} may be expanded again."
        ),
        Duplicates::Reached => format!(
            "{is_cheaper} Older entries of the {noun} stay on the frontier, and each is expanded when its turn comes."
        ),
        Duplicates::Allow => format!("{tree} No child is left out."),
        Duplicates::AllowExceptParent => {
            format!("{tree} But do not generate a move straight back to the entry's parent.")
        }
        Duplicates::AllowExceptPath => {
            format!("{tree} But do not generate a move to a {noun} on the entry's own path.")
        }
    }
}

fn stop(run: &Run) -> String {
    let strategy = &run.strategy;
    let counts = if strategy.count_goal { "counts as expanded" } else { "does not count as expanded" };
    match strategy.stop {
        StopRule::AtExpansion if !strategy.algorithm.keeps_frontier() => {
            format!("The search ends at the first goal that is within the bound. The goal {counts}, and gets no children.")
        }
        StopRule::AtExpansion => format!("The search ends when a goal is taken. The goal {counts}, and gets no children."),
        StopRule::AtGeneration => {
            "The search ends as soon as a goal is added to the frontier. Its parent counts as expanded, but the goal does not, and no further child is generated.".into()
        }
        StopRule::AfterTies => format!(
            "The first goal that is taken is the answer, and {counts}. Add its children too, and go on as long as the next entry {}.",
            match strategy.algorithm.rank_names() {
                _ if strategy.algorithm.takes_deepest() => "is at least as deep as that goal".into(),
                [rank] => format!("has no greater {rank} than that goal"),
                _ => "has the depth and the h of that goal".into(),
            }
        ),
    }
}
