//! What compilers, sanitizers and runtimes say about a program.

/// A compiler's warning or a sanitizer's report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// As the user names it.
    pub file: String,
    pub line: u32,
    pub message: String,
}

impl Finding {
    /// `message`, at the first `FILE:LINE` in `text` that is in one of `files`.
    pub fn placed(message: &str, text: &str, files: &[String]) -> Option<Self> {
        let in_line = |line: &str| {
            files.iter().find_map(|file| {
                let (_, after) = line.split_once(&format!("{file}:"))?;
                let line = after.split(|symbol: char| !symbol.is_ascii_digit()).next()?;
                Some(Self { file: file.clone(), line: line.parse().ok()?, message: message.into() })
            })
        };
        text.lines().find_map(in_line)
    }

    pub(super) fn warnings(compiler_output: &str, files: &[String]) -> Vec<Self> {
        let warning = |line: &str| {
            let signs = [": warning: ", ": SyntaxWarning: "];
            let (place, message) = signs.iter().find_map(|sign| line.split_once(sign))?;
            Self::placed(message, place, files)
        };
        let mut warnings: Vec<_> = compiler_output.lines().filter_map(warning).collect();
        warnings.dedup();
        warnings
    }

    /// The first report of a sanitizer, with the innermost line of the user's own on its stack.
    pub(super) fn sanitizer_report(stderr: &str, files: &[String]) -> Option<Self> {
        let signs = [": runtime error: ", "ERROR: AddressSanitizer: ", "Assertion '"];
        let (at, sign) = signs.iter().filter_map(|sign| Some((stderr.find(sign)?, sign))).min()?;
        let headline = stderr[at + sign.len()..].lines().next()?;
        // Addresses differ from run to run.
        let message = headline.split(" on ").next()?.split(" 0x").next()?;
        let kind = if sign.starts_with("Assertion") { "assertion '" } else { "" };
        let line_start = stderr[..at].rfind('\n').unwrap_or(0);
        Self::placed(&format!("{kind}{message}"), &stderr[line_start..], files)
    }
}

/// The memory that a program has used up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Stack,
    Heap,
}

pub fn exhausted(stderr: &str) -> Option<Exhausted> {
    const SIGNS: [(&str, Exhausted); 9] = [
        ("RecursionError", Exhausted::Stack),
        ("StackOverflowError", Exhausted::Stack),
        ("Maximum call stack size", Exhausted::Stack),
        ("stack overflow", Exhausted::Stack),
        ("stack-overflow", Exhausted::Stack),
        ("MemoryError", Exhausted::Heap),
        ("heap out of memory", Exhausted::Heap),
        ("std::bad_alloc", Exhausted::Heap),
        ("memory allocation of", Exhausted::Heap),
    ];
    SIGNS.into_iter().find(|(sign, _)| stderr.contains(sign)).map(|(_, exhausted)| exhausted)
}

/// What a confined program was not allowed to do, with the line in which it complains of that.
pub fn refusal(stderr: &str) -> Option<String> {
    const SIGNS: [(&[&str], &str); 3] = [
        (&["network is down", "enetdown"], "open a connection"),
        (&["permission denied", "accessdenied"], "touch a file that is not its own"),
        (&["not permitted", "eperm:"], "reach another process, or change a file's attributes"),
    ];
    stderr.lines().find_map(|line| {
        let plain = line.to_ascii_lowercase();
        let (_, deed) = SIGNS.iter().find(|(signs, _)| signs.iter().any(|s| plain.contains(s)))?;
        Some(format!("without --trust it may not {deed} ({})", line.trim()))
    })
}
