//! A progress bar, which appears only on a terminal.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal};
use std::time::Duration;

/// Work that is over sooner than this gets no bar.
const DELAY: Duration = Duration::from_millis(100);

/// Clones share one bar, which goes when the last of them does.
#[derive(Clone, Default)]
pub struct Progress(pub(super) Option<ProgressBar>);

impl Progress {
    /// With no `total` there is only the message.
    pub fn start(total: Option<u64>) -> Self {
        let template =
            if total.is_some() { "{bar:40} {percent:>3}% {msg}" } else { "{spinner} {msg}" };
        let style = ProgressStyle::with_template(template).ok();
        let bar = |style| ProgressBar::new(total.unwrap_or(0)).with_style(style);
        Self(style.filter(|_| io::stderr().is_terminal()).map(bar))
    }

    /// With no `position`, the bar stays where it is.
    pub fn show(&self, position: impl Into<Option<u64>>, message: impl FnOnce() -> String) {
        if let Some(bar) = self.0.as_ref().filter(|bar| bar.elapsed() > DELAY) {
            position.into().inspect(|&position| bar.set_position(position));
            bar.set_message(message());
        }
    }

    /// Runs `print` with the bar out of the way.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) if bar.elapsed() > DELAY => bar.suspend(print),
            _ => print(),
        }
    }
}
