//! Writes a program. What is constant is worked out, what repeats is shared, and what no output needs is left out.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bounds::Bounds;
use super::program::{Column, Field, Op, Program, Step, Table};

/// A number of the program that is being written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(u32);

pub const ZERO: Register = Register(0);
pub const ONE: Register = Register(1);
pub const FALSE: Register = ZERO;
pub const TRUE: Register = ONE;

const MOST_DIVIDENDS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Definition {
    Input(usize),
    Constant(i32),
    Step(Op, [Register; 3]),
}

/// A table that the program can look into.
#[derive(Clone, Copy)]
pub struct Shelved {
    index: u32,
    bounds: Bounds,
    /// Whether each entry is its own index.
    is_identity: bool,
}

/// A number times `factor`, plus `addend`.
#[derive(Clone, Copy)]
pub struct Linear {
    factor: i32,
    addend: i32,
}

impl Linear {
    /// Its parts may wrap, and the result is still right if it fits.
    #[inline(always)]
    pub fn at(self, number: i32) -> i32 {
        number.wrapping_mul(self.factor).wrapping_add(self.addend)
    }
}

pub struct Builder {
    /// Bounds hold in every lane, even one whose result is not used.
    registers: IndexMap<Definition, Bounds, FxBuildHasher>,
    inputs: usize,
    tables: Vec<Table>,
    shelved: FxHashMap<Arc<[i32]>, Shelved>,
    /// Whether some number may not fit 32 bits. The program is then not to be run.
    pub may_overflow: bool,
    /// How many steps have been asked for.
    pub effort: usize,
}

impl Builder {
    pub fn new() -> Self {
        let constants = [0, 1].map(|number| (Definition::Constant(number), Bounds::exactly(number.into())));
        Self {
            registers: constants.into_iter().collect(),
            inputs: 0,
            tables: Vec::new(),
            shelved: FxHashMap::default(),
            may_overflow: false,
            effort: 0,
        }
    }

    pub fn bounds(&self, register: Register) -> Bounds {
        self.registers[register.0 as usize]
    }

    pub fn as_constant(&self, register: Register) -> Option<i64> {
        Some(self.bounds(register)).filter(|bounds| bounds.count() == 1).map(|bounds| bounds.low)
    }

    /// `register` in terms of `variable`, if only constants are added to that and multiply it.
    pub fn as_linear(&self, register: Register, variable: Register) -> Option<Linear> {
        let (op, inner, constant) = match self.definition(register) {
            Definition::Constant(addend) => return Some(Linear { factor: 0, addend }),
            _ if register == variable => return Some(Linear { factor: 1, addend: 0 }),
            Definition::Step(op, [inner, other, _]) => (op, inner, self.as_constant(other)? as i32),
            Definition::Input(_) => return None,
        };
        let Linear { factor, addend } = self.as_linear(inner, variable)?;
        match op {
            Op::Add => Some(Linear { factor, addend: addend.wrapping_add(constant) }),
            Op::Multiply => {
                Some(Linear { factor: factor.wrapping_mul(constant), addend: addend.wrapping_mul(constant) })
            }
            _ => None,
        }
    }

    fn definition(&self, register: Register) -> Definition {
        *self.registers.get_index(register.0 as usize).expect("a register is defined").0
    }

    fn define(&mut self, definition: Definition, bounds: Bounds) -> Register {
        let fitting = Bounds { low: (-i32::MAX).into(), high: i32::MAX.into() };
        if !fitting.covers(bounds) {
            self.may_overflow = true;
            return ZERO;
        }
        let is_constant = bounds.count() == 1 && !matches!(definition, Definition::Input(_));
        let entry =
            self.registers.entry(if is_constant { Definition::Constant(bounds.low as i32) } else { definition });
        let register = Register(entry.index() as u32);
        entry.or_insert(bounds);
        register
    }

    pub fn input(&mut self, bounds: Bounds) -> Register {
        self.inputs += 1;
        self.define(Definition::Input(self.inputs - 1), bounds)
    }

    pub fn constant(&mut self, number: i64) -> Register {
        self.define(Definition::Constant(number as i32), Bounds::exactly(number))
    }

    pub fn unary(&mut self, op: Op, a: Register) -> Register {
        self.step(op, [a, ZERO, ZERO])
    }

    pub fn binary(&mut self, op: Op, a: Register, b: Register) -> Register {
        self.step(op, [a, b, ZERO])
    }

