//! Reads and writes the FlatBuffer at the start of a `.tensorbin`, with flatc's generated code.

use flatbuffers::{FlatBufferBuilder, Vector, VerifierOptions, WIPOffset};
use ttflat_generated::{shim, tensorbin as fb};
use ttflat_kernels::Tile;
use ttflat_support::{Result, error};

use crate::mesh::{Placement, Shard, Topology, check_mesh};
use crate::model::{
    BufferType, CoreRange, MAX_RANK, MemoryConfig, MemoryLayout, NdShardSpec, Orientation,
    PackedType, ShardSpec, Strategy,
};
use crate::spec::TensorSpec;

/// The contents of a header. The shards' offsets count from the start of the data region.
pub(crate) struct Header {
    pub spec: TensorSpec,
    pub mesh: Vec<usize>,
    pub topology: Option<Topology>,
    pub shards: Vec<Shard>,
}

pub(crate) fn verified(bytes: &[u8]) -> Result<fb::Tensor<'_>> {
    // Limit the total size that the verifier visits, which counts a table again for each reference
    // to it. ttnn refers to each table of a header only once, so this limit is generous.
    let options =
        VerifierOptions { max_apparent_size: 16 * bytes.len(), ..VerifierOptions::default() };
    fb::root_as_tensor_with_opts(&options, bytes).map_err(ttflat_support::Error::from)
}

fn lengths(values: Vector<'_, u32>) -> Result<Vec<usize>> {
    if values.len() > MAX_RANK {
        return Err(error!(Limit, "expected at most {MAX_RANK} axes, found {}", values.len()));
    }
    Ok(values.iter().map(|value| value as usize).collect())
}

impl Header {
    /// Verifies and reads a header. `bytes` must not change during the call, since flatc's readers
    /// do no checks of their own. `dtype` overrides the stored data type, which allows types that a
    /// `.tensorbin` cannot represent.
    pub fn read(bytes: &[u8], data_size: usize, dtype: Option<PackedType>) -> Result<Self> {
        let root = verified(bytes)?;
        let spec =
            read_spec(root.tensor_spec(), dtype).map_err(|error| error.in_field("tensor_spec"))?;
        let mesh = read_mesh(root.mesh_shape()).map_err(|error| error.in_field("mesh_shape"))?;
        let topology = root.tensor_topology().map(read_topology).transpose();
        let topology = topology.map_err(|error| error.in_field("tensor_topology"))?;
        let shards =
            read_shards(root, &spec, &mesh, data_size).map_err(|error| error.in_field("shards"))?;
        Ok(Self { spec, mesh, topology, shards })
    }

    /// Writes the header. The tables are created in the same order as in ttnn, so that both
    /// programs write identical bytes.
    pub fn write(&self, dtype_code: u8) -> Vec<u8> {
        let mut builder = FlatBufferBuilder::with_capacity(1024);
        let fbb = &mut builder;
        let tensor_spec = Some(write_spec(fbb, &self.spec, dtype_code));
        let size = self.spec.geometry().bytes() as u64;
        let mut records = Vec::with_capacity(self.shards.len());
        for shard in &self.shards {
            let coordinate = write_coordinate(fbb, &shard.coordinate);
            let extent = fb::Extent::new(shard.offset as u64, size);
            records.push(shim::create_shard(fbb, extent, coordinate));
        }
        let shards = Some(fbb.create_vector(&records));
        let mesh_shape = Some(write_mesh(fbb, &self.mesh));
        let tensor_topology = self.topology.as_ref().map(|topology| write_topology(fbb, topology));
        let root =
            fb::TensorArgs { tensor_spec, mesh_shape, shards, tensor_topology, schema_version: 0 };
        let root = fb::Tensor::create(fbb, &root);
        fbb.finish(root, None);
        fbb.finished_data().to_vec()
    }
}

fn read_mesh(shape: fb::MeshShape) -> Result<Vec<usize>> {
    let mesh = lengths(shape.dimensions())?;
    check_mesh(&mesh)?;
    Ok(mesh)
}

