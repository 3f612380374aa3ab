//! Every public path of release b3538cd still names something. `scripts/test-compat` compiles
//! that release's binding and example, which also use their methods and fields.

#![allow(unused_imports)]

mod root {
    use ttflat::{
        Binary, Error, ErrorKind, Kind, OpenOptions, Result, Revision, generated, kernels,
        printable, quoted,
    };
}

mod build {
    use ttflat::build::{
        Builder, Change, ChangeKind, Conversion, Draft, Fields, Input, Item, Offset, Signature,
        convert, dumps, dumps_table, replace, strip, target, with_message,
    };
}

mod build_author {
    use ttflat::build::author::{
        Contents, Form, Golden, GoldenKey, Handle, Kernel, KernelArg, Memory, MetalProgram,
        Operand, Placement, Programs, Steps, TtnnProgram, assemble, data_type,
    };
}

mod check {
    use ttflat::check::{Finding, check};
}

mod checkpoint {
    use ttflat::checkpoint::{
        Checkpoint, Control, Entry, Finding, Form, Job, Ledger, Loss, MANIFEST, Manifest, Memory,
        Origin, Outcome, Recipe, Record, Remesh, Settings, Severity, Status, Values, audit,
        convert, default_workers, parse_index, plan, unpack,
    };
}

mod diff {
    use ttflat::diff::{Difference, FieldDifference, diff};
}

mod files {
    use ttflat::files::{load, save, save_bytes};
}

mod inspect {
    use ttflat::inspect::{
        Contents, Extracted, Item, Machine, Operand, Operands, Payload, Placed, Program, Role, Row,
        Selector, Signature, Sizes, Step, Summary, TensorType, constants, element_of, extract,
        goldens, graph, list, operands, programs, select_programs, size, summary,
    };
}

mod json {
    use ttflat::json::{JsonOptions, build, is_left_out, summary, to_vec, write};
}

mod read {
    use ttflat::read::{
        DEFAULT_MAX_EXPANSION, MAX_DEPTH, MAX_SIZE, Struct, Table, Value, Vector, VectorPlace,
        check_expansion, is_operation, message_size, operation_body, operation_name, read_message,
    };
}

mod schema {
    use ttflat::schema::{
        Declared, EnumDef, Field, Layout, Revision, Scalar, StructDef, StructField, TableDef, Type,
        UnionDef, declared_types, revisions_with, short_name,
    };
}

mod schema_added {
    use ttflat::schema::added::{all_remembered, folder, forget, remember};
}

mod schema_bfbs {
    use ttflat::schema::bfbs::blocks;
}

mod schema_flatc {
    use ttflat::schema::flatc::{compile, listing, program, root_schemas};
}

mod system {
    use ttflat::system::{PRESETS, system_desc};
}

mod tensor {
    use ttflat::tensor::{
        Buffer, BufferType, CoreRange, DataType, Distribution, FileFacts, MemoryConfig,
        MemoryLayout, NdShardSpec, Orientation, Packing, Placement, Plan, Shard, ShardSpec, Spec,
        Strategy, Tensor, Topology, is_meant_as_tensor, layout_tile, pack, resolve_axis,
    };
}

mod kernels {
    use ttflat::kernels::{
        Array, BlockFloat, Destination, Element, Error, Execution, Format, Geometry, Level,
        PackOptions, Result, Tile, check_fit, default_threads, pack, to_float64, unpack,
    };
}

mod kernels_quantize {
    use ttflat::kernels::quantize::{
        Mode, Options, Parameters, dequantize, fit, quantize, requantize,
    };
}
