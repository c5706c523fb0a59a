//! Compiles the schema in Rust alone, with no `protoc`.

use prost::Message;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

/// The requests that the daemon decodes piece by piece, since a small one can be large in memory.
const RAW_REQUESTS: [&str; 4] = ["Solve", "SolveBatch", "SolveStream", "Verify"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto/puzzle");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let schema = protox::compile(["puzzle/v1/solver.proto"], ["proto"])?;
    fs::write(out.join("schema.bin"), schema.encode_to_vec())?;

    tonic_prost_build::configure()
        .build_server(false)
        .bytes(".")
        .type_attribute(".", "#[non_exhaustive]")
        .compile_fds(schema.clone())?;

    fs::create_dir_all(out.join("server"))?;
    let mut server = tonic_prost_build::configure()
        .build_client(false)
        .out_dir(out.join("server"))
        .extern_path(".puzzle.v1", "crate::v1");
    for name in RAW_REQUESTS {
        server =
            server.extern_path(format!(".puzzle.v1.{name}Request"), "crate::daemon::RawRequest");
    }
    Ok(server.compile_fds(schema)?)
}
