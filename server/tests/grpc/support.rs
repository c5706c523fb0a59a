use puzzled_wire::v1::solver_service_client::SolverServiceClient;
use puzzled_wire::v1::{self, Instance, SolveResult, solve_result::Outcome};
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use tonic::transport::{Channel, Endpoint};
use tonic::{Response, Status, Streaming};

pub type Client = SolverServiceClient<Channel>;

pub struct Daemon {
    pub child: Child,
    log: tempfile::NamedTempFile,
}

impl Daemon {
    pub async fn start(flags: &[&str]) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_puzzled"));
        command
            .envs([("PUZZLED_LISTEN", "127.0.0.1:0"), ("PUZZLED_METRICS", "127.0.0.1:0")])
            .env_remove("RUST_LOG");
        let daemon =
            Self { child: command.args(flags).stderr(log.reopen().unwrap()).spawn().unwrap(), log };
        until("the daemon starts", || daemon.log().matches('\n').count() >= 2).await;
        daemon
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    fn address_after(&self, words: &str) -> String {
        self.log().split_once(words).unwrap().1.split(['\n', '"']).next().unwrap().into()
    }

    pub async fn channel(&self) -> Channel {
        Endpoint::from_shared(format!("http://{}", self.address_after("listening on ")))
            .unwrap()
            .connect()
            .await
            .unwrap()
    }

    pub async fn client(&self) -> Client {
        Client::new(self.channel().await)
    }

    pub fn metric(&self, name: &str) -> f64 {
        let (mut socket, mut page) = (
            std::net::TcpStream::connect(self.address_after("metrics on ")).unwrap(),
            String::new(),
        );
        socket.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        socket.read_to_string(&mut page).unwrap();
        page.lines()
            .find_map(|line| line.strip_prefix("puzzled_")?.strip_prefix(name)?.trim().parse().ok())
            .unwrap_or(0.0)
    }

    /// The most memory that it has had resident, in MiB; 0 where there is no `/proc`.
    pub fn peak_memory(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))
            .unwrap_or_default();
        status
            .lines()
            .find_map(|line| {
                line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok()
            })
            .unwrap_or(0)
            >> 10
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub async fn until(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !is_done() {
        assert!(Instant::now() < deadline, "still waiting until {what}");
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
}

/// A default message with some changes.
pub fn with<M: Default>(change: impl FnOnce(&mut M)) -> M {
    let mut message = M::default();
    change(&mut message);
    message
}

/// A board that takes `rolls` rolls.
pub fn track(rolls: u32) -> Instance {
    (&puzzled_puzzles::Instance::from(
        puzzled_puzzles::snakes::Board::new(6 * rolls + 1, []).unwrap(),
    ))
        .into()
}

/// A serpentine whose search is long if `side` is large.
pub fn winding(side: u32) -> Instance {
    let is_wall =
        |row: u32, column: u32| row % 4 == 3 && column != if row % 8 == 3 { side - 1 } else { 0 };
    let cells: Vec<u8> = (0..side * side).map(|at| is_wall(at / side, at % side).into()).collect();
    (&puzzled_puzzles::Instance::from(
        puzzled_puzzles::monkey::Board::new(5, side, side, &cells).unwrap(),
    ))
        .into()
}

pub fn unary(instance: Instance) -> v1::SolveRequest {
    with(|request: &mut v1::SolveRequest| request.instance = Some(instance))
}

pub fn batch(instances: Vec<Instance>) -> v1::SolveBatchRequest {
    with(|request: &mut v1::SolveBatchRequest| request.instances = instances)
}

pub fn chunk(instances: Vec<Instance>) -> v1::SolveStreamRequest {
    with(|request: &mut v1::SolveStreamRequest| request.instances = instances)
}

pub async fn solve(client: &mut Client, instance: Instance) -> SolveResult {
    client.solve(unary(instance)).await.unwrap().into_inner().result.unwrap()
}

pub async fn solve_batch(
    client: &mut Client,
    request: impl tonic::IntoRequest<v1::SolveBatchRequest>,
) -> Result<Vec<SolveResult>, Status> {
    gather(client.solve_batch(request).await?, |response| response.results).await
}

pub async fn solve_stream(
    client: &mut Client,
    requests: impl tonic::IntoStreamingRequest<Message = v1::SolveStreamRequest>,
) -> Result<Vec<SolveResult>, Status> {
    gather(client.solve_stream(requests).await?, |response| response.results).await
}

async fn gather<T>(
    reply: Response<Streaming<T>>,
    results_in: fn(T) -> Vec<SolveResult>,
) -> Result<Vec<SolveResult>, Status> {
    let (mut responses, mut results) = (reply.into_inner(), Vec::new());
    while let Some(response) = responses.message().await? {
        results.extend(results_in(response));
    }
    Ok(results)
}

pub fn failure_code(result: &SolveResult) -> Option<v1::FailureCode> {
    if let Some(Outcome::Failure(failure)) = &result.outcome { Some(failure.code()) } else { None }
}
