//! Reads and decodes each file once, through the [`Loader`] that the host provides.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::diagnostic::Diagnostic;
use super::encoding::Encoding;
use super::span::{Source, Span};

const MAX_LINES: usize = 10_000_000;

/// A loader gives the bytes of files. It is the only way in which the core gets at them.
pub trait Loader: Send + Sync {
    /// The error is the reason, in words for the user.
    fn read(&self, path: &Path) -> Result<Vec<u8>, String>;

    /// One path for all the paths that lead to a file, or `None` if there is no such file.
    fn identity(&self, path: &Path) -> Option<PathBuf>;
}

/// A memo is a cache whose values are each made once, even when several threads ask at the same time.
pub struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(make).clone()
    }

    pub fn forget(&self, is_stale: impl Fn(&K) -> bool) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|key, _| !is_stale(key));
    }

    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

/// This is the cache of decoded files, so that a map that many scenarios name is read once.
pub struct Sources {
    loader: Arc<dyn Loader>,
    cache: Memo<PathBuf, Result<Arc<Source>, String>>,
    /// The size of all that has been decoded since the cache was last emptied.
    bytes_read: AtomicUsize,
    /// Every path that has been read. This is never forgotten.
    log: Mutex<FxHashSet<PathBuf>>,
}

impl Sources {
    pub fn new(loader: Arc<dyn Loader>) -> Self {
        Self { loader, cache: Memo::default(), bytes_read: AtomicUsize::new(0), log: Mutex::default() }
    }

    fn log(&self) -> MutexGuard<'_, FxHashSet<PathBuf>> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn paths_read(&self) -> Vec<PathBuf> {
        self.log().iter().cloned().collect()
    }

    /// Forgets its files if more than `bytes` have been read since the last time, and says whether it did.
    pub fn forget_beyond(&self, bytes: usize) -> bool {
        let is_full = self.bytes_read.load(Ordering::Relaxed) > bytes;
        if is_full {
            self.bytes_read.store(0, Ordering::Relaxed);
            self.cache.clear();
        }
        is_full
    }

    pub fn identity(&self, path: &Path) -> Option<PathBuf> {
        self.loader.identity(path)
    }

    /// A file that the user named directly. It is not kept.
    pub fn open(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        self.decode(path).map_err(|why| unreadable(path, &why))
    }

    /// The file whose path `name` is written at `span`. It is relative to the folder of that span's file.
    pub fn named(&self, name: &str, span: &Span) -> Result<Arc<Source>, Diagnostic> {
        let path = span.source.folder().join(name);
        let source = self.cache.get(path.clone(), || self.decode(&path));
        source.map_err(|why| unreadable(&path, &why).label(span, "relative to this file"))
    }

    fn decode(&self, path: &Path) -> Result<Arc<Source>, String> {
        let bytes = self.loader.read(path)?;
        self.log().insert(path.into());
        let (text, _) = Encoding::decode(bytes)?;
        self.bytes_read.fetch_add(text.len(), Ordering::Relaxed);
        let source = Source::new(path, text);
        if source.text.bytes().filter(|&byte| byte == b'\n').count() > MAX_LINES {
            return Err(format!("it has more than the limit of {MAX_LINES} lines"));
        }
        Ok(source)
    }
}

fn unreadable(path: &Path, why: &str) -> Diagnostic {
    let path = path.to_string_lossy();
    Diagnostic::error(format!("cannot read `{}`: {why}", super::wording::shorten(&path, 300)))
}