    pub fn with_constant(&mut self, op: Op, a: Register, b: i64) -> Register {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    pub fn and(&mut self, a: Register, b: Register) -> Register {
        self.binary(Op::And, a, b)
    }

    pub fn or(&mut self, a: Register, b: Register) -> Register {
        self.binary(Op::Or, a, b)
    }

    pub fn not(&mut self, condition: Register) -> Register {
        self.binary(Op::Without, TRUE, condition)
    }

    pub fn select(&mut self, condition: Register, then: Register, otherwise: Register) -> Register {
        self.step(Op::Select, [condition, then, otherwise])
    }

    pub fn is_within(&mut self, number: Register, Bounds { low, high }: Bounds) -> Register {
        let (low, high) = (self.constant(low.max((-i32::MAX).into())), self.constant(high.min(i32::MAX.into())));
        let (is_below, is_above) = (self.binary(Op::Less, number, low), self.binary(Op::Less, high, number));
        let is_outside = self.or(is_below, is_above);
        self.not(is_outside)
    }

    /// A field of `word` that is known to hold a number within `bounds`.
    pub fn extract(&mut self, word: Register, field: Field, bounds: Bounds) -> Register {
        self.define(Definition::Step(Op::Extract(field), [word, ZERO, ZERO]), bounds)
    }

    /// Equal tables are shelved once, so that equal lookups are shared.
    pub fn shelve(&mut self, numbers: Vec<i32>) -> Shelved {
        if let Some(&known) = self.shelved.get(&numbers[..]) {
            return known;
        }
        let numbers: Arc<[i32]> = numbers.into();
        let bounds = Bounds::around(numbers.iter().map(|&number| number.into()));
        let is_identity = numbers.iter().copied().eq(0..numbers.len() as i32);
        let shelved = Shelved { is_identity, ..self.shelve_shared(Table::Numbers(numbers.clone()), bounds) };
        *self.shelved.entry(numbers).or_insert(shelved)
    }

    /// For a table that may be too large to go through.
    pub fn shelve_shared(&mut self, table: Table, bounds: Bounds) -> Shelved {
        let is_same = |known: &Table| match (known, &table) {
            (Table::Numbers(known), Table::Numbers(numbers)) => Arc::ptr_eq(known, numbers),
            (Table::Kinds(known), Table::Kinds(map)) => Arc::ptr_eq(known, map),
            _ => false,
        };
        let index = self.tables.iter().position(is_same).unwrap_or_else(|| {
            self.tables.push(table);
            self.tables.len() - 1
        });
        Shelved { index: index as u32, bounds, is_identity: false }
    }

    pub fn look_up(&mut self, table: Shelved, index: Register) -> Register {
        match self.as_constant(index) {
            Some(_) => self.unary(Op::Lookup(table.index), index),
            None if table.is_identity && table.bounds.covers(self.bounds(index)) => index,
            None => self.define(Definition::Step(Op::Lookup(table.index), [index, ZERO, ZERO]), table.bounds),
        }
    }

    /// Entry `index` of `numbers`.
    pub fn entry(&mut self, numbers: Vec<i32>, index: Register) -> Register {
        let table = self.shelve(numbers);
        self.look_up(table, index)
    }

    fn step(&mut self, op: Op, mut operands: [Register; 3]) -> Register {
        self.effort += 1;
        let is_commutative = matches!(op, Op::Add | Op::Multiply | Op::Min | Op::Max | Op::Equal | Op::And | Op::Or);
        if is_commutative {
            operands[..2].sort_by_key(|&operand| (self.as_constant(operand).is_some(), operand));
        }
        let bounds = Bounds::of(op, operands.map(|operand| self.bounds(operand)));
        // Where a result could wrap, its bounds have it.
        if let [Some(a), Some(b), Some(c)] = operands.map(|operand| self.as_constant(operand))
            && !matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::Apart)
        {
            return self.constant(self.worked_out(op, [a, b, c]).into());
        }
        self.simpler(op, operands).unwrap_or_else(|| self.define(Definition::Step(op, operands), bounds))
    }

    fn worked_out(&self, op: Op, operands: [i64; 3]) -> i32 {
        let (mut result, operands) = ([0], operands.map(|operand| [operand as i32]));
        op.apply(&mut result, operands.each_ref(), &self.tables);
        result[0]
    }

