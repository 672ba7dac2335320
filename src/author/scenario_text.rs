//! Writes runs out as one scenario. A line stays in the block that it comes from, unless the cases differ in it.

use std::sync::Arc;

use crate::base::source::Text;
use crate::check::compile::RunSpec;
use crate::lang::syntax::{Block, BlockKind};
use crate::solve::world::made_up::SettingText;

/// What one run takes from its scenario, or from its case.
#[derive(Default)]
pub struct BlockText {
    pub uses: Vec<String>,
    pub settings: Vec<SettingText>,
    /// Those of a scenario are the same lines for all its runs, though their texts may differ. A run has `None` for
    /// one that it leaves out.
    pub expects: Vec<Option<String>>,
}

/// The lines of one run.
pub struct RunText<'a> {
    spec: &'a RunSpec,
    case_name: &'a str,
    pub scenario: BlockText,
    pub case: BlockText,
}

impl BlockText {
    pub fn statements(self) -> impl Iterator<Item = String> {
        self.uses
            .into_iter()
            .chain(self.settings.into_iter().map(|line| line.text))
            .chain(self.expects.into_iter().flatten())
    }
}

impl<'a> RunText<'a> {
    /// It has only the `use` lines so far.
    pub fn new(spec: &'a RunSpec, case_name: &'a str) -> Self {
        let mut text = Self { spec, case_name, scenario: BlockText::default(), case: BlockText::default() };
        for layer in spec.layers.iter().filter(|layer| layer.kind != BlockKind::Rules) {
            text.block_of(layer).uses.extend(layer.uses.iter().map(|name| format!("use {}", name.text)));
        }
        text
    }

    /// Where the lines of `layer` go. The layers after the scenario's own are the case's: its rules, itself, and the
    /// item of its loop.
    pub fn block_of(&mut self, layer: &Arc<Block>) -> &mut BlockText {
        let position = |block: &Arc<Block>| self.spec.layers.iter().position(|layer| Arc::ptr_eq(layer, block));
        if position(layer) > position(self.spec.scenario()) { &mut self.case } else { &mut self.scenario }
    }

    fn is_case(&self) -> bool {
        self.spec.layers.iter().any(|layer| layer.kind == BlockKind::Case)
    }
}

/// `runs` are those of one scenario, and at least one.
pub fn scenario_text(name: &str, mut runs: Vec<RunText>) -> String {
    let mut scenario = BlockText { uses: runs[0].scenario.uses.clone(), ..BlockText::default() };
    for RunText { scenario: own, case, .. } in &mut runs {
        for line in &own.settings {
            match scenario.settings.iter().find(|known| known.key == line.key) {
                None => scenario.settings.push(line.clone()),
                Some(known) if known == line || case.settings.iter().any(|own| own.key == line.key) => {}
                Some(_) => case.settings.push(line.clone()),
            }
        }
    }
    for (index, line) in runs[0].scenario.expects.clone().into_iter().enumerate() {
        if runs.iter().all(|run| run.scenario.expects[index] == line) {
            scenario.expects.push(line);
        } else {
            runs.iter_mut().for_each(|run| run.case.expects.push(run.scenario.expects[index].clone()));
        }
    }
    let gap = runs[0].is_case().then(String::new);
    let cases = runs.into_iter().filter(RunText::is_case);
    let cases = cases.map(|run| block(&format!("case {}", Text::literal(run.case_name)), run.case.statements()));
    block(&format!("scenario {}", Text::literal(name)), scenario.statements().chain(gap).chain(cases))
}

pub fn block(heading: &str, statements: impl IntoIterator<Item = String>) -> String {
    let indented = |line: &str| if line.is_empty() { "\n".into() } else { format!("  {line}\n") };
    let body: String =
        statements.into_iter().map(|statement| statement.split('\n').map(indented).collect::<String>()).collect();
    format!("{heading} {{\n{body}}}")
}
