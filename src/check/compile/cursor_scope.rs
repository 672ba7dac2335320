//! What is in force at one place of a file, for an editor. The file may well have errors.

use std::sync::Arc;

use super::result_scope::ResultScope;
use super::run_spec::RunSpec;
use super::suite::Compiler;
use super::visible_rules::Importer;
use crate::base::source::{Diagnostics, Source};
use crate::lang::expr::{Environment, Fuel, Inference, Scope, built_in_functions, check_bindings};
use crate::lang::syntax::{Block, BlockKind, Key, Setting, SettingValue, Settings, parse_file, parse_setting};
use crate::solve::world::{Geometry, PartialProblem, SettingKind, has_nodes, word_literal};

/// So many of a graph's nodes are offered.
const MOST_NODES: usize = 2000;

/// The blocks that are in force at an editor's cursor.
pub struct CursorScope {
    /// The `rules` that the file can see.
    pub rules: Vec<Arc<Block>>,
    /// The innermost `rules`, scenario or case.
    pub block: Option<Arc<Block>>,
    /// The first run that takes that block in or, if none does, the block alone.
    pub spec: Option<RunSpec>,
}

/// The names that an editor can suggest in one kind of expression.
#[derive(Default)]
pub struct OfferedNames {
    /// A function's ends in `(`, and a field's begins with `.`.
    pub names: Vec<String>,
    /// As a file writes them.
    pub nodes: Vec<String>,
}

impl Compiler {
    /// What is in force at the byte `offset` of `source`.
    pub fn cursor_scope(&self, source: &Arc<Source>, offset: usize) -> CursorScope {
        let (file, sources) = (parse_file(source), &self.assets.sources);
        let mut visible =
            Importer::new(sources, sources.identity(&source.path)).visible_rules(&file, &mut Diagnostics::default());
        let is_around = |block: &&Arc<Block>| block.span.range().contains(&offset);
        let outer = file.blocks(BlockKind::Scenario).chain(file.blocks(BlockKind::Rules)).find(is_around);
        let block = outer.map(|outer| outer.cases.iter().find(is_around).unwrap_or(outer)).cloned();
        let mut layers_of = |block: &Arc<Block>| visible.layers(block).unwrap_or_else(|_| vec![block.clone()]);
        let spec = block.as_ref().map(|block| {
            let runs = file.blocks(BlockKind::Scenario).flat_map(|scenario| {
                let alone = scenario.cases.is_empty().then(|| vec![scenario]);
                scenario.cases.iter().map(move |case| vec![scenario, case]).chain(alone)
            });
            let mut runs = runs.map(|blocks| blocks.into_iter().flat_map(&mut layers_of).collect::<Vec<_>>());
            let run = runs.find(|layers| layers.iter().any(|layer| Arc::ptr_eq(layer, block)));
            RunSpec {
                name: block.name.text.clone(),
                span: block.name.span.clone(),
                layers: run.unwrap_or_else(|| layers_of(block)),
                home: block.clone(),
                assets: self.assets.clone(),
                has_expectations: false,
            }
        });
        CursorScope { rules: visible.blocks().cloned().collect(), block, spec }
    }
}

impl RunSpec {
    /// The built-in names in a setting of this `kind`, or in an `expect` line if that is `None`.
    pub fn offered(&self, kind: Option<SettingKind>) -> OfferedNames {
        let (mut settings, errors) = (self.settings(&[]), &mut Diagnostics::default());
        let names_are_nodes = has_nodes(&settings);
        check_bindings(&mut settings, names_are_nodes, errors);
        if let Some(world) = likely_world(&settings) {
            settings.set(&world);
        }
        let (world, _) = Fuel::FIXED.grant(|| PartialProblem::new(&settings, &self.span, &self.assets, None, errors));
        let (sources, types) = (&self.assets.sources, Inference::default());
        let environment = match &world {
            Some(world) => world.environment(&settings, sources),
            None => Environment::without_world(&settings, sources, &types),
        };
        let mut names = match kind {
            Some(kind) => world.as_ref().map_or(Vec::new(), |world| world.names(kind).names()),
            None => {
                ResultScope { problem: None, strategy: None, environment, hidden_results: &Default::default() }.names()
            }
        };
        names.extend(environment.builtins.names());
        names.extend(built_in_functions().map(|name| format!("{name}(")));
        let nodes = match world.as_ref().and_then(PartialProblem::space).map(|space| space.backdrop()) {
            Some(Geometry::Nodes(graph)) => {
                graph.nodes.iter().take(MOST_NODES).map(|node| word_literal(node)).collect()
            }
            _ => Vec::new(),
        };
        OfferedNames { names, nodes }
    }
}

/// A world to suggest names from, as rules are often written before any scenario gives them one.
fn likely_world(settings: &Settings) -> Option<Arc<Setting>> {
    let line = match settings.form(&Key::Moves) {
        _ if settings.get(&Key::World).is_some() || settings.declarations().next().is_some() => return None,
        Some(SettingValue::Moves { mover: Some(_), .. }) => "puzzle tiles",
        _ => "grid \"SG\"",
    };
    parse_setting("a likely world", line).ok()
}
