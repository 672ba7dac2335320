//! Data files: edge lists, matrices, and tables of h or of positions. A [`DataFile`] comes in, and `edge_list`,
//! `matrix` or `node_table` makes a graph's edges or its nodes' numbers of it.
//!
//! Each is read in three steps. The text becomes a [`table::DataTable`] of fields. Its columns get their roles in
//! `layout`, from `columns`, from the headings or from their order. Then the reader checks that the whole makes sense.
//! What could be read in two ways is an error that offers the line which settles it.

mod attributes;
mod bad_lines;
mod dimacs;
pub mod edge_list;
mod fields;
mod formats;
mod headings;
mod layout;
pub mod matrix;
pub mod node_table;
mod numbers;
mod plausibility;
mod roles;
mod table;
mod weights;

use crate::base::source::{ChosenLines, Diagnostic, Span, Text};
use crate::lang::expr::Environment;
use crate::lang::syntax::{TextSource, WrittenColumns};

/// The text of a data file, with the `columns` clause that follows it in the scenario.
pub struct DataFile<'a> {
    pub text: Text,
    columns: Option<&'a WrittenColumns>,
}

/// The identity of a data file in a cache. Two settings with equal keys read the same data in the same way.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DataKey {
    text: Span,
    lines: Option<ChosenLines>,
    columns: Option<String>,
}

impl<'a> DataFile<'a> {
    pub fn load(source: &'a TextSource, environment: Environment) -> Result<Self, Diagnostic> {
        Ok(Self { text: environment.table_text(source)?, columns: source.columns() })
    }

    pub fn key(&self) -> DataKey {
        let columns = self.columns.map(|columns| columns.span.text().into());
        DataKey { text: self.text.span.clone(), lines: self.text.chosen_lines(), columns }
    }

    /// For a `format` whose fields have fixed places.
    fn refuse_columns(&self, format: &str) -> Result<(), Diagnostic> {
        self.columns
            .map_or(Ok(()), |columns| Err(Diagnostic::at(&columns.span, format!("{format} takes no `columns`"))))
    }
}
