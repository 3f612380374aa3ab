//! Reads by field name. Every access is bounds-checked, verified or not.

pub use ttflat_flat::read::{
    DEFAULT_MAX_EXPANSION, MAX_DEPTH, MAX_SIZE, Struct, Table, Value, Vector, VectorPlace,
    check_expansion, message_size, read_message,
};
pub use ttflat_program::model::{is_operation, operation_body, operation_name};
