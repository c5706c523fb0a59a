//! Details of gRPC over HTTP/2.

use crate::raw::{self, Connection};
use crate::support::*;
use prost::Message;
use puzzled_wire::v1::{self, Instance};
use std::io::Write;
use tonic::Code;
use tonic::codec::CompressionEncoding::{Gzip, Zstd};
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_request::MessageRequest,
};

#[tokio::test]
async fn a_request_that_is_not_grpc_gets_415() {
    let daemon = Daemon::start(&[]).await;
    let mut connection = Connection::open(&daemon, 1 << 16).await;
    for (content_type, expected) in [
        ("text/plain", 415),
        ("application/grpc+json", 415),
        ("", 415),
        ("application/grpc+proto", 200),
    ] {
        let headers = [("content-type", content_type)];
        let response = connection.call("GetInfo", &headers, raw::framed(false, b"")).await;
        assert_eq!(response.await.unwrap().status(), expected, "{content_type}");
    }
}

#[tokio::test]
async fn gzip_and_zstd_work_both_ways_and_for_reflection() {
    let daemon = Daemon::start(&[]).await;
    for (encoding, name) in [(Gzip, "gzip"), (Zstd, "zstd")] {
        let mut client =
            daemon.client().await.send_compressed(encoding).accept_compressed(encoding);
        let response = client.solve(unary(track(5))).await.unwrap();
        assert_eq!(response.metadata().get("grpc-encoding").unwrap(), name);
        assert_eq!(response.into_inner().result.unwrap().answer, "5");
        let requests = tokio_stream::iter(vec![chunk(vec![winding(301); 5]); 3]);
        assert_eq!(solve_stream(&mut client, requests).await.unwrap().len(), 15);

        let message_request = Some(MessageRequest::ListServices(String::new()));
        let requests =
            tokio_stream::iter([ServerReflectionRequest { host: String::new(), message_request }]);
        let mut reflection =
            ServerReflectionClient::new(daemon.channel().await).send_compressed(encoding);
        let mut responses = reflection.server_reflection_info(requests).await.unwrap().into_inner();
        let services = format!("{:?}", responses.message().await.unwrap());
        assert!(services.contains("puzzle.v1.SolverService"), "{services}");
    }
}

#[tokio::test]
async fn every_member_of_a_gzip_message_is_read_and_broken_framing_is_refused() {
    let daemon = Daemon::start(&[]).await;
    let mut connection = Connection::open(&daemon, 1 << 16).await;
    let member = |rolls| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&batch(vec![track(rolls)]).encode_to_vec()).unwrap();
        encoder.finish().unwrap()
    };
    let mut call = async |encoding, body| {
        let response = connection.call("SolveBatch", &[("grpc-encoding", encoding)], body).await;
        raw::read::<v1::SolveBatchResponse>(response.await.unwrap()).await
    };
    let both = [member(3), member(4)].concat();
    let responses = call("gzip", raw::framed(true, &both)).await.unwrap();
    let results = responses.into_iter().flat_map(|response| response.results);
    assert_eq!(results.map(|result| result.answer).collect::<Vec<_>>(), ["3", "4"]);

    for (encoding, body, code) in [
        ("gzip", raw::framed(true, &both[..both.len() - 3]), Code::Internal),
        ("gzip", raw::framed(true, &[&both[..], b"junk"].concat()), Code::Internal),
        ("zstd", raw::framed(true, &both), Code::Internal),
        ("identity", raw::framed(true, &both), Code::Internal),
        ("snappy", raw::framed(true, &both), Code::Unimplemented),
        ("identity", raw::framed(false, &both).slice(..9), Code::Internal),
        (
            "identity",
            [raw::framed(false, b""), raw::framed(false, b"")].concat().into(),
            Code::Internal,
        ),
        ("identity", raw::framed(false, b"\x0A\x7F"), Code::InvalidArgument),
    ] {
        let status = call(encoding, body).await.unwrap_err();
        assert_eq!((status.code(), pushback(&status)), (code, None), "{encoding}: {status}");
    }
    daemon.wait_until_nothing_is_held().await;
}

#[tokio::test]
async fn a_message_field_in_two_parts_is_merged() {
    let daemon = Daemon::start(&[]).await;
    let mut connection = Connection::open(&daemon, 1 << 16).await;
    let claim = |instance, roll| {
        let mut claim = v1::VerifyRequest::new(instance);
        let rolls = with(|moves: &mut v1::SnakesMoves| moves.rolls = vec![roll]);
        claim.moves.get_or_insert_default().puzzle = Some(v1::moves::Puzzle::Snakes(rolls));
        claim.encode_to_vec()
    };
    let parts =
        [claim(Instance::snakes(50, []), 1), claim(Instance::snakes(0, [(2, 48)]).with_id("b"), 2)];
    let response = connection.call("Verify", &[], raw::framed(false, &parts.concat())).await;
    let responses = raw::read::<v1::VerifyResponse>(response.await.unwrap()).await.unwrap();
    let result = responses[0].result.as_ref().unwrap();
    assert_eq!(
        (responses[0].verdict(), &*result.id, &*result.answer),
        (v1::Verdict::Optimal, "b", "2")
    );
}

#[tokio::test]
async fn many_calls_that_expire_together_leave_their_connection_alone() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    fn frame(kind: u8, flags: u8, stream: u32, payload: &[u8]) -> Vec<u8> {
        let length = (payload.len() as u32).to_be_bytes();
        [&length[1..], &[kind, flags], &stream.to_be_bytes(), payload].concat()
    }
    const HEADERS: u8 = 1;
    const RESET: u8 = 3;
    const SETTINGS: u8 = 4;
    const PING: u8 = 6;
    const GO_AWAY: u8 = 7;

    // A library would not send a call that has expired, so all frames go in one write.
    let post_to_root = b"\x83\x86\x84\x01\x01x";
    let mut bytes =
        [&b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"[..], &frame(SETTINGS, 0, 0, b"")].concat();
    for stream in (1..400).step_by(2) {
        bytes.extend(frame(HEADERS, 4, stream, post_to_root));
        bytes.extend(frame(RESET, 0, stream, &8_u32.to_be_bytes()));
    }
    bytes.extend(frame(PING, 0, 0, b"alive???"));
    let daemon = Daemon::start(&[]).await;
    let mut socket = tokio::net::TcpStream::connect(&daemon.address).await.unwrap();
    socket.write_all(&bytes).await.unwrap();
    loop {
        let mut head = [0; 9];
        socket.read_exact(&mut head).await.unwrap();
        let mut payload = vec![0; u32::from_be_bytes([0, head[0], head[1], head[2]]) as usize];
        socket.read_exact(&mut payload).await.unwrap();
        assert_ne!(head[3], GO_AWAY, "{}", String::from_utf8_lossy(&payload));
        if head[3] == PING {
            break;
        }
    }
}
