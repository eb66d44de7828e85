//! Downloads the model all-MiniLM-L6-v2 and turns texts into vectors with it, on the CPU. Every call
//! blocks. It is a crate of its own so that it can be optimised more than JFYI, whose tests run it.

mod bert;
mod error;
mod hub;
mod model;

pub use error::Error;
pub use hub::{Hub, MODEL, TOTAL_BYTES};
pub use model::Model;
