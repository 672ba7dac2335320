//! Straight-line programs over whole numbers, which work on many states at once.
//!
//! Each step fills a column, with one lane for each state. A program has no branches: it works out
//! both arms of a choice, and no step can fail.

use std::sync::Arc;

use crate::solve::world::{CellKinds, Map};

/// The numbers of lanes that a program is run with.
const WIDTHS: [usize; 4] = [1, 8, 32, MOST_LANES];
pub const MOST_LANES: usize = 64;

/// What a step does with its operands a, b and c. A condition is 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Opcode {
    Add,
    Subtract,
    Multiply,
    /// Rounded down, and 0 for a division by 0.
    Divide,
    /// With the sign of b.
    Modulo,
    Min,
    Max,
    /// How far a is from b.
    AbsDiff,
    /// The root of a² + b², rounded down.
    Hypotenuse,
    Equal,
    Less,
    And,
    Or,
    /// The bits of a that b lacks.
    AndNot,
    CountOnes,
    /// b if a holds, or else c.
    Select,
    /// The field of a.
    Extract(WordBits),
    /// a with b in the field.
    Insert(WordBits),
    /// Entry a of the table with this index, or its last if there is none.
    Lookup(u32),
}

/// A bit field within a word. It holds a number less `low`, under `mask`, from bit `shift`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WordBits {
    pub shift: u32,
    pub mask: i32,
    pub low: i32,
}

impl WordBits {
    pub fn bit(shift: usize) -> Self {
        Self { shift: shift as u32, mask: 1, low: 0 }
    }

    #[inline(always)]
    pub fn of(self, word: i32) -> i32 {
        (word >> self.shift & self.mask).wrapping_add(self.low)
    }

    #[inline(always)]
    pub fn put(self, word: i32, number: i32) -> i32 {
        word & !(self.mask << self.shift) | (number.wrapping_sub(self.low) & self.mask) << self.shift
    }
}

/// A table that [`Opcode::Lookup`] reads. It is never empty.
#[derive(Clone)]
pub enum LookupTable {
    Numbers(Arc<[i32]>),
    /// The kind of each cell.
    Kinds(Arc<Map>),
}

impl Opcode {
    #[inline(always)]
    pub fn apply<const LANES: usize>(
        self,
        to: &mut [i32; LANES],
        [a, b, c]: [&[i32; LANES]; 3],
        tables: &[LookupTable],
    ) {
        let both = (a, b);
        match self {
            Self::Add => each_lane(to, both, i32::wrapping_add),
            Self::Subtract => each_lane(to, both, i32::wrapping_sub),
            Self::Multiply => each_lane(to, both, i32::wrapping_mul),
            Self::Divide => each_lane(to, both, quotient),
            Self::Modulo => each_lane(to, both, |a, b| a.wrapping_sub(quotient(a, b).wrapping_mul(b))),
            Self::Min => each_lane(to, both, i32::min),
            Self::Max => each_lane(to, both, i32::max),
            Self::AbsDiff => each_lane(to, both, |a, b| a.wrapping_sub(b).wrapping_abs()),
            Self::Hypotenuse => each_lane(to, both, |a, b| (f64::from(a).powi(2) + f64::from(b).powi(2)).sqrt() as i32),
            Self::Equal => each_lane(to, both, |a, b| (a == b).into()),
            Self::Less => each_lane(to, both, |a, b| (a < b).into()),
            Self::And => each_lane(to, both, |a, b| a & b),
            Self::Or => each_lane(to, both, |a, b| a | b),
            Self::AndNot => each_lane(to, both, |a, b| a & !b),
            Self::CountOnes => each_lane(to, both, |a, _| a.count_ones() as i32),
            Self::Select => *to = std::array::from_fn(|lane| c[lane] ^ (b[lane] ^ c[lane]) & a[lane].wrapping_neg()),
            Self::Extract(field) => each_lane(to, both, |a, _| field.of(a)),
            Self::Insert(field) => each_lane(to, both, |a, b| field.put(a, b)),
            Self::Lookup(table) => match &tables[table as usize] {
                LookupTable::Numbers(numbers) => each_lane(to, both, |a, _| entry(numbers, a)),
                LookupTable::Kinds(map) => match &map.cells {
                    CellKinds::Narrow(kinds) => each_lane(to, both, |a, _| entry(kinds, a).into()),
                    CellKinds::Wide(kinds) => each_lane(to, both, |a, _| entry(kinds, a) as i32),
                },
            },
        }
    }
}

