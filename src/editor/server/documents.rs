//! The files that the editor has open. Their text stands in for the disk's, also where another file reads them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams, TextDocumentContentChangeEvent, Uri};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::places::{path_of, span_of, uri_of};
use crate::base::source::{Loader, Source};
use crate::check::compile::{Compiler, Suite};
use crate::check::report::FileReport;
use crate::host::{Disk, ValueEdit};
use crate::solve::world::Assets;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// These are the open files by their URIs. The one that was edited last comes last.
#[derive(Default)]
pub struct Documents(IndexMap<Uri, Document>);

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
    pub fn get(&self, uri: &Uri) -> Option<&Document> {
        self.0.get(uri)
    }

    /// The URI of `path`, spelt as the editor spells it if it has the file open.
    pub fn uri_of(&self, path: &Path) -> Uri {
        let wanted = identity(path);
        let open = self.0.iter().find(|(_, document)| document.identity == wanted);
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
        self.0.shift_remove(&uri);
        self.invalidate_readers_of(&document.identity);
        self.0.insert(uri, document);
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(closed) = self.0.shift_remove(uri) {
            self.invalidate_readers_of(&closed.identity);
        }
    }

    /// Has each document that read `file` compiled again, and each with errors, which may have failed to find it.
    fn invalidate_readers_of(&mut self, file: &Path) {
        for document in self.0.values_mut() {
            document.compiled.take_if(|CompiledFile { compiler, suite, .. }| {
                compiler.assets.sources.paths_read().iter().any(|path| identity(path) == file)
                    || !suite.all_errors().is_empty()
            });
        }
    }

    /// Has every document compiled again, as any file on the disk may have changed.
    pub fn invalidate_all(&mut self) {
        self.0.values_mut().for_each(|document| document.compiled = None);
    }

    /// Compiles the documents that need it, and returns their URIs.
    pub fn compile_changed(&mut self) -> Vec<Uri> {
        let texts = self.0.values().map(|document| (document.identity.clone(), document.source.clone()));
        let (loader, mut compiled) = (Arc::new(OpenFileLoader(texts.collect())), Vec::new());
        for (uri, document) in self.0.iter_mut().rev().filter(|(_, document)| document.compiled.is_none()) {
            let compiler = Compiler::new(Assets::new(loader.clone()));
            let suite = Arc::new(compiler.source(&document.source));
            document.compiled = Some(CompiledFile { compiler, suite, checked: None });
            compiled.push(uri.clone());
        }
        compiled
    }

    /// The suite whose runs should be searched next.
    pub fn unchecked(&self) -> Option<&Arc<Suite>> {
        let mut compiled = self.0.values().rev().filter_map(|document| document.compiled.as_ref());
        compiled.find(|compiled| compiled.checked.is_none()).map(|compiled| &compiled.suite)
    }

    /// Stores `checked` with its document and returns the URI, unless the document has changed since.
    pub fn store_results(&mut self, checked: CheckedFile) -> Option<Uri> {
        let mut compiled = self.0.iter_mut().filter_map(|(uri, document)| Some((uri, document.compiled.as_mut()?)));
        let (uri, file) = compiled.find(|(_, compiled)| Arc::ptr_eq(&compiled.suite, &checked.suite))?;
        file.checked = Some(checked);
        Some(uri.clone())
    }
}
