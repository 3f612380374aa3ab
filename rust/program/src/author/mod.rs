//! Writes programs in a few calls, through flatc's generated builders.
//!
//! Ids, shapes, descriptors and the device are filled in as the compiler does it. Each program
//! grows in a buffer of its own, and [`assemble`] copies programs into a file.

mod elementwise;
mod file;
mod form;
mod kernels;
mod metal;
mod metal_buffers;
mod operations;
mod quantization;
mod script;
mod ttnn;

pub use elementwise::Operand;
pub use file::{Contents, Golden, GoldenKey, Programs, assemble};
pub use form::{Form, Memory, data_type};
pub use kernels::{Kernel, KernelArg};
pub use metal::MetalProgram;
pub use metal_buffers::Placement;
pub use quantization::Steps;
pub use script::Handle;
pub use ttnn::TtnnProgram;

use flatbuffers::FlatBufferBuilder;

type Fbb = FlatBufferBuilder<'static>;

/// The member of a generated enum that has a name, apart from letter case and underscores.
macro_rules! member {
    ($enum:ty, $name:expr) => {{
        let wanted = $name.trim().replace('_', "");
        let is_it = |name: &str| name.replace('_', "").eq_ignore_ascii_case(&wanted);
        <$enum>::ENUM_VALUES.iter().copied().find(|member| member.variant_name().is_some_and(is_it))
    }};
}
use member;
