//! Feeds a stream to a decoder in chunks. It must refuse and show what single messages do.
#![no_main]

use ttflat::batch::{Batch, Decoder, LoadOptions};
use ttflat_fuzz::streams::Case;

fn decode(case: &Case, chunk_size: usize) -> ttflat::Result<Vec<Batch>> {
    let mut decoder = Decoder::new(case.ty, LoadOptions::default());
    let batches = case.stream.chunks(chunk_size).map(|chunk| decoder.feed(chunk));
    let batches = batches.collect::<ttflat::Result<_>>()?;
    decoder.close().map(|()| batches)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(case) = Case::new(data) else { return };
    let chunk_size = 7 + usize::from(data[0]).pow(2);
    case.assert_same(decode(&case, chunk_size).as_deref());
});
