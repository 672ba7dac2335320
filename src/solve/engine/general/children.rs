//! The program that gives a state's children, and where in its columns each is.

use super::builder::{Register, ZERO};
use super::costs::{CostOutput, CostUnit};
use super::edges::BareEdges;
use super::moves::TranslatedMove;
use super::program::{Column, Opcode, Program, WordBits};
use super::translate::{Translated, Translator};

pub const MOVES_IN_MASK: usize = 31;

pub struct ChildProgram {
    pub program: Program,
    pub has_trouble: Column,

    /// A bit for each move that is allowed. A lane with trouble has none.
    pub masks: Vec<Column>,
    pub moves: Vec<MoveColumns>,
    /// On a graph, the input that has the edge.
    pub exit_input: Option<usize>,
    /// Whether a state on a graph needs a lane for its declared moves.
    pub has_choices_after_edges: bool,
    /// They can stand in for the program.
    pub bare_edges: Option<BareEdges>,
}

pub struct MoveColumns {
    pub via: Column,
    pub child: Vec<Column>,
    pub cost: Column,
    pub unit: CostUnit,
}

impl ChildProgram {
    pub fn new(mut translator: Translator, moves: &[TranslatedMove], costs: Vec<CostOutput>) -> Translated<Self> {
        let bare_edges = match (moves, &costs[..]) {
            ([step], [([cost, _], unit)]) => BareEdges::of(step, *cost, unit, &mut translator),
            _ => None,
        };
        let (code, trouble, exit) = (&mut translator.code, translator.trouble, translator.scene.exit);
        let mask_of = |moves: &[TranslatedMove]| {
            let with_bit = |mask, (bit, each): (usize, &TranslatedMove)| {
                code.binary(Opcode::Insert(WordBits::bit(bit)), mask, each.is_allowed)
            };
            let mask = moves.iter().enumerate().fold(ZERO, with_bit);
            code.select(trouble, ZERO, mask)
        };
        let masks: Vec<Register> = moves.chunks(MOVES_IN_MASK).map(mask_of).collect();
        let has_choices_after_edges = code.bounds(exit).low < 0;
        translator.spend(0)?;
        let of_moves = moves.iter().flat_map(|each| each.child.iter().chain([&each.via]));
        let outputs = of_moves.chain(costs.iter().map(|([cost, _], _)| cost)).chain(&masks).chain([&trouble]);
        let (program, column) = translator.code.finish(outputs.copied().collect::<Vec<_>>());
        let columns = |(each, ([cost, _], unit)): (&TranslatedMove, CostOutput)| MoveColumns {
            via: column(each.via),
            child: each.child.iter().map(|&word| column(word)).collect(),
            cost: column(cost),
            unit,
        };
        Ok(Self {
            has_trouble: column(trouble),
            masks: masks.into_iter().map(&column).collect(),
            moves: moves.iter().zip(costs).map(columns).collect(),
            exit_input: (exit != ZERO).then(|| program.inputs - 1),
            has_choices_after_edges,
            bare_edges,
            program,
        })
    }
}
