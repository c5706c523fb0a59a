//! The reader, through its public API.

mod cuts;
mod damage;
mod detection;
mod documents;
mod growth;
mod parts;
mod pipes;
mod support;
mod text;
