//! The files that the editor has open. Their text stands in for the disk's, also where another file reads them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams, TextDocumentContentChangeEvent, Uri};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::client::Client;
use super::disk_stamps::DiskStamps;
use super::places::{path_of, span_of, uri_of};
use crate::base::source::{Diagnostic, Loader, Source};
use crate::check::compile::{Compiler, Suite};
use crate::check::report::FileReport;
use crate::host::command::ConfigFile;
use crate::host::output::input_files;
use crate::host::{Disk, ValueEdit};
use crate::lang::syntax::{files_named, parse_file};
use crate::solve::search::Limits;
use crate::solve::world::Assets;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A function that gives the `[limits]` of the `scn.toml` in or above a file's folder.
pub type LimitsFinder = fn(&Path) -> Result<Limits, Vec<Diagnostic>>;

/// These are the open files, with what is needed to compile them and to tell the editor of them.
pub struct Documents {
    /// The one that was edited last comes last.
    open: IndexMap<Uri, Document>,
    pub client: Client,
    find_limits: LimitsFinder,
}

/// A document is one open file: its text in the editor, and what has been worked out from it.
pub struct Document {
    pub version: i32,
    pub source: Arc<Source>,
    /// This and the next say what the editor's text has that `source` has lost.
    has_byte_order_mark: bool,
    has_carriage_returns: bool,
    /// The one path for all the paths that lead to this file.
    identity: PathBuf,
    /// `None` until it has been compiled since the last change.
    pub compiled: Option<CompiledFile>,
}

/// This is the result of compiling a document.
pub struct CompiledFile {
    /// It remembers the files that were read.
    pub compiler: Compiler,
    pub suite: Arc<Suite>,
    /// From `scn.toml`, or the errors of that file.
    pub limits: Result<Limits, Vec<Diagnostic>>,
    stamps: DiskStamps,
    /// `None` until the background has searched its runs.
    pub checked: Option<CheckedFile>,
}

/// This is what the background has found by searching a file's runs.
pub struct CheckedFile {
    pub suite: Arc<Suite>,
    pub report: FileReport,
    /// The value for each `?`.
    pub holes: Vec<ValueEdit>,
}

/// This loader gives the editor's text for an open file, and the disk's for any other.
struct OpenFileLoader(FxHashMap<PathBuf, Arc<Source>>);

/// As `Disk::identity`, but a file that has never been saved has one too.
fn identity(path: &Path) -> PathBuf {
    let in_folder = || Some(Disk.identity(path.parent()?)?.join(path.file_name()?));
    Disk.identity(path).or_else(in_folder).unwrap_or(path.into())
}

/// The files that `source` reads or names, whether they exist or not, and each place where its `scn.toml` could be.
fn dependencies(source: &Arc<Source>, compiler: &Compiler) -> Vec<PathBuf> {
    let named = parse_file(source).imports().cloned().chain(files_named(source)).collect::<Vec<_>>();
    let mut paths = input_files(&compiler.assets.sources);
    paths.extend(named.iter().map(|name| source.folder().join(&name.text)));
    paths.extend(source.folder().ancestors().map(|folder| folder.join(ConfigFile::NAME)));
    paths
}

impl Loader for OpenFileLoader {
    fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        self.0.get(&identity(path)).map_or_else(|| Disk.read(path), |open| Ok(open.text.clone().into()))
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        Some(identity(path)).filter(|file| self.0.contains_key(file) || file.exists())
    }

    fn is_file(&self, path: &Path) -> bool {
        Disk.is_file(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        Disk.names_in(folder)
    }
}

impl Document {
    fn new(path: PathBuf, version: i32, text: String) -> Self {
        let (has_byte_order_mark, has_carriage_returns) = (text.starts_with(BYTE_ORDER_MARK), text.contains("\r\n"));
        // A space takes the mark's column.
        let text = if has_byte_order_mark { text.replacen(BYTE_ORDER_MARK, " ", 1) } else { text };
        Self {
            version,
            has_byte_order_mark,
            has_carriage_returns,
            identity: identity(&path),
            source: Source::new(path, text),
            compiled: None,
        }
    }

    /// `text`, which is to go at `offset`, with the line ends and the byte-order mark of the editor's own text.
    pub fn in_editor_form(&self, text: &str, offset: usize) -> String {
        let text = if self.has_carriage_returns { text.replace('\n', "\r\n") } else { text.into() };
        if self.has_byte_order_mark && offset == 0 { format!("{BYTE_ORDER_MARK}{text}") } else { text }
    }
}

