//! Any table as a message, alone or in a stream.

pub mod single;
