//! The settings that are in force for one run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::expr::{Expr, ExprKind};
use super::keywords::{Called, Key, Keyword};
use super::setting::{Setting, SettingValue};
use super::word::{TextSource, Word};
use crate::base::source::Diagnostic;

/// This holds the settings in force for one run: for each key, that of the strongest block.
#[derive(Clone, Default)]
pub struct Settings {
    /// All but the `let`s.
    by_key: BTreeMap<Key, Arc<Setting>>,
    /// The `let`s, in layers with the weakest first. No layer is empty.
    definitions: Vec<Definitions>,
    /// The keys of variables and moves, in the order of their first declaration.
    declared: Vec<Key>,
}

/// This holds the `let`s of one block. There may be thousands, so all the runs that inherit them share them.
#[derive(Clone, Debug)]
pub struct Definitions {
    lets: Arc<BTreeMap<Key, Arc<Setting>>>,
    /// If not, it is known that neither the world nor a cost, a heuristic or a condition uses them.
    pub may_change_formulas: bool,
}

impl Definitions {
    pub fn among(settings: &[Arc<Setting>]) -> Self {
        let lets = settings.iter().filter(|setting| setting.key.is_definition());
        let lets = lets.map(|setting| (setting.key.clone(), setting.clone())).collect();
        Self { lets: Arc::new(lets), may_change_formulas: true }
    }
}

impl<'a> FromIterator<&'a Arc<Setting>> for Settings {
    fn from_iter<I: IntoIterator<Item = &'a Arc<Setting>>>(weakest_first: I) -> Self {
        let mut settings = Self::default();
        weakest_first.into_iter().for_each(|setting| settings.set(setting));
        settings
    }
}

impl Settings {
    /// Puts `setting` in force, in the place of any with its key.
    pub fn set(&mut self, setting: &Arc<Setting>) {
        if setting.key.is_definition() {
            match self.definitions.last_mut().and_then(|strongest| Arc::get_mut(&mut strongest.lets)) {
                Some(unshared) => drop(unshared.insert(setting.key.clone(), setting.clone())),
                None => self.define(&Definitions::among(std::slice::from_ref(setting))),
            }
            return;
        }
        match (&setting.key, &setting.value) {
            (first @ (Key::Next(_, 0) | Key::Input(0)), _) => {
                // A block's first such line replaces all those of a weaker block.
                for weaker_line in (1..).map_while(|index| first.of_line(index)) {
                    if self.by_key.remove(&weaker_line).is_none() {
                        break;
                    }
                }
            }
            // An answer is either printed or comes from a call.
            (Key::Call(_), _) => drop(self.by_key.remove(&Key::Output)),
            (Key::Output, _) => {
                Called::NAMED.iter().for_each(|(_, called)| drop(self.by_key.remove(&Key::Call(*called))))
            }
            (Key::State(name), SettingValue::Variable { domain: Some(_), .. }) => {
                self.by_key.insert(Key::Domain(name.clone()), setting.clone());
            }
            _ => {}
        }
        let is_new = self.by_key.insert(setting.key.clone(), setting.clone()).is_none();
        if is_new && setting.key.is_declaration() {
            self.declared.push(setting.key.clone());
        }
    }

    /// Puts `definitions` above the `let`s so far.
    pub fn define(&mut self, definitions: &Definitions) {
        if !definitions.lets.is_empty() {
            self.definitions.push(definitions.clone());
        }
    }

