//! Checks the rows of a batch.

use ttflat_catalog::{Binary, OpenOptions, Revision};
use ttflat_flat::batch::Batch;
use ttflat_flat::read::Walker;
use ttflat_support::{Finding, Result, cancel};

use super::findings;
use super::tables::CheckedFields;
use crate::model::ByType;

/// Loads every row of `batch`, and reads the values that the verifier does not look at. The first
/// bad row gives a finding, and ends the check.
///
/// A row that is a whole file gets all the checks of a file. The runtime's rules apply to no other
/// row, since a table by itself need not be complete.
pub fn batch_findings(batch: &Batch) -> Result<Vec<Finding>> {
    let mut found = Vec::new();
    let checked = batch.windows().try_for_each(|window| {
        let window = window?;
        match window.message_type().def().is_file() {
            true => check_files(&window, &mut found),
            false => read_enums(&window),
        }
    });
    found.extend(checked.err().map(Finding::from_failure).transpose()?);
    Ok(found)
}

fn read_enums(rows: &Batch) -> Result<()> {
    let mut fields = ByType::default();
    let mut schema = None;
    let (mut buffer, mut walker) = (&[][..], Walker::new(&[]));
    for index in 0..rows.len() {
        cancel::tick()?;
        let row = rows.locate(index)?;
        if schema.replace(row.schema) != Some(row.schema) {
            fields = ByType::default();
            buffer = &[];
        }
        let read = row.table().and_then(|table| {
            // A walker's size grows with its buffer, so the rows that were selected from one file
            // share one.
            if !std::ptr::eq(buffer, table.buffer()) {
                buffer = table.buffer();
                walker = Walker::new(buffer);
            }
            walker.walk(&table, &mut |table| {
                fields.get(table.def(), CheckedFields::of).read_enums(table)
            })
        });
        read.map_err(|error| rows.locate_error(error, index))?;
    }
    Ok(())
}

fn check_files(rows: &Batch, found: &mut Vec<Finding>) -> Result<()> {
    let revision = rows.message_type().schema().and_then(Revision::of_schema);
    for index in 0..rows.len() {
        let bytes = rows.slice(index..index + 1).to_vec()?;
        let binary =
            Binary::without_warning(bytes.into(), None, OpenOptions { revision, verify: true });
        let own = binary.and_then(|binary| findings(&binary));
        for mut finding in own.map_err(|error| rows.locate_error(error, index))? {
            finding.message = format!("rows[{}]: {}", rows.first_row() + index, finding.message);
            found.push(finding.in_file(rows.locate(index)?.path));
        }
    }
    Ok(())
}
