//! Builds TTNN and TTMetal programs, with one method call for each operation.
//!
//! ```
//! use ttflat::Revision;
//! use ttflat::author::{Contents, MatmulOptions, Programs, System, TtnnProgram, assemble};
//! use ttflat::tensor::model::{DataType, Layout, Memory, TensorDesc};
//!
//! let matrix = TensorDesc::new(&[32, 64], DataType::BFloat16, Layout::TILE, Memory::dram());
//! let mut program = TtnnProgram::new("main", false)?;
//! let x = program.input(&matrix)?;
//! let weight = program.input(&matrix.with_shape(&[64, 128]))?;
//! let y = program.linear(&x, &weight, None, &MatmulOptions::default())?;
//! let z = program.binary("multiply", &y, 0.5)?;
//! assert_eq!(z.desc().shape[..], [32, 128]);
//! program.output(&z)?;
//!
//! let contents = Contents::new(Programs::Ttnn(vec![&program]), System::Preset("n150"));
//! let binary = assemble(&contents, Revision::newest())?.accept(&[])?;
//! assert!(ttflat::check::findings(&binary)?.is_empty());
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_program::author::{
    BufferArg, ComputeConfig, Contents, DEFAULT_EPSILON, DEFAULT_LEAKY_SLOPE, Golden, GoldenKey,
    Handle, Kernel, KernelArg, LoadOptions, MatmulOptions, MetalProgram, Operand, Placement,
    Processor, Programs, QuantParams, Reduction, ResultOptions, System, TtnnProgram, assemble,
    math_fidelity,
};
