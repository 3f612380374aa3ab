//! Turns fuzzer input into a stream of messages, and checks that reading the stream in batches
//! gives the same result as reading one message at a time.

use ttflat::batch::{Batch, MessageType};
use ttflat::read::{Table, message_size, read_message};
use ttflat::{Error, Framing, Revision};

const TABLES: [&str; 3] =
    ["tt.target.ttnn.RepeatInterleaveOp", "tt.target.ttnn.Operation", "tt.target.metal.Command"];

/// How often the first message is repeated. The fast paths for reading and copying (masks and
/// templates) start only after a few dozen messages of the same shape.
const REPEATS: usize = 40;

/// A message of this size or more gets no mask or template, so it is not repeated.
const SMALL_MESSAGE: usize = 4096;

/// A stream of messages made from one fuzzer input. The first byte of the input chooses the message
/// type from `TABLES`.
pub struct Case {
    pub ty: MessageType,
    pub revision: Revision,
    pub stream: Vec<u8>,
}

impl Case {
    /// Builds the stream: copies of the input's first message, followed by all messages of the
    /// input.
    pub fn new(data: &[u8]) -> Option<Self> {
        let (&choice, rest) = data.split_first()?;
        let revision = Revision::newest();
        let ty =
            MessageType::new(TABLES[usize::from(choice) % TABLES.len()], Some(revision)).ok()?;
        let first =
            rest.get(..message_size(rest, Framing::SizePrefixed).unwrap_or(0)).unwrap_or_default();
        let mut stream = first.repeat(if first.len() < SMALL_MESSAGE { REPEATS } else { 1 });
        stream.extend_from_slice(rest);
        Some(Self { ty, revision, stream })
    }

    /// Reads and verifies the messages one at a time, up to the first bad message. Returns the
    /// tables that were read, and the error if there was one.
    fn one_at_a_time(&self) -> (Vec<Table<'_>>, Option<Error>) {
        let mut tables = Vec::new();
        let mut position = 0;
        while position < self.stream.len() {
            let rest = &self.stream[position..];
            let size = message_size(rest, Framing::SizePrefixed).map(|size| size.min(rest.len()));
            match size.and_then(|size| read_message(&rest[..size], self.ty.def(), true)) {
                Ok(table) => {
                    position += table.buffer().len();
                    tables.push(table);
                }
                Err(error) => {
                    let error = error.shifted(position).in_item(tables.len()).in_table("messages");
                    return (tables, Some(error));
                }
            }
        }
        (tables, None)
    }

    /// Panics unless reading one message at a time gives the same `error` and, if `batches` is
    /// given, the same rows.
    pub fn assert_same(&self, batches: Option<&[Batch]>, error: Option<&Error>) {
        let (tables, expected) = self.one_at_a_time();
        // Advice on the framing follows a semicolon, and depends on how many bytes have arrived.
        let cause = |error: &Error| {
            (error.path(), error.message().split(';').next().map(str::to_owned), error.offset())
        };
        assert_eq!(error.map(cause), expected.as_ref().map(cause));
        if let Some(batches) = batches {
            let identity = |table: Table<'_>| (table.position(), table.buffer().to_vec());
            let rows = batches.iter().flat_map(Batch::iter).map(|table| identity(table.unwrap()));
            assert!(rows.eq(tables.into_iter().map(identity)));
        }
    }
}
