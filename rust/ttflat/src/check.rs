//! Finds the problems that verification misses: a well-formed file may still make no sense, or be
//! unable to run.
//!
//! ```
//! use ttflat::author::{Contents, Programs, System, TtnnProgram, assemble};
//! use ttflat::tensor::model::{DataType, Layout, Memory, TensorDesc};
//!
//! let mut program = TtnnProgram::new("main", false)?;
//! program.set_strict(false);
//! program.input(&TensorDesc::new(&[32], DataType::Int8, Layout::TILE, Memory::dram()))?;
//! let contents = Contents::new(Programs::Ttnn(vec![&program]), System::Preset("p150"));
//! let binary = assemble(&contents, ttflat::Revision::newest())?.binary;
//!
//! let findings = ttflat::check::findings(&binary)?;
//! assert_eq!(findings[0].message, "%1: the runtime has no tensors of int8");
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_program::check::{batch_findings, findings};
