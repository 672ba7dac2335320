//! Landlock, by which a process gives up every file but those that it lists.

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use crate::grade::programs::confinement::readable::SHARED_MEMORY;
use crate::grade::programs::confinement::request::LaunchRequest;

/// That of Linux 5.13.
const NEEDED: ABI = ABI::V1;
/// Linux 6.2 has all the rights to files that matter here.
const FOR_FILES: ABI = ABI::V3;
/// From Linux 6.12, signals stay inside too.
const FOR_SIGNALS: ABI = ABI::V6;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

pub fn restrict(request: &LaunchRequest) -> Result<(), RulesetError> {
    let of_file = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let of_own_folder = AccessFs::from_all(FOR_FILES) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let shared_memory = request.has_shared_memory.then_some(SHARED_MEMORY);
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(NEEDED))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(FOR_FILES))?
        .scope(Scope::from_all(FOR_SIGNALS))?
        .create()?
        .add_rules(path_beneath_rules(&request.readable, AccessFs::from_read(FOR_FILES)))?
        .add_rules(path_beneath_rules(&request.listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(DEVICES, of_file))?
        .add_rules(path_beneath_rules(shared_memory, of_file | AccessFs::MakeReg | AccessFs::RemoveFile))?
        .add_rules(path_beneath_rules(&request.writable, of_own_folder))?
        .restrict_self()
        .map(drop)
}

/// Before Linux 6.2, Landlock lets a process empty any file of its user's.
pub fn covers_truncation() -> bool {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(AccessFs::Truncate).is_ok()
}
