//! What the operators and functions of collections and texts do.

use super::fault::{Fault, TOO_LARGE, fault};
use super::fuel;
use super::value::{Items, ItemsBuilder, Value};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote};
use crate::base::words::number_length;

const MOST_IN_RANGE: i64 = 1_000_000;
const MOST_PERMUTED: usize = 9;

/// An operation is a built-in operator or function of collections or texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Makes a list of its arguments.
    List,
    Set,
    Range,
    /// An item, and what it is looked for in.
    In,
    Index,
    /// A collection, the first index, and maybe the one to stop before.
    Slice,
    Plus,
    Minus,
    Len,
    Sum,
    /// How many items are true.
    Count,
    Any,
    All,
    Min,
    Max,
    Reverse,
    Sorted,
    Permutations,
    IndexOf,
    Indices,
    Lower,
    Lines,
    Words,
    /// The numbers that are written in a text.
    Numbers,
}

impl Operation {
    pub fn apply(self, arguments: &[Value]) -> Result<Value, Fault> {
        let first = || &arguments[0];
        // These look at a part of their collection at most. The others go through all of it.
        let is_quick = matches!(
            (self, arguments),
            (Self::Index | Self::Len | Self::Slice, [Value::List(_) | Value::Set(_), ..])
                | (Self::In, [_, Value::Set(_)])
        );
        if !is_quick {
            fuel::spend(arguments.iter().map(Value::steps).sum())?;
        }
        let is_true = |item: &&Value| **item == Value::Bool(true);
        Ok(match self {
            Self::List => Value::list(arguments.iter().cloned())?,
            Self::Set => Value::set(first().items()?.iter().cloned())?,
            Self::Range => range(first(), &arguments[1])?,
            Self::In => Value::Bool(match &arguments[1] {
                Value::Text(text) => text.contains(first().as_text()?),
                Value::Set(items) => items.binary_search(first()).is_ok(),
                other => other.items()?.contains(first()),
            }),
            Self::Index => match first() {
                Value::Text(text) => {
                    let at = position(&arguments[1], text.chars().count())?;
                    Value::text(text.split_inclusive(|_| true).nth(at).unwrap_or_default())
                }
                Value::List(items) => items[position(&arguments[1], items.len())?].clone(),
                other => return Err(other.is_not("a list or text")),
            },
            Self::Slice => slice(first(), &arguments[1], arguments.get(2))?,
            Self::Plus => plus(first(), &arguments[1])?,
            Self::Minus => minus(first(), &arguments[1])?,
            Self::Len => Value::number(length(first())?),
            Self::Sum => {
                let sum = first()
                    .items()?
                    .iter()
                    .try_fold(Number::ZERO, |sum, item| item.as_number().map(|item| sum + item))?;
                if sum.in_range() { Value::Number(sum) } else { return Err(fault(TOO_LARGE)) }
            }
            Self::Count => Value::number(first().items()?.iter().filter(is_true).count()),
            Self::Any => Value::Bool(first().items()?.iter().any(|item| is_true(&item))),
            Self::All => Value::Bool(first().items()?.iter().all(|item| is_true(&item))),
            Self::Min => numbers(arguments).min().cloned().ok_or_else(|| empty_argument("min"))?,
            Self::Max => numbers(arguments).max().cloned().ok_or_else(|| empty_argument("max"))?,
            Self::Reverse => match first() {
                Value::Text(text) => Value::text(&text.chars().rev().collect::<String>()),
                other => Value::list(other.items()?.iter().rev().cloned())?,
            },
            Self::Sorted => {
                let mut items = first().items()?.to_vec();
                items.sort();
                Value::list(items)?
            }
            Self::Permutations => permutations_of(&first().items()?)?,
            Self::IndexOf => {
                let at = first().items()?.iter().position(|item| *item == arguments[1]);
                let missing =
                    || fault(format!("{} is not in {}", quote(&arguments[1].literal()), quote(&first().literal())));
                Value::number(at.ok_or_else(missing)?)
            }
            Self::Indices => list_within_fuel((0..length(first())?).map(Value::number))?,
            Self::Lower => Value::text(&first().as_text()?.to_lowercase()),
            Self::Lines => {
                list_within_fuel(first().as_text()?.lines().filter(|line| !line.trim().is_empty()).map(Value::text))?
            }
            Self::Words => list_within_fuel(first().as_text()?.split_whitespace().map(Value::text))?,
            Self::Numbers => numbers_in_text(first().as_text()?)?,
        })
    }
}

/// A list that spends fuel while it is made, as it may be far larger than what it is made from.
fn list_within_fuel(values: impl Iterator<Item = Value>) -> Result<Value, Fault> {
    let mut items = ItemsBuilder::default();
    for value in values {
        fuel::spend(fuel::PER_ITEM)?;
        items.push(value)?;
    }
    Ok(Value::List(items.finish()))
}

fn length(collection: &Value) -> Result<usize, Fault> {
    match collection {
        Value::Text(text) => Ok(text.chars().count()),
        other => Ok(other.items()?.len()),
    }
}

/// Where `index` is among `length` items. A negative one counts from the end.
pub fn position(index: &Value, length: usize) -> Result<usize, Fault> {
    let index = index.as_whole()?;
    let at = if index < 0 { index + length as i64 } else { index };
    let at = usize::try_from(at).ok().filter(|at| *at < length);
    at.ok_or_else(|| fault(format!("the index {index} is out of range for {}", count(length, "item"))))
}

