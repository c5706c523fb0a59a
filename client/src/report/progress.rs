//! A progress bar, which appears only on a terminal.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal};

#[derive(Default)]
pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn is_possible() -> bool {
        io::stderr().is_terminal()
    }

    /// With no `total` there is only the message.
    pub fn start(total: Option<u64>) -> Self {
        let template =
            if total.is_some() { "{bar:40} {percent:>3}% {msg}" } else { "{spinner} {msg}" };
        let style =
            Self::is_possible().then(|| ProgressStyle::with_template(template).ok()).flatten();
        Self(style.map(|style| ProgressBar::new(total.unwrap_or(0)).with_style(style)))
    }

    pub fn show(&self, position: u64, message: impl FnOnce() -> String) {
        if let Some(bar) = &self.0 {
            bar.set_position(position);
            bar.set_message(message());
        }
    }

    /// Runs `print` with the bar out of the way.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}
