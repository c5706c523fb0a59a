//! Mistakes that programs make in snakes.
