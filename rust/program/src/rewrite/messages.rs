//! Converts messages that hold any table, one at a time or as a batch, to another revision.

use bytes::Bytes;
use ttflat_catalog::changes::canonical_type;
use ttflat_catalog::{Binary, OpenOptions, Revision};
use ttflat_flat::batch::{Batch, LoadOptions, in_row};
use ttflat_flat::read::Table;
use ttflat_flat::schema::TableDef;
use ttflat_flat::write::{Sharing, Writer, dumps_table};
use ttflat_flat::{Framing, MessageType, Schema};
use ttflat_support::{Result, cancel, error, parallel};

use super::changes::{Change, merge, refuse_changes};
use super::convert::convert;
use super::converter::Converter;

/// The number of rows in one job, the unit of work for a thread.
const JOB_ROWS: usize = 16 << 10;

/// Converting one row takes about as long as copying this many bytes. This estimate is used to
/// choose the number of threads.
const BYTES_PER_ROW: usize = 4096;

/// Converted messages, and the values that did not carry over. See
/// [`Conversion`](super::Conversion).
#[derive(Clone, Debug)]
pub struct BatchConversion {
    /// The converted rows.
    pub batch: Batch,
    /// The changes, in the order of their first occurrence.
    pub changes: Vec<Change>,
    revision: Revision,
}

impl BatchConversion {
    /// Returns the converted rows, or an error as [`Conversion::accept`](super::Conversion::accept)
    /// does.
    pub fn accept(self, allowed: &[String]) -> Result<Batch> {
        refuse_changes(&self.changes, allowed, self.revision).map(|()| self.batch)
    }
}

/// The table that `def` becomes in the revision `to`, where it may have another name.
fn target_table(
    def: &'static TableDef,
    schema: Option<Schema>,
    to: Revision,
) -> Result<MessageType> {
    if schema.is_some_and(|schema| Revision::of_schema(schema).is_none()) {
        let name = def.short_name();
        return Err(error!(
            Type,
            "{name} is of a loaded schema, so it has no revisions to convert"
        ));
    }
    let namespace = |def: &TableDef| def.name.rsplit_once('.').map(|(namespace, _)| namespace);
    let is_renamed = |other: &&TableDef| {
        namespace(other) == namespace(def) && canonical_type(other.name) == canonical_type(def.name)
    };
    let layout = to.layout();
    let found = layout.table(def.name).or_else(|| layout.tables().find(is_renamed));
    MessageType::new(found.unwrap_or(def).name, Some(to))
}

/// Rewrites `table`, which was read with `schema`, as a message of the revision `to`. The result is
/// a batch of that one message.
pub fn convert_table(table: Table<'_>, schema: Schema, to: Revision) -> Result<BatchConversion> {
    let ty = target_table(table.def(), Some(schema), to)?;
    let mut messages = Vec::new();
    let mut writer = Writer::new(to, Sharing::Never);
    let mut converter = Converter::new(&mut writer, None);
    let changes = append(&mut converter, table, schema, ty, &mut messages)?;
    let changes = merge([changes, converter.into_changes()]);
    Ok(BatchConversion { batch: written(messages, ty, None)?, revision: to, changes })
}

/// Rewrites each row of `batch` for the revision `to`. The result is in memory. The path of each
/// change starts with the first row that has it.
pub fn convert_batch(batch: &Batch, to: Revision) -> Result<BatchConversion> {
    let source = batch.message_type();
    let ty = target_table(source.def(), source.schema(), to)?;
    if !ty.def().is_file() && ty.accept(source).is_ok() {
        let batch = written(batch.to_vec()?, ty, batch.threads())?;
        return Ok(BatchConversion { batch, revision: to, changes: Vec::new() });
    }
    let mut jobs = Vec::new();
    for window in batch.windows() {
        let window = window?;
        let (first, len) = (window.first_row(), window.len());
        let ranges = (0..len.max(1)).step_by(JOB_ROWS).map(|row| row..len.min(row + JOB_ROWS));
        let threads = parallel::threads_for(batch.threads(), len * BYTES_PER_ROW)?;
        jobs.extend(parallel::map(threads, ranges, |_: &mut (), rows| {
            let mut messages = Vec::new();
            let mut changes = Vec::new();
            let mut writer = Writer::new(to, Sharing::Never);
            let mut converter = Converter::new(&mut writer, None);
            for index in rows {
                cancel::tick()?;
                let (row, known) = (window.locate(index)?, converter.changes().len());
                let mut own = append(&mut converter, row.table()?, row.schema, ty, &mut messages)
                    .map_err(|error| in_row(error, first + index).in_file(row.path))?;
                for change in own.iter_mut().chain(&mut converter.changes()[known..]) {
                    change.path = format!("rows[{}].{}", first + index, change.path);
                }
                changes.append(&mut own);
            }
            let changes = merge([changes, converter.into_changes()]);
            Ok((written(messages, ty, batch.threads())?, changes))
        })?);
    }
    let (batches, changes): (Vec<_>, Vec<_>) = jobs.into_iter().unzip();
    Ok(BatchConversion { batch: Batch::concat(&batches)?, revision: to, changes: merge(changes) })
}

/// Appends `table` to `messages` as a message of `ty`. The changes are recorded by `converter`,
/// except those to a whole file, which are returned.
fn append(
    converter: &mut Converter<'_>,
    table: Table<'_>,
    schema: Schema,
    ty: MessageType,
    messages: &mut Vec<u8>,
) -> Result<Vec<Change>> {
    let mut push = |message: &[u8]| {
        messages.try_reserve(message.len())?;
        messages.extend_from_slice(message);
        Result::<()>::Ok(())
    };
    if !ty.def().is_file() {
        return push(converter.message(&table, ty.def(), Framing::SizePrefixed)?)
            .map(|()| Vec::new());
    }
    let options = OpenOptions { revision: Revision::of_schema(schema), verify: false };
    let file = Binary::without_warning(dumps_table(table.def(), &table, schema)?, None, options)?;
    let to = ty.schema().and_then(Revision::of_schema).expect("the target is a revision");
    let conversion = convert(&file, to)?;
    push(conversion.binary.bytes()).map(|()| conversion.changes)
}

/// Loads messages that were just written.
fn written(
    messages: Vec<u8>,
    ty: MessageType,
    threads: Option<std::num::NonZeroUsize>,
) -> Result<Batch> {
    let mut options = LoadOptions::default();
    options.threads = threads;
    Batch::from_bytes(Bytes::from(messages), ty, options)
}
