//! Turns the rows of a Moving AI `.scen` file into cases.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::number::Number;
use crate::base::source::{Diagnostic, Diagnostics, Source, Sources, Span};
use crate::lang::syntax::{
    BinaryOp, Block, BlockKind, Comparison, DataSelection, Expectation, Expr, ExprKind, FilePart, GridForm, Key,
    Quantifier, Setting, SettingValue, TextSource, Word, parse_file,
};
use crate::solve::world::{BenchmarkRow, benchmark_rows};

const RULES: &str = "rules benchmark {
  moves north, east, south, west, northeast, southeast, southwest, northwest
  cost { diagonal => sqrt(2), else => 1 }
  corners both_open
  heuristic octile
}";

/// The benchmark's own rules, for a `.scen` file that is checked directly.
pub fn rules() -> Arc<Block> {
    parse_file(&Source::new("the Moving AI rules", RULES.into()))
        .blocks(BlockKind::Rules)
        .next()
        .expect("the text is fixed")
        .clone()
}

pub struct BenchmarkCase {
    pub block: Arc<Block>,
    /// The width and height that the row gives its map.
    pub size: ([u32; 2], Span),
}

/// With `with_maps`, each case also sets its grid to the map that its row names.
pub fn cases(
    source: &Arc<Source>,
    prefix: &str,
    with_maps: bool,
    sources: &Sources,
    errors: &mut Diagnostics,
) -> Vec<BenchmarkCase> {
    let names = Span::whole(&Source::new("the Moving AI rules", "cost solved".into()));
    let name =
        |name: &str| ExprKind::Name(names.narrow(&names.text()[names.text().find(name).unwrap_or(0)..][..name.len()]));
    let mut maps: FxHashMap<String, Arc<Setting>> = FxHashMap::default();
    let case = |(row, number): (BenchmarkRow, usize)| {
        let cell = |key, ([col, row], span): &([u32; 2], Span)| {
            let states = vec![Expr::new(ExprKind::MapCell { col: *col, row: *row }, span.clone())];
            Arc::new(Setting {
                key,
                form: SettingValue::States { quantifier: Quantifier::Unstated, states, condition: None },
                span: span.clone(),
            })
        };
        let mut settings = vec![cell(Key::Start, &row.start), cell(Key::Goal, &row.goal)];
        if with_maps {
            settings.push(maps.entry(row.map.text().into()).or_insert_with(|| grid(&row.map, sources)).clone());
        }
        let (length, span) = row.length;
        let here = |kind| Expr::new(kind, span.clone());
        let both = |op, left, right| here(ExprKind::Binary(op, Box::new([left, right])));
        // The format writes "no path" as a length of 0 between different cells.
        let expectation = if length == Number::ZERO && row.start.0 != row.goal.0 {
            here(ExprKind::Not(Box::new(here(name("solved")))))
        } else {
            let cost = Expr::new(name("cost"), names.narrow(&names.text()[..4]));
            let equation = both(BinaryOp::Compare(Comparison::Equal), cost, here(ExprKind::Number(length)));
            both(BinaryOp::Within, equation, here(ExprKind::Number(row.tolerance)))
        };
        let name = Word { text: format!("{prefix}row {number}"), span: row.span };
        BenchmarkCase {
            block: Block::implied(
                BlockKind::Case,
                name,
                settings,
                vec![Arc::new(Expectation { condition: expectation, points: None })],
            ),
            size: row.size,
        }
    };
    benchmark_rows(source, errors).into_iter().zip(1..).map(case).collect()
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
        form: SettingValue::Grid(GridForm::Characters(TextSource::File(FilePart {
            path,
            selection: DataSelection::default(),
        }))),
        span: written.clone(),
    })
}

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
