//! The pictures of `show`: fitted and coloured on a terminal, and whole anywhere else.

use super::printer::Page;
use super::record::RecordWriter;
use super::{HAS_COLOUR, play};
use crate::exit::Exit;
use crate::message::Message;
use crate::pipeline::{Part, Solved};
use puzzled_puzzles::internal::SearchMemory;
use puzzled_puzzles::{Failure, Judge, Picture, Play};
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

/// For a terminal that does not tell its size.
const USUAL_WIDTH: usize = 80;

pub struct ShowRenderer {
    pub is_json: bool,
    pub prints_text: bool,
    pub keeps_pictures: bool,
    /// The moves of `--play`.
    pub play: Option<String>,
    pub memory: Arc<SearchMemory>,
}

impl ShowRenderer {
    pub fn render(&self, part: &Part) -> (Page, Vec<Picture>) {
        let size =
            || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
        let width = io::stdout().is_terminal().then(|| size().unwrap_or(USUAL_WIDTH));
        let mut pictures = Vec::new();
        let page = Page::of(part, |page, cases| {
            page.say_failures(&part.input, cases);
            let source = part.input.name();
            let mut records = self.is_json.then(|| RecordWriter::new(&source));
            for (case, solved) in cases.with_boards() {
                let shown = cases.judge.zip(solved).map(|(judge, it)| self.show(judge, &it));
                let shown = shown.transpose().map_err(|it| page.say(case.error(&part.input, &it)));
                let (picture, play) = shown.ok().flatten().unwrap_or_default();
                if let Some(records) = &mut records {
                    records.push_open(&mut page.out, &case);
                    let play = play.as_ref().map(|it| format!(r#","play":{}"#, play::in_json(it)));
                    _ = writeln!(page.out, "{}}}", play.unwrap_or_default());
                }
                if let Some(number) = play.as_ref().and_then(|play| play.illegal_move) {
                    let message =
                        Message::error(Exit::Verdict, format!("move {number} is illegal"));
                    page.say(message.at(part.input.label(), Some(case.line)));
                }
                let Some(picture) = picture else { continue };
                if self.prints_text {
                    let gap = if page.out.is_empty() { "" } else { "\n" };
                    // A vector takes every write.
                    _ = match width {
                        Some(width) => {
                            write!(page.out, "{gap}{}", picture.for_terminal(width, *HAS_COLOUR))
                        }
                        None => write!(page.out, "{gap}{picture}"),
                    };
                    page.out.extend(play.iter().flat_map(|it| play::in_words(it).into_bytes()));
                }
                pictures.extend(self.keeps_pictures.then_some(picture));
            }
        });
        (page, pictures)
    }

    /// The picture, if one is wanted, and the game of `--play`.
    fn show(
        &self,
        judge: Judge,
        solved: &Solved,
    ) -> Result<(Option<Picture>, Option<Play>), Failure> {
        let (board, share) = (&solved.board, self.memory.share());
        let play = self.play.as_ref().map(|moves| judge.play(board, moves, share.limits()));
        let picture = (self.prints_text || self.keeps_pictures).then(|| match &self.play {
            Some(moves) => judge.draw_game(board, moves),
            None => judge.draw_solution(board, solved.route.as_deref(), share.limits()),
        });
        Ok((picture.transpose()?, play.transpose()?))
    }
}
