//! Stops long work from another thread.
//!
//! Work that runs under a [`Token`] fails soon after that token is cancelled, with
//! [`ErrorKind::Interrupted`](crate::ErrorKind), and leaves no partial file.
//!
//! ```
//! use ttflat::{ErrorKind, Revision};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("n150.ttsys");
//! let system = ttflat::system::system_desc("n150", Revision::newest())?;
//!
//! let token = ttflat::cancel::Token::new();
//! token.clone().cancel(); // as another thread would
//! let error = token.run(|| system.save(&path)).unwrap_err();
//! assert!(matches!(error.kind(), ErrorKind::Interrupted));
//! assert!(!path.exists());
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_support::cancel::Token;
