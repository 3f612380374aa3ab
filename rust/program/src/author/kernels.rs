//! TTMetal kernels with their source.

use flatbuffers::{ForwardsUOffset, Vector, WIPOffset};
use ttflat_generated::common::{self, DataMovementProcessor, Dim2d, Dim2dRange, NocIndex};
use ttflat_generated::metal::{self, KernelArgType};
use ttflat_support::{Result, error, quoted};
use ttflat_tensor::BufferType;

use super::metal_buffers::whole_grid;
use super::{Fbb, Handle, member};

/// An argument of a kernel.
#[derive(Clone, Debug)]
pub enum KernelArg {
    /// The `address`, circular buffer `port` or tensor `accessor` of a buffer of the launch.
    Buffer(String, Handle),
    /// A number with a name.
    Named(String, u32),
}

/// A kernel to launch.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// Its C++ source.
    pub source: String,
    /// `compute`, `reader` or `writer`.
    pub processor: String,
    /// Its symbol.
    pub name: String,
    /// Ranges of cores, as y, x, height and width. By default, the largest grid of the buffers.
    pub cores: Option<Vec<[i32; 4]>>,
    /// Its arguments at compile time.
    pub ct_args: Vec<KernelArg>,
    /// Its arguments at run time.
    pub rt_args: Vec<KernelArg>,
    /// For a compute kernel, a member of `MathFidelity`.
    pub math_fidelity: String,
    /// For a compute kernel, whether it accumulates in float32.
    pub fp32_dest_acc: bool,
}

pub(super) fn has_port(buffer: &Handle) -> bool {
    buffer.form().config().is_some_and(|config| config.buffer_type == BufferType::L1)
}

type Args = Option<WIPOffset<Vector<'static, ForwardsUOffset<metal::KernelArg<'static>>>>>;

impl KernelArg {
    fn write(
        &self,
        fbb: &mut Fbb,
        buffers: &[Handle],
    ) -> Result<WIPOffset<metal::KernelArg<'static>>> {
        let (arg_type, arg) = match self {
            Self::Named(name, value) => {
                let args = metal::KernelArgNamedArgumentArgs {
                    name: Some(fbb.create_string(name)),
                    value: *value,
                };
                (
                    KernelArgType::KernelArgNamedArgument,
                    metal::KernelArgNamedArgument::create(fbb, &args).as_union_value(),
                )
            }
            Self::Buffer(what, buffer) => {
                let is_port = what == "port";
                let index = buffers
                    .iter()
                    .filter(|other| !is_port || has_port(other))
                    .position(|other| other.is(buffer));
                let Some(operand_idx) = index.map(|index| index as u32) else {
                    let kind = if is_port { "buffers in L1" } else { "buffers" };
                    return Err(error!(
                        Value,
                        "%{} is not among the {kind} of this launch",
                        buffer.id()
                    ));
                };
                match &what[..] {
                    "port" => (
                        KernelArgType::KernelArgCBPort,
                        metal::KernelArgCBPort::create(
                            fbb,
                            &metal::KernelArgCBPortArgs { operand_idx },
                        )
                        .as_union_value(),
                    ),
                    "address" => {
                        let arg = metal::KernelArgBufferAddress::create(
                            fbb,
                            &metal::KernelArgBufferAddressArgs { operand_idx },
                        );
                        (KernelArgType::KernelArgBufferAddress, arg.as_union_value())
                    }
                    "accessor" => {
                        let arg = metal::KernelArgTensorAccessorArgs::create(
                            fbb,
                            &metal::KernelArgTensorAccessorArgsArgs { operand_idx },
                        );
                        (KernelArgType::KernelArgTensorAccessorArgs, arg.as_union_value())
                    }
                    _ => {
                        return Err(error!(
                            Value,
                            "expected the \"address\", \"port\" or \"accessor\" of a buffer, found {}",
                            quoted(what)
                        ));
                    }
                }
            }
        };
        Ok(metal::KernelArg::create(fbb, &metal::KernelArgArgs { arg_type, arg: Some(arg) }))
    }
}

