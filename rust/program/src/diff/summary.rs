//! Counts the differences between two files, for `ttflat diff --summary`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use ttflat_catalog::Binary;
use ttflat_support::Result;

use super::fields::ValueDifference;
use super::files::Comparison;
use super::program::Difference;
use crate::inspect::memory_of;

/// A summary of a comparison: counts of differences by operation and by field, and the change in
/// peak memory.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct DiffSummary {
    /// The total number of differences.
    pub differences: usize,
    /// How many programs were added, were removed, or changed their signature.
    pub programs: Counts,
    /// The counts for each operation name, with the most differences first.
    pub operations: Vec<OperationCounts>,
    /// How often each field changed, most often first.
    pub fields: Vec<FieldCount>,
    /// The peak memory of each pair of matching programs. A pair is left out if, in both files, the
    /// program is called by another program, whose figures already include it.
    pub memory: Vec<MemoryChange>,
}

/// The numbers of programs or operations that were added, removed and changed.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// The number that only the second file has.
    pub added: usize,
    /// The number that only the first file has.
    pub removed: usize,
    /// The number that both files have, but with a difference.
    pub changed: usize,
}

/// The counts of differences for all operations with the same name.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct OperationCounts {
    /// The name of the operations.
    pub name: String,
    /// How many operations with this name were added, removed and changed.
    #[serde(flatten)]
    pub counts: Counts,
}

/// How often one field changed, and its most frequent change.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct FieldCount {
    /// The path to the field, with `[]` in place of each index.
    pub path: String,
    /// How often the field changed.
    pub count: usize,
    /// The old value in the field's most frequent change. `None` if the field was absent.
    pub a: Option<String>,
    /// The new value in the most frequent change.
    pub b: Option<String>,
    /// How often the most frequent change occurs.
    pub most_frequent: usize,
    /// For the values of constants, the change with the largest error.
    pub values: Option<ValueDifference>,
}

/// A program's peak memory use in the first file and in the second.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct MemoryChange {
    /// The program's name in the second file.
    pub program: String,
    /// The peak DRAM use in each file.
    pub dram: PeakChange,
    /// The peak L1 use in each file.
    pub l1: PeakChange,
}

/// The peak use of one kind of memory in each of the two files, in bytes.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct PeakChange {
    /// The peak in the first file.
    pub a: u64,
    /// The peak in the second file.
    pub b: u64,
}

impl Counts {
    fn add(&mut self, difference: &Difference<'_>) {
        match difference.kind {
            "added" => self.added += 1,
            "removed" => self.removed += 1,
            _ => self.changed += 1,
        }
    }

    fn total(self) -> usize {
        self.added + self.removed + self.changed
    }
}

/// Removes the indices from a path: `inputs[3].shape` becomes `inputs[].shape`.
fn without_positions(path: &str) -> String {
    let mut pieces = path.split('[');
    let mut general = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        general.push('[');
        general += piece.trim_start_matches(|character: char| character.is_ascii_digit());
    }
    general
}

impl Comparison<'_> {
    /// Counts the differences. `a` and `b` are the files that were compared.
    pub fn summary(&self, a: &Binary, b: &Binary) -> Result<DiffSummary> {
        let mut summary = DiffSummary { differences: self.differences.len(), ..Default::default() };
        let mut by_name = BTreeMap::<_, Counts>::new();
        let mut by_path = BTreeMap::<_, (BTreeMap<_, usize>, Vec<_>)>::new();
        for difference in &self.differences {
            if difference.a.is_some() || difference.b.is_some() {
                by_name
                    .entry(difference.name.as_deref().unwrap_or("?"))
                    .or_default()
                    .add(difference);
            } else if difference.program.is_some() {
                summary.programs.add(difference);
            }
            for field in &difference.fields {
                let (changes, values) = by_path.entry(without_positions(&field.path)).or_default();
                *changes.entry((&field.a, &field.b)).or_default() += 1;
                values.extend(field.values);
            }
        }
        for (name, counts) in by_name {
            summary.operations.push(OperationCounts { name: name.to_owned(), counts });
        }
        summary.operations.sort_by_key(|operation| Reverse(operation.counts.total()));
        for (path, (changes, values)) in by_path {
            let error = |own: &ValueDifference| own.largest_error.unwrap_or(f64::INFINITY);
            let values = values.into_iter().max_by(|a, b| error(a).total_cmp(&error(b)));
            let count = changes.values().sum();
            if let Some(((a, b), most_frequent)) = changes.into_iter().max_by_key(|(_, n)| *n) {
                let (a, b) = (a.clone(), b.clone());
                summary.fields.push(FieldCount { path, count, a, b, most_frequent, values });
            }
        }
        summary.fields.sort_by_key(|field| Reverse(field.count));
        summary.memory = self.memory_changes(a, b)?;
        Ok(summary)
    }

    fn memory_changes(&self, a: &Binary, b: &Binary) -> Result<Vec<MemoryChange>> {
        let old_reports = memory_of(a, &self.flows[0], false)?;
        let new_reports = memory_of(b, &self.flows[1], false)?;
        let mut changes = Vec::new();
        for (old, partner) in old_reports.iter().zip(&self.partners) {
            if let Some(new) = partner.map(|index| &new_reports[index])
                && !(old.called && new.called)
            {
                changes.push(MemoryChange {
                    program: new.program.to_owned(),
                    dram: PeakChange { a: old.dram.peak, b: new.dram.peak },
                    l1: PeakChange { a: old.l1.peak, b: new.l1.peak },
                });
            }
        }
        Ok(changes)
    }
}
