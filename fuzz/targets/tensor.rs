//! Loads a tensor file, unpacks it, and writes it again.
#![no_main]

use ttflat::kernels::Execution;
use ttflat::tensor::{Distribution, Tensor};

/// The coordinate of each device, and the bytes of its shard.
fn holdings(tensor: &Tensor) -> Vec<(&[usize], impl PartialEq + std::fmt::Debug)> {
    let coordinates = tensor.shards().iter().map(|shard| &shard.coordinate[..]);
    coordinates.zip(tensor.shard_tensors().map(|shard| shard.data().clone())).collect()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(tensor) = Tensor::from_bytes(data.to_vec().into(), None) else { return };
    let element = tensor.spec().dtype().unpacked();
    let size = tensor.unpacked_size(element, 1);
    if let Ok(size) = size {
        std::hint::black_box(tensor.as_array(element));
        tensor.unpack_into(element, &mut vec![0; size], Execution::default()).unwrap();
        std::hint::black_box(
            tensor.redistribute(Distribution::default(), Execution::default()).ok(),
        );
    }
    let mut saved = Vec::new();
    if tensor.write(&mut saved).is_ok() {
        let saved = Tensor::from_bytes(saved.into(), None).unwrap();
        assert_eq!(holdings(&saved), holdings(&tensor));
        assert_eq!(saved.shape().ok(), tensor.shape().ok());
    }
});
