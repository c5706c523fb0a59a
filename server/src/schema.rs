//! The services that the daemon offers, and the statuses that their calls end with.

use heck::ToShoutySnakeCase;
use prost_reflect::DescriptorPool;
use std::sync::LazyLock;
use tonic::Code;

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

/// Each status code's name, such as `NOT_FOUND`, by its number.
pub static CODE_NAMES: LazyLock<[String; 17]> = LazyLock::new(|| {
    std::array::from_fn(|code| format!("{:?}", Code::from(code as i32)).to_shouty_snake_case())
});

/// The names under which calls are counted: the solver's RPCs, and then the other services.
pub static METHODS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let solver = SCHEMA.get_service_by_name(SOLVER).expect("the schema has the solver");
    let others = ["Health", "Reflection", "Unknown"].map(String::from);
    solver.methods().map(|method| method.name().into()).chain(others).collect()
});
