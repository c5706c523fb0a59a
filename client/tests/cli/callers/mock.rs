//! An HTTP/2 server that gives scripted replies, in the place of a daemon or its proxy.

use prost::Message;
use prost::bytes::{BufMut, Bytes};
use puzzled_wire::v1::GetInfoResponse;
use std::sync::{Arc, Mutex};
use std::time::Instant;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{self, Runtime};
use tonic::Status;
use tonic::codegen::http::{HeaderMap, Response};

#[derive(Clone)]
pub struct Call {
    pub method: String,
    /// Counted from 0 in the order of arrival.
    pub connection: usize,
    /// How many calls of the same method came before.
    pub attempt: usize,
    pub arrived: Instant,
    body: Vec<u8>,
}

impl Call {
    pub fn message<M: Message + Default>(&self) -> M {
        M::decode(&self.body[5..]).unwrap()
    }
}

pub enum Reply {
    /// An HTML page with this HTTP status.
    Page(u16),
    /// An encoded message, if any, and then the status.
    Grpc(Option<Vec<u8>>, Status),
}

impl Reply {
    pub fn ok(message: impl Message) -> Self {
        Self::Grpc(Some(message.encode_to_vec()), Status::ok(""))
    }

    pub fn error(status: Status) -> Self {
        Self::Grpc(None, status)
    }
}

type Script = dyn Fn(&Call) -> Reply + Send + Sync;
type Calls = Arc<Mutex<Vec<Call>>>;

pub struct Mock {
    pub address: String,
    calls: Calls,
    runtime: Option<Runtime>,
}

impl Mock {
    /// Answers `GetInfo` as a daemon would, and every other call by `script`.
    pub fn daemon(script: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> Self {
        let mut info = GetInfoResponse::default();
        let limits = info.limits.get_or_insert_default();
        limits.max_message_bytes = 1 << 20;
        limits.max_queued_bytes = 1 << 20;
        limits.max_pack_bytes = 1 << 20;
        limits.max_instances = 100;
        Self::start(
            move |call| {
                if call.method == "GetInfo" { Reply::ok(info.clone()) } else { script(call) }
            },
        )
    }

    pub fn start(script: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let script: Arc<Script> = Arc::new(script);
        let calls = Calls::default();
        let log = calls.clone();
        let runtime =
            runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        runtime.spawn(async move {
            let listener = TcpListener::from_std(listener).unwrap();
            for connection in 0.. {
                let (socket, _) = listener.accept().await.unwrap();
                tokio::spawn(serve(socket, connection, script.clone(), log.clone()));
            }
        });
        Self { address, calls, runtime: Some(runtime) }
    }

    pub fn calls(&self, method: &str) -> Vec<Call> {
        self.calls.lock().unwrap().iter().filter(|call| call.method == method).cloned().collect()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        // A plain drop blocks, which an async test may not do.
        self.runtime.take().unwrap().shutdown_background();
    }
}

async fn serve(socket: TcpStream, connection: usize, script: Arc<Script>, calls: Calls) {
    let Ok(mut streams) = h2::server::handshake(socket).await else { return };
    while let Some(Ok((request, responder))) = streams.accept().await {
        let script = script.clone();
        let calls = calls.clone();
        tokio::spawn(async move {
            let method = request.uri().path().rsplit('/').next().unwrap().to_owned();
            let mut incoming = request.into_body();
            let mut body = Vec::new();
            while let Some(Ok(data)) = incoming.data().await {
                _ = incoming.flow_control().release_capacity(data.len());
                body.extend_from_slice(&data);
            }
            let mut calls = calls.lock().unwrap();
            let attempt = calls.iter().filter(|call| call.method == method).count();
            let call = Call { method, connection, attempt, arrived: Instant::now(), body };
            _ = respond(responder, script(&call));
            calls.push(call);
        });
    }
}

fn respond(mut responder: h2::server::SendResponse<Bytes>, reply: Reply) -> Result<(), h2::Error> {
    let head = |status: u16, kind: &str| {
        Response::builder().status(status).header("content-type", kind).body(()).unwrap()
    };
    match reply {
        Reply::Page(status) => responder
            .send_response(head(status, "text/html"), false)?
            .send_data("<html><body>Sorry</body></html>".into(), true),
        Reply::Grpc(None, status) => {
            responder.send_response(status.into_http::<()>(), true).map(drop)
        }
        Reply::Grpc(Some(message), status) => {
            let mut stream = responder.send_response(head(200, "application/grpc"), false)?;
            let mut frame = vec![0];
            frame.put_u32(message.len() as u32);
            frame.extend(message);
            stream.send_data(frame.into(), false)?;
            let mut trailers = HeaderMap::new();
            status.add_header(&mut trailers).unwrap();
            stream.send_trailers(trailers)
        }
    }
}
