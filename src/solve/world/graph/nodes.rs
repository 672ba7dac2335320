//! The names of a graph's nodes. `ş` may be one character or two, and is the same name either way.

use std::hash::BuildHasher;
use std::ops::Deref;

use compact_str::CompactString;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Short names are kept inline, so that looking one up touches less memory.
type NodeNames = IndexSet<CompactString, FxBuildHasher>;

/// The set of a graph's node names. A name's index is its node.
#[derive(Default)]
pub struct Nodes {
    /// In the order in which they are first written, and as they are first spelt.
    names: NodeNames,
    /// The nodes whose first spelling is not in Unicode's composed form (NFC), by that form.
    by_composed: FxHashMap<CompactString, u32>,
}

impl Deref for Nodes {
    type Target = NodeNames;

    fn deref(&self) -> &NodeNames {
        &self.names
    }
}

/// Whether it has only characters below the combining accents, which no normal form changes but for a few signs.
fn is_latin(name: &str) -> bool {
    name.chars().all(|c| c < '\u{300}')
}

fn composed(name: &str) -> CompactString {
    if is_nfc(name) { name.into() } else { name.nfc().collect() }
}

impl Nodes {
    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        let as_spelt = |name: &str| self.names.get_index_of(name).map(|node| node as u32);
        as_spelt(name).or_else(|| {
            let composed = (!is_latin(name) || !self.by_composed.is_empty()).then(|| composed(name))?;
            as_spelt(&composed).or_else(|| self.by_composed.get(&composed).copied())
        })
    }

    /// The node of this name, which is added if it is new.
    #[inline]
    pub fn add(&mut self, name: &str) -> u32 {
        if let Some(node) = self.find(name) {
            return node;
        }
        let node = self.names.insert_full(name.into()).0 as u32;
        if !is_latin(name) && !is_nfc(name) {
            self.by_composed.insert(composed(name), node);
        }
        node
    }

    /// The first two nodes whose names have the same [`plain_spelling`]. Single letters are meant to differ.
    pub fn lookalikes(&self) -> Option<[u32; 2]> {
        let is_plain =
            |name: &CompactString| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        if self.names.iter().all(is_plain) {
            return None;
        }
        let plain = |node: u32| plain_spelling(&self.names[node as usize]);
        let is_letter = |name: &str| name.chars().nth(1).is_none() && name.starts_with(char::is_alphabetic);
        let longer = (0..self.names.len() as u32).filter(|&node| !is_letter(&self.names[node as usize]));
        let mut hashes: Vec<(u64, u32)> = longer.map(|node| (FxBuildHasher.hash_one(plain(node)), node)).collect();
        hashes.sort_unstable();
        let pairs = hashes.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| [pair[0].1, pair[1].1]);
        pairs.filter(|&[first, second]| plain(first) == plain(second)).min()
    }
}

/// `name` without what is likely a slip: capitals, wide letters, a last full stop, and the `.0` of `7.0`.
fn plain_spelling(name: &str) -> CompactString {
    let name = name.strip_suffix(".0").or(name.strip_suffix('.')).unwrap_or(name);
    match is_latin(name) {
        true => CompactString::from_str_to_lowercase(name),
        false => name.nfkc().flat_map(char::to_lowercase).collect(),
    }
}
