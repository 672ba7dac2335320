//! A puzzle whose board is one number.

use rustc_hash::FxHashMap;

use super::price::Price;
use crate::base::number::Number;
use crate::solve::engine::bits::SetBits;
use crate::solve::engine::scale::Scale;
use crate::solve::search::{Entry, Halt, Lookahead, Reversible, State, Walkable, World};
use crate::solve::world::{Problem, Puzzle, TABLE_EFFORT, out_of_order};

const PLACES: usize = 16;
/// The cost of a slide that `allow` forbids.
const FORBIDDEN: u16 = u16::MAX - 1;
/// The cost of a slide whose expressions fail. Adding it overflows, so the search is unfit.
const FAILS: u16 = u16::MAX;

/// A sliding puzzle of up to sixteen places, four bits each. Its h is a sum over tiles and maybe some `conflicts`, so
/// each slide only updates it.
pub struct FastPuzzle {
    cells: usize,
    /// By the blank's place: the moves that stay on the board.
    masks: [u8; PLACES],
    /// By move: what it adds to the blank's place, wrapping.
    offsets: [u32; 4],
    /// By the blank's place, the move and the tile that slides.
    slides: Box<[[[Slide; PLACES]; 4]; PLACES]>,
    starts: Vec<u64>,
    /// The h of each start.
    start_estimates: Vec<u16>,
    goal: u64,
    scale: Scale,
    /// The rows, and then the columns. There are none if conflicts do not count.
    lines: Vec<BoardLine>,
    /// What one linear conflict adds to h.
    per_conflict: u16,
}

/// A row or a column of the board, in which linear conflicts are counted.
struct BoardLine {
    places: Vec<u32>,
    /// By tile: where along the line it belongs, if it does.
    homes: [Option<u8>; PLACES],
}

impl BoardLine {
    fn all(puzzle: &Puzzle) -> Vec<Self> {
        let (width, height) = (puzzle.frame.width, puzzle.frame.height);
        let rows = (0..height).map(|row| (0..width).map(|col| row * width + col).collect());
        let columns = (0..width).map(|col| (0..height).map(|row| row * width + col).collect());
        let line = |places: Vec<u32>| {
            let along = |home: &u32| places.iter().position(|place| place == home).map(|along| along as u8);
            let homes = std::array::from_fn(|tile| puzzle.homes.get(tile).filter(|_| tile != 0).and_then(along));
            Self { places, homes }
        };
        rows.chain(columns).map(line).collect()
    }

    /// Whether a slide takes `tile` into its own line or out of it. No other slide changes the line's conflicts.
    fn is_crossed(&self, tile: u8, from: u32, to: u32) -> bool {
        self.homes[usize::from(tile)].is_some() && self.places.contains(&from) != self.places.contains(&to)
    }

    fn conflicts(&self, board: u64) -> u16 {
        let homes = self.places.iter().filter_map(|place| self.homes[(board >> (4 * place) & 15) as usize]);
        out_of_order(homes.map(u32::from)) as u16
    }
}

/// What sliding one tile in one direction from one place does to g and h.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Slide {
    cost: u16,
    /// It wraps if it is negative, and leaves out conflicts.
    change_in_h: u16,
    /// The line whose conflicts it may change.
    line: Option<u8>,
}

impl FastPuzzle {
    /// `None` if the board is too large, or its costs and heuristic do not fit tables of 16 bits.
    pub fn new(problem: &Problem, puzzle: &Puzzle) -> Option<Self> {
        let cells = puzzle.frame.cells();
        if cells > PLACES || problem.effort() * cells * cells * 4 > TABLE_EFFORT {
            return None;
        }
        let (shares, per_conflict) = problem.shares_and_conflicts()?;
        let (mut masks, mut offsets, mut prices) = ([0; PLACES], [0; 4], Vec::new());
        for slide in puzzle.slides() {
            let [from, blank] = slide.places;
            masks[blank as usize] |= 1 << slide.via;
            offsets[slide.via as usize] = from.wrapping_sub(blank);
            prices.push((slide.places, slide.via, slide.tile, Price::at(problem, &slide)));
        }
        let costs = prices.iter().filter_map(|(.., price)| price.cost());
        let scale = Scale::WHOLE.refined(costs.chain(shares.iter().copied()).chain([per_conflict]))?;
        let units = |value: Number| u16::try_from(scale.units(value)?).ok().filter(|&units| units < FORBIDDEN);
        let shares: Vec<u16> = shares.iter().map(|&share| units(share)).collect::<Option<_>>()?;
        let per_conflict = units(per_conflict)?;
        let lines = if per_conflict == 0 { Vec::new() } else { BoardLine::all(puzzle) };
        // No board's h may wrap.
        let mut highest_h = per_conflict.checked_mul(2 * PLACES as u16)?;
        for of_tile in shares.chunks(cells) {
            highest_h = highest_h.checked_add(*of_tile.iter().max()?)?;
        }
        let share = |tile: u8, place: u32| shares[usize::from(tile) * cells + place as usize];

        let mut slides = Box::new([[[Slide::default(); PLACES]; 4]; PLACES]);
        for ([from, to], via, tile, price) in prices {
            let cost = match price {
                Price::Cost(cost) => units(cost)?,
                Price::Forbidden => FORBIDDEN,
                Price::Fails => FAILS,
            };
            let change_in_h = share(tile, to).wrapping_sub(share(tile, from));
            let line = lines.iter().position(|line| line.is_crossed(tile, from, to)).map(|line| line as u8);
            slides[to as usize][via as usize][usize::from(tile)] = Slide { cost, change_in_h, line };
        }
        let starts = problem.starts.iter().map(State::expect_board);
        let estimate = |board: &[u8]| {
            let of_tiles: u16 = board.iter().zip(0..).map(|(&tile, place)| share(tile, place)).sum();
            of_tiles + per_conflict * puzzle.conflicts(board) as u16
        };
        Some(Self {
            cells,
            masks,
            offsets,
            slides,
            starts: starts.clone().map(pack).collect(),
            start_estimates: starts.map(estimate).collect(),
            goal: pack(puzzle.goal.expect_board()),
            scale,
            lines,
            per_conflict,
        })
    }

