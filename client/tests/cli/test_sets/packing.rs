//! Builds the trees and archives that the tests read.

use crate::support::*;
use puzzled_puzzles::Judge;
use std::io::{Cursor, Write};

/// Each file's path and bytes.
pub type Files = Vec<(String, Vec<u8>)>;

pub fn files(list: &[(&str, &str)]) -> Files {
    list.iter().map(|(name, text)| (name.to_string(), text.as_bytes().into())).collect()
}

pub fn zip(files: &Files) -> Vec<u8> {
    zip_by(files, zip::CompressionMethod::Deflated)
}

pub fn zip_by(files: &Files, method: zip::CompressionMethod) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = zip::write::SimpleFileOptions::default().compression_method(method);
        writer.start_file(name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A header that holds `name` as it is, even one that the `tar` crate would refuse.
pub fn tar_header(name: &[u8], size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name);
    header.set_size(size);
    header.set_entry_type(tar::EntryType::Regular);
    header.set_cksum();
    header
}

pub fn tar(files: &Files) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        builder.append(&tar_header(name.as_bytes(), bytes.len() as u64), &bytes[..]).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

/// Three inputs with their answers for each judge, in a folder that is named after it. The files
/// are listed in reverse order, so that an archive of them is not sorted.
pub fn all_judges(sandbox: &Sandbox) -> Files {
    let mut files = Files::new();
    for judge in Judge::all() {
        let records = sandbox.run(&format!("generate {judge} -n 3 --seed 5 --json")).code(0).json();
        for (record, number) in records.iter().zip([2, 10, 11]) {
            let text = |field: &str| record[field].as_str();
            let route = text("moves").filter(|_| judge.prints_route());
            let output: String =
                text("answer").into_iter().chain(route).flat_map(|line| [line, "\n"]).collect();
            files.push((format!("boj-{judge}/{number}.in"), text("input").unwrap().into()));
            files.push((format!("boj-{judge}/{number}.out"), output.into()));
        }
    }
    files.push(("README.md".into(), b"# Tests\n".into()));
    files.push(("LICENSE.txt".into(), b"Use these as you like.\n".into()));
    files.reverse();
    files
}

pub fn unpack(sandbox: &Sandbox, folder: &str, files: &Files) {
    for (name, bytes) in files {
        sandbox.write(&format!("{folder}/{name}"), bytes);
    }
}

/// Output with the separators of Unix, whatever the platform.
pub fn with_slashes(text: &str) -> String {
    if cfg!(windows) { text.replace("\\\\", "/").replace('\\', "/") } else { text.into() }
}
