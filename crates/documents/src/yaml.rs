//! YAML as a tree that remembers its lines.
//!
//! Scalars stay text, so that the version `1.10` or a hash made of digits never becomes a number.

mod read;
mod repair;
mod scalar;
mod tree;
mod write;

pub(crate) use read::{read, read_documents};
pub(crate) use tree::{Comment, Field, Map, Node, Value};
pub(crate) use write::write;
