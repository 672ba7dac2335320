//! What the editor has said that it can take.

use serde_json::Value;

/// The client's capabilities, as far as an answer of this server depends on them.
#[derive(Clone, Copy, Default)]
pub struct Client {
    pub has_markdown_hover: bool,
    pub has_markdown_completion: bool,
    pub has_nested_symbols: bool,
    /// Whether a code action may carry its edit. `scn` has no other kind.
    pub has_action_literals: bool,
    pub has_preferred_actions: bool,
    pub has_related_information: bool,
    pub has_diagnostic_versions: bool,
}

impl Client {
    /// `params` are those of `initialize`.
    pub fn new(params: &Value) -> Self {
        let of = |path: &str| params.pointer(&format!("/capabilities/textDocument/{path}")).unwrap_or(&Value::Null);
        let has_markdown = |path: &str| of(path).as_array().is_some_and(|formats| formats.contains(&"markdown".into()));
        Self {
            has_markdown_hover: has_markdown("hover/contentFormat"),
            has_markdown_completion: has_markdown("completion/completionItem/documentationFormat"),
            has_nested_symbols: of("documentSymbol/hierarchicalDocumentSymbolSupport") == true,
            has_action_literals: of("codeAction/codeActionLiteralSupport").is_object(),
            has_preferred_actions: of("codeAction/isPreferredSupport") == true,
            has_related_information: of("publishDiagnostics/relatedInformation") == true,
            has_diagnostic_versions: of("publishDiagnostics/versionSupport") == true,
        }
    }
}
