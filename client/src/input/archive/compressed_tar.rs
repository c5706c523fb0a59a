//! Members of a compressed tar, in any order and in bounded memory.
//!
//! Such a stream can only be read forwards, but inputs are taken in natural order. So one pass
//! loads a window of the members that are due next. A large member is streamed instead. Decoders
//! are kept where they stopped, so an archive that is stored in order is decompressed only once more.

use crate::input::compression::{Compression, truncated};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

const WINDOW_BYTES: u64 = 32 << 20;
const LARGEST_LOADED: u64 = 8 << 20;
/// One for inputs, and one for a count of their instances or for their answers.
const KEPT_DECODERS: usize = 2;

/// Members by the offset at which they start.
type Window = HashMap<u64, Arc<[u8]>>;

pub struct CompressedTar {
    path: PathBuf,
    compression: Compression,
    plan: OnceLock<Plan>,
    /// The latest window, and the one before it, for threads that lag behind.
    windows: Mutex<[Window; 2]>,
    decoders: Mutex<Vec<Decoder>>,
}

/// The members to be loaded, cut into windows in the order in which they will be opened.
#[derive(Default)]
struct Plan {
    windows: Vec<Vec<Range<u64>>>,
    window_of: HashMap<u64, usize>,
}

struct Decoder {
    bytes: BufReader<Box<dyn Read + Send>>,
    position: u64,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl CompressedTar {
    pub fn new(path: PathBuf, compression: Compression) -> Self {
        Self {
            path,
            compression,
            plan: OnceLock::new(),
            windows: Mutex::default(),
            decoders: Mutex::default(),
        }
    }

    pub fn plan(&self, members: impl Iterator<Item = Range<u64>>) {
        let mut plan = Plan::default();
        let mut room = 0;
        for member in members {
            let size = member.end - member.start;
            if size > LARGEST_LOADED || plan.window_of.contains_key(&member.start) {
                continue;
            }
            if size >= room {
                plan.windows.push(Vec::new());
                room = WINDOW_BYTES;
            }
            room -= size;
            let last = plan.windows.len() - 1;
            plan.window_of.insert(member.start, last);
            plan.windows[last].push(member);
        }
        for window in &mut plan.windows {
            window.sort_by_key(|member| member.start);
        }
        self.plan.get_or_init(|| plan);
    }

    pub fn open(self: &Arc<Self>, member: Range<u64>) -> io::Result<Box<dyn Read + Send>> {
        if let Some(bytes) = self.loaded(member.start) {
            return Ok(Box::new(Cursor::new(bytes)));
        }
        let decoder = Some(self.decoder_at(member.start)?);
        Ok(Box::new(Streamed { archive: self.clone(), decoder, end: member.end }))
    }

    /// The member from its window, which is loaded first if need be.
    fn loaded(&self, start: u64) -> Option<Arc<[u8]>> {
        let plan = self.plan.get()?;
        let members = &plan.windows[*plan.window_of.get(&start)?];
        let mut windows = lock(&self.windows);
        let has_window = |window: &Window| window.contains_key(&members[0].start);
        if !windows.iter().any(has_window) {
            windows[1] = std::mem::take(&mut windows[0]);
            // A member that is lost to a fault is streamed instead, which reports the fault.
            _ = self.load(members, &mut windows[0]);
        }
        windows.iter().find_map(|window| window.get(&start).cloned())
    }

    fn load(&self, members: &[Range<u64>], window: &mut Window) -> io::Result<()> {
        let mut decoder = self.decoder_at(members[0].start)?;
        for member in members {
            decoder.skip_to(member.start)?;
            let mut bytes = vec![0; (member.end - member.start) as usize];
            decoder.read_exact(&mut bytes)?;
            window.insert(member.start, bytes.into());
        }
        self.keep(decoder);
        Ok(())
    }

    /// The nearest kept decoder that has not passed `position`, or a new one, moved up to there.
    fn decoder_at(&self, position: u64) -> io::Result<Decoder> {
        let kept = {
            let mut decoders = lock(&self.decoders);
            let usable = (0..decoders.len()).filter(|&at| decoders[at].position <= position);
            usable.max_by_key(|&at| decoders[at].position).map(|at| decoders.remove(at))
        };
        let mut decoder = match kept {
            Some(decoder) => decoder,
            None => {
                let bytes = self.compression.decoder(File::open(&self.path)?)?;
                Decoder { bytes: BufReader::with_capacity(64 << 10, bytes), position: 0 }
            }
        };
        decoder.skip_to(position)?;
        Ok(decoder)
    }

    fn keep(&self, decoder: Decoder) {
        let mut decoders = lock(&self.decoders);
        if decoders.len() == KEPT_DECODERS {
            decoders.remove(0);
        }
        decoders.push(decoder);
    }
}

impl Decoder {
    fn skip_to(&mut self, position: u64) -> io::Result<()> {
        let mut gap = (&mut self.bytes).take(position - self.position);
        self.position += io::copy(&mut gap, &mut io::sink())?;
        if self.position < position { Err(truncated()) } else { Ok(()) }
    }
}

impl Read for Decoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        if count == 0 && !buffer.is_empty() {
            return Err(truncated());
        }
        self.position += count as u64;
        Ok(count)
    }
}

/// One member, straight from a decoder.
struct Streamed {
    archive: Arc<CompressedTar>,
    /// Given back to the archive at the member's end.
    decoder: Option<Decoder>,
    end: u64,
}

impl Read for Streamed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(decoder) = &mut self.decoder else { return Ok(0) };
        let left = self.end - decoder.position;
        let count = decoder.take(left).read(buffer)?;
        if let Some(decoder) = self.decoder.take_if(|decoder| decoder.position == self.end) {
            self.archive.keep(decoder);
        }
        Ok(count)
    }
}
