//! What the checks share: a table of the core's algorithms, a generator of messages for them, and
//! a caller that passes those to the core in each of the ways that JavaScript does.

#![no_std]

mod algorithms;
mod caller;
mod choices;
mod kdf;
mod many;
mod message;
mod target;

pub use algorithms::{ALGORITHMS, Algorithm};
pub use caller::{Caller, Engine, Route};
pub use choices::Choices;
pub use kdf::{BCRYPT_KDF, KDFS, Kdf, KdfCase};
pub use many::Batch;
pub use message::{Filler, MAX_DATA_BYTES, Message};
pub use target::Target;
