//! The answer to each kind of request.

use std::collections::HashMap;

use gen_lsp_types::{self as protocol, CompletionItemKind, MarkupContent, MarkupKind, TextEdit, Uri};
use lsp_server::{ErrorCode, Request};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::Client;
use super::diagnostics::DiagnosticPlacer;
use super::documents::{CheckedFile, CompiledFile, Document, Documents};
use super::places::{offset_of, position_of, range_of, span_of};
use crate::base::source::Span;
use crate::base::source::wording::{safe_line, shorten};
use crate::check::model::ExpectedList;
use crate::editor::queries::{self, Cursor, Fix, OutlineSymbol, Suggestion, SuggestionKind, SymbolKind};
use crate::host::ValueEdit;
use crate::lang::syntax::formatted;

/// This says why a request has no answer, for now or for good.
pub enum Unanswered {
    /// It needs the searches, which have not ended.
    NotChecked,
    Refused(ErrorCode, String),
}

/// A reply is the JSON result of a request, or why there is none.
type Reply = Result<Value, Unanswered>;

/// This is a request about an open file, with all that answering it needs.
struct FileRequest<'a> {
    documents: &'a Documents,
    document: &'a Document,
    compiled: &'a CompiledFile,
    params: &'a Value,
}

pub fn answer(documents: &Documents, Request { method, params, .. }: &Request) -> Reply {
    let answer: fn(&FileRequest) -> Reply = match method.as_str() {
        "textDocument/completion" => completion,
        "textDocument/hover" => hover,
        "textDocument/definition" => definition,
        "textDocument/documentSymbol" => outline,
        "textDocument/formatting" => formatting,
        "textDocument/inlayHint" => inlay_hints,
        "textDocument/codeAction" => code_actions,
        _ => {
            return Err(Unanswered::Refused(
                ErrorCode::MethodNotFound,
                format!("there is no method `{}`", shorten(method, 100)),
            ));
        }
    };
    let document = documents.get(&parameter(&params["textDocument"]["uri"])?);
    match document.and_then(|document| Some((document, document.compiled.as_ref()?))) {
        Some((document, compiled)) => answer(&FileRequest { documents, document, compiled, params }),
        None => Ok(Value::Null),
    }
}

/// The answer to `initialize`.
pub fn capabilities(client: Client) -> Value {
    let code_actions =
        if client.has_action_literals { json!({ "codeActionKinds": ["quickfix"] }) } else { false.into() };
    json!({
        "serverInfo": { "name": "scn", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            // 1 asks for the whole text at each change.
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "completionProvider": { "triggerCharacters": [".", "{"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "inlayHintProvider": true,
            "codeActionProvider": code_actions,
        },
    })
}

fn parameter<T: DeserializeOwned>(value: &Value) -> Result<T, Unanswered> {
    T::deserialize(value).map_err(|error| Unanswered::Refused(ErrorCode::InvalidParams, error.to_string()))
}

/// Markdown or, for an editor that cannot show it, the same without its fences.
fn markup(markdown: String, has_markdown: bool) -> MarkupContent {
    if has_markdown {
        return MarkupContent { kind: MarkupKind::Markdown, value: markdown };
    }
    let lines: Vec<&str> = markdown.lines().filter(|line| !line.starts_with("```")).collect();
    MarkupContent { kind: MarkupKind::PlainText, value: lines.join("\n") }
}

impl FileRequest<'_> {
    fn cursor(&self) -> Result<Cursor<'_>, Unanswered> {
        let source = &self.document.source;
        Ok(Cursor::new(source, offset_of(source, parameter(&self.params["position"])?)))
    }

    fn selection(&self) -> Result<Span, Unanswered> {
        Ok(span_of(&self.document.source, parameter(&self.params["range"])?))
    }

    fn checked(&self) -> Result<&CheckedFile, Unanswered> {
        self.compiled.checked.as_ref().ok_or(Unanswered::NotChecked)
    }

    fn edit(&self, span: &Span, text: &str) -> (Uri, TextEdit) {
        let uri = self.documents.uri_of(&span.source.path);
        let new_text =
            self.documents.get(&uri).map_or(text.into(), |open| open.in_editor_form(text, span.range().start));
        (uri, TextEdit { range: range_of(span), new_text })
    }
}

fn completion(request: &FileRequest) -> Reply {
    let (typed, suggestions) = queries::completions(&request.cursor()?, &request.compiled.compiler);
    let range = range_of(&typed);
    let markup = |text| markup(text, request.documents.client.has_markdown_completion);
    let item =
        |(index, Suggestion { text, kind, detail, documentation }): (usize, Suggestion)| protocol::CompletionItem {
            kind: Some(match kind {
                SuggestionKind::Keyword => CompletionItemKind::Keyword,
                SuggestionKind::Value => CompletionItemKind::EnumMember,
                SuggestionKind::Name => CompletionItemKind::Variable,
                SuggestionKind::Function => CompletionItemKind::Function,
                SuggestionKind::Node => CompletionItemKind::Constant,
                SuggestionKind::Rules => CompletionItemKind::Module,
            }),
            detail,
            documentation: documentation.map(markup).map(protocol::Documentation::MarkupContent),
            sort_text: Some(format!("{index:06}")),
            text_edit: Some(protocol::CompletionItemTextEdit::TextEdit(TextEdit { range, new_text: text.clone() })),
            label: text,
            ..Default::default()
        };
    Ok(json!(suggestions.into_iter().enumerate().map(item).collect::<Vec<_>>()))
}

