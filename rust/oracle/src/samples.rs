//! The samples of `tests/tables/test_core_builders.py`, written with flatc's generated builders.

use flatbuffers::{FlatBufferBuilder, UnionWIPOffset, WIPOffset};
use ttflat_generated::{common, shim, ttnn};

type Builder = FlatBufferBuilder<'static>;
type Table = WIPOffset<UnionWIPOffset>;

pub fn write(name: &str) -> Option<Vec<u8>> {
    let sample: fn(&mut Builder) -> Table = match name {
        "MemoryDesc" => memory_desc,
        "EmptyOp" => empty_op,
        "Program" => program,
        "RepeatInterleaveOp" => repeat_interleave,
        "Quantize" => |fbb| quantization(fbb, false),
        "Requantize" => |fbb| quantization(fbb, true),
        "GenericOp" => generic_op,
        _ => return None,
    };
    let mut fbb = Builder::new();
    let table = sample(&mut fbb);
    fbb.finish_size_prefixed(table, None);
    Some(fbb.finished_data().to_vec())
}

fn memory_desc(fbb: &mut Builder) -> Table {
    use ttflat_generated::r4b6791a342::{common, ttnn};
    let grid = common::Dim2dRange::new(&common::Dim2d::new(0, 1), &common::Dim2d::new(2, 4));
    let (grid, shard_shape) =
        (Some(fbb.create_vector(&[grid])), Some(fbb.create_vector(&[32, 64])));
    let config = ttnn::MemoryConfigArgs {
        tensor_memory_layout: ttnn::TensorMemoryLayout::HeightSharded,
        buffer_type: common::BufferType::L1,
        shard_spec: Some(ttnn::ShardSpec::create(fbb, &ttnn::ShardSpecArgs { grid, shard_shape })),
    };
    let config = ttnn::MemoryConfig::create(fbb, &config);
    let mut desc = ttnn::MemoryDescBuilder::new(fbb);
    desc.add_storage_type(ttnn::StorageType::Device);
    desc.add_tile_shape(&common::Dim2d::new(16, 32));
    desc.add_data_type(common::DataType::BFloat16);
    desc.add_memory_config(config);
    desc.add_size(1 << 40);
    desc.finish().as_union_value()
}

fn empty_op(fbb: &mut Builder) -> Table {
    use ttflat_generated::r5d11b85987::{common, ttnn};
    let shape = fbb.create_vector(&[4_i64, -1, 1 << 33]);
    let device = common::DeviceRef::create(fbb, &common::DeviceRefArgs { global_id: 3 });
    let memcfg = common::MemoryConfigDescArgs {
        tensor_memory_layout: common::TensorMemoryLayout::Interleaved,
        buffer_type: common::BufferType::L1,
    };
    let memcfg = common::MemoryConfigDesc::create(fbb, &memcfg);
    let out = common::TensorRefArgs { global_id: 7, address: 4096, size: 64, desc: None };
    let out = common::TensorRef::create(fbb, &out);
    let mut op = ttnn::EmptyOpBuilder::new(fbb);
    op.add_shape(shape);
    op.add_dtype(common::DataType::BFloat16);
    op.add_layout(common::TensorLayout::Tile);
    op.add_device(device);
    op.add_memcfg(memcfg);
    op.add_out(out);
    op.finish().as_union_value()
}

fn program(fbb: &mut Builder) -> Table {
    use ttflat_generated::r0ee309b33b::{common, metal};
    let [inputs, outputs] = [1, 2].map(|global_id| {
        let tensor = common::TensorRef::create(
            fbb,
            &common::TensorRefArgs { global_id, ..Default::default() },
        );
        fbb.create_vector(&[tensor])
    });
    let command = metal::CommandArgs {
        type_type: metal::CommandType::FinishCommand,
        type_: Some(
            metal::FinishCommand::create(fbb, &metal::FinishCommandArgs {}).as_union_value(),
        ),
        debug_info: None,
    };
    let command = metal::Command::create(fbb, &command);
    let queue = metal::CommandQueueArgs {
        name: Some(fbb.create_string("queue")),
        commands: Some(fbb.create_vector(&[command])),
    };
    let queue = metal::CommandQueue::create(fbb, &queue);
    let command_queues = Some(fbb.create_vector(&[queue]));
    let device =
        metal::DeviceProgramArgs { inputs: Some(inputs), outputs: Some(outputs), command_queues };
    let device = metal::DeviceProgram::create(fbb, &device);
    let (name, device_programs) = (fbb.create_string("main"), fbb.create_vector(&[device]));
    let debug_info =
        common::DebugInfoArgs { cpp: Some(fbb.create_string("// é")), ..Default::default() };
    let debug_info = common::DebugInfo::create(fbb, &debug_info);
    let mut program = metal::ProgramBuilder::new(fbb);
    program.add_name(name);
    program.add_inputs(inputs);
    program.add_outputs(outputs);
    program.add_device_programs(device_programs);
    program.add_debug_info(debug_info);
    program.finish().as_union_value()
}

