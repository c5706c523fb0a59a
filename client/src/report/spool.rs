//! Output that has to wait, in memory while it is small, and then in a nameless temporary file.

use std::io::{self, Seek, Write};
use tempfile::SpooledTempFile;

const IN_MEMORY: usize = 1 << 20;

/// The first error is kept until the bytes are wanted.
pub(super) struct Spool(io::Result<SpooledTempFile>);

impl Default for Spool {
    fn default() -> Self {
        Self(Ok(SpooledTempFile::new(IN_MEMORY)))
    }
}

impl Spool {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.write(|file| file.write_all(bytes));
    }

    pub(super) fn append(&mut self, more: Self) {
        self.write(|file| io::copy(&mut more.rewound()?, file).map(drop));
    }

    fn write(&mut self, step: impl FnOnce(&mut SpooledTempFile) -> io::Result<()>) {
        if let Ok(Err(error)) = self.0.as_mut().map(step) {
            self.0 = Err(error);
        }
    }

    pub(super) fn rewound(self) -> io::Result<SpooledTempFile> {
        self.0.and_then(|mut file| file.rewind().map(|()| file))
    }
}