    /// The same in fewer steps. A constant is the second of two operands that could change places.
    fn simpler(&mut self, op: Op, [a, b, c]: [Register; 3]) -> Option<Register> {
        let (of_a, of_b, constant) = (self.bounds(a), self.bounds(b), self.as_constant(b));
        let has_all_bits = || constant.is_some_and(|bits| of_a.all_bits() & !bits == 0);
        let is_condition = Bounds::CONDITION.covers(of_a);
        Some(match (op, self.definition(a), self.definition(b)) {
            (Op::Add | Op::Subtract | Op::Or | Op::Without, ..) if b == ZERO => a,
            (Op::Multiply | Op::Divide, ..) if b == ONE => a,
            (Op::Subtract | Op::Less | Op::Without, ..) if a == b => ZERO,
            (Op::Equal, ..) if a == b => TRUE,
            (Op::Min | Op::Max | Op::And | Op::Or, ..) if a == b => a,
            (Op::Subtract, ..) => self.with_constant(Op::Add, a, -constant?),
            (Op::Add, Definition::Step(Op::Add, [inner, first, _]), _) => {
                self.with_constant(Op::Add, inner, self.as_constant(first)? + constant?)
            }
            (Op::Modulo, ..) if of_a.low >= 0 && of_a.high < of_b.low => a,
            // Dividing is the slowest step by far.
            (Op::Divide | Op::Modulo, ..) if constant.is_some() && of_a.count() <= MOST_DIVIDENDS => {
                self.effort += of_a.count() / 8;
                let results =
                    (of_a.low..=of_a.high).map(|dividend| self.worked_out(op, [dividend, of_b.low, 0])).collect();
                let index = self.with_constant(Op::Subtract, a, of_a.low);
                self.entry(results, index)
            }
            (Op::Min, ..) if of_a.high <= of_b.low => a,
            (Op::Min, ..) if of_b.high <= of_a.low => b,
            (Op::Max, ..) if of_a.low >= of_b.high => a,
            (Op::Max, ..) if of_b.low >= of_a.high => b,
            (Op::Apart, ..) if b == ZERO && of_a.low >= 0 => a,
            (Op::Apart, Definition::Step(Op::Subtract, [left, right, _]), _) if b == ZERO => {
                self.binary(op, left, right)
            }
            (Op::Apart, Definition::Step(Op::Add, [left, right, _]), _) if b == ZERO => {
                self.with_constant(op, left, -self.as_constant(right)?)
            }
            (Op::Equal, ..) if is_condition && b == TRUE => a,
            (Op::And, ..) if has_all_bits() => a,
            (Op::Or, ..) if has_all_bits() => b,
            (Op::Without, ..) if has_all_bits() => ZERO,
            (Op::Without, _, Definition::Step(Op::Without, [TRUE, inner, _])) if is_condition => self.and(a, inner),
            (Op::And, _, Definition::Step(Op::Without, [TRUE, inner, _])) if is_condition => {
                self.binary(Op::Without, a, inner)
            }
            (Op::Select, ..) if a == TRUE || b == c => b,
            (Op::Select, ..) if a == FALSE => c,
            (Op::Select, ..) if (b, c) == (ONE, ZERO) => a,
            _ => return None,
        })
    }

    /// By register: whether any of `outputs` depends on it.
    fn needed_for(&self, outputs: impl IntoIterator<Item = Register>) -> Vec<bool> {
        let mut is_needed = vec![false; self.registers.len()];
        outputs.into_iter().for_each(|output| is_needed[output.0 as usize] = true);
        for (register, definition) in self.registers.keys().enumerate().rev() {
            if let (true, Definition::Step(_, operands)) = (is_needed[register], definition) {
                operands.iter().for_each(|operand| is_needed[operand.0 as usize] = true);
            }
        }
        is_needed
    }

    pub fn steps_for(&self, outputs: impl IntoIterator<Item = Register>) -> usize {
        let needed = self.registers.keys().zip(self.needed_for(outputs)).filter(|(_, is_needed)| *is_needed);
        needed.filter(|(definition, _)| matches!(definition, Definition::Step(..))).count()
    }

    /// The program that works out `outputs`, and the column of each of them.
    pub fn finish(self, outputs: impl IntoIterator<Item = Register>) -> (Program, impl Fn(Register) -> Column) {
        let is_needed = self.needed_for(outputs);
        let needed = || self.registers.keys().enumerate().filter(|(register, _)| is_needed[*register]);
        let mut columns = vec![Column(0); self.registers.len()];
        let mut program = Program { inputs: self.inputs, constants: Vec::new(), steps: Vec::new(), tables: Vec::new() };
        for (register, definition) in needed() {
            match *definition {
                Definition::Input(input) => columns[register] = Column(input as u32),
                Definition::Constant(number) => {
                    columns[register] = Column((program.inputs + program.constants.len()) as u32);
                    program.constants.push(number);
                }
                Definition::Step(..) => {}
            }
        }
        for (register, definition) in needed() {
            if let Definition::Step(op, operands) = *definition {
                columns[register] = Column((program.inputs + program.constants.len() + program.steps.len()) as u32);
                program.steps.push(Step { op, operands: operands.map(|operand| columns[operand.0 as usize]) });
            }
        }
        (Program { tables: self.tables, ..program }, move |register: Register| columns[register.0 as usize])
    }
}
