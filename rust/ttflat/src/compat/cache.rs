//! Released names that only old programs use.

use std::path::{Path, PathBuf};

use ttflat_cache::{Checkpoint, Control};
use ttflat_support::{Result, Severity};

/// Something that [`audit`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Finding {
    pub severity: Severity,
    pub rule: &'static str,
    pub file: PathBuf,
    pub message: String,
}

/// [`crate::cache::audit`], with findings in their first form.
pub fn audit(
    path: &Path,
    checkpoint: Option<&Checkpoint>,
    control: &Control,
) -> Result<Vec<Finding>> {
    let convert = |found: ttflat_support::Finding| Finding {
        severity: found.severity,
        rule: found.rule,
        file: found.file.unwrap_or_default(),
        message: found.message,
    };
    Ok(ttflat_cache::audit(path, checkpoint, control)?.into_iter().map(convert).collect())
}
