//! Prints messages, and keeps the exit code that they add up to.

use super::{paint, print_aside};
use crate::exit::{Exit, Fatal, Outcome};
use crate::message::{Message, Severity};
use crate::sys::interrupt;
use crate::wording::printable;
use clap::builder::styling::AnsiColor;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

/// Clones share one exit code.
#[derive(Clone, Default)]
pub struct Reporter {
    highest: Arc<AtomicU8>,
}

impl Reporter {
    /// Prints a message and, for an error, raises its exit code.
    pub fn say(&self, message: Message) {
        let (kind, colour) = match message.severity {
            Severity::Note => ("note", AnsiColor::Yellow),
            Severity::Warning => ("warning", AnsiColor::Yellow),
            Severity::Error(exit) => {
                self.raise(exit);
                ("error", AnsiColor::Red)
            }
        };
        let kind = paint(kind, colour);
        let line = message.line.map_or(String::new(), |line| format!(":{line}"));
        let mut text = format!("{}{line}: {kind}: {}\n", message.place, printable(&message.text));
        if let Some((line, excerpt)) = message.line.zip(message.excerpt) {
            text += &format!("  line {line} | {}\n", printable(&excerpt));
        }
        print_aside(&text);
    }

    /// Prints why some work ended early, if that needs a word.
    pub fn fail(&self, fatal: Fatal) {
        if let Fatal::Error(exit, text) = fatal {
            self.say(Message::error(exit, text));
        }
    }

    pub fn raise(&self, exit: Exit) {
        self.highest.fetch_max(exit as u8, Ordering::Relaxed);
    }

    /// Whether this code or a higher one has been raised.
    pub fn has_reached(&self, exit: Exit) -> bool {
        self.highest.load(Ordering::Relaxed) >= exit as u8
    }

    /// Reports how the command ended, and returns its exit code.
    pub fn finish(&self, outcome: Outcome) -> u8 {
        if let Err(fatal) = outcome {
            self.fail(fatal);
        }
        if interrupt::is_pending() {
            self.raise(Exit::Interrupted);
        }
        self.highest.load(Ordering::Relaxed)
    }
}
