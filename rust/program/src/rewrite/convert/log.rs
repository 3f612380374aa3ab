//! Collects the changes of a conversion, each with the place where it first happens.

use std::fmt::Write;

use foldhash::HashMap;
use ttflat_flat::schema::short_name;

use super::report::{Change, ChangeKind};

/// One step on the way from the root to a value.
#[derive(Clone, Copy)]
pub(super) enum PathStep {
    Field { table: &'static str, name: &'static str },
    Item(usize),
}

#[derive(Default)]
pub(super) struct ChangeLog {
    /// The way to the value that is being converted.
    pub path: Vec<PathStep>,
    pub changes: Vec<Change>,
    /// The position in `changes` of each kind, table, field and message.
    positions: HashMap<(ChangeKind, &'static str, &'static str, String), usize>,
}

impl ChangeLog {
    /// Records a change at the current path. Equal ones are counted, not repeated.
    pub fn record(&mut self, kind: ChangeKind, message: &str) {
        let innermost = self.path.iter().rev().find_map(|step| match *step {
            PathStep::Field { table, name } => Some((table, name)),
            PathStep::Item(_) => None,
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
        for step in &self.path {
            let _infallible = match step {
                PathStep::Field { name, .. } if text.is_empty() => write!(text, "{name}"),
                PathStep::Field { name, .. } => write!(text, ".{name}"),
                PathStep::Item(index) => write!(text, "[{index}]"),
            };
        }
        text
    }
}
