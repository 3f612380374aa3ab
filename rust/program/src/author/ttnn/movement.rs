//! Operations that change a tensor's type, layout or memory, or free it.

use ttflat_generated::ttnn;
use ttflat_support::Result;
use ttflat_tensor::model::{DataType, Layout, Memory, MemoryConfig};

use super::program::{TtnnProgram, is_sharded, operation};
use crate::author::handle::Handle;
use crate::model::Role;

impl TtnnProgram {
    /// The same values in tiles, or row-major.
    pub fn to_layout(&mut self, tensor: &Handle, layout: Layout) -> Result<Handle> {
        self.state.expect_live(tensor)?;
        self.call(|this| {
            let result = this.result(&tensor.desc.with_layout(layout))?;
            operation!(this, "ttnn.to_layout", [tensor] => result, ToLayoutOp(ToLayoutOpArgs {
                in_: tensor.reference(),
                layout: layout.into(),
                dtype: None,
                memcfg: result.config,
            }))
        })
    }

    /// The same values in another type.
    pub fn typecast(&mut self, tensor: &Handle, dtype: DataType) -> Result<Handle> {
        self.state.expect_live(tensor)?;
        self.call(|this| {
            let result = this.result(&tensor.desc.with_dtype(dtype))?;
            operation!(this, "ttnn.typecast", [tensor] => result, TypecastOp(TypecastOpArgs {
                in_: tensor.reference(),
                dtype: dtype.try_into()?,
                memcfg: result.config,
            }))
        })
    }

    /// Moves a tensor to the device or, if it is there, to another memory.
    pub fn to_device(&mut self, tensor: &Handle, config: MemoryConfig) -> Result<Handle> {
        self.state.expect_live(tensor)?;
        let desc = tensor.desc.with_memory(Memory::Device(config));
        self.call(|this| {
            let result = this.result(&desc)?;
            let memcfg = result.config;
            if tensor.desc.memory.is_device() {
                return operation!(this, "ttnn.to_memory_config", [tensor] => result,
                    ToMemoryConfigOp(ToMemoryConfigOpArgs { in0: tensor.reference(), memcfg }));
            }
            let device = this.device_for(&desc)?;
            operation!(this, "ttnn.to_device", [tensor] => result,
                ToDeviceOp(ToDeviceOpArgs { in_: tensor.reference(), device, memcfg }))
        })
    }

    /// Moves a tensor to the host.
    pub fn to_host(&mut self, tensor: &Handle) -> Result<Handle> {
        self.expect_on_device(tensor)?;
        self.call(|this| {
            let result = this.result(&tensor.desc.with_memory(Memory::Host))?;
            operation!(this, "ttnn.from_device", [tensor] => result,
                FromDeviceOp(FromDeviceOpArgs { in_: tensor.reference() }))
        })
    }

    /// Frees a tensor. It cannot be used afterwards.
    pub fn deallocate(&mut self, tensor: &Handle, force: bool) -> Result<()> {
        self.state.expect_live(tensor)?;
        let args = ttnn::DeallocateOpArgs { in_: tensor.reference(), force };
        let body = ttnn::DeallocateOp::create(self.state.fbb()?, &args);
        let uses = [(tensor.id, Role::Frees)];
        self.push(ttnn::OpType::DeallocateOp, body, Some("ttnn.deallocate"), &uses)?;
        let written = self.descriptors.intern(&mut self.state.writer, &tensor.desc)?;
        self.memory_use.free(written.footprint);
        Ok(())
    }

    /// `tensor` in this type and layout: itself, or the result of the operations that convert it.
    pub(super) fn converted(
        &mut self,
        tensor: &Handle,
        dtype: DataType,
        layout: Layout,
    ) -> Result<Handle> {
        let mut tensor = tensor.clone();
        // The cast happens in tiles wherever there are any, because block floats have no rows.
        if layout.is_tiled() && tensor.desc.layout != layout {
            tensor = self.to_layout(&tensor, layout)?;
        }
        if tensor.desc.dtype != dtype {
            tensor = self.typecast(&tensor, dtype)?;
        }
        if tensor.desc.layout != layout {
            tensor = self.to_layout(&tensor, layout)?;
        }
        Ok(tensor)
    }

    /// `tensor`, moved to DRAM if it is sharded. Most operations take shards only with a program
    /// config that was tuned for them.
    pub(super) fn interleaved(&mut self, tensor: &Handle) -> Result<Handle> {
        if is_sharded(&tensor.desc) {
            return self.to_device(tensor, MemoryConfig::default());
        }
        Ok(tensor.clone())
    }

    /// [`Self::interleaved`], then [`Self::converted`].
    pub(super) fn prepared(
        &mut self,
        tensor: &Handle,
        dtype: DataType,
        layout: Layout,
    ) -> Result<Handle> {
        let tensor = self.interleaved(tensor)?;
        self.converted(&tensor, dtype, layout)
    }

    /// `result` in the type and layout of `like`, the operand that was converted to compute it.
    pub(super) fn restored(&mut self, result: Handle, like: &Handle) -> Result<Handle> {
        if result.desc.dtype == like.desc.dtype && result.desc.layout == like.desc.layout {
            return Ok(result);
        }
        self.converted(&result, like.desc.dtype, like.desc.layout)
    }
}
