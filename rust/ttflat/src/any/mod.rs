//! Opens or checks a path, or lists its operations, whatever kind of file or folder it is.
//!
//! ```
//! use ttflat::any::{AnyFile, CheckOptions, check_path, open};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("model.ttnn");
//! let program = ttflat::json::build(br#"{"programs": []}"#, Some(ttflat::Kind::Ttnn), None)?;
//! ttflat::files::save_bytes(&path, &program)?;
//! assert!(matches!(open(&path)?, AnyFile::Binary(_)));
//!
//! ttflat::files::save_bytes(&path, &program[..20])?;
//! let findings = check_path(folder.path(), &CheckOptions::new())?;
//! assert_eq!(findings[0].rule, "format");
//! assert_eq!(findings[0].file, Some(path));
//! # Ok::<(), ttflat::Error>(())
//! ```

mod checking;
mod opening;
mod operations;

pub use checking::{CheckOptions, check_batch, check_binary, check_path, check_path_with};
pub use opening::{AnyFile, open, open_with};
pub use operations::{OpsOptions, OpsSource, find_programs, ops, save_ops};
