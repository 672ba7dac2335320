//! Whatever has no steps of its own is looked up: the plain evaluator works it out for every value
//! that its arguments can have. That is how texts, roots and `distance` are compiled.

use std::rc::Rc;

use smallvec::SmallVec;

use super::symbol::{Fraction, Length, Symbol, SymbolicList, TextPool, ValuePool};
use super::{Translated, Translator, Untranslatable};
use crate::base::number::{Fractions, Number};
use crate::lang::expr::{Fault, Items, Term, Value};
use crate::solve::engine::general::bounds::IntRange;
use crate::solve::engine::general::builder::{Register, ZERO};
use crate::solve::engine::general::program::Opcode;
use crate::solve::engine::general::unsupported::UnsupportedReason;
use crate::solve::world::{Direction, Geometry, PlaceSpace};

/// What one entry of a table costs, in steps.
pub const PER_ENTRY: usize = 4;
const MOST_ENTRIES: usize = 1 << 18;
/// Without variables a search meets each place about once, so a table over all places gains nothing.
const MOST_ENTRIES_FOR_PLACES: usize = 1 << 13;

/// A list of every value that a symbol can have, and the index of the one that it has. One that is `None` never occurs.
pub struct Enumeration {
    pub index: Register,
    pub values: Vec<Option<Value>>,
}

/// What a tabulated function gives for one combination of its arguments.
pub enum TableEntry {
    /// The combination never occurs.
    Impossible,
    Fails,
    Is(Value),
}

