//! A map's cells and their texts.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use unicode_segmentation::UnicodeSegmentation;

use super::margins::Margins;
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Span, Text};
use crate::lang::expr::Value;
use crate::solve::world::rows::{RowFormat, split_row};

const MAX_CELLS: usize = 8192 * 8192;
const MAX_KINDS: usize = 1 << 20;

/// The cells of a grid as its text has them. Cells with the same text are of one kind, which is an index into
/// `kinds`.
pub struct Map {
    /// Tells maps apart in caches.
    pub id: u64,
    pub width: u32,
    pub height: u32,
    pub format: MapFormat,
    pub cells: CellKinds,
    pub kinds: IndexMap<Arc<str>, CellKind, FxBuildHasher>,
    /// The value of each kind whose text is a number.
    pub numbers: Arc<[Option<Number>]>,
    /// Of an ESRI grid, the texts of the cells that have no data.
    pub no_data: Option<Vec<String>>,
    pub margins: Option<Margins>,
    /// A warning that the text may be meant in another way.
    pub warning: Option<Diagnostic>,
    /// The text and its rows, to point at cells.
    origin: Option<(Text, Vec<Span>)>,
}

/// The way in which a map's text is divided into cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapFormat {
    Characters,
    Table,
    MovingAi,
}

/// A summary of the cells that have one text: the first of them in reading order, and their number.
#[derive(Clone, Copy)]
pub struct CellKind {
    pub first: u32,
    pub count: u32,
}

/// The kind of each cell, in a byte while there are few kinds.
pub enum CellKinds {
    Narrow(Vec<u8>),
    Wide(Vec<u32>),
}

impl Map {
    /// A map of nothing but `.`.
    pub fn open(width: u32, height: u32, span: &Span) -> Result<Self, Diagnostic> {
        let mut map = MapBuilder::new(width as usize, height as usize, span)?;
        let count = width * height;
        map.kinds.insert(".".into(), CellKind { first: 0, count });
        map.cells = CellKinds::Narrow(vec![0; count as usize]);
        Ok(map.finish(MapFormat::Characters, None))
    }

    #[inline]
    pub fn kind(&self, cell: u32) -> usize {
        match &self.cells {
            CellKinds::Narrow(kinds) => kinds[cell as usize].into(),
            CellKinds::Wide(kinds) => kinds[cell as usize] as usize,
        }
    }

    pub fn text(&self, cell: u32) -> &str {
        self.kinds.get_index(self.kind(cell)).map_or("", |(text, _)| text)
    }

    pub fn text_value(&self, cell: u32) -> Value {
        Value::Text(self.kinds.get_index(self.kind(cell)).map(|(text, _)| text.clone()).unwrap_or_default())
    }

    /// The kinds that look like `text`. An emoji may be typed with its variation selector or without.
    pub fn kinds_like(&self, text: &str) -> Vec<usize> {
        let plain = text.trim_end_matches('\u{fe0f}');
        [plain, &format!("{plain}\u{fe0f}")].iter().filter_map(|text| self.kinds.get_index_of(*text)).collect()
    }

    /// The cells that have `text`, in reading order.
    pub fn cells_with(&self, text: &str) -> impl Iterator<Item = u32> {
        self.kinds_like(text).into_iter().flat_map(move |index| {
            let kind = self.kinds[index];
            (kind.first..).filter(move |&cell| self.kind(cell) == index).take(kind.count as usize)
        })
    }

    /// Where a cell is written.
    pub fn span_of(&self, cell: u32) -> Option<Span> {
        let (text, rows) = self.origin.as_ref()?;
        let (row, col) = (&rows[(cell / self.width) as usize], (cell % self.width) as usize);
        if *row == text.span {
            return Some(row.clone());
        }
        let written = if self.format == MapFormat::Table {
            let mut cells = Vec::new();
            split_row(text, row.text(), RowFormat::Table, &mut cells).ok()?;
            *cells.get(col)?
        } else {
            row.text().graphemes(true).nth(col)?
        };
        Some(row.narrow(written))
    }
}

/// A map whose cells are still being added, in reading order.
pub struct MapBuilder {
    width: usize,
    height: usize,
    cells: CellKinds,
    kinds: IndexMap<Arc<str>, CellKind, FxBuildHasher>,
    filled: u32,
    span: Span,
}

impl MapBuilder {
    pub fn new(width: usize, height: usize, span: &Span) -> Result<Self, Diagnostic> {
        if width == 0 || height == 0 {
            return Err(Diagnostic::at(span, "this map has no cells"));
        } else if width.saturating_mul(height) > MAX_CELLS {
            return Err(Diagnostic::at(
                span,
                format!("a map of {width} by {height} has more than the limit of {MAX_CELLS} cells"),
            ));
        }
        let cells = CellKinds::Narrow(Vec::with_capacity(width * height));
        Ok(Self { width, height, cells, kinds: IndexMap::default(), filled: 0, span: span.clone() })
    }

    fn kind_of(&mut self, text: &str, cell: u32) -> usize {
        self.kinds
            .get_index_of(text)
            .unwrap_or_else(|| self.kinds.insert_full(text.into(), CellKind { first: cell, count: 0 }).0)
    }

    pub fn push(&mut self, text: &str) -> Result<(), Diagnostic> {
        let kind = self.kind_of(text, self.filled);
        self.kinds[kind].count += 1;
        self.filled += 1;
        match (&mut self.cells, u8::try_from(kind)) {
            _ if kind == MAX_KINDS => {
                return Err(Diagnostic::at(&self.span, format!("this map has more than {MAX_KINDS} different cells")));
            }
            (CellKinds::Narrow(kinds), Ok(kind)) => kinds.push(kind),
            (CellKinds::Narrow(kinds), Err(_)) => {
                self.cells = CellKinds::Wide(kinds.iter().map(|&kind| kind.into()).chain([kind as u32]).collect())
            }
            (CellKinds::Wide(kinds), _) => kinds.push(kind as u32),
        }
        Ok(())
    }

    /// Takes a whole map of ASCII rows, of full width, without hashing each cell.
    pub fn push_ascii(&mut self, rows: &[&str]) {
        const UNSEEN: u8 = u8::MAX;
        let (mut kind_of, mut counts) = ([UNSEEN; 256], [0; 256]);
        let mut kinds = Vec::with_capacity(self.width * self.height);
        for (row, text) in rows.iter().enumerate() {
            kinds.extend(text.bytes().enumerate().map(|(col, byte)| {
                let kind = &mut kind_of[usize::from(byte)];
                if *kind == UNSEEN {
                    *kind = self.kind_of(&text[col..=col], (row * self.width + col) as u32) as u8;
                }
                counts[usize::from(*kind)] += 1;
                *kind
            }));
        }
        self.kinds.values_mut().zip(counts).for_each(|(kind, count)| kind.count = count);
        self.cells = CellKinds::Narrow(kinds);
    }

    pub fn finish(self, format: MapFormat, origin: Option<(&Text, &[&str])>) -> Map {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Map {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            width: self.width as u32,
            height: self.height as u32,
            format,
            cells: self.cells,
            numbers: self.kinds.keys().map(|text| Number::parse(text).filter(|number| number.in_range())).collect(),
            kinds: self.kinds,
            no_data: None,
            margins: None,
            warning: None,
            origin: origin.map(|(text, rows)| (text.clone(), rows.iter().map(|row| text.span_of(row)).collect())),
        }
    }
}
