//! Which `rules` a file can see, and what each of them takes in.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics, Sources};
use crate::lang::syntax::{Block, BlockKind, File, Word, parse_file};

/// Of imports within imports, and of `use`s within `use`s.
const MAX_DEPTH: usize = 100;

/// Blocks in order of precedence, lowest first, or the errors that keep them from being known.
pub type Layers = Result<Vec<Arc<Block>>, Vec<Diagnostic>>;

#[derive(Default)]
pub struct VisibleRules {
    visible: IndexMap<String, (Arc<Block>, Option<Layers>)>,
    /// Some `rules` may be missing because of errors that are reported already.
    gaps: Vec<Diagnostic>,
}

/// Follows one file's imports.
pub struct Importer<'a> {
    sources: &'a Sources,
    active: Vec<PathBuf>,
    done: FxHashMap<PathBuf, Rc<(File, VisibleRules)>>,
}

impl<'a> Importer<'a> {
    pub fn new(sources: &'a Sources, root: Option<PathBuf>) -> Self {
        Self { sources, active: root.into_iter().collect(), done: FxHashMap::default() }
    }

    pub fn visible_rules(&mut self, file: &File, errors: &mut Diagnostics) -> VisibleRules {
        let mut book = VisibleRules { gaps: file.errors(false).cloned().collect(), ..VisibleRules::default() };
        for import in file.imports() {
            match self.import(import, errors) {
                Ok(imported) => {
                    let (file, theirs) = &*imported;
                    book.gaps.extend(theirs.gaps.iter().take(10).cloned());
                    for rules in file.blocks(BlockKind::Rules) {
                        book.add(
                            rules,
                            theirs.visible.get(&rules.name.text).and_then(|(_, layers)| layers.clone()),
                            errors,
                        );
                    }
                }
                Err(error) => book.gaps.push(error),
            }
        }
        errors.0.extend(book.gaps.iter().chain(file.errors(true)).cloned());
        file.blocks(BlockKind::Rules).for_each(|rules| book.add(rules, None, errors));
        for rules in file.blocks(BlockKind::Rules) {
            errors.0.extend(book.resolve(&rules.name, &mut Vec::new()).err().into_iter().flatten());
        }
        book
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
        let book = self.visible_rules(&file, errors);
        self.active.pop();
        Ok(self.done.entry(identity).or_insert(Rc::new((file, book))).clone())
    }
}

impl VisibleRules {
    fn add(&mut self, rules: &Arc<Block>, layers: Option<Layers>, errors: &mut Diagnostics) {
        let (first, known) = self.visible.entry(rules.name.text.clone()).or_insert((rules.clone(), layers));
        if !Arc::ptr_eq(first, rules) {
            let error = Diagnostic::error(format!("there are two `rules` named {}", quote(&rules.name.text)));
            let error = error.label(&rules.name.span, "again here").label(&first.name.span, "first here");
            *known = Some(Err(vec![error.clone()]));
            errors.push(error);
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Arc<Block>> {
        self.visible.values().map(|(block, _)| block)
    }

    pub fn block(&self, name: &Word) -> Option<&Arc<Block>> {
        self.visible.get(&name.text).map(|(block, _)| block)
    }

    /// The `rules` that `block` takes in, and then `block`.
    pub fn layers(&mut self, block: &Arc<Block>) -> Layers {
        self.layers_within(block, &mut Vec::new())
    }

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
        // A block's last place decides what is in force, and its first the order of what it declares.
        // Dropping the others keeps shared rules from multiplying.
        let last_places: FxHashMap<*const Block, usize> = layers.iter().map(Arc::as_ptr).zip(0..).collect();
        let mut seen = FxHashSet::default();
        let matters = |(place, layer): &(usize, Arc<Block>)| {
            let is_first = seen.insert(Arc::as_ptr(layer));
            last_places[&Arc::as_ptr(layer)] == *place
                || (is_first && layer.settings.iter().any(|setting| setting.key.is_declaration()))
        };
        let mut layers: Vec<Arc<Block>> =
            layers.into_iter().enumerate().filter(matters).map(|(_, layer)| layer).collect();
        layers.push(block.clone());
        Ok(layers)
    }

    fn resolve(&mut self, name: &Word, active: &mut Vec<String>) -> Layers {
        let block = match self.visible.get(&name.text) {
            Some((_, Some(layers))) => return layers.clone(),
            Some((block, None)) => block.clone(),
            None if !self.gaps.is_empty() => return Err(self.gaps[..1].to_vec()),
            None => {
                let known: Vec<&str> = self.visible.keys().take(1000).map(String::as_str).collect();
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
        self.visible[&name.text].1 = Some(layers.clone());
        layers
    }
}