impl Translator<'_> {
    fn most_entries(&self) -> usize {
        if self.context.variables.is_empty() { MOST_ENTRIES_FOR_PLACES } else { MOST_ENTRIES }
    }

    /// The bounds of a register that is an index among `count` things wherever it is used.
    fn among(&self, index: Register, count: usize) -> IntRange {
        self.code.bounds(index).within(IntRange::below(count))
    }

    fn count_values(&self, symbol: &Symbol) -> usize {
        let count = |register: Register| self.code.bounds(register).count();
        match symbol {
            Symbol::Known(_) => 1,
            Symbol::Number(Fraction { top: register, .. }) | Symbol::Bool(register) | Symbol::Node(register) => {
                count(*register)
            }
            Symbol::Length(Length { sides: [dx, dy], .. }) => count(*dx).saturating_mul(count(*dy)),
            Symbol::Cell(cell) if cell.is_open => count(cell.index),
            Symbol::Cell(cell) => count(cell.right).saturating_mul(count(cell.down)),
            Symbol::OneOf(index, pool) => self.among(*index, pool.len()).count(),
            Symbol::List(list) if self.is_full(list) => self.count_together(list.items.iter().map(|item| &item.value)),
            Symbol::Letters(text) => {
                self.count_together(text.items.iter().map(|item| &item.value)).saturating_mul(count(text.length))
            }
            Symbol::List(_) | Symbol::Set(_) => usize::MAX,
        }
    }

    fn count_together<'s>(&self, symbols: impl IntoIterator<Item = &'s Symbol>) -> usize {
        symbols.into_iter().map(|symbol| self.count_values(symbol)).fold(1, usize::saturating_mul)
    }

    /// Whether a table over `symbol` is better than comparing it with `others` values.
    pub(super) fn has_few_values(&self, symbol: &Symbol, others: usize) -> bool {
        self.count_values(symbol) <= others.saturating_mul(256).min(self.most_entries())
    }

    fn pay_for_table(&mut self, entries: usize) -> Translated<()> {
        if entries > self.most_entries() {
            return Err(UnsupportedReason::ManyValues.into());
        }
        self.spend(entries * PER_ENTRY)
    }

    pub(super) fn enumeration(&mut self, symbol: &Symbol) -> Translated<Enumeration> {
        self.pay_for_table(self.count_values(symbol))?;
        let enumeration = match (symbol, self.geometry) {
            (Symbol::Known(value), _) => Enumeration { index: ZERO, values: vec![Some(value.clone())] },
            (&Symbol::Number(Fraction { top, bottom }), _) => {
                self.each_of(top, self.code.bounds(top), |top| Some(Value::Number(Number::from(top) / bottom.into())))
            }
            (&Symbol::Bool(truth), _) => {
                self.each_of(truth, self.among(truth, 2), |truth| Some(Value::Bool(truth == 1)))
            }
            (&Symbol::Node(node), Geometry::Nodes(graph)) => {
                self.each_of(node, self.among(node, graph.nodes.len()), |node| Some(graph.value_of(node as u32)))
            }
            (Symbol::Cell(cell), Geometry::Map(grid)) if cell.is_open => {
                let open = |cell: i64| (!grid.is_wall(cell as u32)).then(|| grid.value_of(cell as u32));
                self.each_of(cell.index, self.among(cell.index, grid.frame.cells()), open)
            }
            (Symbol::Cell(cell), _) => {
                let frame = self.frame()?;
                self.together(&[cell.right, cell.down].map(Symbol::whole), |way| {
                    let [right, down] = [0, 1].map(|axis| way[axis].as_whole().unwrap_or(0));
                    let (first, second) = frame.pair_at(Direction { right, down });
                    Value::Cell(first, second)
                })?
            }
            (Symbol::Length(length), _) => self.together(&length.sides.map(Symbol::whole), |sides| {
                let sides = [0, 1].map(|axis| sides[axis].as_whole().unwrap_or(0));
                Value::Number(Length::measure(length.distance, sides, length.factor))
            })?,
            (Symbol::OneOf(index, pool), _) => {
                self.each_of(*index, self.among(*index, pool.len()), |index| Some(pool[index as usize].clone()))
            }
            (Symbol::Letters(text), _) => self.spellings(text)?,
            (Symbol::List(list), _) => {
                let items: Vec<Symbol> = list.items.iter().map(|item| item.value.clone()).collect();
                self.together(&items, |items| Value::List(Items::without_fuel(items.to_vec())))?
            }
            (Symbol::Node(_) | Symbol::Set(_), _) => return Err(UnsupportedReason::ManyValues.into()),
        };
        if enumeration.values.is_empty() { Err(Untranslatable::Fails) } else { Ok(enumeration) }
    }

    fn each_of(&mut self, register: Register, bounds: IntRange, value: impl Fn(i64) -> Option<Value>) -> Enumeration {
        let index = self.code.with_constant(Opcode::Subtract, register, bounds.low);
        Enumeration { index, values: (bounds.low..=bounds.high).map(value).collect() }
    }

    /// Which combination of values `symbols` have, and what `combine` gives for each one that can occur.
    fn combinations<T>(
        &mut self,
        symbols: &[Symbol],
        combine: impl Fn(&[Value]) -> T,
    ) -> Translated<(Register, Vec<Option<T>>)> {
        self.pay_for_table(self.count_together(symbols))?;
        let parts: Vec<Enumeration> =
            symbols.iter().map(|symbol| self.enumeration(symbol)).collect::<Translated<_>>()?;
        // The letters of a text can have more values in their places than they have apart.
        if parts.iter().map(|part| part.values.len()).fold(1, usize::saturating_mul) > self.most_entries() {
            return Err(UnsupportedReason::ManyValues.into());
        }
        let (mut index, mut count) = (ZERO, 1);
        for part in parts.iter().filter(|part| part.values.len() > 1) {
            let share = self.code.with_constant(Opcode::Multiply, part.index, count as i64);
            (index, count) = (self.code.binary(Opcode::Add, index, share), count * part.values.len());
        }
        let mut values = Vec::new();
        let combination = |mut rest: usize| {
            values.clear();
            for part in &parts {
                values.push(part.values[rest % part.values.len()].clone()?);
                rest /= part.values.len();
            }
            Some(combine(&values))
        };
        Ok((index, (0..count).map(combination).collect()))
    }

    pub(super) fn together(
        &mut self,
        symbols: &[Symbol],
        combine: impl Fn(&[Value]) -> Value,
    ) -> Translated<Enumeration> {
        self.combinations(symbols, combine).map(|(index, values)| Enumeration { index, values })
    }

    /// Translates any `function` as a lookup table over all values of its `arguments`.
    pub fn tabulate(
        &mut self,
        arguments: &[Symbol],
        function: impl Fn(&[Value]) -> Result<Value, Fault>,
    ) -> Translated<Symbol> {
        if arguments.iter().all(|argument| argument.as_known().is_some()) {
            let values: SmallVec<[Value; 4]> = arguments.iter().filter_map(Symbol::as_known).cloned().collect();
            return function(&values).map(Symbol::Known).map_err(|_| Untranslatable::Fails);
        }
        let (index, outcomes) =
            self.combinations(arguments, |values| function(values).map_or(TableEntry::Fails, TableEntry::Is))?;
        self.looked_up(index, outcomes.into_iter().map(|outcome| outcome.unwrap_or(TableEntry::Impossible)).collect())
    }

    /// The inputs of `term` are indices of `arguments`.
    pub(super) fn tabulate_term(&mut self, arguments: &[Symbol], term: &Term<usize>) -> Translated<Symbol> {
        self.tabulate(arguments, |values| term.evaluate(&|&index| Ok(values[index].clone())))
    }

    /// Entry `index` of `outcomes`. One that fails needs the fallback.
    pub(super) fn looked_up(&mut self, index: Register, outcomes: Vec<TableEntry>) -> Translated<Symbol> {
        let fails = outcomes.iter().map(|outcome| matches!(outcome, TableEntry::Fails).into()).collect();
        let fails = self.code.entry(fails, index);
        self.fail_if(fails);
        let values: Vec<Option<&Value>> = outcomes
            .iter()
            .map(|outcome| if let TableEntry::Is(value) = outcome { Some(value) } else { None })
            .collect();
        self.entry_of(index, &values)
    }

    /// Entry `index` of values that have one type.
    fn entry_of(&mut self, index: Register, values: &[Option<&Value>]) -> Translated<Symbol> {
        let &first = values.iter().flatten().next().ok_or(Untranslatable::Fails)?;
        let filled = || values.iter().map(|value| value.unwrap_or(first));
        self.spend(filled().map(Value::steps).sum())?;
        if filled().all(|value| value == first) {
            return Ok(Symbol::Known(first.clone()));
        }
        Ok(match first {
            Value::Number(_) => match Fractions::of(filled().map(|value| value.as_number().unwrap_or_default())) {
                Some(Fractions { numerators: tops, denominator: bottom, .. }) => {
                    Symbol::Number(Fraction { top: self.code.entry(tops.to_vec(), index), bottom: bottom.into() })
                }
                None => Symbol::OneOf(index, filled().cloned().collect()),
            },
            Value::Bool(_) => Symbol::Bool(
                self.code.entry(filled().map(|value| (*value == Value::Bool(true)).into()).collect(), index),
            ),
            Value::Text(_) => {
                let texts = ValuePool::new(filled().cloned().collect());
                let positions = filled().map(|text| texts.get_index_of(text).unwrap_or(0) as i32).collect();
                Symbol::OneOf(self.code.entry(positions, index), texts.iter().cloned().collect::<TextPool>())
            }
            Value::Node(_) => {
                let node = |value: &Value| if let Value::Node(node) = value { node.index as i32 } else { 0 };
                Symbol::Node(self.code.entry(filled().map(node).collect(), index))
            }
            Value::Cell(..) => {
                let frame = self.frame()?;
                let ways: Vec<Direction> = filled().filter_map(|cell| frame.offset_of(cell).ok()).collect();
                let mut along = |axis: fn(&Direction) -> i64| {
                    let numbers: Result<_, _> = ways.iter().map(|way| i32::try_from(axis(way))).collect();
                    numbers.map(|numbers| self.code.entry(numbers, index)).map_err(|_| UnsupportedReason::LargeNumbers)
                };
                let (right, down) = (along(|way| way.right)?, along(|way| way.down)?);
                Symbol::Cell(self.cell(right, down)?)
            }
            Value::List(_) => {
                self.entry_of_lists(index, &filled().filter_map(|list| list.items().ok()).collect::<Vec<_>>())?
            }
            Value::Set(_) => {
                self.entry_of_sets(index, &filled().filter_map(|set| set.items().ok()).collect::<Vec<_>>())?
            }
        })
    }

    fn entry_of_lists(&mut self, index: Register, lists: &[Items]) -> Translated<Symbol> {
        let length = self.code.entry(lists.iter().map(|list| list.len() as i32).collect(), index);
        let mut items = Vec::new();
        for position in 0..lists.iter().map(|list| list.len()).max().unwrap_or(0) {
            let value = self.entry_of(index, &lists.iter().map(|list| list.get(position)).collect::<Vec<_>>())?;
            let at = self.code.constant(position as i64);
            items.push(self.item_within(length, at, value));
        }
        Ok(Symbol::List(Rc::new(SymbolicList { items, length })))
    }
}
