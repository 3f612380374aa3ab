//! Typed readers and builders, written by `flatc --rust` from `schemas/`.
//!
//! `cargo xtask generate` rewrites everything under `flatc/`. Only this file and [`shim`] are
//! written by hand.

pub mod shim;

/// Includes one of flatc's files as a module. Only these modules are exempt from lints.
macro_rules! flatc_module {
    ($name:ident, $file:literal) => {
        #[allow(
            warnings,
            unsafe_code,
            missing_docs,
            clippy::all,
            clippy::undocumented_unsafe_blocks
        )]
        mod $name {
            include!($file);
        }
    };
}

flatc_module!(newest, "flatc/newest.rs");
flatc_module!(flatc_4b6791a342, "flatc/r4b6791a342.rs");
flatc_module!(flatc_5d11b85987, "flatc/r5d11b85987.rs");
flatc_module!(flatc_0ee309b33b, "flatc/r0ee309b33b.rs");
flatc_module!(flatc_tensorbin, "flatc/tensorbin.rs");

/// The `flatbuffers` crate, in the version that the generated code needs.
pub use flatbuffers;
pub use flatc_tensorbin::tensorbin;
pub use newest::tt::target::{self as common, metal, ttnn};

/// `ttnn::MemoryDesc` of revision `4b6791a342`, and the types that it uses.
pub mod r4b6791a342 {
    pub use crate::flatc_4b6791a342::tt::target::{self as common, ttnn};
}

/// `ttnn::EmptyOp` of revision `5d11b85987`, and the types that it uses.
pub mod r5d11b85987 {
    pub use crate::flatc_5d11b85987::tt::target::{self as common, ttnn};
}

/// `metal::Program` of revision `0ee309b33b`, and the types that it uses.
pub mod r0ee309b33b {
    pub use crate::flatc_0ee309b33b::tt::target::{self as common, metal};
}