impl Kernel {
    /// More than the bytes that it needs.
    pub(super) fn size(&self) -> usize {
        let names = self
            .ct_args
            .iter()
            .chain(&self.rt_args)
            .map(|(KernelArg::Buffer(name, _) | KernelArg::Named(name, _))| name.len() + 64);
        self.source.len()
            + self.name.len()
            + names.sum::<usize>()
            + self.cores.as_ref().map_or(0, |cores| 16 * cores.len())
    }

    pub(super) fn write(
        &self,
        fbb: &mut Fbb,
        buffers: &[Handle],
        grid: [i32; 2],
    ) -> Result<WIPOffset<metal::KernelConfig<'static>>> {
        let noc = |fbb: &mut Fbb, processor, noc_index| {
            let config = metal::NocConfig::create(
                fbb,
                &metal::NocConfigArgs { processor, noc_index, fabric_config_index: None },
            );
            (metal::KernelConfigType::NocConfig, config.as_union_value())
        };
        let (type_type, config) = match &self.processor.trim().to_ascii_lowercase()[..] {
            "reader" => noc(fbb, DataMovementProcessor::RISCV_1, NocIndex::Noc0),
            "writer" => noc(fbb, DataMovementProcessor::RISCV_0, NocIndex::Noc1),
            "compute" => {
                let fidelity = member!(common::MathFidelity, self.math_fidelity);
                let config = metal::ComputeConfigArgs {
                    math_fidelity: fidelity.ok_or_else(|| {
                        error!(
                            Value,
                            "expected LoFi, HiFi2, HiFi3 or HiFi4, found {}",
                            quoted(&self.math_fidelity)
                        )
                    })?,
                    fp32_dest_acc_en: self.fp32_dest_acc,
                    unpack_to_dest_mode: Some(
                        fbb.create_vector(&[common::UnpackToDestMode::Default]),
                    ),
                    ..Default::default()
                };
                (
                    metal::KernelConfigType::ComputeConfig,
                    metal::ComputeConfig::create(fbb, &config).as_union_value(),
                )
            }
            other => {
                return Err(error!(
                    Value,
                    "expected the processor \"compute\", \"reader\" or \"writer\", found {}",
                    quoted(other)
                ));
            }
        };
        let range =
            |&[y, x, height, width]: &[i32; 4]| match y >= 0 && x >= 0 && height > 0 && width > 0 {
                true => Ok(Dim2dRange::new(&Dim2d::new(y, x), &Dim2d::new(height, width))),
                false => Err(error!(
                    Value,
                    "expected cores as (y, x, height, width), found {:?}",
                    (y, x, height, width)
                )),
            };
        let cores = self
            .cores
            .as_ref()
            .map_or(Ok(vec![whole_grid(grid)]), |cores| cores.iter().map(range).collect())?;
        let mut list = |args: &[KernelArg]| -> Result<Args> {
            let args: Result<Vec<_>> = args.iter().map(|arg| arg.write(fbb, buffers)).collect();
            Ok(Some(fbb.create_vector(&args?)))
        };
        let args = metal::KernelArgsArgs {
            crt_args: list(&[])?,
            rt_args: list(&self.rt_args)?,
            ct_args: list(&self.ct_args)?,
        };
        let (source, symbol) =
            (Some(fbb.create_string(&self.source)), Some(fbb.create_string(&self.name)));
        let config = metal::KernelConfigArgs {
            kernel_type: metal::Kernel::KernelSource,
            kernel: Some(
                metal::KernelSource::create(fbb, &metal::KernelSourceArgs { source })
                    .as_union_value(),
            ),
            core_range_set: Some(fbb.create_vector(&cores)),
            args: Some(metal::KernelArgs::create(fbb, &args)),
            type_type,
            type_: Some(config),
            debug_info: symbol,
            symbol,
            loc: Some(fbb.create_string("loc(unknown)")),
        };
        Ok(metal::KernelConfig::create(fbb, &config))
    }
}
