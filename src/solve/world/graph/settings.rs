//! Builds a graph from a run's settings. It is read once for all the runs that have the same.

use std::sync::Arc;

use super::builder::GraphBuilder;
use super::builtins::GraphBuiltins;
use super::data::{DataFile, DataKey, edge_list, matrix, node_table};
use super::names::GraphNames;
use super::{Graph, estimates_text, written};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Diagnostics, Memo, Source, Span};
use crate::lang::expr::{Environment, Term, Value};
use crate::lang::syntax::{DataForm, GraphForm, Key, SettingValue, Settings};
use crate::solve::world::base_world::{BaseWorld, WorldKind};
use crate::solve::world::input::{CellField, CellRole, Input};

/// The graphs and the tables of h that have been read, so that runs with the same settings share them.
#[derive(Default)]
pub struct GraphCache {
    graphs: Memo<GraphKey, LoadedGraph>,
    /// By the graph and the table's file.
    estimates: Memo<(GraphKey, DataKey), Result<Estimates, Diagnostic>>,
}

/// The h of each node.
type Estimates = Arc<[Number]>;

impl GraphCache {
    /// Forgets the graphs that are written in `source`.
    pub fn forget(&self, source: &Arc<Source>) {
        self.graphs.forget(|key| Arc::ptr_eq(&key.place.source, source));
    }

    pub fn clear(&self) {
        self.graphs.clear();
        self.estimates.clear();
    }
}

/// All that a graph is made from. Runs with equal keys share one graph.
#[derive(Clone, PartialEq, Eq, Hash)]
struct GraphKey {
    /// The span of its text, or of the setting that has its edges in braces.
    place: Span,
    data: Option<(DataForm, DataKey)>,
    is_sorted: bool,
    positions: Option<DataKey>,
}

/// The result of reading a graph, with the diagnostics that each run which uses it reports.
#[derive(Clone)]
struct LoadedGraph {
    graph: Option<Arc<Graph>>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

pub fn build(
    form: &GraphForm,
    span: &Span,
    environment: Environment,
    cache: &GraphCache,
    errors: &mut Diagnostics,
) -> BaseWorld {
    let settings = environment.settings;
    let world_names = Box::new(GraphNames { has_positions: settings.get(&Key::Positions).is_some() });
    let is_sorted = errors.keep(is_alphabetical(settings)).unwrap_or(false);
    let data = if let GraphForm::Data(form, text) = form {
        Some(DataFile::load(text, environment).map(|file| (*form, file)))
    } else {
        None
    };
    let positions = settings.texts(&Key::Positions).first().map(|text| DataFile::load(text, environment));
    let (Some(data), Some(positions)) = (errors.keep(data.transpose()), errors.keep(positions.transpose())) else {
        return BaseWorld::broken(world_names);
    };
    let key = GraphKey {
        place: data.as_ref().map_or(span, |(_, file)| &file.text.span).clone(),
        data: data.as_ref().map(|(form, file)| (*form, file.key())),
        is_sorted,
        positions: positions.as_ref().map(DataFile::key),
    };
    let loaded = cache.graphs.get(key.clone(), || {
        let mut errors = Diagnostics::default();
        // Runs with other `let`s share the graph, so a weight sees none.
        let environment = Environment { settings: &Settings::default(), ..environment };
        let builder = match (form, &data) {
            (GraphForm::Written(lines), _) => Some(written::read(lines, environment, &mut errors)),
            (_, Some((DataForm::Matrix(direction), file))) => errors.keep(matrix::read(file, *direction)),
            (_, Some((DataForm::EdgeList(direction), file))) => errors.keep(edge_list::read(file, *direction)),
            (_, None) => None,
        };
        finished(builder, is_sorted, positions.as_ref(), errors)
    });
    errors.0.extend(loaded.errors);
    let Some(graph) = loaded.graph else { return BaseWorld::broken(world_names) };
    let estimates = estimates_text(settings).map(|text| {
        let read = |file: DataFile| cache.estimates.get((key, file.key()), || node_table::estimates(&graph, &file));
        let table = DataFile::load(text, environment).and_then(read);
        errors.keep(table).map_or(Term::Number(Number::ZERO), |table| looked_up(table, span))
    });
    BaseWorld {
        estimates,
        warnings: loaded.warnings,
        ..BaseWorld::new(world_names, Box::new(GraphBuiltins::new(&graph)), WorldKind::Places(graph))
    }
}

fn finished(
    builder: Option<GraphBuilder>,
    is_sorted: bool,
    positions: Option<&DataFile>,
    mut errors: Diagnostics,
) -> LoadedGraph {
    let (mut graph, warnings) = builder.map(|builder| builder.finish(is_sorted)).unzip();
    let mut warnings = warnings.unwrap_or_default();
    if let Some(file) = positions {
        // Where an edge could not be read, its nodes would seem to be missing too.
        graph = graph.filter(|_| errors.is_empty()).and_then(|graph| {
            let positions = errors.keep(node_table::positions(&graph, file, &mut warnings))?;
            Some(Graph { positions: Some(positions), ..graph })
        });
    }
    LoadedGraph { graph: graph.map(Arc::new), errors: errors.0, warnings }
}

/// A term for the entry of `table` at `here`.
fn looked_up(table: Arc<[Number]>, span: &Span) -> Term<Input> {
    let look_up = move |here: &[Value]| match &here[0] {
        Value::Node(node) => Ok(Value::Number(table[node.index as usize])),
        other => Err(other.is_not("a node")),
    };
    let arguments = vec![Term::Input(Input::Cell(CellRole::Here, CellField::Whole))];
    Term::Native { name: "estimates".into(), function: Arc::new(look_up), arguments, span: span.clone() }
}

fn is_alphabetical(settings: &Settings) -> Result<bool, Diagnostic> {
    let Some(setting) = settings.get(&Key::Moves) else { return Ok(false) };
    match &setting.value {
        SettingValue::Moves { mover: None, steps } if steps.len() == 1 && steps[0].legs.is_empty() => {
            steps[0].name.choose("order of a graph's moves", &[("alphabetical", true), ("as_written", false)])
        }
        _ => Err(Diagnostic::at(&setting.span, "a graph's moves are its edges")
            .help("use `moves alphabetical` or `moves as_written`")),
    }
}
