//! Opens one input, and hands it out in parts that any thread can read.

use super::case::{Cases, Entry, Part};
use super::options::{Pipeline, Purpose};
use super::records;
use super::stored::AnswerFiles;
use crate::input::json::{Block, Blocks};
use crate::input::judge::{self, Basis, Named};
use crate::input::{Input, Unread};
use crate::message::Message;
use parking_lot::{Condvar, Mutex};
use puzzled_puzzles::internal::{other_judge, suggestion};
use puzzled_puzzles::{self as puzzles, Item, Judge, PartBuffer, ReadError, Reader};
use std::iter;
use std::sync::Arc;

/// It may wait for the parts before it, so it must be read at once.
pub(super) struct UnreadPart {
    shared: Arc<Shared>,
    number: usize,
    /// With whether it is the last.
    text: (Text, bool),
}

enum Text {
    Read(Vec<Item>),
    InFile(puzzles::Part),
    Records(Block),
    Unread(Unread),
}

/// The texts of an input's parts, each with whether it is the last.
type Texts = Box<dyn Iterator<Item = (Text, bool)> + Send>;

/// What the parts of one input have in common.
#[derive(Default)]
struct Shared {
    input: Arc<Input>,
    /// `None` for JSON, in which each record has its own.
    judge: Option<(Judge, Basis)>,
    /// The judge that the text is for, if it fails under the one that was named.
    other_judge: Option<Judge>,
    /// The number of the part whose turn it is to take its answers.
    turn: Mutex<(usize, AnswerFiles)>,
    next_turn: Condvar,
}

/// If the input is `among_several`, one of another puzzle is left unread.
pub(super) fn parts_of(
    input: Input,
    pipeline: &Pipeline,
    among_several: bool,
) -> impl Iterator<Item = UnreadPart> + use<> {
    let mut shared = Shared { input: input.into(), ..Shared::default() };
    let texts = match (shared.open(pipeline), shared.other_judge) {
        (_, Some(other)) if among_several => only(Text::Unread(Unread::OtherPuzzle(other))),
        (texts, _) => texts.unwrap_or_else(|why| only(Text::Unread(why))),
    };
    let shared = Arc::new(shared);
    texts.zip(0..).map(move |(text, number)| UnreadPart { shared: shared.clone(), number, text })
}

fn error_of(item: &mut Item) -> Option<&mut ReadError> {
    if let Item::Invalid { error, .. } | Item::Fault(error) = item { Some(error) } else { None }
}

fn only(text: Text) -> Texts {
    Box::new(iter::once((text, true)))
}

/// A stream's end shows only after its last text, so an empty one follows.
fn closed(texts: impl Iterator<Item = Text> + Send + 'static) -> Texts {
    Box::new(texts.map(|text| (text, false)).chain(only(Text::Read(Vec::new()))))
}

impl Shared {
    fn open(&mut self, pipeline: &Pipeline) -> Result<Texts, Unread> {
        let (input, answers) = (&self.input, &mut self.turn.get_mut().1);
        let (mut opened, layout) = input.contents(pipeline.reads_documents)?;
        if pipeline.purpose != Purpose::Solve {
            *answers = AnswerFiles::open(input);
        }
        let refuse = |cause: &str| Unread::Error(input.error(cause));
        if let Some(layout) = layout {
            return Ok(closed(Blocks::of(opened, layout, pipeline.part_bytes).map(Text::Records)));
        } else if pipeline.is_strict && opened.had_byte_order_mark {
            return Err(refuse(
                "this is not the judge's layout: the file starts with a byte-order mark",
            ));
        }
        let decision = judge::of_opened(pipeline.named, input, &mut opened, answers.first());
        let (judge, _) = *self.judge.insert(decision.map_err(|cause| refuse(&cause))?);

        let (head, is_whole) = (&opened.head[..], opened.is_whole());
        let other =
            || other_judge(judge, head, is_whole).filter(|_| pipeline.named != Named::Nothing);
        if is_whole {
            let mut items: Vec<_> = pipeline.configure(Reader::new(judge, head)).collect();
            self.other_judge = items.iter_mut().find_map(error_of).and_then(|_| other());
            return Ok(only(Text::Read(items)));
        }
        self.other_judge = other().filter(|_| judge::has_error(judge, judge::complete_lines(head)));
        let Some(slice) = opened.slice else {
            let reader = pipeline.configure(Reader::from_read(judge, opened));
            return Ok(closed(reader.map(|item| Text::Read(vec![item]))));
        };
        let length = slice.1.end - slice.1.start;
        let reader = pipeline.configure(Reader::new(judge, &[]));
        Ok(closed(reader.into_parts(Arc::new(slice), length).map(Text::InFile)))
    }

    fn entries_of(&self, mut items: Vec<Item>, number: usize) -> Vec<Entry> {
        let Some((judge, basis)) = self.judge else { return Vec::new() };
        if let Some(other) = self.other_judge.filter(|_| number == 0)
            && let Some(error) = items.iter_mut().find_map(error_of)
        {
            error.failure.message += &format!(" ({})", suggestion(other));
        }
        let entry = |item| match item {
            Item::Boards(batch) => Some(Entry::Cases(Cases::of(judge, basis, Some(batch)))),
            Item::Invalid { line, error, .. } => {
                Some(Entry::Cases(Cases::unreadable(judge, line, error)))
            }
            other => Message::about_source(other, self.input.label()).map(Entry::Message),
        };
        items.into_iter().filter_map(entry).collect()
    }
}

impl UnreadPart {
    pub(super) fn read(self, pipeline: &Pipeline, buffer: &mut PartBuffer) -> Part {
        let Self { shared, number, text: (text, is_last) } = self;
        let input = shared.input.clone();
        let mut part = Part { input, end: is_last.then_some(Ok(())), ..Part::default() };
        part.entries = match text {
            Text::Read(items) => shared.entries_of(items, number),
            Text::InFile(text) => shared.entries_of(text.read(buffer), number),
            Text::Records(block) => records::entries_of(&block, &shared.input, pipeline),
            Text::Unread(why) => return Part { end: Some(Err(why)), ..part },
        };
        match shared.judge {
            Some((judge, Basis::Path)) if !judge.is_default() => part.judge_from_path = Some(judge),
            Some((_, Basis::Guess)) => part.is_provisional = part.input.size.is_some(),
            _ => {}
        }
        let mut turn = shared.turn.lock();
        shared.next_turn.wait_while(&mut turn, |(current, _)| *current != number);
        turn.1.hand_out(&mut part, number == 0);
        turn.0 += 1;
        shared.next_turn.notify_all();
        part
    }
}
