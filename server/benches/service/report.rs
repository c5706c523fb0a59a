//! The lines that `bench/compare.py` reads.

pub enum Target {
    None,
    AtMost(f64),
    AtLeast(f64),
}

/// `name` and `unit` must need no escaping in JSON.
pub fn print(name: &str, value: f64, unit: &str, target: Target) {
    let target = match target {
        Target::None => String::new(),
        Target::AtMost(most) => format!(r#","at_most":{most}"#),
        Target::AtLeast(least) => format!(r#","at_least":{least}"#),
    };
    println!(r#"{{"name":"{name}","value":{value:.3},"unit":"{unit}"{target}}}"#);
}
