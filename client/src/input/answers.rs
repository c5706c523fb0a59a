//! Answer files.

use super::file::Input;
use crate::message::Message;
use puzzled_puzzles::Judge;
use puzzled_puzzles::internal::significant_lines;

/// The stored output for each instance of one input.
pub struct AnswerFile {
    text: String,
    /// Where each instance's output starts. It ends where the next one starts.
    starts: Vec<u32>,
    /// The file's name, if another answer file disagrees with it.
    disputed_name: Option<String>,
}

/// An input's answer file, not yet matched to its instances.
pub struct Unmatched {
    file: Input,
    text: String,
    /// One for each other answer file that says something else.
    pub warnings: Vec<Message>,
}

impl Unmatched {
    /// Reads the preferred answer file of `input`, if it has any.
    pub fn read(input: &Input) -> Result<Option<Self>, Message> {
        let mut files = input.answer_files().into_iter();
        let Some(file) = files.next() else { return Ok(None) };
        let text = file.read_text()?;
        let differs = |other: &Input| {
            other.read_text().is_ok_and(|own| !significant_lines(&own).eq(significant_lines(&text)))
        };
        let warning = |other: Input| {
            let cause =
                format!("{} differs from {}, and was not used", other.label(), file.label());
            Message::warning(cause).at(input.label(), None)
        };
        let warnings = files.filter(differs).map(warning).collect();
        Ok(Some(Self { file, text, warnings }))
    }

    /// Divides the text among the instances of `input`: a line for each, or an answer and a route
    /// for each. Where the number of `instances` is unknown, the judge's format decides.
    pub fn divide(
        self,
        judge: Judge,
        input: &Input,
        instances: Option<usize>,
    ) -> Result<AnswerFile, Message> {
        let disputed_name = (!self.warnings.is_empty()).then(|| self.file.label());
        let mut answers = AnswerFile { text: self.text, starts: vec![0], disputed_name };
        if instances.is_some_and(|count| count <= 1) {
            return Ok(answers);
        }
        answers.starts = line_starts(&answers.text);
        let lines = answers.starts.len();
        if instances.map_or(judge.prints_route(), |count| count != lines) {
            answers.join_routes(judge);
        }
        match instances {
            Some(count) if count != answers.starts.len() => Err(self.file.error(format!(
                "its {lines} lines are not the answers to the {count} instances of {}",
                input.label()
            ))),
            _ => Ok(answers),
        }
    }
}

/// Where each line that is not blank starts.
fn line_starts(text: &str) -> Vec<u32> {
    let mut starts = Vec::new();
    let mut start = 0;
    for line in text.as_bytes().split(|&byte| byte == b'\n' || byte == b'\r') {
        let is_plain = line.first().is_some_and(u8::is_ascii_graphic);
        if is_plain || !text[start..start + line.len()].trim().is_empty() {
            // An answer file is far smaller than 4 GiB.
            starts.push(start as u32);
        }
        start += line.len() + 1;
    }
    starts
}

impl AnswerFile {
    /// Makes the line after each solved board's answer part of that answer.
    fn join_routes(&mut self, judge: Judge) {
        let unsolvable = judge.answer(None);
        let mut starts = Vec::new();
        let mut line = 0;
        while let Some(answer) = self.get(line).map(str::trim) {
            starts.push(self.starts[line as usize]);
            // The route of a board that is solved where it starts is a blank line.
            let has_route = answer != unsolvable && answer != "0" && answer != "error";
            line += 1 + u64::from(has_route);
        }
        self.starts = starts;
    }

    /// The output for the instance at `index`, without trailing white space.
    #[inline]
    pub fn get(&self, index: u64) -> Option<&str> {
        let index = usize::try_from(index).ok()?;
        let start = *self.starts.get(index)? as usize;
        let end = self.starts.get(index + 1).map_or(self.text.len(), |&end| end as usize);
        Some(self.text[start..end].trim_ascii_end())
    }

    pub fn disputed_name(&self) -> Option<&str> {
        self.disputed_name.as_deref()
    }
}
