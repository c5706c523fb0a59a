//! A program that does what its arguments say, in order: `misbehave print 4 exit 3`. The tests build
//! it with `rustc`. In a TEXT, `\n` is a newline and `\xFF` is a byte.
//!
//! | Action | Does |
//! |---|---|
//! | `print TEXT`, `complain TEXT` | writes to standard output, or standard error |
//! | `write FILE TEXT`, `output TEXT` | writes to a file, or the one at `OUTPUT_PATH` |
//! | `echo` | copies standard input to standard output |
//! | `flood`, `flood-errors`, `flood-output` | writes without end |
//! | `exit CODE`, `abort`, `hang` | ends, or never does |
//! | `spin`, `doze` | works without end, or now and then |
//! | `close` | closes both outputs (Unix only) |
//! | `allocate MIB`, `recurse MIB` | fills that much of the heap, or the stack |
//! | `lock FILE` | holds a lock on the file until it dies, and then creates `FILE.held` |
//! | `await FILE` | waits until the file exists |
//! | `once FILE ... end` | does the actions between only if it is the first to create the file |
//! | `if-input TEXT ... end` | does them only if standard input holds the text |
//! | `spawn ... end` | does them in a child, and does not wait |
//! | `run PROGRAM ARG... end` | runs a program on standard input, and waits |

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Write};
use std::process::{self, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, thread};

static INPUT: LazyLock<String> = LazyLock::new(|| io::read_to_string(io::stdin()).unwrap());

fn unescape(text: &str) -> Vec<u8> {
    let text = text.replace(r"\n", "\n");
    let mut parts = text.split(r"\x");
    let mut bytes = Vec::from(parts.next().unwrap());
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(&part.as_bytes()[2..]);
    }
    bytes
}

fn flood(mut output: impl Write) -> io::Result<()> {
    loop {
        output.write_all(&[b'y'; 1 << 16])?;
    }
}

fn recurse(blocks: usize) -> u8 {
    let mut block = [1; 1 << 16];
    black_box(&mut block);
    if blocks == 0 { 0 } else { recurse(blocks - 1) ^ black_box(&block)[0] }
}

#[cfg(unix)]
fn close_outputs() {
    use std::os::fd::{FromRawFd, OwnedFd};
    // SAFETY: nothing uses the two descriptors after this.
    drop(unsafe { [OwnedFd::from_raw_fd(1), OwnedFd::from_raw_fd(2)] });
}

fn act(words: Vec<String>) -> io::Result<()> {
    let mut words = words.into_iter();
    while let Some(action) = words.next() {
        let takes_a_block = matches!(&*action, "once" | "if-input" | "spawn" | "run");
        let mut block: Vec<_> = match takes_a_block {
            true => words.by_ref().take_while(|word| word != "end").collect(),
            false => Vec::new(),
        };
        let mut word = || words.next().unwrap();
        match &*action {
            "print" => io::stdout().write_all(&unescape(&word()))?,
            "complain" => io::stderr().write_all(&unescape(&word()))?,
            "write" => fs::write(word(), unescape(&word()))?,
            "output" => fs::write(env::var_os("OUTPUT_PATH").unwrap(), unescape(&word()))?,
            "echo" => print!("{}", *INPUT),
            "flood" => flood(io::stdout())?,
            "flood-errors" => flood(io::stderr())?,
            "flood-output" => flood(File::create(env::var_os("OUTPUT_PATH").unwrap())?)?,
            "exit" => process::exit(word().parse().unwrap()),
            "abort" => process::abort(),
            "hang" => thread::sleep(Duration::from_secs(600)),
            "spin" => loop {
                std::hint::spin_loop();
            },
            "doze" => loop {
                thread::sleep(Duration::from_millis(50));
            },
            #[cfg(unix)]
            "close" => close_outputs(),
            "allocate" => {
                black_box(vec![1u8; word().parse::<usize>().unwrap() << 20].leak());
            }
            "recurse" => _ = recurse(word().parse::<usize>().unwrap() << 4),
            "lock" => {
                let path = word();
                Box::leak(Box::new(File::create(&path)?)).lock()?;
                fs::write(path + ".held", process::id().to_string())?;
            }
            "await" => {
                let path = word();
                while !fs::exists(&path)? {
                    thread::sleep(Duration::from_millis(5));
                }
            }
            "once" if File::create_new(block.remove(0)).is_ok() => act(block)?,
            "if-input" if INPUT.contains(&block.remove(0).replace(r"\n", "\n")) => act(block)?,
            "once" | "if-input" => {}
            "spawn" => _ = Command::new(env::current_exe()?).args(block).spawn()?,
            "run" => {
                let mut command = Command::new(&block[0]);
                let mut child = command.args(&block[1..]).stdin(Stdio::piped()).spawn()?;
                _ = child.stdin.take().unwrap().write_all(INPUT.as_bytes());
                child.wait()?;
            }
            _ => panic!("unknown action {action}"),
        }
        io::stdout().flush()?;
    }
    Ok(())
}

fn main() -> io::Result<()> {
    act(env::args().skip(1).collect())
}
