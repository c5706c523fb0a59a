//! A bare HTTP/2 client, for callers that a gRPC library cannot play.

use crate::support::Daemon;
use bytes::{Buf, Bytes};
use h2::client::{ResponseFuture, SendRequest};
use h2::{RecvStream, SendStream};
use hyper::{HeaderMap, Request, Response};
use prost::Message;
use tokio::net::TcpStream;
use tonic::Status;

pub struct Connection(pub SendRequest<Bytes>);

impl Connection {
    /// The daemon may send `window` bytes on each call before they are read.
    pub async fn open(daemon: &Daemon, window: u32) -> Self {
        let socket = TcpStream::connect(&daemon.address).await.unwrap();
        let mut builder = h2::client::Builder::new();
        builder.initial_window_size(window).initial_connection_window_size(1 << 30);
        builder.max_concurrent_reset_streams(1000);
        let (requests, connection) = builder.handshake(socket).await.unwrap();
        tokio::spawn(connection);
        Self(requests)
    }

    /// Starts a call of the solver. `headers` add to the usual ones, or replace them.
    pub async fn start(
        &mut self,
        method: &str,
        headers: &[(&'static str, &str)],
    ) -> (ResponseFuture, SendStream<Bytes>) {
        let uri = format!("http://localhost/puzzle.v1.SolverService/{method}");
        let mut request = Request::post(uri).body(()).unwrap();
        for &(name, value) in [("content-type", "application/grpc")].iter().chain(headers) {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        std::future::poll_fn(|context| self.0.poll_ready(context)).await.unwrap();
        self.0.send_request(request, false).unwrap()
    }

    pub async fn call(
        &mut self,
        method: &str,
        headers: &[(&'static str, &str)],
        body: Bytes,
    ) -> ResponseFuture {
        let (response, mut request) = self.start(method, headers).await;
        // The daemon may have refused the call already.
        _ = request.send_data(body, true);
        response
    }
}

pub fn framed(is_compressed: bool, message: &[u8]) -> Bytes {
    [&[is_compressed.into()], &(message.len() as u32).to_be_bytes()[..], message].concat().into()
}

pub fn encoded(message: &impl Message) -> Bytes {
    framed(false, &message.encode_to_vec())
}

/// Reads a response to its end.
pub async fn read<M: Message + Default>(response: Response<RecvStream>) -> Result<Vec<M>, Status> {
    let messages = read_encoded(response).await?;
    Ok(messages.into_iter().map(|message| M::decode(message).unwrap()).collect())
}

pub async fn read_encoded(response: Response<RecvStream>) -> Result<Vec<Bytes>, Status> {
    let (head, mut body) = response.into_parts();
    let reset = |error: h2::Error| match error.reason() {
        Some(h2::Reason::ENHANCE_YOUR_CALM) => Status::resource_exhausted(error.to_string()),
        Some(h2::Reason::CANCEL) => Status::cancelled(error.to_string()),
        _ => Status::unknown(error.to_string()),
    };
    let mut bytes = Vec::new();
    while let Some(data) = body.data().await.transpose().map_err(reset)? {
        _ = body.flow_control().release_capacity(data.len());
        bytes.extend_from_slice(&data);
    }
    let trailers: HeaderMap = body.trailers().await.map_err(reset)?.unwrap_or(head.headers);
    let status = Status::from_header_map(&trailers).expect("the response has no status");
    if status.code() != tonic::Code::Ok {
        return Err(status);
    }
    let mut rest = Bytes::from(bytes);
    let mut messages = Vec::new();
    while !rest.is_empty() {
        assert_eq!(rest.get_u8(), 0);
        let length = rest.get_u32() as usize;
        messages.push(rest.split_to(length));
    }
    Ok(messages)
}
