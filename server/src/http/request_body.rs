//! Reads the messages of a request, so that none takes memory before it is counted.

use crate::engine::quota::BytePermit;
use crate::engine::worker::Worker;
use crate::grpc::call::{Call, Messages};
use crate::status::{queue_full, stalled};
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
/// What is held for a message beside its own bytes.
const MESSAGE_OVERHEAD: usize = 128;
/// A message is decompressed and counted in steps of this size.
const STEP_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn named(header: Option<&HeaderValue>) -> Result<Option<Self>, Status> {
        match header.map(HeaderValue::as_bytes) {
            None | Some(b"identity") => Ok(None),
            Some(b"gzip") => Ok(Some(Self::Gzip)),
            Some(b"zstd") => Ok(Some(Self::Zstd)),
            Some(_) => Err(Status::unimplemented("the compression must be gzip or zstd")),
        }
    }

    pub fn name(self) -> &'static str {
        ["gzip", "zstd"][self as usize]
    }
}

pub struct Reader {
    body: Body,
    call: Arc<Call>,
    compression: Option<Compression>,
    /// The rest of the last HTTP frame.
    frame: Bytes,
}

impl Reader {
    pub fn new(body: Body, call: Arc<Call>, compression: Option<Compression>) -> Self {
        Self { body, call, compression, frame: Bytes::new() }
    }

    /// For a body of gRPC messages.
    pub fn into_messages(self) -> Messages {
        let next = |mut reader: Self| async { Ok(reader.next().await?.map(|it| (it, reader))) };
        stream::try_unfold(self, next).fuse().boxed()
    }

    /// For a body that is one message.
    pub async fn whole(mut self) -> Result<Bytes, Status> {
        let mut message = Growing::new(&self.call);
        while self.fill_in_time().await? {
            message.extend(&std::mem::take(&mut self.frame))?;
        }
        self.decompressed(message.finish(), self.compression).await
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
            (1, None) => return Err(Status::internal("a compressed message has no grpc-encoding")),
            _ => return Err(Status::internal("a message's compression flag is neither 0 nor 1")),
        };
        let length = prefix.get_u32() as usize;
        check_size("the request", length, self.call.max_message)?;
        let mut permit = self.call.quota.admit(length)?;
        permit.count_more(MESSAGE_OVERHEAD);
        let message = permit.attach(self.read_exactly(length).await?);
        let message = self.decompressed(message, compression).await?;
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
        let has_more = timeout(self.call.engine.limits().stall_time, self.fill()).await;
        has_more.map_err(|_| stalled())?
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

    async fn decompressed(
        &mut self,
        message: Bytes,
        compression: Option<Compression>,
    ) -> Result<Bytes, Status> {
        let Some(compression) = compression else { return Ok(message) };
        let call = self.call.clone();
        self.call.run(false, move |worker| decompress(worker, &message, compression, &call)).await
    }
}

/// A message whose size is not known beforehand.
struct Growing {
    bytes: Vec<u8>,
    permit: BytePermit,
    most: usize,
}

impl Growing {
    fn new(call: &Call) -> Self {
        Self { bytes: Vec::new(), permit: call.quota.count(0), most: call.max_message }
    }

    fn extend(&mut self, more: &[u8]) -> Result<(), Status> {
        check_size("the request", self.bytes.len() + more.len(), self.most)?;
        self.permit.admit_more(more.len())?;
        self.bytes.try_reserve(more.len()).map_err(|_| queue_full())?;
        self.bytes.extend_from_slice(more);
        Ok(())
    }

    fn finish(mut self) -> Bytes {
        self.permit.count_more(MESSAGE_OVERHEAD);
        self.permit.attach(self.bytes)
    }
}

pub fn check_size(what: &str, length: usize, most: usize) -> Result<(), Status> {
    if length > most {
        let cause = format!("{what} is too large: the limit is {most} bytes");
        return Err(Status::resource_exhausted(cause));
    }
    Ok(())
}

fn decompress(
    worker: &Worker,
    message: &[u8],
    compression: Compression,
    call: &Call,
) -> Result<Bytes, Status> {
    let broken = |error| Status::internal(format!("cannot decompress the request: {error}"));
    let input = Preemptible(message, worker);
    let decoder: Box<dyn Read> = match compression {
        Compression::Gzip => Box::new(flate2::read::MultiGzDecoder::new(input)),
        Compression::Zstd => Box::new(zstd::Decoder::new(input).map_err(broken)?),
    };
    // Much input may give no output, and little input much.
    let mut decoder = Preemptible(decoder, worker);
    let mut message = Growing::new(call);
    let mut step = vec![0; STEP_BYTES];
    while let count @ 1.. = decoder.read(&mut step).map_err(broken)? {
        message.extend(&step[..count])?;
    }
    Ok(message.finish())
}

/// Has a checkpoint at each read.
pub struct Preemptible<'a, 'b, R>(pub R, pub &'a Worker<'b>);

impl<R: Read> Read for Preemptible<'_, '_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.1.checkpoint() {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        self.0.read(buffer)
    }
}
