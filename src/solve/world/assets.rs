//! What runs share: files, maps and graphs.

use std::sync::Arc;

use super::graph::GraphCache;
use super::grid::MapCache;
use crate::base::source::{Loader, Source, Sources};

/// The loaded files, with the maps and graphs that are parsed from them. Each is read once, however many runs use it.
pub struct Assets {
    pub sources: Sources,
    pub(super) maps: MapCache,
    pub(super) graphs: GraphCache,
}

impl Assets {
    pub fn new(loader: Arc<dyn Loader>) -> Arc<Self> {
        Arc::new(Self { sources: Sources::new(loader), maps: MapCache::default(), graphs: GraphCache::default() })
    }

    /// Forgets the maps and graphs that are written in `source`.
    pub fn forget(&self, source: &Arc<Source>) {
        self.maps.forget(|(text, _)| Arc::ptr_eq(&text.source, source));
        self.graphs.forget(source);
    }

    /// Forgets everything, if more than `bytes` have been read since the last time.
    pub fn forget_beyond(&self, bytes: usize) {
        if self.sources.forget_beyond(bytes) {
            self.maps.clear();
            self.graphs.clear();
        }
    }
}