fn read_shards(
    root: fb::Tensor,
    spec: &TensorSpec,
    mesh: &[usize],
    data_size: usize,
) -> Result<Vec<Shard>> {
    let mut shards = Vec::new();
    let mut devices = foldhash::HashSet::default();
    for (index, record) in root.shards().iter().enumerate() {
        let shard =
            read_shard(record, spec, mesh, data_size).map_err(|error| error.in_item(index))?;
        if !devices.insert(shard.coordinate.clone()) {
            let device = shard.coordinate;
            return Err(error!(Format, "the device {device:?} has a second shard").in_item(index));
        }
        shards.push(shard);
    }
    if shards.is_empty() {
        return Err(error!(Format, "expected at least one shard, found none"));
    }
    // Two shards may share all their bytes, as replicas do, but may not overlap in part.
    let mut offsets: Vec<_> = shards.iter().map(|shard| shard.offset).collect();
    offsets.sort_unstable();
    offsets.dedup();
    for pair in offsets.windows(2) {
        if pair[1] - pair[0] < spec.geometry().bytes() {
            return Err(error!(Format, "the shards at {} and {} overlap", pair[0], pair[1]));
        }
    }
    Ok(shards)
}

fn read_spec(spec: fb::TensorSpec, dtype: Option<PackedType>) -> Result<TensorSpec> {
    let layout = spec.tensor_layout();
    let code = layout.data_type().0;
    let dtype = (dtype.or(PackedType::from_code(code)))
        .ok_or_else(|| error!(Format, "expected a data type of 0 to 8, found {code}"))?;
    let tile = match (layout.page_config_type(), layout.page_config_as_tile_page_config()) {
        (fb::PageConfig::RowMajorPageConfig, _) => None,
        (_, Some(config)) => {
            let tile = config.tile();
            Some(Tile::new(
                tile.tile_shape_h() as usize,
                tile.tile_shape_w() as usize,
                tile.transpose_tile(),
            )?)
        }
        (other, None) => {
            return Err(error!(Format, "expected the layout 1 or 2, found {}", other.0));
        }
    };
    let memory =
        read_memory(layout.memory_config()).map_err(|error| error.in_field("memory_config"))?;
    TensorSpec::new(&lengths(spec.shape())?, dtype, tile, &lengths(layout.alignment())?, memory)
}

fn read_memory(config: fb::MemoryConfig) -> Result<MemoryConfig> {
    let read_2d = |spec: fb::ShardSpec| {
        if spec.shard_mode() != 0 {
            return Err(error!(Format, "ttflat cannot read ttnn's retired logical shard mode"));
        }
        Ok(ShardSpec {
            grid: read_grid(spec.grid()),
            shape: [spec.shape_h() as usize, spec.shape_w() as usize],
            orientation: Orientation::from_code(spec.orientation().0.into())?,
        })
    };
    let read_nd = |spec: fb::NdShardSpec| -> Result<_> {
        Ok(NdShardSpec {
            grid: read_grid(spec.grid()),
            shape: lengths(spec.shard_shape())?,
            orientation: Orientation::from_code(spec.orientation().0.into())?,
            strategy: Strategy::from_code(spec.shard_distribution_strategy().0.into())?,
        })
    };
    Ok(MemoryConfig {
        memory_layout: MemoryLayout::from_code(config.memory_layout().0)?,
        buffer_type: BufferType::from_code(config.buffer_type().0)?,
        shard_spec: config.shard_spec().map(read_2d).transpose()?,
        nd_shard_spec: config.nd_shard_spec().map(read_nd).transpose()?,
        created_with_nd_shard_spec: config.created_with_nd_shard_spec(),
        per_core_allocation: config.per_core_allocation(),
        range_lockstep_allocation: config.range_lockstep_allocation(),
    })
}

