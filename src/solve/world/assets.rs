//! What runs share: files, maps and graphs.

use std::sync::Arc;

use super::graph::{DataKey, GraphKey, LoadedGraph};
use super::grid::{Map, MapForm};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Loader, Memo, Source, Sources, Span};

/// By node.
type Estimates = Arc<[Number]>;

/// Files, and what is parsed from them: each once, however many runs use it.
pub struct Assets {
    pub sources: Sources,
    /// By the place of the text, and how it is read.
    pub(super) maps: Memo<(Span, MapForm), Result<Arc<Map>, Diagnostic>>,
    pub(super) graphs: Memo<GraphKey, LoadedGraph>,
    /// By the graph and the table.
    pub(super) estimates: Memo<(GraphKey, DataKey), Result<Estimates, Diagnostic>>,
}

impl Assets {
    pub fn new(loader: Arc<dyn Loader>) -> Arc<Self> {
        Arc::new(Self {
            sources: Sources::new(loader),
            maps: Memo::default(),
            graphs: Memo::default(),
            estimates: Memo::default(),
        })
    }

    /// Forgets the maps and graphs that are written in `source`.
    pub fn forget(&self, source: &Arc<Source>) {
        self.maps.forget(|(text, _)| Arc::ptr_eq(&text.source, source));
        self.graphs.forget(|key| Arc::ptr_eq(&key.place.source, source));
    }

    /// Forgets everything, if more than `bytes` have been read since the last time.
    pub fn forget_beyond(&self, bytes: usize) {
        if self.sources.forget_beyond(bytes) {
            self.maps.clear();
            self.graphs.clear();
            self.estimates.clear();
        }
    }
}
