//! What a conversion aims at, and whether its changes are acceptable.

use std::fmt;

use serde::Serialize;
use ttflat_flat::{Binary, Revision};
use ttflat_support::{Kind, Result, error};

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

/// Something that a conversion cannot carry over as it is.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// How it fails to.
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
pub struct Conversion {
    /// The result, with what was lost left out and what was missing at its default.
    pub binary: Binary,
    /// In the order in which they were met.
    pub changes: Vec<Change>,
}

impl Conversion {
    /// The result, unless a change is neither harmless nor to one of the `allowed` fields.
    pub fn accept(self, allowed: &[String]) -> Result<Binary> {
        let is_allowed = |change: &Change| {
            change.kind == ChangeKind::Harmless
                || allowed.iter().any(|field| field.trim().eq_ignore_ascii_case(&change.field))
        };
        let refused: Vec<_> = self
            .changes
            .iter()
            .filter(|change| !is_allowed(change))
            .map(Change::to_string)
            .collect();
        if refused.is_empty() {
            return Ok(self.binary);
        }
        let (to, reasons) = (self.binary.revision(), refused.join("; "));
        Err(error!(
            Revision,
            "converting to {to} would change these fields, unless they are allowed: {reasons}"
        ))
    }
}

/// The revision that writes files of `kind` in the layout of `layout`, with the stamp `hash`.
///
/// A bare hash that no revision has is taken to mean the newest layout. That is a guess, and is
/// made only for descriptors, whose layout seldom changes.
pub fn target(kind: Kind, layout: Option<Revision>, hash: Option<&str>) -> Result<Revision> {
    let Some(hash) = hash else { return Ok(layout.unwrap_or_else(Revision::newest)) };
    let revision = layout
        .map_or_else(|| Revision::for_hash(kind, hash), |layout| layout.with_stamp(kind, hash))?;
    let is_known = hash.parse::<Revision>().is_ok_and(|known| known == revision);
    if kind == Kind::Ttsys || is_known || layout.is_some_and(|layout| layout.source().is_some()) {
        return Ok(revision);
    }
    Err(error!(
        Revision,
        "no known revision has that hash, and a program under the hash of another layout would be \
         misread; give the path of that compiler's schema as the target too"
    ))
}
