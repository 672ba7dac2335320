//! Writes a program. What is constant is worked out, what repeats is shared, and what no output needs is left out.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bounds::IntRange;
use super::program::{Column, Instruction, LookupTable, Opcode, Program, WordBits};

/// A value in the program that is being written. It is assigned once, and becomes a [`Column`] if an output needs it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(u32);

pub const ZERO: Register = Register(0);
pub const ONE: Register = Register(1);
pub const FALSE: Register = ZERO;
pub const TRUE: Register = ONE;

/// Dividing by a constant becomes a lookup if the dividend has at most so many values.
const MOST_DIVIDENDS: usize = 4096;

/// The definition of a register. Equal definitions share one register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RegisterSource {
    Input(usize),
    Constant(i32),
    Step(Opcode, [Register; 3]),
}

/// A handle on a lookup table of the program, with the range of its entries.
#[derive(Clone, Copy)]
pub struct TableId {
    index: u32,
    bounds: IntRange,
    /// Whether each entry is its own index.
    is_identity: bool,
}

/// The function `x * factor + addend`.
#[derive(Clone, Copy)]
pub struct Affine {
    factor: i32,
    addend: i32,
}

impl Affine {
    /// Its parts may wrap, and the result is still right if it fits.
    #[inline(always)]
    pub fn at(self, number: i32) -> i32 {
        number.wrapping_mul(self.factor).wrapping_add(self.addend)
    }
}

/// A [`Program`] that is being written, with the range of each of its registers.
pub struct ProgramBuilder {
    /// A register is an index into this. Its range holds in every lane, even one whose result is not used.
    registers: IndexMap<RegisterSource, IntRange, FxBuildHasher>,
    inputs: usize,
    tables: Vec<LookupTable>,
    /// The tables that `add_table` has made, by their contents.
    table_ids: FxHashMap<Arc<[i32]>, TableId>,
    /// Whether some number may not fit 32 bits. The program is then not to be run.
    pub may_overflow: bool,
    /// How many steps have been asked for.
    pub effort: usize,
}

impl ProgramBuilder {
    pub fn new() -> Self {
        let constants = [0, 1].map(|number| (RegisterSource::Constant(number), IntRange::exactly(number.into())));
        Self {
            registers: constants.into_iter().collect(),
            inputs: 0,
            tables: Vec::new(),
            table_ids: FxHashMap::default(),
            may_overflow: false,
            effort: 0,
        }
    }

    pub fn bounds(&self, register: Register) -> IntRange {
        self.registers[register.0 as usize]
    }

    pub fn as_constant(&self, register: Register) -> Option<i64> {
        Some(self.bounds(register)).filter(|bounds| bounds.count() == 1).map(|bounds| bounds.low)
    }

    /// `register` in terms of `variable`, if only constants are added to that and multiply it.
    pub fn as_linear(&self, register: Register, variable: Register) -> Option<Affine> {
        let (op, inner, constant) = match self.definition(register) {
            RegisterSource::Constant(addend) => return Some(Affine { factor: 0, addend }),
            _ if register == variable => return Some(Affine { factor: 1, addend: 0 }),
            RegisterSource::Step(op, [inner, other, _]) => (op, inner, self.as_constant(other)? as i32),
            RegisterSource::Input(_) => return None,
        };
        let Affine { factor, addend } = self.as_linear(inner, variable)?;
        match op {
            Opcode::Add => Some(Affine { factor, addend: addend.wrapping_add(constant) }),
            Opcode::Multiply => {
                Some(Affine { factor: factor.wrapping_mul(constant), addend: addend.wrapping_mul(constant) })
            }
            _ => None,
        }
    }

    fn definition(&self, register: Register) -> RegisterSource {
        *self.registers.get_index(register.0 as usize).expect("a register is defined").0
    }

    fn define(&mut self, definition: RegisterSource, bounds: IntRange) -> Register {
        let fitting = IntRange { low: (-i32::MAX).into(), high: i32::MAX.into() };
        if !fitting.covers(bounds) {
            self.may_overflow = true;
            return ZERO;
        }
        let is_constant = bounds.count() == 1 && !matches!(definition, RegisterSource::Input(_));
        let entry =
            self.registers.entry(if is_constant { RegisterSource::Constant(bounds.low as i32) } else { definition });
        let register = Register(entry.index() as u32);
        entry.or_insert(bounds);
        register
    }

    pub fn input(&mut self, bounds: IntRange) -> Register {
        self.inputs += 1;
        self.define(RegisterSource::Input(self.inputs - 1), bounds)
    }

    pub fn constant(&mut self, number: i64) -> Register {
        self.define(RegisterSource::Constant(number as i32), IntRange::exactly(number))
    }

    pub fn unary(&mut self, op: Opcode, a: Register) -> Register {
        self.step(op, [a, ZERO, ZERO])
    }

    pub fn binary(&mut self, op: Opcode, a: Register, b: Register) -> Register {
        self.step(op, [a, b, ZERO])
    }