/// Reads a grid's core ranges. A negative coordinate wraps to a huge number, which
/// [`TensorSpec::new`] then refuses.
fn read_grid(grid: fb::CoreRangeSet) -> Vec<CoreRange> {
    let corners = |range: fb::CoreRange| {
        [range.start().x(), range.start().y(), range.end().x(), range.end().y()]
    };
    grid.ranges().iter().map(|range| corners(range).map(|value| value as u32 as usize)).collect()
}

fn read_topology(topology: fb::TensorTopology) -> Result<Topology> {
    let shape = lengths(topology.distribution_shape().dimensions())?;
    let mut placements = Vec::new();
    for placement in topology.placements().unwrap_or_default() {
        placements.push(match placement.type_() {
            fb::PlacementType::Replicate => Placement::Replicate,
            fb::PlacementType::Shard => Placement::Shard(placement.tensor_dim()),
            other => {
                return Err(error!(Format, "expected the placement 0 or 1, found {}", other.0));
            }
        });
    }
    let mut coordinates = Vec::new();
    for device in topology.mesh_coords().unwrap_or_default() {
        coordinates.push(lengths(device.values())?);
    }
    Ok(Topology { shape, placements, coordinates })
}

fn read_shard(
    record: fb::TensorShard,
    spec: &TensorSpec,
    mesh: &[usize],
    data_size: usize,
) -> Result<Shard> {
    let extent = shim::shard_extent(record)
        .ok_or_else(|| error!(Format, "it does not say where its bytes are"))?;
    let offset = extent.offset();
    let size = extent.size();
    let expected = spec.geometry().bytes();
    if size != expected as u64 {
        let (dtype, shape) = (spec.dtype(), spec.shape());
        return Err(error!(
            Format,
            "expected {expected} bytes for {dtype} of the shape {shape:?}, found {size}"
        ));
    }
    if offset.saturating_add(size) > data_size as u64 {
        return Err(error!(
            Format,
            "truncated: expected {size} bytes at {offset} in a data region of {data_size}"
        ));
    }
    let coordinate = lengths(record.mesh_coordinate().values())?;
    if coordinate.len() != mesh.len()
        || coordinate.iter().zip(mesh).any(|(index, length)| index >= length)
    {
        return Err(error!(Format, "expected a device of the mesh {mesh:?}, found {coordinate:?}"));
    }
    Ok(Shard { coordinate, offset: offset as usize })
}

type Builder = FlatBufferBuilder<'static>;

fn write_lengths(fbb: &mut Builder, values: &[usize]) -> Option<WIPOffset<Vector<'static, u32>>> {
    Some(fbb.create_vector_from_iter(values.iter().map(|&value| value as u32)))
}

fn write_coordinate(fbb: &mut Builder, values: &[usize]) -> WIPOffset<fb::MeshCoordinate<'static>> {
    let values = write_lengths(fbb, values);
    fb::MeshCoordinate::create(fbb, &fb::MeshCoordinateArgs { values })
}

fn write_mesh(fbb: &mut Builder, shape: &[usize]) -> WIPOffset<fb::MeshShape<'static>> {
    let dimensions = write_lengths(fbb, shape);
    fb::MeshShape::create(fbb, &fb::MeshShapeArgs { dimensions })
}

fn write_spec(
    fbb: &mut Builder,
    spec: &TensorSpec,
    dtype_code: u8,
) -> WIPOffset<fb::TensorSpec<'static>> {
    let shape = write_lengths(fbb, spec.shape());
    let alignment = write_lengths(fbb, spec.alignment());
    let (page_config_type, page_config) = match spec.tile() {
        None => {
            let config = fb::RowMajorPageConfig::create(fbb, &fb::RowMajorPageConfigArgs {});
            (fb::PageConfig::RowMajorPageConfig, Some(config.as_union_value()))
        }
        Some(tile) => {
            let (tile_shape_h, tile_shape_w) = (tile.height() as u32, tile.width() as u32);
            let tile =
                fb::TileArgs { tile_shape_h, tile_shape_w, transpose_tile: tile.transposed() };
            let tile = Some(fb::Tile::create(fbb, &tile));
            let config = fb::TilePageConfig::create(fbb, &fb::TilePageConfigArgs { tile });
            (fb::PageConfig::TilePageConfig, Some(config.as_union_value()))
        }
    };
    let data_type = fb::DataType(dtype_code);
    let memory_config = Some(write_memory(fbb, spec.memory_config()));
    let layout =
        fb::TensorLayoutArgs { data_type, page_config_type, page_config, memory_config, alignment };
    let tensor_layout = Some(fb::TensorLayout::create(fbb, &layout));
    fb::TensorSpec::create(fbb, &fb::TensorSpecArgs { shape, tensor_layout })
}

