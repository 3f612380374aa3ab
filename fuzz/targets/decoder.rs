//! Feeds a stream to a decoder in chunks. The decoder must give the same rows and errors as reading
//! one message at a time.
#![no_main]

use ttflat::batch::{Batch, Decoder, LoadOptions};
use ttflat_fuzz::streams::Case;

fn decode(case: &Case, chunk_size: usize, batches: &mut Vec<Batch>) -> ttflat::Result<()> {
    let mut decoder = Decoder::new(case.ty, LoadOptions::default());
    for chunk in case.stream.chunks(chunk_size) {
        batches.push(decoder.feed(chunk)?);
    }
    decoder.close()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(case) = Case::new(data) else { return };
    let chunk_size = 7 + usize::from(data[0]).pow(2);
    let mut batches = Vec::new();
    let error = decode(&case, chunk_size, &mut batches).err();
    case.assert_same(Some(&batches), error.as_ref());
});
