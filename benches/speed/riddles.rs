//! Problems that are variables and declared moves alone.

use pathfinding::prelude::{astar, bfs};

use super::{Sides, through_text};

pub fn hanoi() -> Sides {
    const DISCS: u32 = 10;
    let text = "scenario \"Hanoi\" {
        state peg = [1 for disc in 1..10]
        move shift(disc in indices(peg), target in 1..4) {
          allow target != peg[disc] and peg[disc] not in peg[:disc] and target not in peg[:disc]
          next peg[disc] = target
        }
        goal when all(p == 4 for p in peg)
        search breadth_first
        expect solved
    }";
    // A state has two bits for each disc's peg, the smallest disc lowest.
    let successors = |&state: &u32| {
        let mut tops = [DISCS; 4];
        (0..DISCS).rev().for_each(|disc| tops[(state >> (2 * disc) & 3) as usize] = disc);
        let pairs = (0..16).map(|pair| (pair / 4, pair % 4)).filter(move |&(from, to)| tops[from] < tops[to]);
        pairs.map(move |(from, to)| state ^ ((from ^ to) as u32) << (2 * tops[from]))
    };
    let driver =
        move || vec![(bfs(&0, successors, |&state| state == (1 << (2 * DISCS)) - 1).unwrap().len() - 1) as f64];
    Sides::new(through_text(text.into()), driver)
}

pub fn pancakes() -> Sides {
    const COUNT: usize = 30;
    /// With the plate below them.
    type Stack = [u8; COUNT + 1];
    let (sorted, mut random): (Stack, _) = (std::array::from_fn(|place| place as u8 + 1), fastrand::Rng::with_seed(1));
    let mut stacks = [sorted; 20];
    stacks.iter_mut().for_each(|stack| random.shuffle(&mut stack[..COUNT]));
    let case =
        |(number, stack): (usize, &Stack)| format!("case \"{number}\" {{ state stack = {:?} }}\n", &stack[..COUNT]);
    let text = format!(
        "scenario \"pancakes\" {{
        move flip(i in 2..len(stack)) {{ next stack = reverse(stack[:i]) + stack[i:] }}
        goal when stack == sorted(stack)
        let plated = stack + [len(stack) + 1]
        heuristic count(abs(plated[i] - plated[i + 1]) > 1 for i in indices(stack))
        ties low h
        expect solved\n{}}}",
        stacks.iter().enumerate().map(case).collect::<String>()
    );
    let successors = |&stack: &Stack| {
        (2..=COUNT).map(move |top| {
            let mut flipped = stack;
            flipped[..top].reverse();
            (flipped, 1)
        })
    };
    let gaps = |stack: &Stack| stack.windows(2).map(|pair| u32::from(pair[0].abs_diff(pair[1]) > 1)).sum::<u32>();
    let solve = move |stack: &Stack| astar(stack, successors, gaps, |stack| *stack == sorted).unwrap().1.into();
    Sides::new(through_text(text), move || stacks.iter().map(solve).collect())
}

/// The classic layout. A block is its column, its row, its width and its height.
const BLOCKS: [[u32; 4]; 10] = [
    [1, 0, 2, 2],
    [0, 0, 1, 2],
    [3, 0, 1, 2],
    [0, 2, 1, 2],
    [3, 2, 1, 2],
    [1, 2, 2, 1],
    [1, 3, 1, 1],
    [2, 3, 1, 1],
    [0, 4, 1, 1],
    [3, 4, 1, 1],
];

pub fn klotski() -> Sides {
    let text = format!(
        "scenario \"Klotski\" {{
        state blocks = set({BLOCKS:?})
        let apart(a, b) = a[0] + a[2] <= b[0] or b[0] + b[2] <= a[0] or a[1] + a[3] <= b[1] or b[1] + b[3] <= a[1]
        move slide(block in blocks, way in [[0, -1], [1, 0], [0, 1], [-1, 0]]) {{
          let moved = [block[0] + way[0], block[1] + way[1], block[2], block[3]]
          let fits(b) = b[0] in 0..4 - b[2] and b[1] in 0..5 - b[3] and all(apart(b, other) for other in blocks - block)
          allow fits(moved)
          next blocks = blocks - block + moved
        }}
        goal when [1, 3, 2, 2] in blocks
        search breadth_first
        expect solved
    }}"
    );
    // A state has, for each of the four shapes, a bit for each cell at which such a block begins. Rows are five bits apart.
    const SHAPES: [u32; 4] = [0b1, 0b11, 0b10_0001, 0b110_0011];
    const BOARD: u32 = 0b01111_01111_01111_01111_01111;
    let mut start = [0u32; 4];
    BLOCKS
        .iter()
        .for_each(|[col, row, width, height]| start[(width + 2 * height - 3) as usize] |= 1 << (5 * row + col));
    let successors = |&state: &[u32; 4]| {
        // The blocks of a shape do not overlap, so a product has all their cells.
        let taken: u32 = state.iter().zip(SHAPES).map(|(corners, shape)| corners * shape).sum();
        let blocks = (0..4).flat_map(move |kind| {
            let rests = std::iter::successors(Some(state[kind]), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| (kind, 1u32 << rest.trailing_zeros()))
        });
        blocks.flat_map(move |(kind, corner)| {
            let free = BOARD & !taken | (corner * SHAPES[kind]);
            let moved = [corner >> 5, corner << 1, corner << 5, corner >> 1].into_iter();
            moved.filter(move |&moved| moved != 0 && moved.wrapping_mul(SHAPES[kind]) & !free == 0).map(move |moved| {
                let mut child = state;
                child[kind] ^= corner | moved;
                child
            })
        })
    };
    let driver = move || vec![(bfs(&start, successors, |state| state[3] == 1 << 16).unwrap().len() - 1) as f64];
    Sides::new(through_text(text), driver)
}

/// Eight letters are put in reverse by exchanging neighbours. They are one text, which each move cuts and joins.
pub fn letters() -> Sides {
    let text = "scenario \"letters\" {
        state row = \"abcdefgh\"
        move exchange(i in 0..6) { next row = row[:i] + row[i + 1] + row[i] + row[i + 2:] }
        goal when row == \"hgfedcba\"
        search breadth_first
        expect solved
    }";
    let successors = |&row: &[u8; 8]| {
        (0..7).map(move |first| {
            let mut exchanged = row;
            exchanged.swap(first, first + 1);
            exchanged
        })
    };
    let driver = move || vec![(bfs(b"abcdefgh", successors, |row| row == b"hgfedcba").unwrap().len() - 1) as f64];
    Sides::new(through_text(text.into()), driver)
}
