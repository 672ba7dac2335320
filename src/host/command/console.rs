//! Standard output and standard error, with colour and progress where they are terminals.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::abort::Abort;
use crate::base::source::Diagnostic;
use crate::check::evaluate::Progress;
use crate::check::report::{Palette, render};

const QUIET_TIME: Duration = Duration::from_secs(1);

/// The console is where a command prints. It keeps the progress line out of the way of the text.
pub struct Console {
    pub palette: Palette,
    error_palette: Palette,
    /// Hidden until work has taken `QUIET_TIME`.
    bar: ProgressBar,
}

impl Console {
    /// Unless `has_colour` says, each stream has colour if it is a terminal that wants it.
    pub fn new(has_colour: Option<bool>) -> Self {
        let palette = |usual| Palette { has_colour: has_colour.unwrap_or(usual != anstream::ColorChoice::Never) };
        Self {
            palette: palette(anstream::AutoStream::choice(&io::stdout())),
            error_palette: palette(anstream::AutoStream::choice(&io::stderr())),
            bar: ProgressBar::hidden(),
        }
    }

    pub fn print(&self, text: &str) -> Result<(), Abort> {
        let mut output = anstream::AutoStream::always(io::stdout().lock());
        self.bar.suspend(|| output.write_all(text.as_bytes()).and_then(|()| output.flush())).map_err(Abort::Output)
    }

    /// Prints a diagnostic to standard output.
    pub fn show(&self, diagnostic: &Diagnostic) -> Result<(), Abort> {
        self.print(&(render(diagnostic, self.palette) + "\n"))
    }

    /// Prints a diagnostic to standard error.
    pub fn complain(&self, error: &Diagnostic) {
        self.print_aside(&render(error, self.error_palette));
    }

    /// Writes to standard error. If that fails, there is nowhere left to say so.
    pub fn print_aside(&self, text: &str) {
        let _ = self.bar.suspend(|| anstream::AutoStream::always(io::stderr()).write_all(text.as_bytes()));
    }

    /// Does `work`. If that takes long, a terminal shows a spinner and a count meanwhile.
    pub fn showing_progress<T>(&self, progress: &Progress, work: impl FnOnce() -> T) -> T {
        if !io::stderr().is_terminal() {
            return work();
        }
        std::thread::scope(|scope| {
            let (_working, finished) = channel::<()>();
            scope.spawn(move || self.spin(progress, &finished));
            work()
        })
    }

    /// Keeps the progress line up to date, until the sender of `finished` is dropped.
    fn spin(&self, progress: &Progress, finished: &Receiver<()>) {
        let mut pause = QUIET_TIME;
        while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            if pause == QUIET_TIME {
                let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})").expect("the template is fixed");
                self.bar.set_style(style.tick_chars("|/-\\ "));
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            let (done, total) = progress.done_and_total();
            self.bar.set_message(if total == 0 { "working".into() } else { format!("{done} of {total} done") });
            self.bar.tick();
            pause = QUIET_TIME / 8;
        }
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }
}
