//! Parses tensor types in MLIR text into the descriptors that the compiler would write for them.

use ttflat_tensor::model::{
    BufferType, CoreRange, DataType, Layout, Memory, MemoryConfig, MemoryLayout, NdShardSpec,
    Orientation, ShardSpec, Strategy, TensorDesc,
};

use super::syntax::{between, name_and_parameters, split_lengths, split_list};

/// Whether a value of this type is a tensor or a buffer, rather than a device or a semaphore.
pub fn is_tensor_type(ty: &str) -> bool {
    ty.starts_with("tensor<") || ty.starts_with("memref<")
}

/// Parses a type such as `tensor<4x8xbf16, #ttnn.ttnn_layout<...>>` into a descriptor. Returns
/// `None` if the shape cannot be read.
///
/// An unrecognized data type, layout or memory is marked as unknown in the descriptor. For a
/// `memref`, the whole descriptor is unknown, because the shape in a `memref` describes the grid
/// and the shards, not the logical tensor.
pub fn parse_tensor_type(ty: &str) -> Option<TensorDesc> {
    let Some(parameters) = between(ty, "tensor<", ">") else { return Some(TensorDesc::default()) };
    let items = split_list(parameters).ok()?;
    let (shape, element) = split_lengths(items.first()?)?;
    if element.is_empty() || element.starts_with(['?', '*']) {
        return None;
    }
    let dtype = DataType::from_mlir_name(element).unwrap_or_default();
    let plain = TensorDesc::new(&shape, dtype, Layout::Unknown, Memory::Unknown);
    Some(match items.get(1) {
        Some(&"#ttnn.trace_id") => plain.with_layout(Layout::RowMajor).with_memory(Memory::Host),
        Some(encoding) => with_encoding(&plain, encoding).unwrap_or(plain),
        None => plain,
    })
}

/// The `memref` inside a layout attribute, which describes one shard of the tensor.
struct Shard {
    /// The shape in elements, even if the text counts tiles.
    shape: Vec<usize>,
    dtype: DataType,
    layout: Layout,
    /// `None` if ttflat does not know the memory space.
    buffer_type: Option<BufferType>,
}

/// The parameters that follow the `memref` in a layout attribute.
#[derive(Default)]
struct ShardPlacement {
    memory_layout: Option<MemoryLayout>,
    orientation: Orientation,
    strategy: Strategy,
    /// The cores that hold the shards. This is empty if the text does not name them.
    cores: Vec<CoreRange>,
}

fn with_encoding(plain: &TensorDesc, encoding: &str) -> Option<TensorDesc> {
    let (name, parameters) = name_and_parameters(encoding)?;
    let items = split_list(parameters).ok()?;
    let position = items.iter().position(|item| item.starts_with("memref<"))?;
    let shard = parse_shard(items[position])?;
    let placement = parse_placement(&items[position + 1..]);
    let memory = match shard.buffer_type {
        None => Memory::Unknown,
        Some(BufferType::SystemMemory) => Memory::Host,
        Some(buffer_type) => {
            let mut config = MemoryConfig::interleaved(buffer_type);
            config.memory_layout = placement.memory_layout.unwrap_or_default();
            let ShardPlacement { orientation, strategy, cores, .. } = placement;
            if name.ends_with("nd_layout") {
                let grid = whole_grid(items[0]).into_iter().collect();
                let shape = shard.shape;
                config.nd_shard_spec = Some(NdShardSpec { grid, shape, orientation, strategy });
            } else if config.is_sharded() {
                let shape = shard.shape.try_into().ok()?;
                config.shard_spec = Some(ShardSpec { grid: cores, shape, orientation });
            }
            Memory::Device(config)
        }
    };
    Some(TensorDesc::new(&plain.shape, shard.dtype, shard.layout, memory))
}

/// Reads `memref<2x4x!ttcore.tile<32x32, bf16>, #ttnn.buffer_type<l1>>` or `memref<64x128xf32>`.
fn parse_shard(memref: &str) -> Option<Shard> {
    let items = split_list(between(memref, "memref<", ">")?).ok()?;
    let (mut shape, mut element) = split_lengths(items.first()?)?;
    let mut layout = Layout::RowMajor;
    if let Some((name, parameters)) = name_and_parameters(element)
        && name.ends_with(".tile")
    {
        let (tile_shape, tile_element) = parameters.split_once(',')?;
        let (tile_shape, _) = split_lengths(tile_shape)?;
        let &[height, width] = &tile_shape[..] else { return None };
        for (length, factor) in shape.iter_mut().rev().zip([width, height]) {
            *length = length.checked_mul(factor)?;
        }
        layout = Layout::from_tile_shape(height, width);
        element = tile_element.trim();
    }
    let buffer_type = match name_and_parameters(items.last()?) {
        Some((_, "system" | "mmio")) => Some(BufferType::SystemMemory),
        Some((_, space)) => space.parse().ok(),
        None => None,
    };
    Some(Shard {
        shape: shape.into_iter().map(|length| length as usize).collect(),
        dtype: DataType::from_mlir_name(element).unwrap_or_default(),
        layout,
        buffer_type,
    })
}

