//! Gives the result of any method the type, memory and name that its caller asked for.

use std::borrow::Cow;

use ttflat_support::{Result, error};
use ttflat_tensor::model::{DataType, Layout, Memory, TensorDesc};

use super::program::{ResultOptions, TtnnProgram, is_sharded};
use crate::author::state::Handle;

/// The depth of a method that [`TtnnProgram::with`] calls itself.
const OWN_DEPTH: usize = 2;

impl TtnnProgram {
    /// Runs `add`, which must call one method of this program, and gives its result the type,
    /// memory and name in `options`. They go into the operation's table where that can hold them.
    /// Otherwise a conversion follows.
    pub fn with(
        &mut self,
        options: ResultOptions,
        add: impl FnOnce(&mut Self) -> Result<Handle>,
    ) -> Result<Handle> {
        if let ResultOptions { dtype: None, memory: None, name: None } = options {
            return add(self);
        }
        let (dtype, memory) = (options.dtype, options.memory.clone());
        self.wanting(options, |this| {
            let mut result = add(this)?;
            // The conversions below are not the method's own operation.
            this.call(|this| {
                if let Some(dtype) = dtype {
                    result =
                        this.converted(&result, dtype, layout_for(dtype, result.desc.layout))?;
                }
                match memory.filter(|memory| *memory != result.desc.memory) {
                    Some(Memory::Device(config)) => this.to_device(&result, config),
                    Some(_) => this.to_host(&result),
                    None => Ok(result),
                }
            })
        })
    }

    /// Runs `work` as one call, during which `options` apply.
    pub(super) fn wanting<T>(
        &mut self,
        options: ResultOptions,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if options.name.as_deref() == Some("") {
            return Err(error!(Value, "expected a name that is not empty"));
        }
        self.wanted = Some(options);
        let result = self.call(work);
        (self.wanted, self.is_main_next) = (None, false);
        result
    }

    /// The options, if the running method is the one that they were given for. The methods that it
    /// calls for conversions do not see them.
    pub(super) fn own_options(&self) -> Option<&ResultOptions> {
        self.wanted.as_ref().filter(|_| self.depth == OWN_DEPTH)
    }

    /// Runs a method as if the caller had called it in place of the running one, so that it sees
    /// the options.
    pub(super) fn as_own_method<T>(&mut self, method: impl FnOnce(&mut Self) -> T) -> T {
        let step = usize::from(self.own_options().is_some());
        self.depth -= step;
        let result = method(self);
        self.depth += step;
        result
    }

    /// The type that the caller asked for, if the device can give it in place of the float type
    /// `computed`.
    pub(super) fn wanted_float(&self, computed: DataType) -> Option<DataType> {
        self.own_options()?.dtype.filter(|wanted| wanted.is_float() && computed.is_float())
    }

    /// Marks the next operation as the running method's own, and returns
    /// `desc` in the memory that the caller asked for. Most operations choose their own shards, or
    /// refuse to make any, so a sharded memory is used only if the operation `makes_shards`.
    pub(super) fn claim_result<'d>(
        &mut self,
        desc: &'d TensorDesc,
        makes_shards: bool,
    ) -> Cow<'d, TensorDesc> {
        let Some(options) = self.own_options() else { return Cow::Borrowed(desc) };
        let wanted = options.memory.clone().map(|memory| desc.with_memory(memory));
        self.is_main_next = true;
        let can_hold = |wanted: &TensorDesc| {
            [desc, wanted]
                .iter()
                .all(|own| own.memory.is_device() && (makes_shards || !is_sharded(own)))
        };
        wanted.filter(can_hold).map_or(Cow::Borrowed(desc), Cow::Owned)
    }
}

/// `layout`, unless `dtype` is a block float, which exists only in tiles.
pub(super) fn layout_for(dtype: DataType, layout: Layout) -> Layout {
    if dtype.is_block_float() && !layout.is_tiled() { Layout::TILE } else { layout }
}
