//! Tensors that the runtime loads from `.tensorbin` files.

use std::path::Path;

use ttflat_generated::ttnn;
use ttflat_support::{Result, error};
use ttflat_tensor::Tensor;
use ttflat_tensor::model::{Memory, TensorDesc};

use super::program::{TtnnProgram, operation};
use crate::author::handle::Handle;
use crate::rules::shapes;

/// The tensor that the runtime gets on a device from the `.tensorbin` at `path`.
pub fn stored_tensor(path: impl AsRef<Path>) -> Result<TensorDesc> {
    let path = path.as_ref();
    let tensor = Tensor::load(path)?;
    if tensor.shards().len() > 1 {
        let mesh = tensor.mesh();
        let advice = "gather it with `ttflat convert --mesh 1x1`";
        let error = error!(Value, "it is for a mesh of {mesh:?}, not for one device; {advice}");
        return Err(error.in_file(path));
    }
    // One host's part of a job has a single shard too, but no whole shape.
    tensor.shape()?;
    Ok(tensor.spec().desc())
}

/// What the runtime will get from `path` for a caller who wants `wanted`.
fn expected_in(path: &Path, wanted: &TensorDesc) -> Result<TensorDesc> {
    if path.symlink_metadata().is_err() {
        return Ok(wanted.clone());
    }
    let mut stored = stored_tensor(path)?;
    if shapes::volume(&stored.shape) != shapes::volume(&wanted.shape) {
        let (found, wanted) = (&stored.shape, &wanted.shape);
        let error = error!(Value, "it holds the shape {found:?}, which cannot become {wanted:?}");
        return Err(error.in_file(path));
    }
    if wanted.memory == Memory::Host {
        stored.memory = Memory::Host;
    }
    Ok(stored)
}

impl TtnnProgram {
    /// A tensor that the runtime reads from a `.tensorbin` file.
    ///
    /// The runtime gives what the file holds, so operations follow that turn it into `wanted`. A
    /// file that does not exist yet is taken to hold `wanted`.
    pub fn load_tensor(&mut self, path: &str, wanted: &TensorDesc) -> Result<Handle> {
        let stored = expected_in(Path::new(path), wanted)?;
        self.call(|this| {
            let result = this.result(&stored)?;
            let file_path = Some(this.state.writer.generated(path.len())?.create_string(path));
            let device = this.device_for(&stored)?;
            let mut tensor = operation!(this, "ttnn.load_tensor", [] => result,
                LoadTensorOp(LoadTensorOpArgs { file_path, device }))?;
            if stored.with_memory(wanted.memory.clone()) != *wanted {
                tensor = this.prepared(&tensor, wanted.dtype, wanted.layout)?;
                tensor = this.with_shape(&tensor, &wanted.shape)?;
            }
            match &wanted.memory {
                Memory::Device(config) if tensor.desc.memory != wanted.memory => {
                    this.to_device(&tensor, config.clone())
                }
                _ => Ok(tensor),
            }
        })
    }
}
