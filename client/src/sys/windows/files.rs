//! Files and pipes.

use std::fs::File;
use std::io::{self, Cursor, IsTerminal, Read};
use std::os::windows::io::AsHandle;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;
use tempfile::NamedTempFile;

/// Standard input, without the buffer of [`io::Stdin`].
pub fn standard_input() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

/// The size of a regular file, or `None` for a pipe, console or device.
pub fn regular_size(file: &File) -> io::Result<Option<u64>> {
    // Only a file on disk is sure to have metadata.
    let is_on_disk = winapi_util::file::typ(file)?.is_disk();
    is_on_disk.then(|| Ok(file.metadata()?.len())).transpose()
}

/// A temporary file with the permissions of an ordinary new one.
pub fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
}

/// A pipe or a console. Neither can be polled, so a thread reads ahead.
pub struct Stream {
    blocks: Receiver<io::Result<Vec<u8>>>,
    /// A block that has arrived, or the error in its place.
    current: io::Result<Cursor<Vec<u8>>>,
}

impl Stream {
    pub fn new(file: File) -> Self {
        // `Stdin` gives what is typed as UTF-8, whatever the console's code page.
        let mut source: Box<dyn Read + Send> =
            if file.is_terminal() { Box::new(io::stdin()) } else { Box::new(file) };
        let (sender, blocks) = sync_channel(4);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 256 << 10];
            loop {
                let block = source.read(&mut buffer).map(|count| buffer[..count].to_vec());
                if block.as_ref().is_ok_and(Vec::is_empty) || sender.send(block).is_err() {
                    break;
                }
            }
        });
        Self { blocks, current: Ok(Cursor::default()) }
    }

    /// Whether a read would return within `wait`.
    pub fn is_readable(&mut self, wait: Duration) -> bool {
        let is_used_up = |block: &Cursor<Vec<u8>>| block.position() == block.get_ref().len() as u64;
        if self.current.as_ref().is_ok_and(is_used_up) {
            match self.blocks.recv_timeout(wait) {
                Ok(block) => self.current = block.map(Cursor::new),
                Err(error) => return error == RecvTimeoutError::Disconnected,
            }
        }
        true
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.is_readable(Duration::MAX);
        let mut block = std::mem::replace(&mut self.current, Ok(Cursor::default()))?;
        let count = block.read(buffer);
        self.current = Ok(block);
        count
    }
}
