//! Hashes by which equal rules, and equal problems, are recognised.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::check::model::{CaseBatch, Protocol, Run};

/// The same in every process, as it has no random key.
pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Equal for two runs that send the same. `None` for one that sends nothing.
pub fn input_fingerprint(run: &Run, protocol: &Protocol) -> Option<u64> {
    protocol.sends_problem().then(|| CaseBatch::of_one(run, protocol).program_input().ok().map(hash))?
}
