//! Which `rules` a file can see, and what each of them takes in.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics, Sources};
use crate::lang::syntax::{Block, BlockKind, File, Word, parse_file};

/// The deepest nesting of imports, and of `use`s.
const MAX_DEPTH: usize = 100;

/// Blocks in order of precedence, lowest first, or the errors that keep them from being known.
pub type Layers = Result<Vec<Arc<Block>>, Vec<Diagnostic>>;

/// The `rules` that one file can `use`: its own, and those of the files that it imports.
#[derive(Default)]
pub struct VisibleRules {
    /// Each block with its layers, once those have been worked out.
    by_name: IndexMap<String, (Arc<Block>, Option<Layers>)>,
    /// The `question` blocks of the same files.
    questions: Vec<Arc<Block>>,
    /// Errors, reported already, because of which some `rules` may be missing.
    missing_because: Vec<Diagnostic>,
}

/// An importer follows one file's imports, and reads each imported file once.
pub struct Importer<'a> {
    sources: &'a Sources,
    /// The files that are being imported, the innermost last. One that comes again makes a cycle.
    active: Vec<PathBuf>,
    done: FxHashMap<PathBuf, Rc<(File, VisibleRules)>>,
}

impl<'a> Importer<'a> {
    /// `root` is the file that imports, if it is on the disk.
    pub fn new(sources: &'a Sources, root: Option<PathBuf>) -> Self {
        Self { sources, active: root.into_iter().collect(), done: FxHashMap::default() }
    }

    pub fn visible_rules(&mut self, file: &File, errors: &mut Diagnostics) -> VisibleRules {
        let mut visible =
            VisibleRules { missing_because: file.errors(false).cloned().collect(), ..VisibleRules::default() };
        for import in file.imports() {
            match self.import(import, errors) {
                Ok(imported) => {
                    let (file, imported_rules) = &*imported;
                    visible.missing_because.extend(imported_rules.missing_because.iter().take(10).cloned());
                    visible.questions.extend(file.blocks(BlockKind::Question).cloned());
                    for rules in file.blocks(BlockKind::Rules) {
                        visible.add(
                            rules,
                            imported_rules.by_name.get(&rules.name.text).and_then(|(_, layers)| layers.clone()),
                            errors,
                        );
                    }
                }
                Err(error) => visible.missing_because.push(error),
            }
        }
        errors.0.extend(visible.missing_because.iter().chain(file.errors(true)).cloned());
        visible.questions.extend(file.blocks(BlockKind::Question).cloned());
        file.blocks(BlockKind::Rules).for_each(|rules| visible.add(rules, None, errors));
        for rules in file.blocks(BlockKind::Rules) {
            errors.0.extend(visible.resolve(&rules.name, &mut Vec::new()).err().into_iter().flatten());
        }
        visible
    }

    fn import(&mut self, import: &Word, errors: &mut Diagnostics) -> Result<Rc<(File, VisibleRules)>, Diagnostic> {
        let source = self.sources.named(&import.text, &import.span)?;
        let identity = self.sources.identity(&source.path).unwrap_or_else(|| source.path.clone());
        if let Some(done) = self.done.get(&identity) {
            return Ok(done.clone());
        } else if self.active.contains(&identity) {
            return Err(Diagnostic::at(&import.span, format!("importing {} makes a cycle", quote(&import.text)))
                .help("move the shared `rules` to a file of their own"));
        } else if self.active.len() >= MAX_DEPTH {
            return Err(Diagnostic::at(&import.span, format!("imports are nested more than {MAX_DEPTH} deep")));
        }
        self.active.push(identity.clone());
        let file = parse_file(&source);
        let visible = self.visible_rules(&file, errors);
        self.active.pop();
        Ok(self.done.entry(identity).or_insert(Rc::new((file, visible))).clone())
    }
}

