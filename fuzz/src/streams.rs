//! Makes streams of messages, and compares batches with reading one message at a time.

use ttflat::batch::{Batch, MessageType};
use ttflat::read::{Table, message_size, read_message};
use ttflat::{Error, Revision};

const TABLES: [&str; 3] =
    ["tt.target.ttnn.RepeatInterleaveOp", "tt.target.ttnn.Operation", "tt.target.metal.Command"];

/// How often the first message is repeated. Masks and templates are made only after a few dozen
/// messages of one shape.
const REPEATS: usize = 40;

/// A message of this size or more gets no mask or template, so it is not repeated.
const SMALL_MESSAGE: usize = 4096;

/// One fuzzer input as a stream. The first byte of the input chooses the table.
pub struct Case {
    pub ty: MessageType,
    pub revision: Revision,
    pub stream: Vec<u8>,
}

impl Case {
    /// The stream is the input's first message several times, and then the rest of the input.
    pub fn new(data: &[u8]) -> Option<Self> {
        let (&choice, rest) = data.split_first()?;
        let revision = Revision::newest();
        let ty =
            MessageType::new(TABLES[usize::from(choice) % TABLES.len()], Some(revision)).ok()?;
        let first = rest.get(..message_size(rest).unwrap_or(0)).unwrap_or_default();
        let mut stream = first.repeat(if first.len() < SMALL_MESSAGE { REPEATS } else { 1 });
        stream.extend_from_slice(rest);
        Some(Self { ty, revision, stream })
    }

    /// The valid tables, each verified on its own, and the error of the first bad message.
    fn one_at_a_time(&self) -> (Vec<Table<'_>>, Option<Error>) {
        let mut tables = Vec::new();
        let mut position = 0;
        while position < self.stream.len() {
            let rest = &self.stream[position..];
            let size = message_size(rest).map(|size| size.min(rest.len()));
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

    /// Panics unless `error`, and the rows of any `batches`, match reading one message at a time.
    pub fn assert_same(&self, batches: Option<&[Batch]>, error: Option<&Error>) {
        let (tables, expected) = self.one_at_a_time();
        assert_eq!(error.map(Error::to_string), expected.as_ref().map(Error::to_string));
        if let Some(batches) = batches {
            let identity = |table: Table<'_>| (table.position(), table.buffer().to_vec());
            let rows = batches.iter().flat_map(Batch::iter).map(|table| identity(table.unwrap()));
            assert!(rows.eq(tables.into_iter().map(identity)));
        }
    }
}