fn write_memory(fbb: &mut Builder, config: &MemoryConfig) -> WIPOffset<fb::MemoryConfig<'static>> {
    let shard_spec = config.shard_spec.as_ref().map(|spec| {
        let spec = fb::ShardSpecArgs {
            grid: Some(write_grid(fbb, &spec.grid)),
            shape_h: spec.shape[0] as u32,
            shape_w: spec.shape[1] as u32,
            orientation: fb::Orientation(spec.orientation as u8),
            ..Default::default()
        };
        fb::ShardSpec::create(fbb, &spec)
    });
    let nd_shard_spec = config.nd_shard_spec.as_ref().map(|spec| {
        let spec = fb::NdShardSpecArgs {
            shard_shape: write_lengths(fbb, &spec.shape),
            grid: Some(write_grid(fbb, &spec.grid)),
            orientation: fb::Orientation(spec.orientation as u8),
            shard_distribution_strategy: fb::Strategy(spec.strategy as u8),
        };
        fb::NdShardSpec::create(fbb, &spec)
    });
    let config = fb::MemoryConfigArgs {
        memory_layout: fb::MemoryLayout(config.memory_layout as u16),
        buffer_type: fb::BufferType(config.buffer_type as u16),
        shard_spec,
        nd_shard_spec,
        created_with_nd_shard_spec: config.created_with_nd_shard_spec,
        per_core_allocation: config.per_core_allocation,
        range_lockstep_allocation: config.range_lockstep_allocation,
    };
    fb::MemoryConfig::create(fbb, &config)
}

fn write_grid(fbb: &mut Builder, grid: &[CoreRange]) -> WIPOffset<fb::CoreRangeSet<'static>> {
    let mut ranges = Vec::with_capacity(grid.len());
    for range in grid {
        let [x0, y0, x1, y1] = range.map(|value| value as i32);
        let start = Some(fb::CoreCoord::create(fbb, &fb::CoreCoordArgs { x: x0, y: y0 }));
        let end = Some(fb::CoreCoord::create(fbb, &fb::CoreCoordArgs { x: x1, y: y1 }));
        ranges.push(fb::CoreRange::create(fbb, &fb::CoreRangeArgs { start, end }));
    }
    let ranges = Some(fbb.create_vector(&ranges));
    fb::CoreRangeSet::create(fbb, &fb::CoreRangeSetArgs { ranges })
}

fn write_topology(
    fbb: &mut Builder,
    topology: &Topology,
) -> WIPOffset<fb::TensorTopology<'static>> {
    let distribution_shape = Some(write_mesh(fbb, &topology.shape));
    let placements = topology.placements.iter().map(|placement| {
        let (type_, tensor_dim) = match *placement {
            Placement::Replicate => (fb::PlacementType::Replicate, -1),
            Placement::Shard(dim) => (fb::PlacementType::Shard, dim),
        };
        fb::Placement::create(fbb, &fb::PlacementArgs { type_, tensor_dim })
    });
    let placements: Vec<_> = placements.collect();
    let placements = Some(fbb.create_vector(&placements));
    let devices: Vec<_> =
        topology.coordinates.iter().map(|device| write_coordinate(fbb, device)).collect();
    let mesh_coords = Some(fbb.create_vector(&devices));
    fb::TensorTopology::create(
        fbb,
        &fb::TensorTopologyArgs { distribution_shape, placements, mesh_coords },
    )
}
