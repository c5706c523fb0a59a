//! Reads the messages of a request, so that none takes memory before it is counted.

use crate::engine::run_queue::Class;
use crate::engine::worker::Worker;
use crate::grpc::call::{Call, Messages};
use crate::status::{check_size, queue_full, stalled};
use bytes::{Buf, Bytes};
use futures_util::{StreamExt, stream};
use http_body_util::BodyExt;
use hyper::header::HeaderValue;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tokio::time::timeout;
use tonic::Status;
use tonic::body::Body;

/// A gRPC message starts with a flag for compression and its length.
const PREFIX_BYTES: usize = 5;
/// A message is decompressed and counted in steps of this size.
const STEP_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
}

pub struct Reader {
    body: Body,
    call: Arc<Call>,
    pub compression: Option<Compression>,
    /// The rest of the last HTTP frame.
    frame: Bytes,
}

impl Reader {
    pub fn new(
        body: Body,
        call: &Arc<Call>,
        encoding: Option<&HeaderValue>,
    ) -> Result<Self, Status> {
        let compression = match encoding.map(HeaderValue::as_bytes) {
            None | Some(b"identity") => None,
            Some(b"gzip") => Some(Compression::Gzip),
            Some(b"zstd") => Some(Compression::Zstd),
            Some(_) => return Err(Status::unimplemented("the compression must be gzip or zstd")),
        };
        Ok(Self { body, call: call.clone(), compression, frame: Bytes::new() })
    }

    /// For a body of gRPC messages.
    pub fn into_messages(self) -> Messages {
        let next = |mut reader: Self| async { Ok(reader.next().await?.map(|it| (it, reader))) };
        stream::try_unfold(self, next).fuse().boxed()
    }

    /// For a body that is one message.
    pub async fn whole(mut self) -> Result<Bytes, Status> {
        let (mut message, mut permit) = (Vec::new(), self.call.quota.count(0));
        while self.fill_in_time().await? {
            check_size("bytes", message.len() + self.frame.len(), self.call.max_message)?;
            permit.admit(message.len() + self.frame.len())?;
            message.try_reserve(self.frame.len()).map_err(|_| queue_full())?;
            message.extend_from_slice(&std::mem::take(&mut self.frame));
        }
        decompressed(&self.call, permit.attach(message), self.compression).await
    }

    async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        if !self.fill().await? {
            return Ok(None);
        }
        self.call.is_receiving.store(true, Relaxed);
        let mut prefix = &self.read_exactly(PREFIX_BYTES).await?[..];
        let compression = match (prefix.get_u8(), self.compression) {
            (0, _) => None,
            (1, Some(compression)) => Some(compression),
            _ => return Err(Status::internal("the compression flag does not fit grpc-encoding")),
        };
        let (length, mut permit) = (prefix.get_u32() as usize, self.call.quota.count(0));
        check_size("bytes", length, self.call.max_message)?;
        permit.admit(length)?;
        let message = permit.attach(self.read_exactly(length).await?);
        let message = decompressed(&self.call, message, compression).await?;
        self.call.is_receiving.store(false, Relaxed);
        Ok(Some(message))
    }

    /// Waits for more bytes. Returns false at the end of the request.
    async fn fill(&mut self) -> Result<bool, Status> {
        while self.frame.is_empty() {
            let Some(frame) = self.body.frame().await else { return Ok(false) };
            self.frame = frame?.into_data().unwrap_or_default();
        }
        Ok(true)
    }

    /// The same, within a message that has begun.
    async fn fill_in_time(&mut self) -> Result<bool, Status> {
        timeout(self.call.engine.limits.stall_time, self.fill()).await.map_err(|_| stalled())?
    }

    /// A copy, since a slice would keep a whole buffer of the connection alive.
    async fn read_exactly(&mut self, length: usize) -> Result<Vec<u8>, Status> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length).map_err(|_| queue_full())?;
        while bytes.len() < length {
            if self.frame.is_empty() && !self.fill_in_time().await? {
                return Err(Status::internal("the request ends inside a message"));
            }
            let count = self.frame.len().min(length - bytes.len());
            bytes.extend_from_slice(&self.frame[..count]);
            self.frame.advance(count);
        }
        Ok(bytes)
    }
}

async fn decompressed(call: &Call, bytes: Bytes, by: Option<Compression>) -> Result<Bytes, Status> {
    let (Some(compression), most) = (by, call.max_message) else { return Ok(bytes) };
    let decompress = move |worker: &Worker| {
        let broken = |error| Status::internal(format!("cannot decompress the request: {error}"));
        let input = Preemptible(&bytes[..], worker);
        let decoder: Box<dyn Read> = match compression {
            Compression::Gzip => Box::new(flate2::read::MultiGzDecoder::new(input)),
            Compression::Zstd => Box::new(zstd::Decoder::new(input).map_err(broken)?),
        };
        // Much input may give no output, and little input much.
        let mut decoder = Preemptible(decoder, worker);
        let (mut message, mut permit) = (Vec::new(), worker.quota.count(0));
        while (&mut decoder).take(STEP_BYTES).read_to_end(&mut message).map_err(broken)? > 0 {
            check_size("bytes", message.len(), most)?;
            permit.admit(message.len())?;
        }
        Ok(permit.attach(message))
    };
    call.run(Some(Class::Short), decompress).await
}

/// Has a checkpoint at each read.
pub struct Preemptible<'a, 'b, R>(pub R, pub &'a Worker<'b>);

impl<R: Read> Read for Preemptible<'_, '_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.checkpoint() { self.0.read(buffer) } else { Err(io::Error::other("stopped")) }
    }
}
