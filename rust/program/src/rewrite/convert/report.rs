//! What a conversion changed, and whether that is acceptable.

use std::fmt;

use serde::Serialize;
use ttflat_flat::Binary;
use ttflat_support::{Result, error};

/// How a value fails to carry over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    /// The target cannot hold it.
    Lost,
    /// The target has a field that the source lacks.
    Missing,
    /// Either of those, where that is known to change nothing.
    Harmless,
}

impl ChangeKind {
    /// `lost`, `missing` or `harmless`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lost => "lost",
            Self::Missing => "missing",
            Self::Harmless => "harmless",
        }
    }
}

/// Something that a conversion cannot carry over as it is.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// How it fails to carry over.
    pub kind: ChangeKind,
    /// The table and field, such as `GroupNormOp.core_grid`.
    pub field: String,
    /// The way to the first place where it happens.
    pub path: String,
    /// In how many places it happens.
    pub count: usize,
    /// What happens there.
    pub message: String,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, at {})", self.field, self.message, self.path)
    }
}

/// A converted file, and what did not carry over. It is up to the caller to accept that.
#[derive(Clone, Debug)]
pub struct Conversion {
    /// The result, with what was lost left out and what was missing filled in or at its
    /// default.
    pub binary: Binary,
    /// In the order in which they were met.
    pub changes: Vec<Change>,
}

impl Conversion {
    /// The result, unless a change is neither harmless nor to one of the `allowed` fields.
    pub fn accept(self, allowed: &[String]) -> Result<Binary> {
        let mut refused = Vec::new();
        for change in &self.changes {
            let is_named = |field: &String| field.trim().eq_ignore_ascii_case(&change.field);
            if change.kind != ChangeKind::Harmless && !allowed.iter().any(is_named) {
                refused.push(change.to_string());
            }
        }
        if refused.is_empty() {
            return Ok(self.binary);
        }
        Err(error!(
            Revision,
            "converting to {} would change these fields, unless they are allowed: {}",
            self.binary.revision(),
            refused.join("; ")
        ))
    }
}
