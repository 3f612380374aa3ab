//! Streams of messages, and what reading them one at a time gives.

use ttflat::batch::{Batch, MessageType};
use ttflat::json::{self, JsonOptions};
use ttflat::read::{Table, message_size, read_message};
use ttflat::{Error, Revision};

const TABLES: [&str; 3] =
    ["tt.target.ttnn.RepeatInterleaveOp", "tt.target.ttnn.Operation", "tt.target.metal.Command"];

/// A batch learns one shape for each 2 KiB, and only a repeated shape takes its fast path.
const MIN_STREAM_SIZE: usize = 4096;

/// One input. Its first byte chooses the table.
pub struct Case {
    pub ty: MessageType,
    pub revision: Revision,
    pub stream: Vec<u8>,
}

/// `None` if a value cannot be shown.
pub fn compact_json(table: Table<'_>) -> Option<Vec<u8>> {
    json::to_vec(table, JsonOptions { indent: None, max_expansion: 4 }).ok()
}

impl Case {
    /// The stream is the input's first message several times, and then the rest of the input.
    pub fn new(data: &[u8]) -> Option<Self> {
        let (&choice, rest) = data.split_first()?;
        let revision = Revision::newest();
        let ty =
            MessageType::new(TABLES[usize::from(choice) % TABLES.len()], Some(revision)).ok()?;
        let first = rest.get(..message_size(rest).unwrap_or(0)).unwrap_or_default();
        let mut stream = first.repeat(MIN_STREAM_SIZE / first.len().max(1));
        stream.extend_from_slice(rest);
        Some(Self { ty, revision, stream })
    }

    /// Each table as `iter_loads` finds it, or the error that it raises.
    fn one_at_a_time(&self) -> Result<Vec<Table<'_>>, Error> {
        let mut tables = Vec::new();
        let mut position = 0;
        while position < self.stream.len() {
            let rest = &self.stream[position..];
            let read = || {
                let size = message_size(rest)?.min(rest.len());
                Ok((read_message(&rest[..size], self.ty.def(), true)?, size))
            };
            let place =
                |error: Error| error.shifted(position).in_item(tables.len()).in_table("messages");
            let (table, size) = read().map_err(place)?;
            tables.push(table);
            position += size;
        }
        Ok(tables)
    }

    /// Panics unless `found` has the same rows or the same error.
    pub fn assert_same(&self, found: Result<&[Batch], &Error>) {
        let identity = |table: Table<'_>| (table.position(), table.buffer().to_vec());
        match (self.one_at_a_time(), found) {
            (Ok(expected), Ok(batches)) => {
                let rows =
                    batches.iter().flat_map(Batch::iter).map(|table| identity(table.unwrap()));
                assert!(rows.eq(expected.into_iter().map(identity)));
            }
            (Err(expected), Err(error)) => assert_eq!(error.to_string(), expected.to_string()),
            (expected, found) => panic!("expected {expected:?}, found {found:?}"),
        }
    }
}