/// The compiler turns this loop into vector instructions.
#[inline(always)]
fn each_lane<const LANES: usize>(
    to: &mut [i32; LANES],
    (a, b): (&[i32; LANES], &[i32; LANES]),
    op: impl Fn(i32, i32) -> i32,
) {
    for lane in 0..LANES {
        to[lane] = op(a[lane], b[lane]);
    }
}

#[inline(always)]
fn quotient(a: i32, b: i32) -> i32 {
    a.checked_div(b).map_or(0, |towards_zero| towards_zero - i32::from((towards_zero * b != a) & (a ^ b < 0)))
}

#[inline(always)]
fn entry<T: Copy>(table: &[T], index: i32) -> T {
    table[(index as usize).min(table.len() - 1)]
}

/// The index of a column in a [`ColumnView`].
#[derive(Clone, Copy)]
pub struct Column(pub u32);

/// One step of a program, which fills the next column.
pub struct Instruction {
    pub op: Opcode,
    /// Each is before the step's own column.
    pub operands: [Column; 3],
}

/// A list of instructions without branches. Its columns are its inputs, then its constants, and then one for each step.
pub struct Program {
    pub inputs: usize,
    pub constants: Vec<i32>,
    pub steps: Vec<Instruction>,
    pub tables: Vec<LookupTable>,
}

/// The memory for one program's columns at each of the `WIDTHS`, kept from one run to the next.
#[derive(Default)]
pub struct ColumnStorage([Vec<i32>; WIDTHS.len()]);

/// A program's columns for one run, each `width` lanes long. Set its inputs, run it, and read its outputs.
pub struct ColumnView<'a> {
    program: &'a Program,
    cells: &'a mut [i32],
    width: usize,
}

impl Program {
    /// The narrowest columns that have so many `lanes`, which is at most `MOST_LANES`.
    pub fn view<'a>(&'a self, storage: &'a mut ColumnStorage, lanes: usize) -> ColumnView<'a> {
        let size = WIDTHS.iter().filter(|&&width| width < lanes).count();
        let (cells, width) = (&mut storage.0[size], WIDTHS[size]);
        if cells.is_empty() {
            cells.resize(self.inputs * width, 0);
            cells.extend(self.constants.iter().flat_map(|&constant| std::iter::repeat_n(constant, width)));
            cells.resize(cells.len() + self.steps.len() * width, 0);
        }
        ColumnView { program: self, cells, width }
    }

    /// Runs it with the widest vector instructions that the processor has.
    #[inline(never)]
    fn run<const LANES: usize>(&self, cells: &mut [i32]) {
        pulp::Arch::new().dispatch(ProgramRun::<LANES> { program: self, cells });
    }

    #[inline(always)]
    fn run_steps<const LANES: usize>(&self, cells: &mut [i32]) {
        let (columns, _) = cells.as_chunks_mut::<LANES>();
        for (step, column) in self.steps.iter().zip(self.inputs + self.constants.len()..) {
            let (earlier, rest) = columns.split_at_mut(column);
            let [a, b, c] = step.operands;
            let operands = [&earlier[a.0 as usize], &earlier[b.0 as usize], &earlier[c.0 as usize]];
            step.op.apply(&mut rest[0], operands, &self.tables);
        }
    }
}

/// One run of a program, of which `pulp` compiles a copy for each set of vector instructions.
struct ProgramRun<'a, const LANES: usize> {
    program: &'a Program,
    cells: &'a mut [i32],
}

impl<const LANES: usize> pulp::WithSimd for ProgramRun<'_, LANES> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        self.program.run_steps::<LANES>(self.cells);
    }
}

impl ColumnView<'_> {
    #[inline(always)]
    pub fn set_input(&mut self, input: usize, lanes: impl Iterator<Item = i32>) {
        self.cells[input * self.width..][..self.width].iter_mut().zip(lanes).for_each(|(cell, number)| *cell = number);
    }

    pub fn run(&mut self) {
        match self.width {
            1 => self.program.run_steps::<1>(self.cells),
            8 => self.program.run::<8>(self.cells),
            32 => self.program.run::<32>(self.cells),
            _ => self.program.run::<MOST_LANES>(self.cells),
        }
    }

    #[inline(always)]
    pub fn column(&self, column: Column) -> &[i32] {
        &self.cells[column.0 as usize * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn get(&self, column: Column, lane: usize) -> i32 {
        self.cells[column.0 as usize * self.width + lane]
    }
}
