//! Solves two boards on a daemon: `cargo run --features client --example client -- 127.0.0.1:50051`.

use puzzled_wire::client::Client;
use puzzled_wire::v1::{Instance, Options};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let address = std::env::args().nth(1).unwrap_or("127.0.0.1:50051".into());
    let client = Client::connect(address).await?;

    let typed = Instance::monkey(1, 3, 2, [0, 1, 0, 0, 1, 0]);
    let text = Instance::from_text("16174", "2\n0 1\n1 -1\n");
    for result in client.solve_all([typed, text], Options::new().with_moves()).await? {
        let detail = match result.failure() {
            Some(failure) => &failure.message,
            None => result.moves().unwrap_or("no route"),
        };
        println!("{}: {} ({detail})", result.index, result.answer);
    }
    Ok(())
}
