//! Types, which are never written, and how those of empty collections are found from their uses.

use std::cell::RefCell;
use std::sync::Arc;

use crate::base::source::Span;

/// This is the static type of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Bool,
    Text,
    Cell,
    Node,
    /// Its value is a list of its two ends and its weight.
    Edge,
    List(Arc<Type>),
    Set(Arc<Type>),
    /// A type variable for the items of an empty collection, by its index in [`Inference`].
    Open(usize),
    /// The type of an expression whose error has been reported. It fits everywhere.
    Unknown,
}

impl Type {
    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn set(item: Self) -> Self {
        Self::Set(Arc::new(item))
    }

    pub fn is_place(&self) -> bool {
        matches!(self, Self::Cell | Self::Node)
    }

    /// Whether nothing is known of it, so that nothing can be wrong with it.
    pub fn is_undetermined(&self) -> bool {
        matches!(self, Self::Open(_) | Self::Unknown)
    }

    /// The type of the items of a list or a set.
    pub fn item(&self) -> Option<&Self> {
        match self {
            Self::List(item) | Self::Set(item) => Some(item),
            _ => None,
        }
    }

    /// The type within all its collections: of a list of sets of cells, a cell.
    pub fn innermost(&self) -> &Self {
        self.item().map_or(self, Self::innermost)
    }

    /// How many collections lie within each other.
    pub fn depth(&self) -> usize {
        self.item().map_or(0, |item| item.depth() + 1)
    }

    pub fn with_innermost(&self, innermost: Self) -> Self {
        match self {
            Self::List(item) => Self::list(item.with_innermost(innermost)),
            Self::Set(item) => Self::set(item.with_innermost(innermost)),
            _ => innermost,
        }
    }

    /// "a list of cells", or without `is_one`, "lists of cells".
    fn phrase(&self, is_one: bool) -> String {
        let noun = match self {
            Self::Number => "number",
            Self::Bool => "condition",
            Self::Text if is_one => return "text".into(),
            Self::Text => "text",
            Self::Cell => "cell",
            Self::Node => "node",
            Self::Edge if is_one => return "an edge".into(),
            Self::Edge => "edge",
            Self::List(_) => "list",
            Self::Set(_) => "set",
            Self::Open(_) | Self::Unknown => "value",
        };
        let items = self
            .item()
            .filter(|item| !item.is_undetermined())
            .map_or(String::new(), |item| format!(" of {}", item.phrase(false)));
        if is_one { format!("a {noun}{items}") } else { format!("{noun}s{items}") }
    }
}

/// This is one run's table of type variables: what each has been found to be, and from which use.
#[derive(Default)]
pub struct Inference(RefCell<Vec<Option<(Type, Span)>>>);

impl Inference {
    /// A new type variable.
    pub fn open(&self) -> Type {
        let mut found = self.0.borrow_mut();
        found.push(None);
        Type::Open(found.len() - 1)
    }

    /// `kind`, unless it is open and has been found. Its items are left as they are.
    pub fn outermost(&self, kind: &Type) -> Type {
        let (found, mut kind) = (self.0.borrow(), kind);
        while let Some((known, _)) = if let Type::Open(index) = kind { found[*index].as_ref() } else { None } {
            kind = known;
        }
        kind.clone()
    }

    /// `kind` with all that has been found filled in.
    pub fn resolved(&self, kind: &Type) -> Type {
        match self.outermost(kind) {
            Type::List(item) => Type::list(self.resolved(&item)),
            Type::Set(item) => Type::set(self.resolved(&item)),
            other => other,
        }
    }

    /// In the user's words: "a set of cells".
    pub fn describe(&self, kind: &Type) -> String {
        self.resolved(kind).phrase(true)
    }

    /// The use from which a part of `kind` was found.
    pub fn origin(&self, kind: &Type) -> Option<Span> {
        let Type::Open(index) = kind.innermost() else { return None };
        self.0.borrow()[*index].as_ref().map(|(_, span)| span.clone())
    }

    /// Makes the two one type if they can be, on the evidence at `span`. Otherwise nothing changes.
    pub fn unify(&self, a: &Type, b: &Type, span: &Span) -> bool {
        match (self.outermost(a), self.outermost(b)) {
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            (Type::List(a), Type::List(b)) | (Type::Set(a), Type::Set(b)) => self.unify(&a, &b, span),
            (a, b) if a == b => true,
            (Type::Open(index), other) | (other, Type::Open(index)) => {
                let innermost = self.resolved(&other).innermost().clone();
                let holds_itself = innermost == Type::Open(index);
                if !holds_itself && innermost != Type::Unknown {
                    self.0.borrow_mut()[index] = Some((other, span.clone()));
                }
                !holds_itself
            }
            _ => false,
        }
    }
}
