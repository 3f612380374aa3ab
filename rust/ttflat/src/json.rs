//! Converts tables to and from JSON, in the shape that flatc uses.
//!
//! ```
//! use ttflat::json::{self, JsonOptions};
//! use ttflat::{Binary, Kind, OpenOptions};
//!
//! let bytes = json::build(br#"{"programs": [{"name": "main"}]}"#, Some(Kind::Ttnn), None)?;
//! let binary = Binary::from_bytes(bytes, OpenOptions::default())?;
//! let program = binary.root()?.tables("programs")?[0];
//! let text = json::to_vec(program, JsonOptions { indent: None, ..JsonOptions::default() })?;
//! assert!(String::from_utf8_lossy(&text).contains(r#""main""#));
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_catalog::json::build;
pub use ttflat_flat::json::{
    JsonOptions, Source, Target, build as build_message, is_left_out, summary, to_vec, write,
};
