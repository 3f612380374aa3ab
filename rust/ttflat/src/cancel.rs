//! Stops long work from another thread.
//!
//! Work that runs under a [`Token`] fails soon after that token is cancelled, with
//! [`ErrorKind::Interrupted`](crate::ErrorKind), and leaves no partial file. A file that was
//! finished just before the token was cancelled stays, although the call still returns that error.
//!
//! ```
//! use ttflat::{ErrorKind, Revision};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("n150.ttsys");
//! let system = ttflat::system::system_desc("n150", Revision::newest())?;
//!
//! let token = ttflat::cancel::Token::new();
//! // The first `?` is for the token's error, and the second for that of `save`.
//! token.run(|| system.save(&path))??;
//! assert!(path.exists());
//!
//! token.clone().cancel(); // as another thread would
//! let other_path = folder.path().join("other.ttsys");
//! let error = token.run(|| system.save(&other_path)).unwrap_err();
//! assert!(matches!(error.kind(), ErrorKind::Interrupted));
//! assert!(!other_path.exists());
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_support::cancel::{Token, check, polling};