fn slice(collection: &Value, from: &Value, to: Option<&Value>) -> Result<Value, Fault> {
    let length = length(collection)? as i64;
    let fitted =
        |end: &Value| end.as_whole().map(|end| if end < 0 { end + length } else { end }.clamp(0, length) as usize);
    let from = fitted(from)?;
    let to = to.map_or(Ok(length as usize), fitted)?.max(from);
    match collection {
        Value::Text(text) => Ok(Value::text(&text.chars().take(to).skip(from).collect::<String>())),
        other => Value::list(other.items()?[from..to].iter().cloned()),
    }
}

fn range(first: &Value, last: &Value) -> Result<Value, Fault> {
    if let Value::Text(_) = first {
        let character = |end: &Value| {
            end.as_text()?.parse::<char>().map_err(|_| fault("each end of a range of texts is one character"))
        };
        return list_within_fuel(
            (character(first)?..=character(last)?).map(|c| Value::text(c.encode_utf8(&mut [0; 4]))),
        );
    }
    let (first, last) = (first.as_whole()?, last.as_whole()?);
    if last - first >= MOST_IN_RANGE {
        return Err(fault(format!("a range of {} items is over the limit of {MOST_IN_RANGE}", last - first + 1)));
    }
    Value::list((first..=last).map(Value::number))
}

fn plus(left: &Value, right: &Value) -> Result<Value, Fault> {
    fuel::make_room(left.bytes() + right.bytes())?;
    match (left, right) {
        (Value::Text(left), Value::Text(right)) => Ok(Value::text(&[&**left, right].concat())),
        (Value::List(left), Value::List(right)) => Value::list([&**left, right].concat()),
        (Value::Set(left), Value::Set(right)) => Value::set([&**left, right].concat()),
        (Value::Set(items), item) => Value::set(items.iter().chain([item]).cloned()),
        _ => Ok(Value::Number(left.as_number()? + right.as_number()?)),
    }
}

fn minus(left: &Value, right: &Value) -> Result<Value, Fault> {
    let Value::Set(items) = left else { return Ok(Value::Number(left.as_number()? - right.as_number()?)) };
    let stays =
        |item: &&Value| if let Value::Set(gone) = right { gone.binary_search(item).is_err() } else { *item != right };
    Items::new(items.iter().filter(stays).cloned().collect()).map(Value::Set)
}

/// The arguments of `min` or `max`, each collection by its items.
fn numbers(arguments: &[Value]) -> impl Iterator<Item = &Value> {
    arguments.iter().flat_map(|argument| match argument {
        Value::List(items) | Value::Set(items) => &items[..],
        number => std::slice::from_ref(number),
    })
}

/// The error for `min` or `max` of an empty collection.
fn empty_argument(function: &str) -> Fault {
    let help = if function == "max" {
        "give it a number to fall back on: `max(0, [ … ])`"
    } else {
        "give the empty case its own arm: `{ len(xs) == 0 => 0, else => min(xs) }`"
    };
    Diagnostic::error(format!("`{function}` of nothing has no value")).help(help).into()
}

fn permutations_of(items: &[Value]) -> Result<Value, Fault> {
    if items.len() > MOST_PERMUTED {
        return Err(fault(format!("`permutations` is limited to {MOST_PERMUTED} items, and this has {}", items.len())));
    }
    let mut orders = ItemsBuilder::default();
    for order in permutations(&items.iter().collect::<Vec<_>>()) {
        orders.push(Value::list(order.into_iter().cloned())?)?;
    }
    Ok(Value::List(orders.finish()))
}

/// All orders of `items`, in the sequence in which Python's `itertools` gives them.
pub fn permutations<T: Copy>(items: &[T]) -> Vec<Vec<T>> {
    if items.is_empty() {
        return vec![Vec::new()];
    }
    let beginning_with = |first: usize| {
        let rest = [&items[..first], &items[first + 1..]].concat();
        permutations(&rest).into_iter().map(move |rest| [&[items[first]], &rest[..]].concat())
    };
    (0..items.len()).flat_map(beginning_with).collect()
}

fn numbers_in_text(text: &str) -> Result<Value, Fault> {
    let (mut numbers, mut rest) = (ItemsBuilder::default(), text);
    while let Some(first_digit) = rest.find(|c: char| c.is_ascii_digit()) {
        let is_apart = |lead: &str| {
            lead.ends_with([' ', '\t', '\n', '-', '=', '(']) || (lead.is_empty() && rest.len() == text.len())
        };
        // `.5` is a half, but `1..5` and `no.5` have a five.
        let point = usize::from(rest[..first_digit].strip_suffix('.').is_some_and(is_apart));
        let (before, digits) = rest.split_at(first_digit - point);
        let (written, after) = digits.split_at(number_length(digits));
        let number = Number::parse(written).filter(|number| number.in_range()).ok_or_else(|| fault(TOO_LARGE))?;
        numbers.push(Value::Number(if before.ends_with(['-', '−']) { -number } else { number }))?;
        rest = after;
    }
    Ok(Value::List(numbers.finish()))
}
