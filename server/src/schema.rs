//! The services that the daemon offers, and the statuses that their calls end with.

use prost_reflect::DescriptorPool;
use std::sync::LazyLock;

pub const SOLVER: &str = "puzzle.v1.SolverService";
pub const HEALTH: &str = "grpc.health.v1.Health";

pub const DESCRIPTOR_SETS: [&[u8]; 2] =
    [puzzled_wire::FILE_DESCRIPTOR_SET, tonic_health::pb::FILE_DESCRIPTOR_SET];

pub static SCHEMA: LazyLock<DescriptorPool> = LazyLock::new(|| {
    DescriptorPool::decode(&*DESCRIPTOR_SETS.concat()).expect("the schemas are valid")
});

/// The two names in the path of a call, `/SERVICE/METHOD`.
pub fn service_and_method(path: &str) -> (&str, &str) {
    let path = path.strip_prefix('/').unwrap_or(path);
    path.split_once('/').unwrap_or((path, ""))
}

/// Each status code's name, and its HTTP status in the Connect protocol, in the order of their numbers.
pub const CODES: [(&str, u16); 17] = [
    ("OK", 200),
    ("CANCELLED", 499),
    ("UNKNOWN", 500),
    ("INVALID_ARGUMENT", 400),
    ("DEADLINE_EXCEEDED", 504),
    ("NOT_FOUND", 404),
    ("ALREADY_EXISTS", 409),
    ("PERMISSION_DENIED", 403),
    ("RESOURCE_EXHAUSTED", 429),
    ("FAILED_PRECONDITION", 400),
    ("ABORTED", 409),
    ("OUT_OF_RANGE", 400),
    ("UNIMPLEMENTED", 501),
    ("INTERNAL", 500),
    ("UNAVAILABLE", 503),
    ("DATA_LOSS", 500),
    ("UNAUTHENTICATED", 401),
];
