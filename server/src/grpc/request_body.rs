//! Stands between HTTP/2 and tonic's decoder, so that no request takes memory before it is counted.
//!
//! It also decompresses. tonic would do so on a thread that serves connections, without counting
//! the result, and only up to the end of the first gzip member.

use super::call::Call;
use super::status::{busy, job_stopped};
use crate::engine::quota::{BytePermit, CallQuota};
use crate::engine::run_queue::Class;
use crate::engine::worker::Worker;
use bytes::{Buf, Bytes};
use http_body_util::{BodyExt, StreamBody};
use hyper::body::{Frame, Incoming};
use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;
use tokio::time::timeout;
use tonic::Status;
use tonic::body::Body;

/// A message starts with a flag for compression and its length.
const PREFIX_BYTES: usize = 5;
/// What is held for a message beside its own bytes.
const MESSAGE_OVERHEAD: usize = 128;
/// A message is decompressed and counted in pieces of this size.
const PIECE_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
}

/// The same messages, none compressed and none above `max_message`.
pub fn checked(
    body: Incoming,
    call: Arc<Call>,
    compression: Option<Compression>,
    max_message: usize,
) -> Body {
    let reader = Reader {
        body,
        call,
        compression,
        max_message,
        frame: Bytes::new(),
        left_in_message: 0,
        decompressed: VecDeque::new(),
    };
    Body::new(StreamBody::new(futures_util::stream::try_unfold(reader, |mut reader| async {
        Ok::<_, Status>(reader.next().await?.map(|piece| (Frame::data(piece), reader)))
    })))
}

struct Reader {
    body: Incoming,
    call: Arc<Call>,
    compression: Option<Compression>,
    max_message: usize,
    /// The rest of the last HTTP/2 frame.
    frame: Bytes,
    left_in_message: usize,
    decompressed: VecDeque<Bytes>,
}

impl Reader {
    /// A message's prefix, or a piece of its contents. With the prefix alone, tonic makes its buffer
    /// the right size before it copies anything.
    async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        if let Some(piece) = self.decompressed.pop_front() {
            return Ok(Some(piece));
        }
        if self.left_in_message > 0 {
            let piece = self.read_up_to(self.left_in_message).await?;
            self.left_in_message -= piece.len();
            return Ok(Some(piece));
        }
        if !self.fill().await? {
            return Ok(None);
        }
        let mut prefix = self.read_exactly(PREFIX_BYTES).await?;
        let flag = prefix.get_u8();
        let length = prefix.get_u32() as usize;
        check_size(length, self.max_message)?;
        let (length, mut permit) = match (flag, self.compression) {
            (0, _) => {
                self.left_in_message = length;
                (length, self.call.admit_request(length)?)
            }
            (1, Some(compression)) => {
                let _compressed = self.call.quota.admit(length)?;
                // An empty permit marks the message as arriving.
                self.call.set_request_permit(self.call.quota.count(0));
                let (pieces, permit) = self.read_compressed(length, compression).await?;
                self.decompressed = pieces;
                (permit.bytes(), permit)
            }
            (1, None) => return Err(Status::internal("a compressed message has no grpc-encoding")),
            _ => return Err(Status::internal("a message's compression flag is neither 0 nor 1")),
        };
        permit.count_more((length + MESSAGE_OVERHEAD).saturating_sub(permit.bytes()));
        self.call.set_request_permit(permit);
        let [a, b, c, d] = (length as u32).to_be_bytes();
        Ok(Some(Bytes::copy_from_slice(&[0, a, b, c, d])))
    }

    /// Waits for more bytes. Returns false at the end of the request.
    async fn fill(&mut self) -> Result<bool, Status> {
        while self.frame.is_empty() {
            let Some(frame) = self.body.frame().await else { return Ok(false) };
            let frame = frame.map_err(|error| Status::from_error(error.into()))?;
            self.frame = frame.into_data().unwrap_or_default();
        }
        Ok(true)
    }

    /// The next bytes of a message that has begun.
    async fn read_up_to(&mut self, most: usize) -> Result<Bytes, Status> {
        if self.frame.is_empty() {
            let has_more = timeout(self.call.engine.limits().stall_time, self.fill()).await;
            let stalled = |_| busy("the rest of a request did not come in time");
            if !has_more.map_err(stalled)?? {
                return Err(Status::internal("the request ends inside a message"));
            }
        }
        Ok(self.frame.split_to(most.min(self.frame.len())))
    }

    async fn read_exactly(&mut self, length: usize) -> Result<Bytes, Status> {
        if self.frame.len() >= length {
            return Ok(self.frame.split_to(length));
        }
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            bytes.extend_from_slice(&self.read_up_to(length - bytes.len()).await?);
        }
        Ok(bytes.into())
    }

    async fn read_compressed(
        &mut self,
        length: usize,
        compression: Compression,
    ) -> Result<(VecDeque<Bytes>, BytePermit), Status> {
        let message = self.read_exactly(length).await?;
        let quota = self.call.quota.clone();
        let max_message = self.max_message;
        let work =
            move |worker: &Worker| decompress(worker, &message, compression, &quota, max_message);
        self.call.run(Class::Short, work).await
    }
}

fn check_size(length: usize, max_message: usize) -> Result<(), Status> {
    if length <= max_message {
        return Ok(());
    }
    Err(Status::resource_exhausted(format!(
        "the request is too large: the limit is {max_message} bytes"
    )))
}

fn decompress(
    worker: &Worker,
    message: &[u8],
    compression: Compression,
    quota: &Arc<CallQuota>,
    max_message: usize,
) -> Result<(VecDeque<Bytes>, BytePermit), Status> {
    let broken = |error| Status::internal(format!("cannot decompress the request: {error}"));
    let input = Preemptible { message, worker };
    let mut decoder: Box<dyn Read> = match compression {
        Compression::Gzip => Box::new(flate2::read::MultiGzDecoder::new(input)),
        Compression::Zstd => Box::new(zstd::Decoder::new(input).map_err(broken)?),
    };
    let mut pieces = VecDeque::new();
    let mut permit = quota.count(0);
    while worker.checkpoint() {
        let mut piece = Vec::with_capacity(PIECE_BYTES.min(4 * message.len() + permit.bytes()));
        decoder.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut piece).map_err(broken)?;
        if piece.is_empty() {
            return Ok((pieces, permit));
        }
        check_size(permit.bytes() + piece.len(), max_message)?;
        permit.admit_more(piece.len())?;
        pieces.push_back(piece.into());
    }
    Err(job_stopped())
}

/// Has a checkpoint at each read, since much input may give no output.
struct Preemptible<'a, 'b> {
    message: &'a [u8],
    worker: &'a Worker<'b>,
}

impl Read for Preemptible<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.worker.checkpoint() {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        self.message.read(buffer)
    }
}