fn hover(request: &FileRequest) -> Reply {
    let cursor = request.cursor()?;
    let found = match queries::runs_named_at(&request.compiled.suite, cursor.offset) {
        Some((block, runs)) => {
            Some((block.name.span.clone(), queries::hover_over_runs(block, &runs, &request.checked()?.report)))
        }
        None => queries::hover(&cursor, &request.compiled.compiler),
    };
    let hover = |(span, text)| protocol::Hover {
        contents: protocol::Contents::MarkupContent(markup(text, request.documents.client.has_markdown_hover)),
        range: Some(range_of(&span)),
    };
    Ok(json!(found.map(hover)))
}

fn definition(request: &FileRequest) -> Reply {
    let found = queries::definition(&request.cursor()?, &request.compiled.compiler);
    let location =
        |span: Span| protocol::Location { uri: request.documents.uri_of(&span.source.path), range: range_of(&span) };
    Ok(json!(found.map(location)))
}

fn outline(request: &FileRequest) -> Reply {
    let mut symbols: Vec<protocol::DocumentSymbol> =
        queries::symbols(&request.document.source).iter().map(symbol).collect();
    if request.documents.client.has_nested_symbols {
        return Ok(json!(symbols));
    }
    let (uri, mut flat) = (&request.params["textDocument"]["uri"], Vec::new());
    symbols.reverse();
    while let Some(symbol) = symbols.pop() {
        flat.push(
            json!({ "name": symbol.name, "kind": symbol.kind, "location": { "uri": uri, "range": symbol.range } }),
        );
        symbols.extend(symbol.children.into_iter().flatten().rev());
    }
    Ok(flat.into())
}

fn symbol(OutlineSymbol { name, kind, span, children }: &OutlineSymbol) -> protocol::DocumentSymbol {
    let (detail, kind) = match kind {
        SymbolKind::Rules => ("rules", protocol::SymbolKind::Module),
        SymbolKind::Scenario => ("scenario", protocol::SymbolKind::Class),
        SymbolKind::Case => ("case", protocol::SymbolKind::Method),
        SymbolKind::Constant => ("let", protocol::SymbolKind::Constant),
        SymbolKind::Function => ("let", protocol::SymbolKind::Function),
        SymbolKind::Variable => ("state", protocol::SymbolKind::Variable),
        SymbolKind::Move => ("move", protocol::SymbolKind::Event),
        SymbolKind::Alternative => ("alternative", protocol::SymbolKind::Object),
        SymbolKind::Question => ("question", protocol::SymbolKind::Object),
        SymbolKind::Mistake => ("mistake", protocol::SymbolKind::Object),
    };
    #[expect(deprecated, reason = "the struct has no default, so the field has to be given")]
    protocol::DocumentSymbol {
        // Editors refuse a name that is blank.
        name: safe_line(if name.text.trim().is_empty() { name.span.text() } else { &name.text }),
        detail: Some(detail.into()),
        kind,
        range: range_of(span),
        selection_range: range_of(&name.span),
        children: Some(children.iter().map(symbol).collect()),
        tags: None,
        deprecated: None,
    }
}

fn formatting(request: &FileRequest) -> Reply {
    let source = &request.document.source;
    let text = formatted(source).ok().filter(|text| *text != source.text);
    Ok(json!(Vec::from_iter(text.map(|text| request.edit(&Span::whole(source), &text).1))))
}

fn inlay_hints(request: &FileRequest) -> Reply {
    let shown = request.selection()?.range();
    let hint = |ValueEdit { span, literal, values }: &ValueEdit| {
        let values: Vec<String> = values.iter().take(10).map(|value| ExpectedList::tidy(value)).collect();
        protocol::InlayHint {
            position: position_of(&span.source, span.range().end),
            label: protocol::Label::String(safe_line(&shorten(&values.join(" | "), 80))),
            text_edits: literal.as_ref().ok().map(|literal| vec![request.edit(span, literal).1]),
            padding_left: Some(true),
            kind: None,
            tooltip: None,
            padding_right: None,
            data: None,
        }
    };
    let is_shown =
        |hole: &&ValueEdit| !hole.values.is_empty() && (shown.start..=shown.end).contains(&hole.span.range().start);
    Ok(json!(request.checked()?.holes.iter().filter(is_shown).map(hint).collect::<Vec<_>>()))
}

fn code_actions(request: &FileRequest) -> Reply {
    let client = request.documents.client;
    if !client.has_action_literals {
        return Ok(json!([]));
    }
    let (selection, checked) = (request.selection()?, request.checked()?);
    let placer = DiagnosticPlacer::new(request.documents, &request.document.source);
    let action = |Fix { title, edits, diagnostic, is_preferred }: Fix| {
        let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
        for (uri, edit) in edits.iter().map(|(span, text)| request.edit(span, text)) {
            changes.entry(uri).or_default().push(edit);
        }
        protocol::CodeAction {
            title: safe_line(&title),
            kind: Some(protocol::CodeActionKind::QuickFix),
            diagnostics: diagnostic.map(|mismatch| vec![placer.convert(mismatch)]),
            is_preferred: client.has_preferred_actions.then_some(is_preferred),
            edit: Some(protocol::WorkspaceEdit { changes: Some(changes), ..Default::default() }),
            ..Default::default()
        }
    };
    Ok(json!(queries::fixes(&selection, &checked.report, &checked.holes).into_iter().map(action).collect::<Vec<_>>()))
}
