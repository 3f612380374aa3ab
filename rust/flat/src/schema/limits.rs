//! The limits on a schema. They bound the time and memory of reading one, and keep every type id,
//! table size and vtable size within the 16 bits that store it.

/// The most bytes of `.fbs` text, with all included files.
pub const MAX_TEXT_BYTES: usize = 64 << 20;

/// The most `include` statements in all files together.
pub const MAX_INCLUDES: usize = 10_000;

/// The longest chain of files that include each other, not counting the first file.
pub const MAX_INCLUDE_DEPTH: usize = 100;

/// The most characters in a name. The name of a type includes its namespace.
pub const MAX_NAME_LENGTH: usize = 255;

/// The most parts in a namespace. Each use of a type is looked up once for each part.
pub const MAX_NAMESPACE_DEPTH: usize = 32;

/// The most tables, structs, enums and unions.
pub const MAX_TYPES: usize = 60_000;

/// The most fields and members in all types together.
pub const MAX_ROWS: usize = 1_000_000;

/// The most members in one enum or union.
pub const MAX_MEMBERS: usize = 32_767;

/// The most bytes that a table's fields take, with 2 more for each slot.
pub const MAX_TABLE_BYTES: usize = 65_000;

/// The most bytes in a struct.
pub const MAX_STRUCT_BYTES: usize = 65_535;

/// The deepest nesting of structs. A struct of scalars has the depth 1.
pub const MAX_STRUCT_DEPTH: usize = 32;

/// The largest `force_align` of a struct, which is also flatc's limit.
pub const MAX_STRUCT_ALIGN: usize = 32;

/// The largest `force_align` of a vector.
pub const MAX_VECTOR_ALIGN: usize = 32_768;
