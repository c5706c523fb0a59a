//! Mistakes that programs make in jelly.
