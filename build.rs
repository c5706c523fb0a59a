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

    tonic_prost_build::configure()
        .build_server(false)
        .bytes(".")
        .type_attribute(".", "#[non_exhaustive]")
        .compile_fds(schema)?;
    Ok(())
}
