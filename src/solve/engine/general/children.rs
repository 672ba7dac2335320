//! The program that gives a state's children, and where in its columns each is.

use super::builder::ZERO;
use super::costs::{CostOutput, CostUnit};
use super::edges::BareEdges;
use super::moves::TranslatedMove;
use super::program::{Column, Opcode, Program, WordBits};
use super::translate::{Translated, Translator};

/// How many moves share one column of `masks`.
pub const MOVES_IN_MASK: usize = 31;

/// The program that is run on each parent, and the columns of its outputs.
pub struct ChildProgram {
    pub program: Program,
    pub needs_fallback: Column,
    /// A bit for each move that is allowed. A lane that needs the fallback has none.
    pub masks: Vec<Column>,
    pub moves: Vec<MoveColumns>,
    /// On a graph, the input that has the edge.
    pub exit_input: Option<usize>,
    /// Whether a state on a graph needs a lane for its declared moves.
    pub has_choices_after_edges: bool,
    /// A shortcut that can stand in for the program.
    pub bare_edges: Option<BareEdges>,
}

/// The columns that hold the results of one [`TranslatedMove`].
pub struct MoveColumns {
    pub via: Column,
    pub child: Vec<Column>,
    pub cost: Column,
    pub unit: CostUnit,
}

impl ChildProgram {
    pub fn new(mut translator: Translator, moves: &[TranslatedMove], costs: Vec<CostOutput>) -> Translated<Self> {
        let bare_edges = match (moves, &costs[..]) {
            ([step], [cost]) => BareEdges::of(step, cost.registers[0], &cost.unit, &mut translator),
            _ => None,
        };
        let (code, needs_fallback, exit) = (&mut translator.code, translator.needs_fallback, translator.context.exit);
        let mut masks = Vec::new();
        for moves in moves.chunks(MOVES_IN_MASK) {
            let mut mask = ZERO;
            for (bit, each) in moves.iter().enumerate() {
                mask = code.binary(Opcode::Insert(WordBits::bit(bit)), mask, each.is_allowed);
            }
            masks.push(code.select(needs_fallback, ZERO, mask));
        }
        let has_choices_after_edges = code.bounds(exit).low < 0;
        translator.spend(0)?;

        let mut outputs = vec![needs_fallback];
        outputs.extend(&masks);
        outputs.extend(moves.iter().flat_map(|each| each.child.iter().chain([&each.via])));
        outputs.extend(costs.iter().map(|cost| cost.registers[0]));
        let (program, column) = translator.code.finish(outputs);
        let columns = |(each, cost): (&TranslatedMove, CostOutput)| MoveColumns {
            via: column(each.via),
            child: each.child.iter().map(|&word| column(word)).collect(),
            cost: column(cost.registers[0]),
            unit: cost.unit,
        };
        Ok(Self {
            needs_fallback: column(needs_fallback),
            masks: masks.into_iter().map(&column).collect(),
            moves: moves.iter().zip(costs).map(columns).collect(),
            exit_input: (exit != ZERO).then(|| program.inputs - 1),
            has_choices_after_edges,
            bare_edges,
            program,
        })
    }
}