    pub fn with_constant(&mut self, op: Opcode, a: Register, b: i64) -> Register {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    pub fn and(&mut self, a: Register, b: Register) -> Register {
        self.binary(Opcode::And, a, b)
    }

    pub fn or(&mut self, a: Register, b: Register) -> Register {
        self.binary(Opcode::Or, a, b)
    }

    pub fn not(&mut self, condition: Register) -> Register {
        self.binary(Opcode::AndNot, TRUE, condition)
    }

    pub fn select(&mut self, condition: Register, then: Register, otherwise: Register) -> Register {
        self.step(Opcode::Select, [condition, then, otherwise])
    }

    pub fn is_within(&mut self, number: Register, IntRange { low, high }: IntRange) -> Register {
        let (low, high) = (self.constant(low.max((-i32::MAX).into())), self.constant(high.min(i32::MAX.into())));
        let (is_below, is_above) = (self.binary(Opcode::Less, number, low), self.binary(Opcode::Less, high, number));
        let is_outside = self.or(is_below, is_above);
        self.not(is_outside)
    }

    /// A field of `word` that is known to hold a number within `bounds`.
    pub fn extract(&mut self, word: Register, field: WordBits, bounds: IntRange) -> Register {
        self.define(RegisterSource::Step(Opcode::Extract(field), [word, ZERO, ZERO]), bounds)
    }

    /// Equal tables are added once, so that equal lookups are shared.
    pub fn add_table(&mut self, numbers: Vec<i32>) -> TableId {
        if let Some(&known) = self.table_ids.get(&numbers[..]) {
            return known;
        }
        let numbers: Arc<[i32]> = numbers.into();
        let bounds = IntRange::around(numbers.iter().map(|&number| number.into()));
        let is_identity = numbers.iter().copied().eq(0..numbers.len() as i32);
        let id = TableId { is_identity, ..self.add_shared_table(LookupTable::Numbers(numbers.clone()), bounds) };
        *self.table_ids.entry(numbers).or_insert(id)
    }

    /// Adds a table that the world owns. It may be too large to go through, so the caller gives its `bounds`.
    pub fn add_shared_table(&mut self, table: LookupTable, bounds: IntRange) -> TableId {
        let is_same = |known: &LookupTable| match (known, &table) {
            (LookupTable::Numbers(known), LookupTable::Numbers(numbers)) => Arc::ptr_eq(known, numbers),
            (LookupTable::Kinds(known), LookupTable::Kinds(map)) => Arc::ptr_eq(known, map),
            _ => false,
        };
        let index = self.tables.iter().position(is_same).unwrap_or_else(|| {
            self.tables.push(table);
            self.tables.len() - 1
        });
        TableId { index: index as u32, bounds, is_identity: false }
    }

    pub fn look_up(&mut self, table: TableId, index: Register) -> Register {
        match self.as_constant(index) {
            Some(_) => self.unary(Opcode::Lookup(table.index), index),
            None if table.is_identity && table.bounds.covers(self.bounds(index)) => index,
            None => self.define(RegisterSource::Step(Opcode::Lookup(table.index), [index, ZERO, ZERO]), table.bounds),
        }
    }

    /// Entry `index` of `numbers`.
    pub fn entry(&mut self, numbers: Vec<i32>, index: Register) -> Register {
        let table = self.add_table(numbers);
        self.look_up(table, index)
    }

    /// The register for `op` on `operands`, after constant folding and simplifying.
    fn step(&mut self, op: Opcode, mut operands: [Register; 3]) -> Register {
        self.effort += 1;
        let is_commutative = matches!(
            op,
            Opcode::Add | Opcode::Multiply | Opcode::Min | Opcode::Max | Opcode::Equal | Opcode::And | Opcode::Or
        );
        if is_commutative {
            operands[..2].sort_by_key(|&operand| (self.as_constant(operand).is_some(), operand));
        }
        let bounds = IntRange::of(op, operands.map(|operand| self.bounds(operand)));
        // Where a result could wrap, its bounds have it.
        if let [Some(a), Some(b), Some(c)] = operands.map(|operand| self.as_constant(operand))
            && !matches!(op, Opcode::Add | Opcode::Subtract | Opcode::Multiply | Opcode::AbsDiff)
        {
            return self.constant(self.constant_result(op, [a, b, c]).into());
        }
        self.simplified(op, operands).unwrap_or_else(|| self.define(RegisterSource::Step(op, operands), bounds))
    }

    fn constant_result(&self, op: Opcode, operands: [i64; 3]) -> i32 {
        let (mut result, operands) = ([0], operands.map(|operand| [operand as i32]));
        op.apply(&mut result, operands.each_ref(), &self.tables);
        result[0]
    }

    /// The same result in fewer steps, if a rule applies. A constant is the second of two operands that commute.
    fn simplified(&mut self, op: Opcode, [a, b, c]: [Register; 3]) -> Option<Register> {
        let (of_a, of_b, constant) = (self.bounds(a), self.bounds(b), self.as_constant(b));
        let has_all_bits = || constant.is_some_and(|bits| of_a.all_bits() & !bits == 0);
        let is_condition = IntRange::CONDITION.covers(of_a);
        Some(match (op, self.definition(a), self.definition(b)) {
            (Opcode::Add | Opcode::Subtract | Opcode::Or | Opcode::AndNot, ..) if b == ZERO => a,
            (Opcode::Multiply | Opcode::Divide, ..) if b == ONE => a,
            (Opcode::Subtract | Opcode::Less | Opcode::AndNot, ..) if a == b => ZERO,
            (Opcode::Equal, ..) if a == b => TRUE,
            (Opcode::Min | Opcode::Max | Opcode::And | Opcode::Or, ..) if a == b => a,
            (Opcode::Subtract, ..) => self.with_constant(Opcode::Add, a, -constant?),
            (Opcode::Add, RegisterSource::Step(Opcode::Add, [inner, first, _]), _) => {
                self.with_constant(Opcode::Add, inner, self.as_constant(first)? + constant?)
            }
            (Opcode::Modulo, ..) if of_a.low >= 0 && of_a.high < of_b.low => a,
            // Dividing is the slowest step by far.
            (Opcode::Divide | Opcode::Modulo, ..) if constant.is_some() && of_a.count() <= MOST_DIVIDENDS => {
                self.effort += of_a.count() / 8;
                let results =
                    (of_a.low..=of_a.high).map(|dividend| self.constant_result(op, [dividend, of_b.low, 0])).collect();
                let index = self.with_constant(Opcode::Subtract, a, of_a.low);
                self.entry(results, index)
            }
            (Opcode::Min, ..) if of_a.high <= of_b.low => a,
            (Opcode::Min, ..) if of_b.high <= of_a.low => b,
            (Opcode::Max, ..) if of_a.low >= of_b.high => a,
            (Opcode::Max, ..) if of_b.low >= of_a.high => b,
            (Opcode::AbsDiff, ..) if b == ZERO && of_a.low >= 0 => a,
            (Opcode::AbsDiff, RegisterSource::Step(Opcode::Subtract, [left, right, _]), _) if b == ZERO => {
                self.binary(op, left, right)
            }
            (Opcode::AbsDiff, RegisterSource::Step(Opcode::Add, [left, right, _]), _) if b == ZERO => {
                self.with_constant(op, left, -self.as_constant(right)?)
            }
            (Opcode::Equal, ..) if is_condition && b == TRUE => a,
            (Opcode::And, ..) if has_all_bits() => a,
            (Opcode::Or, ..) if has_all_bits() => b,
            (Opcode::AndNot, ..) if has_all_bits() => ZERO,
            (Opcode::AndNot, _, RegisterSource::Step(Opcode::AndNot, [TRUE, inner, _])) if is_condition => {
                self.and(a, inner)
            }
            (Opcode::And, _, RegisterSource::Step(Opcode::AndNot, [TRUE, inner, _])) if is_condition => {
                self.binary(Opcode::AndNot, a, inner)
            }
            (Opcode::Select, ..) if a == TRUE || b == c => b,
            (Opcode::Select, ..) if a == FALSE => c,
            (Opcode::Select, ..) if (b, c) == (ONE, ZERO) => a,
            _ => return None,
        })
    }

    /// By register: whether any of `outputs` depends on it.
    fn needed_for(&self, outputs: impl IntoIterator<Item = Register>) -> Vec<bool> {
        let mut is_needed = vec![false; self.registers.len()];
        outputs.into_iter().for_each(|output| is_needed[output.0 as usize] = true);
        for (register, definition) in self.registers.keys().enumerate().rev() {
            if let (true, RegisterSource::Step(_, operands)) = (is_needed[register], definition) {
                operands.iter().for_each(|operand| is_needed[operand.0 as usize] = true);
            }
        }
        is_needed
    }

    pub fn steps_for(&self, outputs: impl IntoIterator<Item = Register>) -> usize {
        let needed = self.registers.keys().zip(self.needed_for(outputs)).filter(|(_, is_needed)| *is_needed);
        needed.filter(|(definition, _)| matches!(definition, RegisterSource::Step(..))).count()
    }

    /// The program that works out `outputs`, and the column of each of them.
    pub fn finish(self, outputs: impl IntoIterator<Item = Register>) -> (Program, impl Fn(Register) -> Column) {
        let is_needed = self.needed_for(outputs);
        let needed = || self.registers.keys().enumerate().filter(|(register, _)| is_needed[*register]);
        let mut columns = vec![Column(0); self.registers.len()];
        let mut program = Program { inputs: self.inputs, constants: Vec::new(), steps: Vec::new(), tables: Vec::new() };
        for (register, definition) in needed() {
            match *definition {
                RegisterSource::Input(input) => columns[register] = Column(input as u32),
                RegisterSource::Constant(number) => {
                    columns[register] = Column((program.inputs + program.constants.len()) as u32);
                    program.constants.push(number);
                }
                RegisterSource::Step(..) => {}
            }
        }
        for (register, definition) in needed() {
            if let RegisterSource::Step(op, operands) = *definition {
                columns[register] = Column((program.inputs + program.constants.len() + program.steps.len()) as u32);
                program.steps.push(Instruction { op, operands: operands.map(|operand| columns[operand.0 as usize]) });
            }
        }
        (Program { tables: self.tables, ..program }, move |register: Register| columns[register.0 as usize])
    }
}
