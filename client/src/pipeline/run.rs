//! Cuts the inputs into tasks, and takes each through the pipeline's steps.

use super::case::Part;
use super::grade::grade;
use super::ledger::Ledger;
use super::options::Pipeline;
use super::ordered;
use super::read::{UnreadPart, parts_of};
use super::solve::solve;
use crate::exit::Outcome;
use crate::input::{Input, Inputs, Opened};
use crate::message::Message;
use puzzled_puzzles::PartBuffer;
use std::sync::Arc;

/// What opening a file costs, as the bytes that could be read in that time.
const BYTES_FOR_OPENING: u64 = 4 << 10;

/// What a command is given to write, in input order.
pub enum Event<'a, T> {
    /// Its own rendering of a part.
    Part(T),
    /// An error, a warning or a note about a file as a whole.
    Message(Message),
    /// An input has no more parts. With it, the first objection of any.
    End(&'a Input, Option<Message>),
    /// The next event may take a while. So many files are done.
    Pause(u64),
}

type Task = Box<dyn Iterator<Item = UnreadPart> + Send>;

impl Pipeline {
    /// Reads, solves and grades `inputs`, and calls `render` on each part, on any thread. `write`
    /// gets the renderings and all else that there is to say, in input order on this thread.
    pub fn run<T: Send + 'static>(
        &self,
        inputs: Inputs,
        render: impl Fn(&mut Part) -> Outcome<T> + Send + Sync + 'static,
        mut write: impl FnMut(Event<T>) -> Outcome,
    ) -> Outcome<Ledger> {
        let Inputs { list, are_several, errors, ignored, answer_files } = inputs;
        let mut ledger = Ledger::default();
        (ledger.with_answers, ledger.skipped) = (answer_files, ignored);
        ledger.unreadable = errors.len();
        errors.into_iter().try_for_each(|error| write(Event::Message(error)))?;

        let may_wait =
            self.backend.calls_in_flight().is_some() || list.iter().any(|it| it.size.is_none());
        let render = Arc::new(render);
        let new_worker = || {
            let (pipeline, render) = (self.clone(), render.clone());
            let (mut solver, mut buffer) = (self.backend.handle(), PartBuffer::default());
            move |task: Task| -> Outcome<Vec<(T, Part)>> {
                let mut parts: Vec<_> = task.map(|it| it.read(&pipeline, &mut buffer)).collect();
                solve(&mut parts, &pipeline, &mut solver)?;
                let finish = |mut part: Part| {
                    grade(&mut part, pipeline.purpose, &mut solver)?;
                    Ok((render(&mut part)?, Part { entries: Vec::new(), ..part }))
                };
                parts.into_iter().map(finish).collect()
            }
        };

        let (mut objection, mut noted_judges, mut files_done) = (None, Vec::new(), 0);
        let tasks = self.tasks(list, are_several);
        ordered::map(tasks, (self.threads, may_wait), new_worker, |parts| {
            for (rendering, part) in parts? {
                if let Some(judge) = part.judge_from_path.filter(|it| !noted_judges.contains(it)) {
                    noted_judges.push(judge);
                    let note = format!("the path names judge {judge}, which is not the default");
                    write(Event::Message(Message::note(note).at(part.input.label(), None)))?;
                }
                write(Event::Part(rendering))?;
                objection = objection.take().or(part.objection);
                let Some(end) = part.end else { continue };
                files_done += 1;
                ledger.read += usize::from(end.is_ok());
                match end.map_err(|why| ledger.enter(&part.input, why, self.purpose)) {
                    Ok(()) => write(Event::End(&part.input, objection.take()))?,
                    Err(message) => {
                        message.into_iter().map(Event::Message).try_for_each(&mut write)?
                    }
                }
            }
            write(Event::Pause(files_done))
        })?;
        ledger.conclusion(self.purpose).into_iter().map(Event::Message).try_for_each(write)?;
        Ok(ledger)
    }

    /// Small files go whole and several at a time, and are opened by the thread that takes them.
    fn tasks(&self, inputs: Vec<Input>, are_several: bool) -> impl Iterator<Item = Task> + use<> {
        let is_small = |input: &Input| {
            input.size.is_some_and(|size| size <= Opened::SMALL_BYTES) && !input.is_compressed()
        };
        let (mut groups, mut room) = (Vec::<Vec<Input>>::new(), 0);
        for (left, input) in (0..inputs.len()).rev().zip(inputs) {
            // A few files may hold hard boards, so the last ones are still spread over the threads.
            let has_room = groups.last().is_some_and(|it| it.len() < left / (2 * self.threads));
            if room == 0 || !has_room || !is_small(&input) {
                groups.push(Vec::new());
                room = if is_small(&input) { self.part_bytes as u64 } else { 0 };
            }
            room = room.saturating_sub(input.size.unwrap_or(0) + BYTES_FOR_OPENING);
            groups.last_mut().expect("a group was added").push(input);
        }
        let pipeline = Arc::new(self.clone());
        groups.into_iter().flat_map(move |group| -> Box<dyn Iterator<Item = Task> + Send> {
            let (is_one_task, pipeline) = (is_small(&group[0]), pipeline.clone());
            let parts = group.into_iter().flat_map(move |it| parts_of(it, &pipeline, are_several));
            match is_one_task {
                true => Box::new(std::iter::once(Box::new(parts) as Task)),
                false => Box::new(parts.map(|part| Box::new(std::iter::once(part)) as Task)),
            }
        })
    }
}
