//! Records what a conversion changes, and decides whether those changes are acceptable.

use std::fmt;
use std::fmt::Write;

use foldhash::HashMap;
use serde::Serialize;
use ttflat_catalog::{Binary, Revision};
use ttflat_flat::schema::short_name;
use ttflat_support::{Result, error};

/// The way in which a value fails to carry over to the target revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    /// The target revision cannot hold the value.
    Lost,
    /// The target revision has a field that the source lacks.
    Missing,
    /// A value is lost or missing, but this is known not to change any behaviour.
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

/// A value that a conversion cannot carry over unchanged.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// Whether the value is lost, missing or harmless.
    pub kind: ChangeKind,
    /// The table and field, such as `GroupNormOp.core_grid`.
    pub field: String,
    /// The path from the root table to the first occurrence.
    pub path: String,
    /// The number of occurrences.
    pub count: usize,
    /// A sentence that says what happens to the value.
    pub message: String,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, at {})", self.field, self.message, self.path)
    }
}

/// A converted file, and the values that did not carry over. The caller decides whether those
/// changes are acceptable, usually with [`Conversion::accept`].
#[derive(Clone, Debug)]
pub struct Conversion {
    /// The converted file. Lost values are left out, and missing fields are filled in or left at
    /// their default.
    pub binary: Binary,
    /// The changes, in the order of their first occurrence.
    pub changes: Vec<Change>,
}

impl Conversion {
    /// Returns the converted file if every change is harmless or affects a field in `allowed`.
    /// Those fields are named as `Table.field`. Otherwise, returns an error that lists the refused
    /// changes.
    pub fn accept(self, allowed: &[String]) -> Result<Binary> {
        refuse_changes(&self.changes, allowed, self.binary.revision()).map(|()| self.binary)
    }
}

/// Fails unless each of the changes of a conversion to `to` is harmless or `allowed`.
pub(super) fn refuse_changes(changes: &[Change], allowed: &[String], to: Revision) -> Result<()> {
    let mut refused = Vec::new();
    for change in changes {
        let is_named = |field: &String| field.trim().eq_ignore_ascii_case(&change.field);
        if change.kind != ChangeKind::Harmless && !allowed.iter().any(is_named) {
            refused.push(change.to_string());
        }
    }
    if refused.is_empty() {
        return Ok(());
    }
    Err(error!(
        Revision,
        "converting to {to} would change these fields, unless they are allowed: {}",
        refused.join("; ")
    ))
}

/// Joins lists of changes. A repeat of an earlier change only raises that change's count.
pub(super) fn merge(lists: impl IntoIterator<Item = Vec<Change>>) -> Vec<Change> {
    let mut merged: Vec<Change> = Vec::new();
    for change in lists.into_iter().flatten() {
        let is_same = |known: &&mut Change| {
            (known.kind, &known.field, &known.message)
                == (change.kind, &change.field, &change.message)
        };
        match merged.iter_mut().find(is_same) {
            Some(known) => known.count += change.count,
            None => merged.push(change),
        }
    }
    merged
}

/// One segment of the path from the root table to a value.
#[derive(Clone, Copy)]
pub(super) enum PathSegment {
    Field { table: &'static str, name: &'static str },
    Item(usize),
}

#[derive(Default)]
pub(super) struct ChangeLog {
    /// The path to the value that is being converted.
    pub path: Vec<PathSegment>,
    pub changes: Vec<Change>,
    /// The position in `changes` of each combination of kind, table, field and message.
    positions: HashMap<(ChangeKind, &'static str, &'static str, String), usize>,
}

impl ChangeLog {
    /// Records a change at the current path. A repeat of an earlier change only raises that
    /// change's count.
    pub fn record(&mut self, kind: ChangeKind, message: &str) {
        let innermost = self.path.iter().rev().find_map(|segment| match *segment {
            PathSegment::Field { table, name } => Some((table, name)),
            PathSegment::Item(_) => None,
        });
        let (table, name) = innermost.unwrap_or_default();
        let next = self.changes.len();
        let position = *self.positions.entry((kind, table, name, message.into())).or_insert(next);
        if position == next {
            let field = format!("{}.{name}", short_name(table));
            let path = self.path_text();
            self.changes.push(Change { kind, field, path, count: 0, message: message.into() });
        }
        self.changes[position].count += 1;
    }

    fn path_text(&self) -> String {
        let mut text = String::new();
        for segment in &self.path {
            let _infallible = match segment {
                PathSegment::Field { name, .. } if text.is_empty() => write!(text, "{name}"),
                PathSegment::Field { name, .. } => write!(text, ".{name}"),
                PathSegment::Item(index) => write!(text, "[{index}]"),
            };
        }
        text
    }
}
