//! Runs a program that may misbehave, and leaves nothing of it behind.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::cpu_usage::CpuUsage;
use super::retry::{Retries, Timeout};
use super::signals::is_stopped;

pub const MOST_OUTPUT: usize = 8 << 20;
/// In bytes, of any file that a confined program writes.
pub const LARGEST_FILE: u64 = 256 << 20;
/// Of standard error, only so much of the beginning and of the end is kept.
const MOST_ERRORS: usize = 16 << 10;
/// How long a pipe may stay open after its program has ended.
const GRACE: Duration = Duration::from_secs(1);
/// Between two looks at a program.
const SHORTEST_PAUSE: Duration = Duration::from_micros(30);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
/// A program that timed out with less than this share of the processor is tried again.
const FAIR_SHARE: f64 = 0.9;
/// A retry that is still waiting for the processor may take so many times the timeout.
const MOST_TIMEOUTS: u32 = 10;
/// Every process of a run inherits this variable, by which those that leave its group are found.
const MARKER: &str = "SCN_GRADE_RUN";

/// The time that one start of a program may take.
#[derive(Clone, Copy)]
pub struct TimeLimit<'a> {
    pub timeout: Duration,
    /// Of the whole submission.
    pub deadline: Option<Instant>,
    pub retries: &'a Retries,
}

impl TimeLimit<'_> {
    pub fn is_past_deadline(&self) -> bool {
        let moved = self.deadline.and_then(|deadline| deadline.checked_add(self.retries.excused()));
        !self.retries.is_retrying() && moved.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// `None` if a program that has run for `elapsed` may go on. `usage` is what it had at the last look.
    fn timeout_of(&self, group: u32, elapsed: Duration, usage: &mut CpuUsage) -> Option<Timeout> {
        if elapsed <= self.timeout {
            return None;
        }
        let before = std::mem::replace(usage, CpuUsage::of_group(group));
        let is_working = usage.is_runnable || usage.time > before.time;
        let has_time_left = usage.time < self.timeout && elapsed < self.timeout.saturating_mul(MOST_TIMEOUTS);
        if self.retries.is_retrying() && is_working && has_time_left {
            None
        } else if usage.time.as_secs_f64() < FAIR_SHARE * self.timeout.as_secs_f64() {
            Some(Timeout::Starved)
        } else {
            Some(Timeout::Served)
        }
    }
}

/// The way in which a program's execution ended.
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// It was running at the deadline.
    Late,
    /// It wrote more than `MOST_OUTPUT`.
    Flooded,
    /// It ended, but something that it started kept its output open.
    LeftRunning(ExitStatus),
    /// It was running when a signal came.
    Stopped,
    /// It was ended, as there was nothing more to ask it.
    Dismissed,
}

/// The record of one start of a program: how it ended, and what it printed.
pub struct Execution {
    pub ending: Ending,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    /// Some of its input could not be written, as it was not reading.
    pub ignored_input: bool,
    pub is_confined: bool,
}

/// The bytes that a thread has read from a pipe so far. The thread may outlive us, if an escaped process holds the
/// pipe.
pub(super) struct PipeReader {
    bytes: Arc<Mutex<Vec<u8>>>,
}

impl PipeReader {
    pub fn new(pipe: Option<impl Read + Send + 'static>, keeps_only_ends: bool) -> io::Result<Self> {
        let (bytes, mut pipe) = (Arc::new(Mutex::new(Vec::new())), pipe.ok_or(io::ErrorKind::BrokenPipe)?);
        let (shared, waiter) = (bytes.clone(), thread::current());
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 16 << 10];
            while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                let mut bytes = shared.lock().unwrap_or_else(PoisonError::into_inner);
                if keeps_only_ends && bytes.len() > 2 * MOST_ERRORS {
                    let end = bytes.len() - MOST_ERRORS;
                    bytes.drain(MOST_ERRORS..end);
                }
                if bytes.len() <= MOST_OUTPUT {
                    bytes.extend(&chunk[..length]);
                }
            }
            drop(shared);
            waiter.unpark();
        })?;
        Ok(Self { bytes })
    }

    /// The thread lets go of the bytes at the end of the pipe.
    pub fn is_done(&self) -> bool {
        Arc::strong_count(&self.bytes) == 1
    }

    pub fn bytes(&self) -> std::sync::MutexGuard<'_, Vec<u8>> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A running program. Dropping this ends it, and all that it started.
pub struct Running {
    pub(super) child: Box<dyn ChildWrapper>,
    marker: String,
}

impl Drop for Running {
    fn drop(&mut self) {
        // These fail only if there is nothing left to end.
        let _ = self.child.start_kill();
        let _ = self.child.inner_mut().start_kill();
        kill_escaped(&self.marker);
        let _ = self.child.inner_mut().wait();
    }
}