fn tensor(fbb: &mut Builder, global_id: u32) -> WIPOffset<ttnn::TensorRef<'static>> {
    ttnn::TensorRef::create(fbb, &ttnn::TensorRefArgs { global_id, desc: None })
}

fn in_l1(fbb: &mut Builder) -> WIPOffset<ttnn::MemoryConfig<'static>> {
    ttnn::MemoryConfig::create(
        fbb,
        &ttnn::MemoryConfigArgs { buffer_type: common::BufferType::L1, ..Default::default() },
    )
}

fn repeat_interleave(fbb: &mut Builder) -> Table {
    let (input, out, memory_config) = (tensor(fbb, 1), tensor(fbb, 2), in_l1(fbb));
    let mut op = ttnn::RepeatInterleaveOpBuilder::new(fbb);
    op.add_input(input);
    op.add_out(out);
    op.add_repeats(3);
    op.add_dim(-2);
    op.add_memory_config(memory_config);
    op.finish().as_union_value()
}

fn quantization(fbb: &mut Builder, is_requantize: bool) -> Table {
    use ttnn::{
        EltwiseQuantizationOpParams as Params, QuantizationScale as Scale,
        QuantizationZeroPoint as Zero,
    };
    let (input, out, memory_config) = (tensor(fbb, 1), tensor(fbb, 2), in_l1(fbb));
    let scale = Some(
        ttnn::PerTensorScale::create(fbb, &ttnn::PerTensorScaleArgs { scale: 0.125 })
            .as_union_value(),
    );
    let zero_point =
        ttnn::PerTensorZeroPoint::create(fbb, &ttnn::PerTensorZeroPointArgs { zero_point: -3 });
    let zero_point = Some(zero_point.as_union_value());
    let (kind, params_type, params) = if is_requantize {
        let (scales, zeros) = (Some(tensor(fbb, 3)), Some(tensor(fbb, 4)));
        let scales = ttnn::PerAxisScale::create(fbb, &ttnn::PerAxisScaleArgs { scale: scales });
        let zeros =
            ttnn::PerAxisZeroPoint::create(fbb, &ttnn::PerAxisZeroPointArgs { zero_point: zeros });
        let params = ttnn::RequantizeOpParamsArgs {
            in_scale_type: Scale::PerTensorScale,
            in_scale: scale,
            in_zero_point_type: Zero::PerTensorZeroPoint,
            in_zero_point: zero_point,
            out_scale_type: Scale::PerAxisScale,
            out_scale: Some(scales.as_union_value()),
            out_zero_point_type: Zero::PerAxisZeroPoint,
            out_zero_point: Some(zeros.as_union_value()),
        };
        let params = ttnn::RequantizeOpParams::create(fbb, &params).as_union_value();
        (ttnn::EltwiseQuantizationOpType::Requantize, Params::RequantizeOpParams, params)
    } else {
        let (scale_type, zero_point_type) = (Scale::PerTensorScale, Zero::PerTensorZeroPoint);
        let params =
            ttnn::QuantizeDequantizeOpParamsArgs { scale_type, scale, zero_point_type, zero_point };
        let params = ttnn::QuantizeDequantizeOpParams::create(fbb, &params).as_union_value();
        (ttnn::EltwiseQuantizationOpType::Quantize, Params::QuantizeDequantizeOpParams, params)
    };
    let mut op = ttnn::EltwiseQuantizationOpBuilder::new(fbb);
    op.add_type_(kind);
    op.add_in_(input);
    if is_requantize {
        op.add_axis(0);
    }
    op.add_output_dtype(common::DataType::Int32);
    op.add_memory_config(memory_config);
    op.add_out(out);
    op.add_params_type(params_type);
    op.add_params(params);
    op.finish().as_union_value()
}

fn generic_op(fbb: &mut Builder) -> Table {
    let semaphore =
        ttnn::GlobalSemaphoreRef::create(fbb, &ttnn::GlobalSemaphoreRefArgs { global_id: 9 });
    let values = [shim::erase(semaphore), shim::erase(tensor(fbb, 1))];
    let op = ttnn::GenericOpArgs {
        additional_args_type: Some(
            fbb.create_vector(&[ttnn::ArgRef::GlobalSemaphoreRef.0, ttnn::ArgRef::TensorRef.0]),
        ),
        additional_args: Some(fbb.create_vector(&values)),
        ..Default::default()
    };
    ttnn::GenericOp::create(fbb, &op).as_union_value()
}
