//! The FlatBuffer at the head of a `.tensorbin`, through flatc's generated code.

use flatbuffers::{FlatBufferBuilder, Vector, VerifierOptions, WIPOffset};
use ttflat_generated::{shim, tensorbin as fb};
use ttflat_kernels::Tile;
use ttflat_support::{Result, error};

use crate::mesh::check_mesh;
use crate::spec::MAX_RANK;
use crate::{
    BufferType, CoreRange, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, PackedType,
    Placement, Shard, ShardSpec, Spec, Strategy, Topology,
};

/// What a header says. Offsets count from the start of the data region.
pub(crate) struct Header {
    pub spec: Spec,
    pub mesh: Vec<usize>,
    pub topology: Option<Topology>,
    pub shards: Vec<Shard>,
}

pub(crate) fn verified(bytes: &[u8]) -> Result<fb::Tensor<'_>> {
    // ttnn shares nothing in a header, so a little room for sharing is plenty.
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
    /// `dtype` overrides the stored type, for those that have no number.
    pub fn read(bytes: &[u8], data_size: usize, dtype: Option<PackedType>) -> Result<Self> {
        let root = verified(bytes)?;
        let spec =
            read_spec(root.tensor_spec(), dtype).map_err(|error| error.in_field("tensor_spec"))?;
        let mesh = lengths(root.mesh_shape().dimensions())
            .and_then(|mesh| check_mesh(&mesh).map(|()| mesh))
            .map_err(|error| error.in_field("mesh_shape"))?;
        let topology = root.tensor_topology().map(read_topology).transpose();
        let topology = topology.map_err(|error| error.in_field("tensor_topology"))?;

        let mut seen = foldhash::HashSet::default();
        let read = |(index, record)| {
            read_shard(record, &spec, &mesh, data_size)
                .and_then(|shard| match seen.insert(shard.coordinate.clone()) {
                    true => Ok(shard),
                    false => {
                        Err(error!(Format, "the device {:?} has a second shard", shard.coordinate))
                    }
                })
                .map_err(|error| error.in_item(index).in_field("shards"))
        };
        let shards = root.shards().iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
        if shards.is_empty() {
            return Err(
                error!(Format, "expected at least one shard, found none").in_field("shards")
            );
        }
        let mut offsets: Vec<_> = shards.iter().map(|shard| shard.offset).collect();
        offsets.sort_unstable();
        if let Some(pair) = offsets
            .windows(2)
            .find(|pair| (1..spec.geometry().bytes()).contains(&(pair[1] - pair[0])))
        {
            return Err(error!(Format, "the shards at {} and {} overlap", pair[0], pair[1])
                .in_field("shards"));
        }
        Ok(Self { spec, mesh, topology, shards })
    }

    /// Objects are created in ttnn's order, which makes the bytes equal to its own.
    pub fn write(&self, dtype_code: u8) -> Vec<u8> {
        let mut builder = FlatBufferBuilder::with_capacity(1024);
        let fbb = &mut builder;
        let tensor_spec = Some(write_spec(fbb, &self.spec, dtype_code));
        let size = self.spec.geometry().bytes() as u64;
        let records = self.shards.iter().map(|shard| {
            let coordinate = write_coordinate(fbb, &shard.coordinate);
            shim::create_shard(fbb, fb::Extent::new(shard.offset as u64, size), coordinate)
        });
        let records: Vec<_> = records.collect();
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

fn read_spec(spec: fb::TensorSpec, dtype: Option<PackedType>) -> Result<Spec> {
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
    Spec::new(&lengths(spec.shape())?, dtype, tile, &lengths(layout.alignment())?, memory)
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

/// A negative coordinate becomes one that is too large, which the spec refuses.
fn read_grid(grid: fb::CoreRangeSet) -> Vec<CoreRange> {
    let corners = |range: fb::CoreRange| {
        [range.start().x(), range.start().y(), range.end().x(), range.end().y()]
    };
    grid.ranges().iter().map(|range| corners(range).map(|value| value as u32 as usize)).collect()
}

fn read_topology(topology: fb::TensorTopology) -> Result<Topology> {
    let placement = |placement: fb::Placement| match placement.type_() {
        fb::PlacementType::Replicate => Ok(Placement::Replicate),
        fb::PlacementType::Shard => Ok(Placement::Shard(placement.tensor_dim())),
        other => Err(error!(Format, "expected the placement 0 or 1, found {}", other.0)),
    };
    let shape = lengths(topology.distribution_shape().dimensions())?;
    let coordinates =
        topology.mesh_coords().into_iter().flatten().map(|device| lengths(device.values()));
    Ok(Topology {
        shape,
        placements: topology
            .placements()
            .into_iter()
            .flatten()
            .map(placement)
            .collect::<Result<_>>()?,
        coordinates: coordinates.collect::<Result<_>>()?,
    })
}

fn read_shard(
    record: fb::TensorShard,
    spec: &Spec,
    mesh: &[usize],
    data_size: usize,
) -> Result<Shard> {
    let extent = shim::shard_extent(record)
        .ok_or_else(|| error!(Format, "it does not say where its bytes are"))?;
    let (offset, size, expected) = (extent.offset(), extent.size(), spec.geometry().bytes());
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
    spec: &Spec,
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
    let (data_type, memory_config) =
        (fb::DataType(dtype_code), Some(write_memory(fbb, spec.memory_config())));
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
    let ranges = grid.iter().map(|range| {
        let [x0, y0, x1, y1] = range.map(|value| value as i32);
        let [start, end] = [(x0, y0), (x1, y1)]
            .map(|(x, y)| Some(fb::CoreCoord::create(fbb, &fb::CoreCoordArgs { x, y })));
        fb::CoreRange::create(fbb, &fb::CoreRangeArgs { start, end })
    });
    let ranges: Vec<_> = ranges.collect();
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
