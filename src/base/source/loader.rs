//! Reads and decodes each file once, through the [`Loader`] that the host provides.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use glob::{MatchOptions, Pattern};
use rustc_hash::{FxHashMap, FxHashSet};

use super::diagnostic::Diagnostic;
use super::encoding::Encoding;
use super::span::{Source, Span};
use super::wording::{quote, shorten};

const MAX_LINES: usize = 10_000_000;
/// The most files and folders that one pattern may match.
const MAX_MATCHES: usize = 100_000;

/// A loader gives the bytes of files. It is the only way in which the core gets at them.
pub trait Loader: Send + Sync {
    /// The error is the reason, in words for the user.
    fn read(&self, path: &Path) -> Result<Vec<u8>, String>;

    /// One path for all the paths that lead to a file, or `None` if there is no such file.
    fn identity(&self, path: &Path) -> Option<PathBuf>;

    fn is_file(&self, path: &Path) -> bool;

    /// The names of all that is in `folder`. There are none if it is no folder.
    fn names_in(&self, folder: &Path) -> Vec<String>;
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
    /// The names in each folder that a pattern has looked into.
    listings: Memo<PathBuf, Arc<Vec<String>>>,
    /// Every path that has been read, or that a pattern or a loop names. This is never forgotten.
    log: Mutex<FxHashSet<PathBuf>>,
}

impl Sources {
    pub fn new(loader: Arc<dyn Loader>) -> Self {
        Self {
            loader,
            cache: Memo::default(),
            listings: Memo::default(),
            bytes_read: AtomicUsize::new(0),
            log: Mutex::default(),
        }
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

    /// Counts the file that `named` would give as read, if there is one. So it is protected even if no run needs it.
    pub fn note_named(&self, name: &str, span: &Span) {
        let path = span.source.folder().join(name);
        if !self.log().contains(&path) && self.loader.is_file(&path) {
            self.log().insert(path);
        }
    }

    /// The files that match `pattern`, which is written at `span`. Numbers in their paths are sorted by value.
    pub fn matching(&self, pattern: &str, span: &Span) -> Result<Vec<String>, Diagnostic> {
        let refusal = |why: String| Diagnostic::at(span, format!("{} {why}", quote(pattern)));
        let names_in = |path: &str| {
            let folder = span.source.folder().join(path);
            self.listings.get(folder.clone(), || Arc::new(self.loader.names_in(&folder)))
        };
        // Each path ends in `/` until the last part has been matched.
        let mut paths = vec![String::new()];
        for part in pattern.split('/') {
            if part.contains("**") {
                return Err(refusal("has `**`".into()).help("write a `*/` for each level of folders"));
            } else if !part.contains(['*', '?', '[']) {
                paths.iter_mut().for_each(|path| *path += &format!("{part}/"));
                continue;
            }
            let part = Pattern::new(part).map_err(|error| refusal(format!("is no pattern: {}", error.msg)))?;
            let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
            for path in std::mem::take(&mut paths) {
                let names = names_in(&path);
                let matches = names.iter().filter(|name| part.matches_with(name, options));
                paths.extend(matches.map(|name| format!("{path}{name}/")));
                if paths.len() > MAX_MATCHES {
                    return Err(refusal(format!("matches more than the limit of {MAX_MATCHES} files")));
                }
            }
        }
        paths.iter_mut().for_each(|path| _ = path.pop());
        paths.retain(|path| self.loader.is_file(&span.source.folder().join(path)));
        if paths.is_empty() {
            return Err(refusal("matches no file".into()).note("a pattern is relative to the folder of this file"));
        }
        paths.sort_by_cached_key(|path| (by_value(path), path.clone()));
        paths.iter().for_each(|path| self.note_named(path, span));
        Ok(paths)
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

/// A key that sorts `map2` before `map10`: each number is padded with zeros to the same length.
fn by_value(path: &str) -> String {
    let characters: Vec<char> = path.chars().collect();
    let parts = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    parts
        .map(|part| if part.starts_with(|c: char| c.is_ascii_digit()) { format!("{part:0>40}") } else { part })
        .collect()
}

fn unreadable(path: &Path, why: &str) -> Diagnostic {
    let path = path.to_string_lossy();
    Diagnostic::error(format!("cannot read `{}`: {why}", shorten(&path, 300)))
}
