//! Describes a TTMetal kernel by its C++ source, cores and arguments, and writes its tables.

use std::str::FromStr;

use flatbuffers::{ForwardsUOffset, UnionWIPOffset, Vector, WIPOffset};
use ttflat_generated::common::{
    DataMovementProcessor, Dim2d, Dim2dRange, MathFidelity, NocIndex, UnpackToDestMode,
};
use ttflat_generated::metal::{self, KernelArgType};
use ttflat_support::{Error, Result, error, quoted};

use super::buffers::{is_in_l1, whole_grid};
use crate::author::compute::normalized;
use crate::author::state::{Fbb, Handle};

/// Which of a core's processors runs a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Processor {
    /// The processor that does the arithmetic.
    Compute,
    /// The processor that moves data into the core.
    Reader,
    /// The processor that moves data out of the core.
    Writer,
}

impl FromStr for Processor {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match normalized(name).as_str() {
            "compute" => Ok(Self::Compute),
            "reader" => Ok(Self::Reader),
            "writer" => Ok(Self::Writer),
            _ => Err(error!(
                Value,
                "expected the processor \"compute\", \"reader\" or \"writer\", found {}",
                quoted(name)
            )),
        }
    }
}

/// Which property of a buffer is passed to a kernel as an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferArg {
    /// The buffer's address.
    Address,
    /// The buffer's circular buffer port. Only buffers in L1 have a port.
    Port,
    /// The arguments of a tensor accessor for the buffer. These must be compile-time arguments.
    Accessor,
}

impl FromStr for BufferArg {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "address" => Ok(Self::Address),
            "port" => Ok(Self::Port),
            "accessor" => Ok(Self::Accessor),
            _ => Err(error!(
                Value,
                "expected the \"address\", \"port\" or \"accessor\" of a buffer, found {}",
                quoted(name)
            )),
        }
    }
}

/// An argument of a kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum KernelArg {
    /// The address, port or accessor of a buffer. The buffer must be among those passed to
    /// `launch`.
    Buffer(BufferArg, Handle),
    /// A number with a name.
    Named(String, u32),
}

/// A kernel to launch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kernel {
    /// The C++ source.
    pub source: String,
    /// The processor that runs the kernel.
    pub processor: Processor,
    /// The name of the kernel's entry point.
    pub name: String,
    /// The cores that run the kernel, as rectangles `[y, x, height, width]`. `None` means the
    /// smallest grid that covers the grids of all buffers passed to `launch`.
    pub cores: Option<Vec<[i32; 4]>>,
    /// The compile-time arguments.
    pub ct_args: Vec<KernelArg>,
    /// The run-time arguments.
    pub rt_args: Vec<KernelArg>,
    /// For a compute kernel, the precision of its multiplications.
    pub math_fidelity: MathFidelity,
    /// For a compute kernel, whether it accumulates in float32.
    pub fp32_dest_acc: bool,
}

/// Upper bounds on the bytes that the tables take for one argument and for one kernel. Strings are
/// not included.
const ARGUMENT_TABLES: usize = 64;
const KERNEL_TABLES: usize = 512;

type Arguments = WIPOffset<Vector<'static, ForwardsUOffset<metal::KernelArg<'static>>>>;

fn write_buffer_arg(
    fbb: &mut Fbb,
    what: BufferArg,
    buffer: &Handle,
    buffers: &[Handle],
) -> Result<(KernelArgType, WIPOffset<UnionWIPOffset>)> {
    let is_port = what == BufferArg::Port;
    let mut candidates = buffers.iter().filter(|other| !is_port || is_in_l1(&other.desc));
    let Some(index) = candidates.position(|other| other == buffer) else {
        let kind = if is_port { "buffers in L1" } else { "buffers" };
        return Err(error!(Value, "%{} is not among the {kind} of this launch", buffer.id));
    };
    let operand_idx = index as u32;
    Ok(match what {
        BufferArg::Port => {
            let args = metal::KernelArgCBPortArgs { operand_idx };
            let table = metal::KernelArgCBPort::create(fbb, &args);
            (KernelArgType::KernelArgCBPort, table.as_union_value())
        }
        BufferArg::Address => {
            let args = metal::KernelArgBufferAddressArgs { operand_idx };
            let table = metal::KernelArgBufferAddress::create(fbb, &args);
            (KernelArgType::KernelArgBufferAddress, table.as_union_value())
        }
        BufferArg::Accessor => {
            let args = metal::KernelArgTensorAccessorArgsArgs { operand_idx };
            let table = metal::KernelArgTensorAccessorArgs::create(fbb, &args);
            (KernelArgType::KernelArgTensorAccessorArgs, table.as_union_value())
        }
    })
}

