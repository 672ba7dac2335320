//! A seccomp filter for the ways out that do not go through a file's path: sockets above all.

use std::collections::BTreeMap;

use nix::libc;
use seccompiler::{
    BpfProgram, Error, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// `io_uring` can make sockets too. The others leave things in the kernel that outlast the run.
const REFUSED: [libc::c_long; 9] = [
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
];
/// The bits of a socket's type that are no flags.
const SOCKET_TYPE: i32 = 0xf;

/// The calls that are refused: always if they have no rules, and otherwise where one of those matches.
type DeniedCalls = BTreeMap<libc::c_long, Vec<SeccompRule>>;

pub fn filter(refuses_truncation: bool) -> Result<(), Error> {
    let mut calls: DeniedCalls = REFUSED.into_iter().map(|call| (call, Vec::new())).collect();
    // A pair of datagram sockets could send to any address. A pair of streams is no more than a pipe.
    let datagrams = [libc::SOCK_DGRAM, libc::SOCK_RAW].map(|kind| bits_are(1, SOCKET_TYPE, kind));
    let not_local = rule(0, SeccompCmpOp::Ne, libc::AF_UNIX);
    calls.insert(libc::SYS_socketpair, datagrams.into_iter().chain([not_local]).collect::<Result<_, _>>()?);
    if refuses_truncation {
        refuse_truncation(&mut calls)?;
    }
    if cfg!(target_arch = "x86_64") {
        // Each call has a second number there, for programs with 32-bit pointers.
        calls.extend(calls.clone().into_iter().map(|(call, rules)| (call | 0x4000_0000, rules)));
    }
    let (denied, processor) = (SeccompAction::Errno(libc::EACCES as u32), std::env::consts::ARCH.try_into()?);
    let program: BpfProgram = SeccompFilter::new(calls, SeccompAction::Allow, denied, processor)?.try_into()?;
    seccompiler::apply_filter(&program)
}

/// Refuses each way to empty a file without opening it for writing, which is what an old Landlock checks.
fn refuse_truncation(calls: &mut DeniedCalls) -> Result<(), Error> {
    let without_writing = |flags_argument: u8| -> Result<Vec<SeccompRule>, Error> {
        let mask = libc::O_TRUNC | libc::O_ACCMODE;
        [libc::O_RDONLY, libc::O_ACCMODE]
            .map(|mode| bits_are(flags_argument, mask, libc::O_TRUNC | mode))
            .into_iter()
            .collect()
    };
    calls.extend([(libc::SYS_truncate, Vec::new()), (libc::SYS_openat2, Vec::new())]);
    calls.insert(libc::SYS_openat, without_writing(2)?);
    #[cfg(target_arch = "x86_64")]
    calls.insert(libc::SYS_open, without_writing(1)?);
    Ok(())
}

fn bits_are(argument: u8, mask: i32, value: i32) -> Result<SeccompRule, Error> {
    rule(argument, SeccompCmpOp::MaskedEq(mask as u64), value)
}

fn rule(argument: u8, comparison: SeccompCmpOp, value: i32) -> Result<SeccompRule, Error> {
    Ok(SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value as u64)?])?)
}