fn parse_placement(items: &[&str]) -> ShardPlacement {
    let mut placement = ShardPlacement::default();
    for item in items {
        let word = between(item, "<", ">").unwrap_or(item);
        if item.starts_with("core_ranges") {
            placement.cores = core_ranges(item).unwrap_or_default();
        } else if let Ok(memory_layout) = word.parse() {
            placement.memory_layout = Some(memory_layout);
        } else if let Ok(orientation) = word.parse() {
            placement.orientation = orientation;
        } else if let Ok(strategy) = word.parse() {
            placement.strategy = strategy;
        }
    }
    placement
}

/// Reads each `core_range<(x0, y0), (x1, y1)>` in `text`.
fn core_ranges(text: &str) -> Option<Vec<CoreRange>> {
    let mut ranges = Vec::new();
    for range in text.split("core_range<").skip(1) {
        let (corners, _) = range.split_once('>')?;
        let mut numbers = Vec::new();
        for number in corners.split(',') {
            numbers.push(number.trim_matches(['(', ')', ' ']).parse().ok()?);
        }
        ranges.push(numbers.try_into().ok()?);
    }
    Some(ranges)
}

/// The range of cores of a grid such as `<2x4>`, starting at the core (0, 0).
fn whole_grid(text: &str) -> Option<CoreRange> {
    let (lengths, _) = split_lengths(text.strip_prefix('<')?)?;
    let &[height, width] = &lengths[..] else { return None };
    Some([0, 0, (width as usize).checked_sub(1)?, (height as usize).checked_sub(1)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(shape: &str, encoding: &str) -> TensorDesc {
        parse_tensor_type(&format!("tensor<{shape}, {encoding}>")).unwrap()
    }

    #[test]
    fn the_shard_gives_the_type_the_layout_and_the_memory() {
        let desc = parsed(
            "2x64x!quant.uniform<i32:f32, 0.1>",
            "#ttnn.ttnn_layout<(d0, d1) -> (d0, d1), <1x1>, \
             memref<1x2x!ttcore.tile<32x32, si32>, #ttnn.buffer_type<l1_small>>, <interleaved>>",
        );
        assert_eq!(desc.to_string(), "int32[2, 64] tile l1_small");
        let scalar = parsed("f32", "#tt.layout<(), memref<1x1xf32, #tt.memory_space<system>>>");
        assert_eq!(scalar.to_string(), "float32[] row_major host");
    }

    #[test]
    fn shards_are_counted_in_elements_on_the_named_cores() {
        let desc = parsed(
            "384x64xbf16",
            "#ttnn.ttnn_layout<(d0, d1) -> (d0, d1), <12x1>, \
             memref<1x2x!ttcore.tile<32x32, bf16>, #ttnn.buffer_type<l1>>, <height_sharded>, \
             core_ranges = <[#ttnn.core_range<(0,0), (7,0)>, #ttnn.core_range<(0, 1), (3, 1)>]>>",
        );
        let config = desc.memory.config().unwrap();
        let spec = config.shard_spec.as_ref().unwrap();
        assert_eq!(config.memory_layout, MemoryLayout::HeightSharded);
        assert_eq!((spec.shape, &spec.grid[..]), ([32, 64], &[[0, 0, 7, 0], [0, 1, 3, 1]][..]));
    }

    #[test]
    fn what_is_not_understood_is_unknown() {
        let encoding = "#ttnn.ttnn_layout<memref<4xf8E4M3FN, #ttnn.buffer_type<l2>>>";
        assert_eq!(parsed("4xf8E4M3FN", encoding).to_string(), "?[4] row_major ?");
        assert_eq!(parsed("4xf32", "#layout3").to_string(), "float32[4] ? ?");
        assert!(parse_tensor_type("tensor<4x?xf32>").is_none());
    }
}