    /// The blank's place, the place that `offset` leads to from there, and the tile in that place.
    #[inline(always)]
    fn slide(board: u64, offset: u32) -> (u32, u32, u64) {
        let blank = blank_of(board);
        let from = blank.wrapping_add(offset) % PLACES as u32;
        (blank, from, board >> (4 * from) & 15)
    }

    /// The board after the blank has moved by `offset`.
    #[inline(always)]
    fn slid(board: u64, offset: u32) -> u64 {
        let (blank, from, tile) = Self::slide(board, offset);
        board ^ tile << (4 * from) ^ tile << (4 * blank)
    }

    /// What a slide across `line` adds to h, wrapping.
    #[inline(never)]
    fn change_in_conflicts(&self, line: u8, before: u64, after: u64) -> u16 {
        let line = &self.lines[usize::from(line)];
        (self.per_conflict * line.conflicts(after)).wrapping_sub(self.per_conflict * line.conflicts(before))
    }

    #[inline(always)]
    fn lookup(&self, board: u64, via: u32) -> Slide {
        let (blank, _, tile) = Self::slide(board, self.offsets[via as usize % 4]);
        self.slides[blank as usize][via as usize % 4][tile as usize]
    }
}

fn pack(board: &[u8]) -> u64 {
    board.iter().rev().fold(0, |packed, &tile| packed << 4 | u64::from(tile))
}

/// The lowest place that holds 0. Subtracting 1 from every place first borrows there.
#[inline]
fn blank_of(board: u64) -> u32 {
    const ONES: u64 = 0x1111_1111_1111_1111;
    (board.wrapping_sub(ONES) & !board & ONES << 3).trailing_zeros() / 4 % PLACES as u32
}

impl World for FastPuzzle {
    type State = u64;
    type Cost = u16;
    type Move = u32;
    type Moves = SetBits;

    fn starts(&self) -> &[u64] {
        &self.starts
    }

    #[inline(always)]
    fn is_goal(&self, board: &u64) -> Result<bool, Halt> {
        Ok(*board == self.goal)
    }

    #[inline(always)]
    fn moves(&self, entry: &Entry<Self>, _: &impl Lookahead<Self>) -> Result<(SetBits, u64), Halt> {
        Ok((SetBits(self.masks[blank_of(entry.state) as usize].into()), 0))
    }

    #[inline(always)]
    fn target(&self, board: &u64, &via: &u32) -> Result<Option<u64>, Halt> {
        Ok(Some(Self::slid(*board, self.offsets[via as usize % 4])))
    }

    #[inline(always)]
    fn price(&self, board: &u64, &via: &u32, _: &u64) -> Result<Option<u16>, Halt> {
        Ok(Some(self.lookup(*board, via).cost).filter(|&cost| cost != FORBIDDEN))
    }

    /// Searches ask this of the starts alone, and update it from there.
    fn estimate(&self, board: &u64) -> Result<u16, Halt> {
        let start = self.starts.iter().position(|start| start == board).ok_or(Halt::Unfit)?;
        Ok(self.start_estimates[start])
    }

    #[inline(always)]
    fn estimate_after(&self, parent: &Entry<Self>, &via: &u32, child: &u64) -> Result<u16, Halt> {
        let slide = self.lookup(parent.state, via);
        let h = parent.h.wrapping_add(slide.change_in_h);
        Ok(slide.line.map_or(h, |line| h.wrapping_add(self.change_in_conflicts(line, parent.state, *child))))
    }

    fn exact_state(&self, board: &u64) -> State {
        State::Board((0..self.cells).map(|place| (board >> (4 * place) & 15) as u8).collect())
    }

    fn exact_cost(&self, cost: u16) -> Number {
        self.scale.number(cost.into())
    }
}

impl Walkable for FastPuzzle {
    type Index = FxHashMap<u64, u32>;
}

impl Reversible for FastPuzzle {
    #[inline(always)]
    fn number(board: &u64) -> u64 {
        *board
    }

    #[inline(always)]
    fn origin(&self, board: &u64, via: u32) -> u64 {
        Self::slid(*board, self.offsets[via as usize % 4].wrapping_neg())
    }
}