    pub fn get(&self, key: &Key) -> Option<&Setting> {
        match key.is_definition() {
            true => self.definitions.iter().rev().find_map(|definitions| definitions.lets.get(key)).map(Arc::as_ref),
            false => self.by_key.get(key).map(Arc::as_ref),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Setting> {
        let in_force = self.definitions.iter().enumerate().flat_map(move |(layer, definitions)| {
            let is_hidden =
                move |key: &Key| self.definitions[layer + 1..].iter().any(|stronger| stronger.lets.contains_key(key));
            definitions.lets.values().filter(move |setting| !is_hidden(&setting.key))
        });
        self.all_but_definitions().chain(in_force.map(Arc::as_ref))
    }

    pub fn all_but_definitions(&self) -> impl Iterator<Item = &Setting> {
        self.by_key.iter().filter(|(key, setting)| **key == setting.key).map(|(_, setting)| &**setting)
    }

    /// Two runs that are alive together have the same numbers here only if their formulas see the same `let`s.
    pub fn addresses_of_definitions(&self) -> impl Iterator<Item = usize> {
        self.definitions
            .iter()
            .filter(|definitions| definitions.may_change_formulas)
            .map(|definitions| Arc::as_ptr(&definitions.lets).addr())
    }

    /// The `state` and `move` settings, in the order of their first declaration.
    pub fn declarations(&self) -> impl Iterator<Item = &Setting> + Clone {
        self.declared.iter().filter_map(|key| self.get(key))
    }

    /// The `mistake` settings, by name.
    pub fn mistakes(&self) -> impl Iterator<Item = &Arc<Setting>> {
        let from_first = self.by_key.range(Key::Mistake(String::new())..).map(|(_, setting)| setting);
        from_first.take_while(|setting| matches!(setting.key, Key::Mistake(_)))
    }

    /// The `alternative` settings, by name.
    pub fn alternatives(&self) -> impl Iterator<Item = &Arc<Setting>> {
        let keys = Key::Alternative(String::new())..Key::Mistake(String::new());
        self.by_key.range(keys).map(|(_, setting)| setting)
    }

    /// Whether `other` is all that one of the alternatives sets.
    pub fn has_alternative(&self, other: &Setting) -> bool {
        let is_other = |only: &Setting| only.span.text().split_whitespace().eq(other.span.text().split_whitespace());
        self.alternatives().any(|alternative| match &alternative.value {
            SettingValue::Variation { settings, .. } => matches!(&settings[..], [only] if is_other(only)),
            _ => false,
        })
    }

    pub fn has_call(&self) -> bool {
        Called::NAMED.iter().any(|(_, called)| self.by_key.contains_key(&Key::Call(*called)))
    }

    pub fn declares_move(&self, name: &str) -> bool {
        !self.declared.is_empty() && self.get(&Key::Move(name.into())).is_some()
    }

    pub fn declares_variable(&self, name: &str) -> bool {
        !self.declared.is_empty() && self.get(&Key::State(name.into())).is_some()
    }

    /// The parameters and the body of `let name(…)`.
    pub fn function(&self, name: &str) -> Option<(&[Word], &Expr)> {
        match self.form(&Key::Function(name.into()))? {
            SettingValue::Function { parameters, body } => Some((parameters, body)),
            _ => None,
        }
    }

    pub fn form(&self, key: &Key) -> Option<&SettingValue> {
        self.get(key).map(|setting| &setting.value)
    }

    pub fn expr(&self, key: &Key) -> Option<&Expr> {
        match self.form(key)? {
            SettingValue::Expr(expr) => Some(expr),
            _ => None,
        }
    }

    pub fn texts(&self, key: &Key) -> &[TextSource] {
        match self.form(key) {
            Some(SettingValue::Texts(texts)) => texts,
            _ => &[],
        }
    }

    /// The value that a one-word setting selects, if it is set.
    pub fn choice<T: Copy>(&self, key: &Key, choices: &[(&str, T)]) -> Result<Option<T>, Diagnostic> {
        match self.get(key) {
            Some(setting @ Setting { value: SettingValue::Word(word), .. }) => {
                let chosen = word.choose(&format!("`{}` value", setting.keyword()), choices);
                chosen.map(Some).map_err(|error| Keyword::explain(setting.keyword(), error))
            }
            _ => Ok(None),
        }
    }

    /// The value of a setting that is `true` or `false`, if it is set.
    pub fn switch(&self, key: &Key) -> Result<Option<bool>, Diagnostic> {
        self.choice(key, &[("true", true), ("false", false)])
    }

    /// What `let name` stands for.
    pub fn binding(&self, name: &str) -> Option<&Expr> {
        // Most runs can be answered without building a key.
        if self.definitions.is_empty() { None } else { self.expr(&Key::Let(name.into())) }
    }

    pub fn bindings(&self) -> impl Iterator<Item = (&str, &Setting)> {
        self.iter().filter_map(|setting| match &setting.key {
            Key::Let(name) => Some((name.as_str(), setting)),
            _ => None,
        })
    }

    /// `expr`, or what it stands for if it is a `let` name.
    pub fn resolve<'a>(&'a self, mut expr: &'a Expr) -> &'a Expr {
        // The bound ends a cycle, which is reported elsewhere.
        for _ in 0..=self.definitions.iter().map(|definitions| definitions.lets.len()).sum::<usize>() {
            match expr.name().and_then(|name| self.binding(name)) {
                Some(Expr { kind: ExprKind::Invalid, .. }) | None => break,
                Some(bound) => expr = bound,
            }
        }
        expr
    }
}
