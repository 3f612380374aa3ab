//! Opens a batch file and reads its rows. Whatever can be read must be the same in any order, and
//! after it has been written to a new file.
#![no_main]

use ttflat::batch::{BatchWriter, LoadOptions, load_batch};

/// A file may claim far more rows than it has, so only this many are read.
const MAX_ROWS: usize = 1000;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let open = |bytes: Vec<u8>| load_batch(bytes::Bytes::from(bytes), None, LoadOptions::default());
    let Ok(batch) = open(data.to_vec()) else { return };
    let batch = batch.slice(0..MAX_ROWS);
    let Ok(messages) = batch.to_vec() else { return };
    assert_eq!(batch.take(0..batch.len()).unwrap().to_vec().unwrap(), messages);

    let mut writer = BatchWriter::new(Vec::new(), batch.message_type(), None).unwrap();
    writer.write(&batch).unwrap();
    assert_eq!(open(writer.finish().unwrap()).unwrap().to_vec().unwrap(), messages);
});
