//! Reads and decodes each file once, through whatever the driver hands in.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::{Diagnostic, Encoding, Source, Span, with_plain_line_ends};

const MAX_LINES: usize = 10_000_000;

/// The only way in which the core gets at files.
pub trait Loader: Send + Sync {
    fn read(&self, path: &Path) -> Result<Vec<u8>, String>;

    /// One path for all the paths that lead to a file, or `None` if there is no such file.
    fn identity(&self, path: &Path) -> Option<PathBuf>;
}

/// Values that are made once, even when several threads ask at the same time.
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

/// Decoded files, each read once.
pub struct Sources {
    loader: Arc<dyn Loader>,
    read: Memo<PathBuf, Result<Arc<Source>, String>>,
    bytes_read: AtomicUsize,
    /// Every path that has been read. This is never forgotten.
    log: Mutex<FxHashMap<PathBuf, Logged>>,
}

#[derive(Default)]
struct Logged {
    /// The warning that its encoding is in doubt.
    doubt: Option<Diagnostic>,
    /// The same for the files that it names.
    named_doubts: Vec<Diagnostic>,
}

impl Sources {
    pub fn new(loader: Arc<dyn Loader>) -> Self {
        Self { loader, read: Memo::default(), bytes_read: AtomicUsize::new(0), log: Mutex::default() }
    }

    fn log(&self) -> MutexGuard<'_, FxHashMap<PathBuf, Logged>> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn paths_read(&self) -> Vec<PathBuf> {
        self.log().keys().cloned().collect()
    }

    /// About `path` and the files that it names.
    pub fn encoding_warnings(&self, path: &Path) -> Vec<Diagnostic> {
        self.log()
            .get(path)
            .iter()
            .flat_map(|logged| logged.doubt.iter().chain(&logged.named_doubts))
            .cloned()
            .collect()
    }

    /// Forgets its files if more than `bytes` have been read since the last time, and says whether it did.
    pub fn forget_beyond(&self, bytes: usize) -> bool {
        let is_full = self.bytes_read.load(Ordering::Relaxed) > bytes;
        if is_full {
            self.bytes_read.store(0, Ordering::Relaxed);
            self.read.clear();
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

    /// The file that is called `name` at `span`.
    pub fn named(&self, name: &str, span: &Span) -> Result<Arc<Source>, Diagnostic> {
        let path = span.source.folder().join(name);
        let source = self.read.get(path.clone(), || self.decode(&path));
        let mut log = self.log();
        if let Some((doubt, naming)) =
            log.get(&path).and_then(|named| named.doubt.clone()).zip(log.get_mut(&span.source.path))
            && !naming.named_doubts.contains(&doubt)
        {
            naming.named_doubts.push(doubt);
        }
        source.map_err(|why| unreadable(&path, &why).label(span, "relative to this file"))
    }

    fn decode(&self, path: &Path) -> Result<Arc<Source>, String> {
        let bytes = self.loader.read(path)?;
        self.log().entry(path.into()).or_default();
        let stray = Encoding::stray_byte(&bytes);
        let (text, _) = Encoding::decode(bytes)?;
        // Windows-1252 has a character for each byte.
        let stray = stray.map(|at| with_plain_line_ends(text.chars().take(at).collect()).len());
        self.bytes_read.fetch_add(text.len(), Ordering::Relaxed);
        let source = Source::new(path, text);
        if source.text.bytes().filter(|&byte| byte == b'\n').count() > MAX_LINES {
            return Err(format!("it has more than the limit of {MAX_LINES} lines"));
        }
        self.log().entry(path.into()).or_default().doubt = stray.map(|at| mixed_encoding(&source, at));
        Ok(source)
    }
}

fn mixed_encoding(source: &Arc<Source>, at: usize) -> Diagnostic {
    let end = at + source.text[at..].chars().next().map_or(0, char::len_utf8);
    Diagnostic::error("this file was read as Windows-1252, though a part of it looks like UTF-8")
        .label(&Span::new(source, at..end), "the first byte that is not UTF-8")
        .note("a UTF-8 character is then read as two or three, and in a map as so many cells")
        .help("delete this character or type it again, and save the file as UTF-8")
        .warning()
}

fn unreadable(path: &Path, why: &str) -> Diagnostic {
    let path = path.to_string_lossy();
    Diagnostic::error(format!("cannot read `{}`: {why}", super::wording::shorten(&path, 300)))
}
