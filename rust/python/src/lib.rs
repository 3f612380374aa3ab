//! `ttflat._core`: converts values between Python and the `ttflat` crate, and releases the GIL.

mod arrays;
mod author;
mod binary;
mod builder;
mod checkpoint;
mod classes;
mod convert;
mod errors;
mod input;
mod inspect;
mod memory;
mod messages;
mod payloads;
mod quantize;
mod revision;
mod shape;
mod snapshot;
mod source;
mod table;
mod tensor;
mod tree;
mod vector;

#[pyo3::pymodule(name = "_core")]
mod extension {
    #[pymodule_export]
    use crate::{
        author::{Handle, MetalProgram, TTNNProgram, assemble},
        binary::{Binary, build_json, dumps, load_file, printable, save_bytes},
        builder::{Builder, Creator, Offset, TableBuilder},
        checkpoint::{
            Checkpoint, Control, PackJob, PackRun, Recipe, audit_cache, convert_cache,
            default_workers, type_name, unpack_cache,
        },
        classes::{declared_types, field_names},
        convert::{convert, replace, strip, system_desc, target_revision},
        inspect::{check, diff, graph, operation_columns, operation_lines, sizes, summary},
        payloads::{Payload, constants, extractable, goldens},
        quantize::{dequantize, fit_ranges, quantize, requantize, tilize, untilize},
        revision::{
            Revision, add_schema, added_schemas, remove_schema, resolve_revision, revisions,
        },
        source::Source,
        table::Table,
        tensor::{Packing, Tensor, default_threads, instruction_set},
        vector::Vector,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const PRESETS: [&str; 4] = ttflat::system::PRESETS;

    #[pymodule_export]
    const MAX_EXPANSION: usize = ttflat::read::DEFAULT_MAX_EXPANSION;
}