fn write_arguments(
    fbb: &mut Fbb,
    arguments: &[KernelArg],
    buffers: &[Handle],
) -> Result<Arguments> {
    let mut written = Vec::new();
    for argument in arguments {
        let (arg_type, arg) = match argument {
            KernelArg::Buffer(what, buffer) => write_buffer_arg(fbb, *what, buffer, buffers)?,
            KernelArg::Named(name, value) => {
                let name = Some(fbb.create_string(name));
                let args = metal::KernelArgNamedArgumentArgs { name, value: *value };
                let table = metal::KernelArgNamedArgument::create(fbb, &args);
                (KernelArgType::KernelArgNamedArgument, table.as_union_value())
            }
        };
        let args = metal::KernelArgArgs { arg_type, arg: Some(arg) };
        written.push(metal::KernelArg::create(fbb, &args));
    }
    Ok(fbb.create_vector(&written))
}

impl Kernel {
    /// Creates a kernel named `kernel_main`, with no arguments and the highest math fidelity.
    pub fn new(source: impl Into<String>, processor: Processor) -> Self {
        Self {
            source: source.into(),
            processor,
            name: "kernel_main".to_owned(),
            cores: None,
            ct_args: Vec::new(),
            rt_args: Vec::new(),
            math_fidelity: MathFidelity::HiFi4,
            fp32_dest_acc: false,
        }
    }

    /// An upper bound on the bytes that the kernel takes in a file, for reserving room in the
    /// builder.
    pub(super) fn size(&self) -> usize {
        let mut size = KERNEL_TABLES + self.source.len() + self.name.len();
        size += self.cores.as_ref().map_or(0, Vec::len) * size_of::<Dim2dRange>();
        for argument in self.ct_args.iter().chain(&self.rt_args) {
            size += ARGUMENT_TABLES;
            if let KernelArg::Named(name, _) = argument {
                size += name.len();
            }
        }
        size
    }

    fn core_ranges(&self, grid: [i32; 2]) -> Result<Vec<Dim2dRange>> {
        let Some(cores) = &self.cores else { return Ok(vec![whole_grid(grid)]) };
        let mut ranges = Vec::new();
        for &[y, x, height, width] in cores {
            if y < 0 || x < 0 || height <= 0 || width <= 0 {
                let found = (y, x, height, width);
                return Err(error!(
                    Value,
                    "expected cores as (y, x, height, width), found {found:?}"
                ));
            }
            ranges.push(Dim2dRange::new(&Dim2d::new(y, x), &Dim2d::new(height, width)));
        }
        Ok(ranges)
    }

    fn write_config(&self, fbb: &mut Fbb) -> (metal::KernelConfigType, WIPOffset<UnionWIPOffset>) {
        let (processor, noc_index) = match self.processor {
            Processor::Reader => (DataMovementProcessor::RISCV_1, NocIndex::Noc0),
            Processor::Writer => (DataMovementProcessor::RISCV_0, NocIndex::Noc1),
            Processor::Compute => {
                let args = metal::ComputeConfigArgs {
                    math_fidelity: self.math_fidelity,
                    fp32_dest_acc_en: self.fp32_dest_acc,
                    unpack_to_dest_mode: Some(fbb.create_vector(&[UnpackToDestMode::Default])),
                    ..Default::default()
                };
                let config = metal::ComputeConfig::create(fbb, &args);
                return (metal::KernelConfigType::ComputeConfig, config.as_union_value());
            }
        };
        let args = metal::NocConfigArgs { processor, noc_index, fabric_config_index: None };
        (metal::KernelConfigType::NocConfig, metal::NocConfig::create(fbb, &args).as_union_value())
    }

    /// Writes the `KernelConfig`. `grid` covers the grids of all `buffers`, and is used if the
    /// kernel names no cores.
    pub(super) fn write(
        &self,
        fbb: &mut Fbb,
        buffers: &[Handle],
        grid: [i32; 2],
    ) -> Result<WIPOffset<metal::KernelConfig<'static>>> {
        let (type_type, config) = self.write_config(fbb);
        let arguments = metal::KernelArgsArgs {
            crt_args: Some(write_arguments(fbb, &[], buffers)?),
            rt_args: Some(write_arguments(fbb, &self.rt_args, buffers)?),
            ct_args: Some(write_arguments(fbb, &self.ct_args, buffers)?),
        };
        let source =
            metal::KernelSourceArgs { source: Some(fbb.create_shared_string(&self.source)) };
        let symbol = Some(fbb.create_shared_string(&self.name));
        let args = metal::KernelConfigArgs {
            kernel_type: metal::Kernel::KernelSource,
            kernel: Some(metal::KernelSource::create(fbb, &source).as_union_value()),
            core_range_set: Some(fbb.create_vector(&self.core_ranges(grid)?)),
            args: Some(metal::KernelArgs::create(fbb, &arguments)),
            type_type,
            type_: Some(config),
            debug_info: symbol,
            symbol,
            loc: Some(fbb.create_shared_string("loc(unknown)")),
        };
        Ok(metal::KernelConfig::create(fbb, &args))
    }
}
