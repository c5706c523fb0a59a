//! A file of boards, encoded as requests beforehand.

use crate::raw::{self, Connection};
use crate::support::Daemon;
use bytes::Bytes;
use prost::Message;
use puzzled_puzzles::{Batch, Detail, Item, Judge, Limits, Reader, Solver};
use puzzled_wire::v1::{self, Instance, SolveResult};
use std::path::{Path, PathBuf};

const MESSAGE_ENTRIES: usize = 4096;
const MESSAGE_BYTES: usize = 400_000;
const WINDOW: u32 = 16 << 20;

pub struct Workload {
    pub path: PathBuf,
    pub judge: Judge,
    batches: Vec<Batch>,
    /// For each board, as the embedded solver finds them.
    steps: Vec<Option<u32>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Typed,
    Text,
    /// Typed boards, each with its right answer.
    Claims,
}

impl Workload {
    /// `name` starts with the puzzle's, as in `jelly-tiny`.
    pub fn read(folder: &Path, name: &str) -> Self {
        let path = folder.join(format!("{name}.txt"));
        let judge: Judge = name.split('-').next().unwrap().parse().unwrap();
        let text =
            std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let boards = |item| if let Item::Boards(batch) = item { Some(batch) } else { None };
        let batches: Vec<_> = Reader::new(judge, &text[..]).filter_map(boards).collect();
        let mut solver = Solver::new();
        let mut steps = Vec::new();
        for batch in &batches {
            let answers =
                solver.solve_batch(batch, 0..batch.len(), Detail::Steps, Limits::default());
            steps.extend(answers.iter().map(|answer| answer.unwrap().steps));
        }
        Self { path, judge, batches, steps }
    }

    pub fn boards(&self) -> usize {
        self.steps.len()
    }

    /// Encodes the boards, and checks every result that the daemon gives for them.
    pub async fn stream(&self, daemon: &Daemon, form: Form) -> Stream {
        let method = if form == Form::Claims { "VerifyStream" } else { "SolveStream" };
        let connection = Connection::open(daemon, WINDOW).await;
        let mut stream = Stream { connection, method, requests: self.encode(form) };
        let response = stream.start().await;
        let mut is_answered = vec![false; self.boards()];
        let mut check = |result: &SolveResult| {
            let index = result.index as usize;
            assert!(
                result.failure().is_none() && result.steps() == self.steps[index],
                "{result:?}"
            );
            assert!(!std::mem::replace(&mut is_answered[index], true));
        };
        for message in raw::read_encoded(response).await.unwrap() {
            if form == Form::Claims {
                for grade in v1::VerifyStreamResponse::decode(message).unwrap().results {
                    assert_eq!(grade.verdict(), v1::Verdict::Optimal);
                    check(&grade.result.unwrap());
                }
            } else {
                v1::SolveStreamResponse::decode(message)
                    .unwrap()
                    .results
                    .iter()
                    .for_each(&mut check);
            }
        }
        assert!(is_answered.iter().all(|&is_answered| is_answered));
        stream
    }

    fn encode(&self, form: Form) -> Vec<Bytes> {
        let judge = self.judge;
        let mut requests = Vec::new();
        let mut request = Vec::new();
        let mut entries = 0;
        for (board, &steps) in self.batches.iter().flat_map(Batch::instances).zip(&self.steps) {
            // Requests of one entry each, back to back, are one request of them all.
            let entry = match form {
                Form::Typed => v1::SolveRequest::new(Instance::from(&board)).encode_to_vec(),
                Form::Text => {
                    let text = Instance::from_text(judge.puzzle(), judge.input(&[board]).unwrap());
                    v1::SolveRequest::new(text).encode_to_vec()
                }
                Form::Claims => {
                    let claim = v1::VerifyRequest::new(Instance::from(&board));
                    v1::VerifyStreamRequest::new([claim.with_answer(judge.answer(steps))])
                        .encode_to_vec()
                }
            };
            if entries == MESSAGE_ENTRIES || request.len() + entry.len() > MESSAGE_BYTES {
                requests.push(raw::framed(false, &request));
                request.clear();
                entries = 0;
            }
            request.extend(entry);
            entries += 1;
        }
        requests.push(raw::framed(false, &request));
        requests
    }
}

/// A call that can be made again and again at little cost to the caller.
pub struct Stream {
    connection: Connection,
    method: &'static str,
    requests: Vec<Bytes>,
}

impl Stream {
    async fn start(&mut self) -> hyper::Response<h2::RecvStream> {
        let (response, mut requests) = self.connection.start(self.method, &[]).await;
        for request in &self.requests {
            requests.send_data(request.clone(), false).unwrap();
        }
        requests.send_data(Bytes::new(), true).unwrap();
        response.await.unwrap()
    }

    /// Makes the call, and throws the results away.
    pub async fn run(&mut self) {
        let mut body = self.start().await.into_body();
        while let Some(data) = body.data().await {
            _ = body.flow_control().release_capacity(data.unwrap().len());
        }
        assert_eq!(body.trailers().await.unwrap().unwrap()["grpc-status"], "0");
    }
}