impl VisibleRules {
    fn add(&mut self, rules: &Arc<Block>, layers: Option<Layers>, errors: &mut Diagnostics) {
        let (first, known) = self.by_name.entry(rules.name.text.clone()).or_insert((rules.clone(), layers));
        if !Arc::ptr_eq(first, rules) {
            let error = Diagnostic::error(format!("there are two `rules` named {}", quote(&rules.name.text)));
            let error = error.label(&rules.name.span, "again here").label(&first.name.span, "first here");
            *known = Some(Err(vec![error.clone()]));
            errors.push(error);
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Arc<Block>> {
        self.by_name.values().map(|(block, _)| block)
    }

    pub fn questions(&self) -> &[Arc<Block>] {
        &self.questions
    }

    pub fn block(&self, name: &Word) -> Option<&Arc<Block>> {
        self.by_name.get(&name.text).map(|(block, _)| block)
    }

    /// The `rules` that `block` takes in, and then `block`.
    pub fn layers(&mut self, block: &Arc<Block>) -> Layers {
        self.layers_within(block, &mut Vec::new())
    }

    /// `active` has the names of the `rules` that are being resolved, the innermost last.
    fn layers_within(&mut self, block: &Arc<Block>, active: &mut Vec<String>) -> Layers {
        let (mut layers, mut errors) = (Vec::new(), Vec::new());
        for name in &block.uses {
            match self.resolve(name, active) {
                Ok(used) => layers.extend(used),
                Err(more) => {
                    errors.extend(more.into_iter().filter(|error| !errors.contains(error)).take(10).collect::<Vec<_>>())
                }
            }
        }
        if !errors.is_empty() {
            errors.truncate(20);
            return Err(errors);
        }
        let mut layers = without_repeats(layers);
        layers.push(block.clone());
        Ok(layers)
    }

    /// The layers of the `rules` called `name`.
    fn resolve(&mut self, name: &Word, active: &mut Vec<String>) -> Layers {
        let block = match self.by_name.get(&name.text) {
            Some((_, Some(layers))) => return layers.clone(),
            Some((block, None)) => block.clone(),
            None if !self.missing_because.is_empty() => return Err(self.missing_because[..1].to_vec()),
            None => {
                let known: Vec<&str> = self.by_name.keys().take(1000).map(String::as_str).collect();
                let error = Diagnostic::unknown(&name.span, "rules", &name.text, &known);
                return Err(vec![if known.is_empty() {
                    error.help("define it with `rules NAME { … }`, or `import` its file")
                } else {
                    error
                }]);
            }
        };
        if let Some(first) = active.iter().position(|other| *other == name.text) {
            let cycle: Vec<String> = active[first..].iter().chain([&name.text]).map(|name| quote(name)).collect();
            return Err(vec![Diagnostic::at(&name.span, "these `use`s make a cycle").note(cycle.join(" uses "))]);
        }
        active.push(name.text.clone());
        let too_deep = || Err(vec![Diagnostic::at(&name.span, format!("this takes in more than {MAX_DEPTH} `rules`"))]);
        let layers = if active.len() > MAX_DEPTH { too_deep() } else { self.layers_within(&block, active) };
        let layers = if layers.as_ref().is_ok_and(|layers| layers.len() > MAX_DEPTH) { too_deep() } else { layers };
        active.pop();
        self.by_name[&name.text].1 = Some(layers.clone());
        layers
    }
}

/// A block's last place decides what is in force, and its first the order of what it declares.
/// Dropping its other places keeps shared rules from multiplying.
fn without_repeats(layers: Vec<Arc<Block>>) -> Vec<Arc<Block>> {
    let last_places: FxHashMap<*const Block, usize> = layers.iter().map(Arc::as_ptr).zip(0..).collect();
    let (mut seen, mut kept) = (FxHashSet::default(), Vec::new());
    for (place, layer) in layers.into_iter().enumerate() {
        let is_first = seen.insert(Arc::as_ptr(&layer));
        let is_last = last_places[&Arc::as_ptr(&layer)] == place;
        if is_last || (is_first && layer.settings.iter().any(|setting| setting.key.is_declaration())) {
            kept.push(layer);
        }
    }
    kept
}