/// The caller has set standard input and output.
pub fn spawn(mut command: Command) -> io::Result<Running> {
    static RUNS: AtomicU64 = AtomicU64::new(0);
    let since = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let marker = format!("{}.{since}.{}", std::process::id(), RUNS.fetch_add(1, Ordering::Relaxed));
    command.env(MARKER, &marker).stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    Ok(Running { child: command.spawn()?, marker })
}

impl Running {
    /// Waits until the program has ended and its `pipes` with it, or until it must be ended, and ends it.
    /// `other_ending` is asked at each look.
    pub(super) fn wait(
        mut self,
        pipes: &[&PipeReader],
        limit: TimeLimit,
        mut other_ending: impl FnMut() -> Option<Ending>,
    ) -> io::Result<Ending> {
        let (started, mut exit) = (Instant::now(), None);
        let (mut pause, mut usage) = (SHORTEST_PAUSE, CpuUsage::default());
        loop {
            // This goes first, as a program may end while its usage is read.
            let timeout =
                exit.is_none().then(|| limit.timeout_of(self.child.id(), started.elapsed(), &mut usage)).flatten();
            if exit.is_none() {
                // The group's own wait could take the status and lose it.
                exit = self.child.inner_mut().try_wait()?.map(|status| (status, Instant::now()));
            }
            let is_drained = pipes.iter().all(|pipe| pipe.is_done());
            match (exit, other_ending()) {
                _ if is_stopped() => return Ok(Ending::Stopped),
                (_, Some(ending)) => return Ok(ending),
                (Some((status, _)), _) if is_drained => return Ok(Ending::Exited(status)),
                (Some((status, ended)), _) if ended.elapsed() > GRACE => return Ok(Ending::LeftRunning(status)),
                (None, _) if timeout.is_some() => {
                    limit.retries.note(timeout);
                    return Ok(Ending::TimedOut);
                }
                (None, _) if limit.is_past_deadline() => return Ok(Ending::Late),
                _ => {}
            }
            // A program mostly closes its output by ending, and that cuts the long pause short.
            if pipes.iter().any(|pipe| pipe.is_done()) {
                thread::sleep(pause);
                pause = LONGEST_PAUSE.min(pause + pause / 2);
            } else {
                thread::park_timeout(LONGEST_PAUSE);
            }
        }
    }
}

/// What a program printed just before it was ended may still be in the pipes.
pub(super) fn wait_until_drained(is_drained: impl Fn() -> bool) {
    let waited = Instant::now();
    while !is_drained() && waited.elapsed() < GRACE {
        thread::sleep(Duration::from_micros(200));
    }
}

/// Starts a program, feeds it and waits for it. `output_file` is a file that it may flood.
pub fn run_to_end(
    mut command: Command,
    input: Option<String>,
    output_file: Option<&Path>,
    limit: TimeLimit,
) -> io::Result<Execution> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut running = spawn(command)?;
    let child = &mut running.child;
    let (output, errors) =
        (PipeReader::new(child.stdout().take(), false)?, PipeReader::new(child.stderr().take(), true)?);
    let pipe = child.stdin().take().zip(input);
    let feeder =
        thread::Builder::new().spawn(|| pipe.is_none_or(|(mut pipe, text)| pipe.write_all(text.as_bytes()).is_ok()))?;

    let is_too_long = |file: &Path| file.symlink_metadata().is_ok_and(|file| file.len() > MOST_OUTPUT as u64);
    let is_flooded = || output.bytes().len() > MOST_OUTPUT || output_file.is_some_and(is_too_long);
    let ending = running.wait(&[&output, &errors], limit, || is_flooded().then_some(Ending::Flooded))?;
    wait_until_drained(|| feeder.is_finished() && output.is_done() && errors.is_done());
    let ignored_input = !(feeder.is_finished() && feeder.join().unwrap_or(false));
    Ok(Execution {
        ending,
        output: std::mem::take(&mut output.bytes()),
        errors: std::mem::take(&mut errors.bytes()),
        ignored_input,
        is_confined: false,
    })
}

/// Ends the processes of one run that have left its process group.
#[cfg(target_os = "linux")]
fn kill_escaped(marker: &str) {
    use rustix::process::{Pid, Signal, kill_process};
    let variable = format!("{MARKER}={marker}");
    let escaped_pid = |entry: std::fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let environment = std::fs::read(entry.path().join("environ")).ok()?;
        environment.split(|&byte| byte == 0).any(|entry| entry == variable.as_bytes()).then_some(pid)
    };
    // A process may start another between the look and the signal.
    for _ in 0..200 {
        let escaped = std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(escaped_pid);
        if escaped.filter(|&pid| kill_process(pid, Signal::KILL).is_ok()).count() == 0 {
            return;
        }
        thread::sleep(Duration::from_millis(1));
    }
}

#[cfg(not(target_os = "linux"))]
fn kill_escaped(_: &str) {}