impl Documents {
    pub fn new(find_limits: LimitsFinder) -> Self {
        Self { open: IndexMap::new(), client: Client::default(), find_limits }
    }

    pub fn get(&self, uri: &Uri) -> Option<&Document> {
        self.open.get(uri)
    }

    /// The URI of `path`, spelt as the editor spells it if it has the file open.
    pub fn uri_of(&self, path: &Path) -> Uri {
        let wanted = identity(path);
        let open = self.open.iter().find(|(_, document)| document.identity == wanted);
        open.map_or_else(|| uri_of(path), |(uri, _)| uri.clone())
    }

    pub fn open(&mut self, DidOpenTextDocumentParams { text_document: item }: DidOpenTextDocumentParams) {
        self.put(item.uri.clone(), Document::new(path_of(&item.uri), item.version, item.text));
    }

    pub fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        let uri = text_document.text_document_identifier.uri;
        for change in content_changes {
            let Some(old) = self.get(&uri) else { return };
            let text = match change {
                TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => whole.text,
                TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                    let (text, range) = (&old.source.text, span_of(&old.source, part.range).range());
                    [&text[..range.start], &part.text, &text[range.end..]].concat()
                }
            };
            self.put(uri.clone(), Document::new(old.source.path.clone(), text_document.version, text));
        }
    }

    fn put(&mut self, uri: Uri, document: Document) {
        self.open.shift_remove(&uri);
        self.invalidate_readers_of(&document.identity);
        self.open.insert(uri, document);
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(closed) = self.open.shift_remove(uri) {
            self.invalidate_readers_of(&closed.identity);
        }
    }

    /// Has each document that read `file` compiled again, and each with errors, which may have failed to find it.
    fn invalidate_readers_of(&mut self, file: &Path) {
        for document in self.open.values_mut() {
            document.compiled.take_if(|CompiledFile { compiler, suite, .. }| {
                compiler.assets.sources.paths_read().iter().any(|path| identity(path) == file)
                    || !suite.all_errors().is_empty()
            });
        }
    }

    /// Has every document compiled again, as any file on the disk may have changed.
    pub fn invalidate_all(&mut self) {
        self.open.values_mut().for_each(|document| document.compiled = None);
    }

    /// Has each document compiled again whose files have changed on the disk. Returns whether there is any.
    pub fn invalidate_stale(&mut self) -> bool {
        let stale =
            self.open.values_mut().filter_map(|document| document.compiled.take_if(|file| file.stamps.are_stale()));
        stale.count() > 0
    }

    /// Compiles the documents that need it, and returns their URIs.
    pub fn compile_changed(&mut self) -> Vec<Uri> {
        let texts = self.open.values().map(|document| (document.identity.clone(), document.source.clone()));
        let (loader, mut compiled) = (Arc::new(OpenFileLoader(texts.collect())), Vec::new());
        for (uri, document) in self.open.iter_mut().rev().filter(|(_, document)| document.compiled.is_none()) {
            let compiler = Compiler::new(Assets::new(loader.clone()));
            let suite = Arc::new(compiler.source(&document.source));
            let stamps = DiskStamps::of(dependencies(&document.source, &compiler));
            let limits = (self.find_limits)(&document.source.path);
            document.compiled = Some(CompiledFile { compiler, suite, limits, stamps, checked: None });
            compiled.push(uri.clone());
        }
        compiled
    }

    /// The file whose runs should be searched next.
    pub fn unchecked(&self) -> Option<&CompiledFile> {
        let mut compiled = self.open.values().rev().filter_map(|document| document.compiled.as_ref());
        compiled.find(|compiled| compiled.checked.is_none())
    }

    /// Stores `checked` with its document and returns the URI, unless the document has changed since.
    pub fn store_results(&mut self, checked: CheckedFile) -> Option<Uri> {
        let mut compiled = self.open.iter_mut().filter_map(|(uri, document)| Some((uri, document.compiled.as_mut()?)));
        let (uri, file) = compiled.find(|(_, compiled)| Arc::ptr_eq(&compiled.suite, &checked.suite))?;
        file.checked = Some(checked);
        Some(uri.clone())
    }
}
