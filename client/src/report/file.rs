//! Files that are written whole or not at all.

use crate::exit::{Fatal, Outcome};
use crate::sys::{files, interrupt};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(super) fn cannot_write(path: &Path, error: io::Error) -> Fatal {
    // The name of the temporary file would only confuse.
    let error = error.to_string();
    let cause = error.split(" at path ").next().unwrap_or(&error);
    Fatal::bad(format!("cannot write {}: {cause}", path.display()))
}

pub fn save(path: &Path, mut contents: impl Read) -> Outcome {
    let mut write = || -> io::Result<()> {
        // A link is written through, and a device or a pipe is written to, never replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        if fs::metadata(&path).is_ok_and(|file| !file.is_file()) {
            return io::copy(&mut contents, &mut fs::File::create(path)?).map(drop);
        }
        let _deferral = interrupt::defer();
        let folder = path.parent().unwrap_or(Path::new("."));
        let mut file = files::temporary_in(folder)?;
        if let Ok(old) = fs::metadata(&path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        io::copy(&mut contents, &mut file)?;
        file.persist(path).map(drop).map_err(Into::into)
    };
    write().map_err(|error| cannot_write(path, error))
}

pub fn create_folder(folder: &Path) -> Outcome {
    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, error))
}

/// Saves `NAME.in` and `NAME.out`, and returns the path of the first.
pub fn save_case(folder: &Path, name: &str, input: &str, output: &str) -> Outcome<PathBuf> {
    let (path, _deferral) = (folder.join(format!("{name}.in")), interrupt::defer());
    // Whatever ends the process, an input is never there without its answer.
    save(&path.with_extension("out"), output.as_bytes())?;
    save(&path, input.as_bytes())?;
    Ok(path)
}
