//! Loads a tensor file, unpacks it, and writes it again.
#![no_main]

use ttflat::kernels::Execution;
use ttflat::tensor::{Distribution, Tensor};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(tensor) = Tensor::from_bytes(data.to_vec().into(), None) else { return };
    let element = tensor.spec().dtype().unpacked();
    if let Ok(size) = tensor.unpacked_size(element, 1) {
        std::hint::black_box(tensor.as_array(element));
        tensor.unpack_into(element, &mut vec![0; size], Execution::default()).unwrap();
        std::hint::black_box(
            tensor.redistribute(Distribution::default(), Execution::default()).ok(),
        );
    }
    let mut saved = Vec::new();
    if tensor.write(&mut saved).is_ok() {
        assert_eq!(Tensor::from_bytes(saved.into(), None).unwrap().shape(), tensor.shape());
    }
});
