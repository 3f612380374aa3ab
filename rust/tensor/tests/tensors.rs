//! Tests packing, meshes, memory configs and files through the crate's public API.

use ttflat_kernels::{Array, Element, Execution};
use ttflat_support::ErrorKind;
use ttflat_tensor::model::{DataType, Layout, Memory, TensorDesc};
use ttflat_tensor::{
    BufferType, Distribution, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, PackedType,
    Packing, Placement, ShardSpec, Strategy, Tensor, TensorSpec, pack,
};

const SHAPE: [usize; 2] = [40, 128];

/// Small whole numbers as float32. Every type that these tests use holds them exactly.
fn values() -> Vec<u8> {
    (0..SHAPE[0] * SHAPE[1]).flat_map(|index| ((index % 7) as f32).to_le_bytes()).collect()
}

fn packed(packing: &Packing) -> Tensor {
    pack(&Array::contiguous(&values(), Element::F32, &SHAPE).unwrap(), packing).unwrap()
}

fn unpacked(tensor: &Tensor) -> Vec<u8> {
    let mut out = vec![0; tensor.unpacked_size(Element::F32, 1).unwrap()];
    tensor.unpack_into(Element::F32, &mut out, Execution::default()).unwrap();
    out
}

fn file_bytes(tensor: &Tensor) -> Vec<u8> {
    let mut bytes = Vec::new();
    tensor.write(&mut bytes).unwrap();
    bytes
}

fn open(bytes: &[u8]) -> ttflat_support::Result<Tensor> {
    Tensor::from_bytes(bytes.to_vec().into(), None)
}

fn columns_over(mesh: [usize; 2]) -> Distribution {
    let placements = vec![Placement::Replicate, Placement::Shard(-1)];
    Distribution { mesh: mesh.to_vec(), placements, shape: None }
}

#[test]
fn a_saved_tensor_loads_with_its_spec_and_values() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w.tensorbin");
    for dtype in [PackedType::Float32, PackedType::BFloat16, PackedType::BFloat8B] {
        let tensor = packed(&Packing::new(dtype));
        tensor.save(&path).unwrap();
        let loaded = Tensor::load(&path).unwrap();
        assert_eq!(loaded.spec(), tensor.spec());
        assert_eq!(unpacked(&loaded), values());
        assert_eq!(loaded.spec().desc().padded_bytes(), Some(loaded.data().len() as u64));
    }
}

#[test]
fn replicas_are_stored_once_and_the_values_survive_a_move_to_another_mesh() {
    let distribution = columns_over([2, 4]);
    let tensor = packed(&Packing { distribution, ..Packing::new(PackedType::BFloat8B) });
    assert_eq!(tensor.shards().len(), 8);
    assert_eq!(tensor.spec().shape(), [40, 32]);
    assert_eq!(tensor.shape().unwrap(), SHAPE);
    assert_eq!(tensor.data().len(), 4 * tensor.spec().geometry().bytes());

    let moved = tensor.redistribute(columns_over([1, 2]), Execution::default()).unwrap();
    assert_eq!(unpacked(&moved), values());
}

#[test]
fn a_move_that_would_round_again_is_refused() {
    let values: Vec<_> = (0..32_u8).flat_map(|n| 1.1_f32.powi(n.into()).to_le_bytes()).collect();
    let array = Array::contiguous(&values, Element::F32, &[1, 32]).unwrap();
    let packing =
        Packing { distribution: columns_over([1, 4]), ..Packing::new(PackedType::BFloat8B) };
    let narrow = ttflat_tensor::pack(&array, &packing).unwrap();
    assert!(narrow.redistribute(columns_over([1, 2]), Execution::default()).is_err());
    let rounded = narrow.redistribute_rounding(columns_over([1, 2]), Execution::default());
    assert!(rounded.unwrap().1 > 0);
}

#[test]
fn bytes_after_the_last_shard_are_counted() {
    let mut bytes = file_bytes(&packed(&Packing::new(PackedType::BFloat16)));
    assert_eq!(open(&bytes).unwrap().trailing_bytes(), 0);
    bytes.extend([0; 5]);
    assert_eq!(open(&bytes).unwrap().trailing_bytes(), 5);
}

#[test]
fn a_header_with_any_byte_damaged_is_refused_or_is_safe_to_read() {
    let distribution = columns_over([2, 2]);
    let tensor = packed(&Packing { distribution, ..Packing::new(PackedType::BFloat4B) });
    let good = file_bytes(&tensor);
    let mut unjoined = 0;
    for position in 0..good.len() - tensor.data().len() {
        let mut bytes = good.clone();
        bytes[position] ^= 0x41;
        match open(&bytes) {
            Ok(damaged) if damaged.shape().is_err() => unjoined += 1,
            Ok(damaged) => assert!(!file_bytes(&damaged).is_empty()),
            Err(error) => assert!(matches!(error.kind(), ErrorKind::Format | ErrorKind::Limit)),
        }
    }
    assert!(unjoined > 0, "some damage should hit only the topology");
}

fn spec_in(config: MemoryConfig) -> ttflat_support::Result<TensorSpec> {
    let memory = Memory::Device(MemoryConfig { buffer_type: BufferType::L1, ..config });
    TensorSpec::from_desc(&TensorDesc::new(&[2, 64, 64], DataType::BFloat16, Layout::TILE, memory))
}

#[test]
fn a_2d_sharding_is_checked_against_the_shape() {
    let by_rows = |shape| MemoryConfig {
        memory_layout: MemoryLayout::HeightSharded,
        shard_spec: Some(ShardSpec {
            grid: vec![[0, 0, 1, 0]],
            shape,
            orientation: Orientation::RowMajor,
        }),
        ..MemoryConfig::default()
    };
    assert!(spec_in(by_rows([64, 64])).unwrap().memory_config().nd_shard_spec.is_some());
    for (shape, cause) in [([32, 64], "outnumber"), ([64, 32], "as wide"), ([70, 64], "whole")] {
        assert!(spec_in(by_rows(shape)).unwrap_err().message().contains(cause));
    }
}

#[test]
fn an_nd_sharding_gets_a_2d_one_only_if_its_rows_are_adjacent() {
    let layout_for = |shape: &[usize]| {
        let spec = NdShardSpec {
            grid: vec![[0, 0, 3, 0]],
            shape: shape.to_vec(),
            orientation: Orientation::RowMajor,
            strategy: Strategy::RoundRobin1D,
        };
        let config = MemoryConfig { nd_shard_spec: Some(spec), ..MemoryConfig::default() };
        spec_in(config).unwrap().memory_config().memory_layout
    };
    assert_eq!(layout_for(&[1, 32, 64]), MemoryLayout::HeightSharded);
    assert_eq!(layout_for(&[2, 64, 32]), MemoryLayout::WidthSharded);
    assert_eq!(layout_for(&[2, 32, 64]), MemoryLayout::NdSharded);
}

#[test]
fn each_shard_is_a_tensor_of_its_own_columns() {
    let distribution = columns_over([1, 2]);
    let tensor = packed(&Packing { distribution, ..Packing::new(PackedType::Float32) });
    assert_eq!(tensor.shard_tensors().len(), 2);
    for (index, shard) in tensor.shard_tensors().enumerate() {
        let half_rows = values();
        let half_rows = half_rows.chunks(SHAPE[1] / 2 * size_of::<f32>());
        let expected: Vec<u8> = half_rows.skip(index).step_by(2).flatten().copied().collect();
        assert_eq!(unpacked(&shard), expected);
    }
}
