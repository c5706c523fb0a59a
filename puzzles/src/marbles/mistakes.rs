//! Mistakes that programs make in marbles.
