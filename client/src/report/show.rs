//! The pictures of `show`: fitted and coloured on a terminal, and whole anywhere else.

use super::HAS_COLOUR;
use super::printer::{Page, Printer};
use super::record::RecordWriter;
use crate::exit::Outcome;
use crate::pipeline::{Entry, Event, Part};
use puzzled_puzzles::{Limits, Picture};
use std::io::{self, IsTerminal, Write};

/// For a terminal that does not tell its size.
const USUAL_WIDTH: usize = 80;

pub struct ShowRenderer {
    pub is_json: bool,
    pub prints_text: bool,
    pub keeps_pictures: bool,
    pub search_memory: usize,
}

impl ShowRenderer {
    pub fn render(&self, part: &Part) -> (Page, Vec<Picture>) {
        let size = || terminal_size::terminal_size_of(io::stdout());
        let width = io::stdout()
            .is_terminal()
            .then(|| size().map_or(USUAL_WIDTH, |(width, _)| width.0.into()));
        let (mut page, mut pictures) = (Page::default(), Vec::new());
        for entry in &part.entries {
            let cases = match entry {
                Entry::Cases(cases) => cases,
                Entry::Message(message) => {
                    page.say(message.clone());
                    continue;
                }
            };
            if self.is_json {
                RecordWriter::push_all(&mut page.out, &part.input.name(), cases);
            }
            page.count(cases);
            page.say_failures(&part.input, cases);
            for (case, solved) in
                cases.with_boards().take_while(|_| self.prints_text || self.keeps_pictures)
            {
                let Some((judge, solved)) = case.judge().zip(solved) else { continue };
                let limits = Limits::memory(self.search_memory);
                let drawn = judge.draw_solution(&solved.board, solved.route.as_deref(), limits);
                let Ok(picture) =
                    drawn.map_err(|failure| page.say(case.error(&part.input, &failure)))
                else {
                    continue;
                };
                if self.prints_text {
                    let gap = if page.out.is_empty() { "" } else { "\n" };
                    // A vector takes every write.
                    _ = match width {
                        Some(width) => {
                            write!(page.out, "{gap}{}", picture.for_terminal(width, *HAS_COLOUR))
                        }
                        None => write!(page.out, "{gap}{picture}"),
                    };
                }
                pictures.extend(self.keeps_pictures.then_some(picture));
            }
        }
        (page, pictures)
    }
}

/// Prints the pages in order, and gathers the pictures that were kept.
pub struct Gallery {
    pub printer: Printer,
    pub pictures: Vec<Picture>,
    /// What parts the next page from those before.
    gap: &'static str,
}

impl Gallery {
    pub fn new(printer: Printer) -> Self {
        Self { printer, pictures: Vec::new(), gap: "" }
    }

    pub fn write(&mut self, event: Event<(Page, Vec<Picture>)>) -> Outcome {
        match event {
            Event::Part((page, pictures)) => {
                if !page.out.is_empty() && !page.out.starts_with(b"{") {
                    self.printer.print(std::mem::replace(&mut self.gap, "\n").as_bytes())?;
                }
                self.pictures.extend(pictures);
                self.printer.page(page)
            }
            Event::Message(message) => self.printer.say(message),
            Event::End(..) => Ok(()),
            Event::Pause(bytes) => self.printer.pause(bytes),
        }
    }
}
