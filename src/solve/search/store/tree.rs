//! The search tree: a node for every entry, by its link.

use crate::solve::search::traits::NONE;

const CHUNK: usize = 1 << 13;

/// The parent and the move of every entry that was added. A link is a node's index plus `first_link`.
#[derive(Default)]
pub struct SearchTree {
    /// The nodes are in chunks, so that a large tree is never copied as it grows.
    full: Vec<Vec<TreeNode>>,
    last: Vec<TreeNode>,
    /// The link of the first node.
    first_link: u32,
}

/// One entry of the tree.
#[derive(Clone, Copy)]
struct TreeNode {
    /// Where the store keeps its state.
    slot: u32,
    /// Its parent's link.
    parent: u32,
    via: u32,
}

impl SearchTree {
    /// An empty tree, whose links may go on from this one's.
    pub fn emptied(&self, continues_links: bool) -> Self {
        Self { first_link: if continues_links { self.next_link() } else { 0 }, ..Self::default() }
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.full.len() * CHUNK + self.last.len()
    }

    #[inline(always)]
    fn next_link(&self) -> u32 {
        self.first_link.wrapping_add(self.len() as u32)
    }

    /// Returns the new node's link.
    #[inline(always)]
    pub fn add(&mut self, slot: usize, parent: u32, via: u32) -> u32 {
        let link = self.next_link();
        if self.last.len() == CHUNK {
            self.full.push(std::mem::replace(&mut self.last, Vec::with_capacity(CHUNK)));
        }
        self.last.push(TreeNode { slot: slot as u32, parent, via });
        link
    }

    fn node(&self, link: u32) -> Option<TreeNode> {
        let index = Some(link.wrapping_sub(self.first_link) as usize).filter(|&index| index < self.len())?;
        Some(self.full.get(index / CHUNK).unwrap_or(&self.last)[index % CHUNK])
    }

    pub fn slot(&self, link: u32) -> usize {
        self.node(link).expect("an entry's node exists").slot as usize
    }

    /// The nodes from `link` up to its start.
    fn ancestors(&self, link: u32) -> impl Iterator<Item = TreeNode> {
        std::iter::successors(self.node(link), |child| self.node(child.parent))
    }

    /// The slot of the start that `link` comes from, and its moves from the last to the first.
    pub fn trace_back(&self, link: u32) -> (usize, Vec<u32>) {
        let start = self.ancestors(link).last().expect("an entry's node exists");
        (start.slot as usize, self.ancestors(link).map(|node| node.via).take_while(|&via| via != NONE).collect())
    }

    /// Whether `slot` is that of a node from `nearest` to `farthest` steps above `link`.
    pub fn is_above(&self, link: u32, slot: usize, nearest: usize, farthest: usize) -> bool {
        self.ancestors(link).take(farthest.saturating_add(1)).skip(nearest).any(|node| node.slot as usize == slot)
    }

    pub fn bytes(&self) -> usize {
        self.len() * size_of::<TreeNode>()
    }
}
