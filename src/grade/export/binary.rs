//! Whether a program file is an `scn` that runs on Gradescope's default image.

use goblin::elf::Elf;
use goblin::elf::header::EM_X86_64;
use goblin::elf::symver::VER_FLG_WEAK;

/// Ubuntu 22.04's.
const GLIBC: [u32; 2] = [2, 35];
const LOADER: &str = "/lib64/ld-linux-x86-64.so.2";
const LIBRARIES: [&str; 8] = [
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libdl.so.2",
    "libgcc_s.so.1",
    "libm.so.6",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
];
/// Every `scn` that understands what an export writes has these bytes in it.
static STAMP: &[u8] = b"scn autograder, version 1";

/// Fails, with the reason, unless `bytes` are such an `scn`.
pub fn check(bytes: &[u8]) -> Result<(), String> {
    check_any_program(bytes)?;
    // Without the box, the comparison could be compiled so that the bytes are nowhere together.
    let stamp = std::hint::black_box(STAMP);
    match bytes.windows(stamp.len()).any(|window| window[0] == stamp[0] && window == stamp) {
        true => Ok(()),
        false => Err("it is not `scn`, or one from before `scn export`".into()),
    }
}

/// The same for a compiled program that need not be `scn`.
pub fn check_any_program(bytes: &[u8]) -> Result<(), String> {
    let elf = Elf::parse(bytes).map_err(|_| "it is not a program for Linux")?;
    if elf.header.e_machine != EM_X86_64 || !elf.is_64 {
        return Err("it is not built for x86-64".into());
    } else if let Some(loader) = elf.interpreter.filter(|loader| *loader != LOADER) {
        return Err(format!("it is started by `{loader}`, which Ubuntu does not have"));
    } else if let Some(library) = elf.libraries.iter().find(|library| !LIBRARIES.contains(library)) {
        return Err(format!("it needs the library `{library}`"));
    } else if let Some([major, minor]) = needed_glibc(&elf).filter(|needed| *needed > GLIBC) {
        return Err(format!("it needs glibc {major}.{minor}, and Ubuntu 22.04 has {}.{}", GLIBC[0], GLIBC[1]));
    }
    Ok(())
}

/// The newest version of glibc that the program cannot do without.
fn needed_glibc(elf: &Elf) -> Option<[u32; 2]> {
    let mut versions = Vec::new();
    for library in elf.verneed.as_ref()? {
        let names = library
            .iter()
            .filter(|need| need.vna_flags & VER_FLG_WEAK == 0)
            .filter_map(|need| elf.dynstrtab.get_at(need.vna_name));
        versions.extend(names.filter_map(|name| {
            let mut numbers = name.strip_prefix("GLIBC_")?.split('.').map(|number| number.parse().ok());
            Some([numbers.next()??, numbers.next()??])
        }));
    }
    versions.into_iter().max()
}
