//! The machines that ttflat knows by name, and the recorded system descriptors of some of them.
//!
//! ```
//! let binary = ttflat::system::system_desc("n300", ttflat::Revision::newest())?;
//! let system = binary.root()?.child(&["system_desc"])?.unwrap();
//! assert_eq!(system.tables("chip_descs")?.len(), 2);
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_program::system::{PRESETS, system_desc};
pub use ttflat_tensor::{Architecture, System};
