//! What an expression gives.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::fault::{Fault, fault};
use super::fuel;
use crate::base::number::Number;
use crate::base::source::Text;
use crate::base::source::wording::quote;
use crate::lang::syntax::is_name;

/// A value is what an expression gives. Those of one type are in the ascending order of docs/language/collections.md.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Number(Number),
    Bool(bool),
    Text(Arc<str>),
    /// Its two numbers as `coordinates` writes them. It may be off the map.
    Cell(i64, i64),
    Node(Arc<NodeValue>),
    List(Items),
    /// Ascending, and each item once.
    Set(Items),
}

/// This is a node of a graph, as a value.
#[derive(Clone, Debug)]
pub struct NodeValue {
    /// Its place in alphabetical order, by which nodes are compared.
    pub rank: u32,
    /// Its index in the graph.
    pub index: u32,
    pub name: Arc<str>,
    /// Where it is the end of an edge that has a name: that name. It is kept here so that an edge still has three words.
    pub edge_name: Option<Arc<str>>,
}

impl PartialEq for NodeValue {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Eq for NodeValue {}

impl PartialOrd for NodeValue {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for NodeValue {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.rank, self.index).cmp(&(other.rank, other.index))
    }
}

impl Hash for NodeValue {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.index.hash(hasher);
    }
}

/// These are the items of a list or a set, shared by all its copies.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Items(Arc<ItemsBuilder>);

/// The builder gathers items one by one, and fails as soon as they outgrow the fuel's memory.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemsBuilder {
    values: Vec<Value>,
    /// Their size as if nothing were shared, which is also what comparing or printing them takes.
    bytes: usize,
}

/// What an allocation takes beyond its content.
const OVERHEAD: usize = 80;

impl ItemsBuilder {
    pub fn push(&mut self, value: Value) -> Result<(), Fault> {
        self.bytes += value.bytes();
        self.values.push(value);
        fuel::make_room(self.bytes)
    }

    pub fn finish(self) -> Items {
        Items(Arc::new(self))
    }
}

impl Items {
    pub fn new(values: Vec<Value>) -> Result<Self, Fault> {
        let items = Self::without_fuel(values);
        fuel::make_room(items.0.bytes)?;
        fuel::spend(fuel::PER_ITEM * items.len())?;
        Ok(items)
    }

    /// As `new`, but spends no fuel. It is for what is known to be small.
    pub fn without_fuel(values: Vec<Value>) -> Self {
        ItemsBuilder { bytes: values.iter().map(Value::bytes).sum(), values }.finish()
    }
}

impl std::ops::Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0.values
    }
}

impl Value {
    pub fn number(value: impl Into<Number>) -> Self {
        Self::Number(value.into())
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn list(values: impl IntoIterator<Item = Self>) -> Result<Self, Fault> {
        Items::new(values.into_iter().collect()).map(Self::List)
    }

    pub fn set(values: impl IntoIterator<Item = Self>) -> Result<Self, Fault> {
        let mut values: Vec<Self> = values.into_iter().collect();
        values.sort();
        values.dedup();
        Items::new(values).map(Self::Set)
    }

    /// About how much memory it takes, as if nothing were shared.
    #[inline]
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) | Self::Set(items) => OVERHEAD + items.0.bytes,
                Self::Number(_) | Self::Bool(_) | Self::Cell(..) | Self::Node(_) => 0,
            }
    }

    /// About how many steps it takes to go through all of it.
    pub fn steps(&self) -> usize {
        self.bytes() / size_of::<Self>()
    }

    /// The fault for a value that is not what is `wanted`, such as a fraction for a whole number.
    pub fn is_not(&self, wanted: &str) -> Fault {
        fault(format!("expected {wanted}, found {}", quote(&self.to_string())))
    }

    #[inline]
    pub fn as_number(&self) -> Result<Number, Fault> {
        if let Self::Number(number) = self { Ok(*number) } else { Err(self.is_not("a number")) }
    }

    pub fn as_whole(&self) -> Result<i64, Fault> {
        self.as_number()?.as_whole().ok_or_else(|| self.is_not("a whole number"))
    }

    pub fn as_text(&self) -> Result<&str, Fault> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.is_not("text")) }
    }

    /// The items of a list or a set, or the characters of a text.
    pub fn items(&self) -> Result<Items, Fault> {
        match self {
            Self::List(items) | Self::Set(items) => Ok(items.clone()),
            Self::Text(text) => {
                fuel::make_room(text.len() * (size_of::<Self>() + OVERHEAD / 2))?;
                Items::new(text.split_inclusive(|_| true).map(Self::text).collect())
            }
            _ => Err(self.is_not("a list, a set or text")),
        }
    }

    /// The first of its innermost items that `is_wanted`. A value that has no items is its own.
    pub fn find_innermost(&self, is_wanted: &impl Fn(&Self) -> bool) -> Option<&Self> {
        match self {
            Self::List(items) | Self::Set(items) => items.iter().find_map(|item| item.find_innermost(is_wanted)),
            _ => is_wanted(self).then_some(self),
        }
    }

    /// The same shape, with each innermost item changed.
    pub fn map_innermost(&self, change: &impl Fn(&Self) -> Result<Self, Fault>) -> Result<Self, Fault> {
        let changed =
            |items: &Items| items.iter().map(|item| item.map_innermost(change)).collect::<Result<Vec<_>, _>>();
        match self {
            Self::List(items) => Self::list(changed(items)?),
            Self::Set(items) => Self::set(changed(items)?),
            _ => change(self),
        }
    }

    /// As a file writes it.
    pub fn literal(&self) -> String {
        let listed = |items: &Items| items.iter().map(Self::literal).collect::<Vec<_>>().join(", ");
        match self {
            Self::Text(text) => Text::literal(text),
            Self::Number(number) => number.in_full(),
            Self::Node(node) if is_name(&node.name) => node.name.to_string(),
            Self::Node(node) => Text::literal(&node.name),
            Self::List(items) => format!("[{}]", listed(items)),
            Self::Set(items) if items.is_empty() => "set()".into(),
            Self::Set(items) => format!("set([{}])", listed(items)),
            Self::Bool(_) | Self::Cell(..) => self.to_string(),
        }
    }

    /// As a program is sent it: without brackets, and with every digit.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Number(number) => vec![number.in_full()],
            Self::Cell(first, second) => vec![first.to_string(), second.to_string()],
            Self::List(items) | Self::Set(items) => items.iter().flat_map(Self::words).collect(),
            Self::Bool(_) | Self::Text(_) | Self::Node(_) => vec![self.to_string()],
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Bool(truth) => truth.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Cell(first, second) => write!(f, "({first}, {second})"),
            Self::Node(node) => node.name.fmt(f),
            Self::List(items) => write!(f, "[{}]", joined(items, ", ")),
            Self::Set(items) => write!(f, "{{{}}}", joined(items, ", ")),
        }
    }
}

pub fn joined(values: &[Value], separator: &str) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(separator)
}
