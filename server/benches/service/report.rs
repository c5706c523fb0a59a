//! The lines that `bench/compare.py` reads.

/// `name` and `unit` must need no escaping in JSON.
pub fn print(name: &str, value: f64, unit: &str) {
    println!(r#"{{"name":"{name}","value":{value:.3},"unit":"{unit}"}}"#);
}
