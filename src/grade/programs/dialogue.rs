//! Talks with a program while it runs, under the same limits as any other.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::process::{Ending, Execution, MOST_OUTPUT, PipeReader, TimeLimit, spawn, wait_until_drained};
use crate::host::STACK_BYTES;

/// How long a program may take to end by itself, once the dialogue is over.
const TIME_TO_LEAVE: Duration = Duration::from_millis(200);

/// Our ends of a running program's standard input and output. Dropping it tells the program that the dialogue is over.
pub struct Channel<'a> {
    reader: BufReader<system::Reader>,
    writer: system::Writer,
    has_ended: &'a AtomicBool,
}

/// What came from a program in place of a line.
pub enum NoLine {
    /// It has ended, or has been ended.
    Closed,
    /// The line has more than `MOST_OUTPUT` bytes.
    TooLong,
}

impl Channel<'_> {
    pub fn send(&mut self, bytes: &[u8]) -> Result<(), NoLine> {
        self.writer.write_all(bytes).map_err(|_| NoLine::Closed)
    }

    /// Replaces `line` with the next one.
    pub fn receive(&mut self, line: &mut Vec<u8>) -> Result<(), NoLine> {
        line.clear();
        (&mut self.reader).take(MOST_OUTPUT as u64).read_until(b'\n', line).map_err(|_| NoLine::Closed)?;
        match line.last() {
            Some(b'\n') => Ok(()),
            _ if line.len() == MOST_OUTPUT => Err(NoLine::TooLong),
            _ => Err(NoLine::Closed),
        }
    }

    /// Long work that sends nothing asks this now and then.
    pub fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Relaxed)
    }
}

impl Drop for Channel<'_> {
    fn drop(&mut self) {
        system::hang_up(&self.writer);
    }
}

/// Starts a program, and has `dialogue` talk with it on another thread, while this one keeps the time.
/// All that the program prints is among the execution's `errors`.
pub fn converse<T: Send>(
    mut command: Command,
    limit: TimeLimit,
    dialogue: impl FnOnce(Channel) -> T + Send,
) -> io::Result<(Execution, T)> {
    let (reader, writer) = system::connect(&mut command)?;
    let handle = system::handle(&writer)?;
    let mut running = spawn(command)?;
    let (printed, has_ended) = (PipeReader::new(running.child.stderr().take(), true)?, AtomicBool::new(false));
    let channel = Channel { reader: BufReader::new(reader), writer, has_ended: &has_ended };
    thread::scope(|scope| {
        let talker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || dialogue(channel))?;
        let mut over_since = None;
        let ending = running.wait(&[&printed], limit, || {
            let since = talker.is_finished().then(|| *over_since.get_or_insert_with(Instant::now))?;
            (since.elapsed() > TIME_TO_LEAVE).then_some(Ending::Dismissed)
        });
        has_ended.store(true, Ordering::Relaxed);
        handle.iter().for_each(system::hang_up);
        let outcome = talker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        wait_until_drained(|| printed.is_done());
        let errors = std::mem::take(&mut *printed.bytes());
        Ok((
            Execution { ending: ending?, output: Vec::new(), errors, ignored_input: false, is_confined: false },
            outcome,
        ))
    })
}

/// A socket can be shut from another thread, even if a process that has escaped still holds its other end.
#[cfg(unix)]
mod system {
    use std::io;
    use std::net::Shutdown;
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;
    use std::process::Command;

    pub type Reader = UnixStream;
    pub type Writer = UnixStream;

    pub fn connect(command: &mut Command) -> io::Result<(Reader, Writer)> {
        let (ours, theirs) = UnixStream::pair()?;
        command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs));
        Ok((ours.try_clone()?, ours))
    }

    pub fn handle(writer: &Writer) -> io::Result<Option<Writer>> {
        writer.try_clone().map(Some)
    }

    pub fn hang_up(writer: &Writer) {
        // This fails only if the other end is gone.
        let _ = writer.shutdown(Shutdown::Both);
    }
}

/// No process escapes a job object, so pipes are closed when the program is ended.
#[cfg(not(unix))]
mod system {
    use std::io::{self, PipeReader, PipeWriter};
    use std::process::Command;

    pub type Reader = PipeReader;
    pub type Writer = PipeWriter;

    pub fn connect(command: &mut Command) -> io::Result<(Reader, Writer)> {
        let ((input, writer), (reader, output)) = (io::pipe()?, io::pipe()?);
        command.stdin(input).stdout(output);
        Ok((reader, writer))
    }

    pub fn handle(_: &Writer) -> io::Result<Option<Writer>> {
        Ok(None)
    }

    pub fn hang_up(_: &Writer) {}
}
