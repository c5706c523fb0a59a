//! Compiles the schema in Rust alone, with no `protoc`.

use prost::Message;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto/puzzle");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let schema = protox::compile(["puzzle/v1/solver.proto"], ["proto"])?;
    fs::write(out.join("schema.bin"), schema.encode_to_vec())?;

    let mut builder = tonic_prost_build::configure();
    // These have methods that return a changed copy.
    let messages = schema.file.iter().flat_map(|file| &file.message_type).map(|it| it.name());
    for name in messages.filter(|name| name.ends_with("Request")).chain(["Instance", "Options"]) {
        builder = builder.message_attribute(format!("puzzle.v1.{name}"), "#[must_use]");
    }
    builder
        .build_server(false)
        .bytes(".")
        .type_attribute(".", "#[non_exhaustive]")
        .compile_fds(schema)?;
    Ok(())
}
