use serde_json::Value;
use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const MONKEY: &str = "1\n5 5\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 1 1\n0 0 0 1 0\n";
pub const SNAKES: &str = "2 1\n2 60\n51 98\n61 50\n";

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Where the binaries of the whole workspace are.
pub fn binaries() -> &'static Path {
    let folder = Path::new(env!("CARGO_BIN_EXE_puzzle")).parent().unwrap();
    assert!(
        folder.join("puzzled").with_extension(std::env::consts::EXE_EXTENSION).exists(),
        "puzzled is not built: run `cargo test` for the whole workspace"
    );
    folder
}

/// Says that a test is skipped for want of something from outside. CI must have everything.
pub fn skip(missing: &str) {
    assert!(std::env::var_os("PUZZLE_TEST_NO_SKIP").is_none(), "{missing} is missing");
    // The test harness would swallow `eprintln!`.
    let notice =
        format!("skipped {}: {missing} is missing\n", std::thread::current().name().unwrap());
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
}

pub fn has(program: &str, arguments: &[&str]) -> bool {
    let is_there =
        Command::new(program).args(arguments).output().is_ok_and(|output| output.status.success());
    if !is_there {
        skip(&format!("{program} {}", arguments.join(" ")));
    }
    is_there
}

/// Whether there is a POSIX shell, for the few tests that are about one.
pub fn has_shell() -> bool {
    has("sh", &["-c", "true"])
}

/// Builds a program of `tests/programs`, and returns its path as a word for [`Sandbox::run`].
pub fn build_program(name: &str, flags: &[&str]) -> String {
    // Tests in other processes may be building or running the same program.
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let file_name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let mut rustc = Command::new("rustc");
    rustc.arg("--edition=2024").args(flags).arg("--out-dir").arg(folder.path());
    let source = root().join(format!("client/tests/programs/{name}.rs"));
    assert!(rustc.arg(source).status().unwrap().success());
    let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&file_name);
    // Windows cannot replace a program that is running, but then it is there.
    _ = fs::rename(folder.path().join(file_name), &binary);
    shlex::try_quote(binary.to_str().unwrap()).unwrap().into_owned()
}

/// A command line that does these actions, which `tests/programs/misbehave.rs` lists.
pub fn misbehave(actions: &str) -> String {
    static BINARY: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| build_program("misbehave", &[]));
    format!("{} {actions}", *BINARY)
}

/// Children inherit an ignored signal, as when the tests run under `nohup` or `&`, but not a handler.
#[cfg(unix)]
fn stop_ignoring_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTSTP};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTSTP] {
            let always = std::sync::Arc::new(true.into());
            signal_hook::flag::register_conditional_default(signal, always).unwrap();
        }
    });
}

pub fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done() {
        assert!(Instant::now() < deadline, "still waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        Self {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn with_input(mut child: Child, input: impl AsRef<[u8]>) -> Self {
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        Self::of(child)
    }

    #[track_caller]
    pub fn code(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.err.contains(part), "no `{part}` in {self:#?}");
        self
    }

    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn verdicts(&self) -> Vec<String> {
        self.json()
            .iter()
            .map(|record| record["verdict"].as_str().unwrap_or("none").into())
            .collect()
    }
}

/// An empty folder to run commands in.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        #[cfg(unix)]
        stop_ignoring_signals();
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let path = std::env::var_os("PATH").unwrap();
        let folders = [binaries().into()].into_iter().chain(std::env::split_paths(&path));
        let path = std::env::join_paths(folders).unwrap();
        command
            .current_dir(self.0.path())
            .env("PATH", path)
            .env_remove("PUZZLE_SERVER")
            .env_remove("PUZZLE_TOKEN");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Starts `puzzle` with arguments written as for a shell.
    pub fn start(&self, arguments: &str) -> Child {
        self.command("puzzle").args(shlex::split(arguments).unwrap()).spawn().unwrap()
    }

    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::with_input(self.start(arguments), input)
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, "")
    }

    /// Like `puzzle ARGUMENTS | head -1`.
    pub fn first_line_only(&self, arguments: &str) -> Ran {
        let mut child = self.start(arguments);
        let out = lines_of(&mut child).next().unwrap();
        Ran { out, ..Ran::of(child) }
    }

    /// Runs `puzzle` with one environment variable set.
    pub fn run_with(&self, variable: &str, value: &str, arguments: &str) -> Ran {
        let mut command = self.command("puzzle");
        Ran::of(
            command.env(variable, value).args(shlex::split(arguments).unwrap()).spawn().unwrap(),
        )
    }

    /// Runs a command line. Our own commands, with variables before them and `|` or `&&` between
    /// them, need no shell. For anything more, the test must first ask [`has_shell`].
    pub fn shell(&self, script: &str) -> Ran {
        let words = shlex::split(script).unwrap_or_default();
        let is_ours = |command: &[String]| {
            let program = command.iter().find(|word| !word.contains('='));
            program.and_then(|word| Path::new(word).file_stem()) == Some("puzzle".as_ref())
        };
        let is_simple = !script.contains(['$', ';', '<', '>', '(', '*', '`', '\n'])
            && !words.iter().any(|word| word == "||" || word == "&")
            && words.split(|word| word == "&&" || word == "|").all(is_ours);
        if !is_simple {
            return Ran::of(self.command("sh").args(["-c", script]).spawn().unwrap());
        }
        let mut all = Ran { code: 0, out: String::new(), err: String::new() };
        for pipeline in words.split(|word| word == "&&") {
            let mut text = String::new();
            for command in pipeline.split(|word| word == "|") {
                let variables: Vec<_> =
                    command.iter().map_while(|word| word.split_once('=')).collect();
                let (program, arguments) = command[variables.len()..].split_first().unwrap();
                let child = self.command(program).args(arguments).envs(variables).spawn().unwrap();
                let ran = Ran::with_input(child, text);
                (all.code, text) = (ran.code, ran.out);
                all.err += &ran.err;
            }
            all.out += &text;
            if all.code != 0 {
                break;
            }
        }
        all
    }
}

/// A process that is killed when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Daemon {
    pub process: Running,
    pub address: String,
    log: tempfile::NamedTempFile,
}

impl Daemon {
    pub fn start(flags: &[&str]) -> Self {
        Self::at("127.0.0.1:0", flags)
    }

    pub fn at(address: &str, flags: &[&str]) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut command = Command::new(binaries().join("puzzled"));
        let process = Running(
            command
                .args(["--listen", address])
                .args(flags)
                .env_remove("RUST_LOG")
                .stderr(log.reopen().unwrap())
                .spawn()
                .unwrap(),
        );
        let mut daemon = Self { process, address: String::new(), log };
        wait_until("the daemon logs", || daemon.log().contains('\n'));
        daemon.address =
            daemon.log().lines().next().unwrap().split_once("listening on ").unwrap().1.into();
        daemon
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }
}

#[cfg(unix)]
pub fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

pub fn lines_of(child: &mut Child) -> impl Iterator<Item = String> + use<> {
    BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap)
}

/// The most memory that a live process has had resident, in KiB.
#[cfg(target_os = "linux")]
pub fn peak_memory(child: &Child) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok())
        .unwrap()
}
