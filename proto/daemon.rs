//! The daemon's side of the service. It is not part of this crate's stable interface.
//!
//! A request is left undecoded until its size is known to be bearable: 4 MiB of empty instances
//! would otherwise take 170 MiB.

use crate::v1;
use prost::bytes::{Buf, BufMut, Bytes};
use prost::encoding::{DecodeContext, WireType, bytes, decode_key, skip_field};
use prost::{DecodeError, Message};
use puzzled_puzzles::{Failure, FailureCode};

include!(concat!(env!("OUT_DIR"), "/server/puzzle.v1.rs"));

/// The most numbers in one typed message: the cells of the largest board, and room for the rest.
const MOST_VALUES: usize = 4096 * 4096 + 4096;

/// The bytes of a request whose instances are field 1 and whose options are field 2.
#[derive(Clone, Debug, Default)]
pub struct RawRequest(pub Bytes);

impl Message for RawRequest {
    fn merge(&mut self, mut buf: impl Buf) -> Result<(), DecodeError> {
        self.0 = buf.copy_to_bytes(buf.remaining());
        Ok(())
    }

    fn merge_field(
        &mut self,
        tag: u32,
        kind: WireType,
        buf: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        skip_field(kind, tag, buf, context)
    }

    fn encode_raw(&self, buf: &mut impl BufMut) {
        buf.put_slice(&self.0);
    }

    fn encoded_len(&self) -> usize {
        self.0.len()
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

/// A request, with its instances still undecoded.
#[derive(Debug, Default)]
pub struct Parts {
    pub instances: Vec<RawInstance>,
    pub options: v1::Options,
}

#[derive(Debug)]
pub enum Refusal {
    TooManyInstances,
    Malformed(DecodeError),
}

impl From<DecodeError> for Refusal {
    fn from(error: DecodeError) -> Self {
        Self::Malformed(error)
    }
}

/// What a `VerifyRequest` claims.
#[derive(Message)]
pub struct RawClaim {
    #[prost(string, optional, tag = "3")]
    pub answer: Option<String>,
    #[prost(bytes = "bytes", optional, tag = "4")]
    moves: Option<Bytes>,
}

impl RawClaim {
    pub fn route(&self) -> Result<Option<v1::Moves>, Failure> {
        self.moves.clone().map(|moves| decode_bounded(moves, false)).transpose()
    }
}

impl RawRequest {
    pub fn split(&self, most_instances: usize) -> Result<Parts, Refusal> {
        let (mut rest, mut parts) = (self.0.clone(), Parts::default());
        while rest.has_remaining() {
            let (tag, kind) = decode_key(&mut rest)?;
            let context = DecodeContext::default();
            match tag {
                1 if parts.instances.len() == most_instances => {
                    return Err(Refusal::TooManyInstances);
                }
                1 => {
                    let mut instance = Bytes::new();
                    bytes::merge(kind, &mut instance, &mut rest, context)?;
                    parts.instances.push(RawInstance(instance));
                }
                2 => prost::encoding::message::merge(kind, &mut parts.options, &mut rest, context)?,
                _ => skip_field(kind, tag, &mut rest, context)?,
            }
        }
        Ok(parts)
    }

    pub fn claim(&self) -> Result<RawClaim, DecodeError> {
        RawClaim::decode(self.0.clone())
    }
}

/// The bytes of one `Instance`.
#[derive(Clone, Debug, Default)]
pub struct RawInstance(Bytes);

/// The fields of an `Instance` that take no more memory than their bytes.
#[derive(Message)]
struct Outline {
    #[prost(string, tag = "1")]
    id: String,
    #[prost(bytes = "bytes", tag = "3")]
    text: Bytes,
}

impl RawInstance {
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The instance's `id`, as far as it can be read, and the rest of it.
    pub fn decode(&self) -> (String, Result<v1::Instance, Failure>) {
        let outline = || Outline::decode(self.0.clone()).unwrap_or_default();
        // Text may be longer than any typed board, provided that next to nothing comes with it.
        let is_text = self.size() > MOST_VALUES && outline().text.len() + 4096 > self.size();
        match decode_bounded::<v1::Instance>(self.0.clone(), is_text) {
            Ok(mut instance) => (std::mem::take(&mut instance.id), Ok(instance)),
            Err(failure) => (outline().id, Err(failure)),
        }
    }
}

fn decode_bounded<M: Message + Default>(bytes: Bytes, is_text: bool) -> Result<M, Failure> {
    // Every encoded number ends in exactly one byte below 128.
    if !is_text
        && bytes.len() > MOST_VALUES
        && bytes.iter().filter(|&&byte| byte < 128).count() > MOST_VALUES
    {
        return Err(Failure::new(
            FailureCode::TooLarge,
            "the message holds more values than the largest board",
        ));
    }
    M::decode(bytes).map_err(|error| Failure::invalid(error.to_string()))
}
