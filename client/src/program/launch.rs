//! A command line that can be started many times, each time with a folder of its own.

use super::capture::LIMIT;
use crate::sys::Access;
use crate::sys::interrupt::ScratchFolder;
use crate::sys::pipes::Pipes;
use crate::sys::process::ProcessTree;
use crate::sys::toolchain::KEPT_VARIABLES;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, FileTimes};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

const INPUT: &str = ".input";
const OUTPUT: &str = ".output";
/// What a file counts for at least, which bounds their number.
const SMALLEST_FILE: u64 = 64 << 10;

#[derive(Clone, Default)]
pub struct Launch {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub variables: Vec<(&'static str, OsString)>,
    /// Where it runs. Otherwise a confined one runs in its workspace, and any other where we do.
    pub folder: Option<PathBuf>,
    /// What it may touch besides its workspace, if it is confined.
    pub access: Option<Access>,
    /// Whether `OUTPUT_PATH` names a file for the answer, as on HackerRank.
    pub has_output_file: bool,
    /// Whether `PUZZLE_INPUT` names the input, since standard input is for requests.
    pub is_server: bool,
}

impl Launch {
    pub fn new(program: impl Into<OsString>) -> Self {
        Self { program: program.into(), ..Self::default() }
    }

    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().into()));
        self
    }

    /// Adds the words of `flags`.
    pub fn flags(self, flags: &str) -> Self {
        self.args(flags.split_whitespace())
    }

    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub fn spawn(&self, workspace: &Workspace, stdin: Stdio) -> io::Result<(ProcessTree, Pipes)> {
        let private = workspace.folder.path();
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdin(stdin);
        let mut access = self.access.clone();
        if let Some(access) = &mut access {
            access.writable.push(private.into());
            let kept = KEPT_VARIABLES.split(' ');
            command.current_dir(private).env_clear().env("LANG", "C.UTF-8");
            command.envs(kept.filter_map(|name| Some((name, std::env::var_os(name)?))));
            command.envs(["HOME", "TMPDIR", "TMP", "TEMP"].map(|name| (name, private)));
        } else {
            let names = std::env::vars_os().map(|(name, _)| name);
            for name in names.filter(|name| name.as_encoded_bytes().starts_with(b"PUZZLE_")) {
                command.env_remove(name);
            }
        }
        if let Some(folder) = &self.folder {
            // A compiler that is killed leaves its temporary files behind.
            command.current_dir(folder).env("TMPDIR", private);
        }
        if self.has_output_file {
            command.env("OUTPUT_PATH", private.join(OUTPUT));
        }
        if self.is_server {
            command.env("PUZZLE_INPUT", workspace.input_path());
        }
        command.envs(self.variables.iter().cloned());
        ProcessTree::spawn(command, access.as_ref())
    }
}

/// The private folder of one process, with its input. That is a file, as on a judge, so it may be
/// read in any way.
pub struct Workspace {
    pub input: File,
    folder: ScratchFolder,
}

impl Workspace {
    pub fn new(input: &str) -> io::Result<Self> {
        let folder = ScratchFolder::new()?;
        let mut workspace = Self { input: File::create_new(folder.path().join(INPUT))?, folder };
        workspace.set_input(input)?;
        _ = workspace.input.set_times(FileTimes::new().set_accessed(long_ago()));
        Ok(workspace)
    }

    fn input_path(&self) -> PathBuf {
        self.folder.path().join(INPUT)
    }

    pub fn set_input(&mut self, text: &str) -> io::Result<()> {
        self.input.rewind()?;
        self.input.write_all(text.as_bytes())?;
        self.input.set_len(text.len() as u64)?;
        self.input.rewind()
    }

    /// A program that maps the file, or opens it again as `/dev/stdin`, moves only the access time.
    pub fn shows_reading(&self) -> bool {
        let accessed = self.input.metadata().and_then(|file| file.accessed());
        (&self.input).stream_position().is_ok_and(|position| position > 0)
            || accessed.is_ok_and(|time| time != long_ago())
    }

    /// Whether the files that were written hold more than `limit` bytes, or cannot be measured.
    pub fn holds_more_than(&self, limit: usize) -> bool {
        let entries = WalkDir::new(self.folder.path()).min_depth(1).into_iter();
        let (input, mut total) = (self.input_path(), 0);
        let files = entries.filter_entry(|it| it.path() != input || it.file_type().is_dir());
        files.map(|entry| entry?.metadata()).any(|file| match file {
            Ok(file) => {
                total += file.len().max(SMALLEST_FILE);
                total > limit as u64
            }
            Err(error) => error.io_error().map(io::Error::kind) != Some(ErrorKind::NotFound),
        })
    }

    /// What was written to `OUTPUT_PATH`, if anything. The file is then gone.
    pub fn take_output(&self) -> Option<Vec<u8>> {
        let (path, mut bytes) = (self.folder.path().join(OUTPUT), Vec::new());
        File::open(&path).ok()?.take(LIMIT as u64).read_to_end(&mut bytes).ok()?;
        _ = fs::remove_file(path);
        (!bytes.is_empty()).then_some(bytes)
    }
}

/// An access time from before a file was written, which the system renews at the next read.
fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}
