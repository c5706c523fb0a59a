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
        .compile_fds(schema.clone())?;

    // The daemon's handlers take and return encoded messages; `proto/daemon/mod.rs` says why.
    fs::create_dir_all(out.join("server"))?;
    let mut server = tonic_prost_build::configure()
        .build_client(false)
        .out_dir(out.join("server"))
        .codec_path("crate::daemon::codec::BytesCodec")
        .extern_path(".puzzle.v1", "crate::v1");
    let services = schema.file.iter().flat_map(|file| &file.service);
    for method in services.flat_map(|service| &service.method) {
        for message in [method.input_type(), method.output_type()] {
            server = server.extern_path(message, "::prost::bytes::Bytes");
        }
    }
    Ok(server.compile_fds(schema)?)
}
