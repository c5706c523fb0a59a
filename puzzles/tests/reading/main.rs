//! The reader, through its public API.

mod damage;
mod detection;
mod documents;
mod parts;
mod pipes;
mod support;
mod text;
