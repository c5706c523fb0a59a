//! Mistakes that programs make in monkey.
