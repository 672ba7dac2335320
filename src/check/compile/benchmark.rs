//! Turns the rows of a Moving AI `.scen` file into cases.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use crate::base::number::Number;
use crate::base::source::{Diagnostic, Diagnostics, Source, Sources, Span};
use crate::lang::syntax::{
    BinaryOp, Block, BlockKind, Comparison, DataSelection, Expectation, Expr, ExprKind, FilePart, GridForm, Key,
    Quantifier, Quoted, Setting, SettingValue, TextSource, Word, parse_file,
};
use crate::solve::world::{BenchmarkRow, benchmark_rows};

const RULES: &str = "rules benchmark {
  moves north, east, south, west, northeast, southeast, southwest, northwest
  cost { diagonal => sqrt(2), else => 1 }
  corners both_open
  heuristic octile
}";

/// The text that the names in a row's expectation point into, as no file has them.
static RESULT_NAMES: LazyLock<Arc<Source>> = LazyLock::new(|| Source::new("the Moving AI rules", "cost solved".into()));

/// Whether `condition` was made for a row, and not written in an `expect` line.
pub fn is_row_expectation(condition: &Expr) -> bool {
    let mut first_parts = std::iter::successors(Some(condition), |expr| expr.children().next());
    first_parts.any(|expr| matches!(&expr.kind, ExprKind::Name(name) if Arc::ptr_eq(&name.source, &RESULT_NAMES)))
}

/// The benchmark's own rules, for a `.scen` file that is checked directly.
pub fn rules() -> Arc<Block> {
    parse_file(&Source::new("the Moving AI rules", RULES.into()))
        .blocks(BlockKind::Rules)
        .next()
        .expect("the text is fixed")
        .clone()
}

/// One row of a benchmark, as the `case` block that it stands for.
pub struct BenchmarkCase {
    pub block: Arc<Block>,
    /// The width and height that the row gives its map.
    pub size: ([u32; 2], Span),
}

/// A case for each row. With `with_maps`, each also sets its grid to the map that its row names.
pub fn cases(
    source: &Arc<Source>,
    prefix: &str,
    with_maps: bool,
    sources: &Sources,
    errors: &mut Diagnostics,
) -> Vec<BenchmarkCase> {
    let mut maps: FxHashMap<String, Arc<Setting>> = FxHashMap::default();
    let case = |(row, number): (BenchmarkRow, usize)| {
        let mut settings = vec![cell_setting(Key::Start, &row.start), cell_setting(Key::Goal, &row.goal)];
        if with_maps {
            settings.push(maps.entry(row.map.text().into()).or_insert_with(|| grid(&row.map, sources)).clone());
        }
        let expectation =
            Arc::new(Expectation { condition: row_expectation(&row), points: None, is_for_programs: false });
        let name = Word { text: format!("{prefix}row {number}"), span: row.span };
        BenchmarkCase { block: Block::implied(BlockKind::Case, name, settings, vec![expectation]), size: row.size }
    };
    benchmark_rows(source, errors).into_iter().zip(1..).map(case).collect()
}

/// `start CELL` or `goal CELL`.
fn cell_setting(key: Key, ([col, row], span): &([u32; 2], Span)) -> Arc<Setting> {
    let states = vec![Expr::new(ExprKind::MapCell { col: *col, row: *row }, span.clone())];
    let form = SettingValue::States { quantifier: Quantifier::Unstated, states, condition: None };
    Arc::new(Setting { key, value: form, span: span.clone() })
}

/// `cost == LENGTH within TOLERANCE`, or `not solved`.
fn row_expectation(row: &BenchmarkRow) -> Expr {
    let (length, span) = &row.length;
    let (cost, solved) = (Span::new(&RESULT_NAMES, 0..4), Span::new(&RESULT_NAMES, 5..11));
    let here = |kind| Expr::new(kind, span.clone());
    let binary = |op, left, right| here(ExprKind::Binary(op, Box::new([left, right])));
    // The format writes "no path" as a length of 0 between different cells.
    if *length == Number::ZERO && row.start.0 != row.goal.0 {
        return here(ExprKind::Not(Box::new(here(ExprKind::Name(solved)))));
    }
    let cost = Expr::new(ExprKind::Name(cost.clone()), cost);
    let equation = binary(BinaryOp::Compare(Comparison::Equal), cost, here(ExprKind::Number(*length)));
    binary(BinaryOp::Within, equation, here(ExprKind::Number(row.tolerance)))
}

/// The folder that a row gives is often wrong, so the map is also looked for beside the file, and from the folders above.
fn grid(written: &Span, sources: &Sources) -> Arc<Setting> {
    let exists = |name: &str| sources.identity(&written.source.folder().join(Path::new(name))).is_some();
    let base_name = written.text().rsplit(['/', '\\']).next().unwrap_or("");
    let depth = sources.identity(&written.source.path).map_or(0, |path| path.components().count());
    let from_above = (1..depth).map(|levels| "../".repeat(levels) + written.text());
    let found = [written.text().into(), base_name.into()].into_iter().chain(from_above).find(|name| exists(name));
    let path = Word { text: found.unwrap_or_else(|| base_name.into()), span: written.clone() };
    Arc::new(Setting {
        key: Key::World,
        value: SettingValue::Grid(GridForm::Characters(TextSource::File(FilePart {
            path: Quoted { word: path, is_template: false },
            selection: DataSelection::default(),
        }))),
        span: written.clone(),
    })
}

/// Fails unless the map has the width and height that its row gives.
pub fn check_size((size, span): &([u32; 2], Span), actual: Option<[u32; 2]>) -> Result<(), Diagnostic> {
    match actual {
        Some(actual) if actual == *size => Ok(()),
        Some([width, height]) => Err(Diagnostic::at(
            span,
            format!("this row is for a map of {} by {}, but the map is {width} by {height}", size[0], size[1]),
        )),
        None => Err(Diagnostic::at(span, "a benchmark row needs a grid")),
    }
}
