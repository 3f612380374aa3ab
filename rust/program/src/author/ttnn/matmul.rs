//! Matrix products and embedding lookups.

use ttflat_support::{Result, error};
use ttflat_tensor::model::{BufferType, DataType, Layout, Shape};

use super::options::layout_for;
use super::program::{TtnnProgram, constraints_of, operation, reshaped};
use crate::author::compute::ComputeConfig;
use crate::author::state::Handle;
use crate::rules::{runtime, shapes};

/// The settings of [`TtnnProgram::matmul`] and [`TtnnProgram::linear`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct MatmulOptions {
    /// Whether the last two axes of the left operand are swapped first.
    pub transpose_a: bool,
    /// Whether the last two axes of the right operand are swapped first.
    pub transpose_b: bool,
    /// The precision to compute with.
    pub compute_config: Option<ComputeConfig>,
}

/// The operands of a matrix product, converted to a form that the device accepts.
struct Factors {
    a: Handle,
    b: Handle,
    transpose: [bool; 2],
    /// The result shape that the caller expects, computed from the operands before conversion.
    shape: Shape,
}

impl TtnnProgram {
    /// Broadcasts the batch axes of `tensor` to `batch`, by adding a reshape and repeats.
    fn with_batch(&mut self, tensor: &Handle, batch: &[i64]) -> Result<Handle> {
        let mut shape = Shape::from_elem(1, batch.len() + 2 - tensor.desc.shape.len());
        shape.extend_from_slice(&tensor.desc.shape);
        let mut tensor = self.with_shape(tensor, &shape)?;
        for (axis, &length) in batch.iter().enumerate() {
            if shape[axis] != length {
                tensor = self.repeat_interleave(&tensor, length, axis as i64)?;
            }
        }
        Ok(tensor)
    }

    fn factors(
        &mut self,
        left: &Handle,
        right: &Handle,
        options: &MatmulOptions,
    ) -> Result<Factors> {
        let constraints = constraints_of("ttnn.matmul")?;
        self.expect_operand("ttnn.matmul", &constraints, left)?;
        self.expect_operand("ttnn.matmul", &constraints, right)?;
        let transpose = [
            options.transpose_a && left.desc.shape.len() > 1,
            options.transpose_b && right.desc.shape.len() > 1,
        ];
        let shape = shapes::matmul(&left.desc.shape, &right.desc.shape, transpose)?;
        let mut a = self.converted(left, left.desc.dtype, Layout::TILE)?;
        let mut b = self.converted(right, right.desc.dtype, Layout::TILE)?;
        if b.desc.memory.config().is_some_and(|config| config.buffer_type == BufferType::L1) {
            b = self.interleaved(&b)?;
        }
        if !runtime::batches_match(&a.desc.shape, &b.desc.shape) {
            let batch =
                shapes::broadcast(shapes::batch(&a.desc.shape), shapes::batch(&b.desc.shape))?;
            a = self.with_batch(&a, &batch)?;
            b = self.with_batch(&b, &batch)?;
        }
        Ok(Factors { a, b, transpose, shape })
    }

    /// Adds a matrix product, with NumPy's rules for vectors and batches.
    pub fn matmul(
        &mut self,
        left: &Handle,
        right: &Handle,
        options: &MatmulOptions,
    ) -> Result<Handle> {
        self.call(|this| {
            let Factors { a, b, transpose, shape } = this.factors(left, right, options)?;
            let product = shapes::matmul(&a.desc.shape, &b.desc.shape, transpose)?;
            let dtype = this.wanted_float(a.desc.dtype).unwrap_or(a.desc.dtype);
            let result = this.own_result(&reshaped(&a.desc, &product).with_dtype(dtype))?;
            let fbb = this.state.fbb()?;
            let compute_config = options.compute_config.map(|config| config.write(fbb));
            let result = operation!(this, "ttnn.matmul", [&a, &b] => result, MatmulOp(MatmulOpArgs {
                a: a.reference(),
                b: b.reference(),
                transpose_a: transpose[0],
                transpose_b: transpose[1],
                compute_config,
                ..Default::default()
            }))?;
            let result = this.with_shape(&result, &shape)?;
            this.converted(&result, dtype, layout_for(dtype, left.desc.layout))
        })
    }

    /// Adds `input @ weight + bias`. As in ttnn, the weight has the shape (in, out) unless
    /// `options` transposes it.
    pub fn linear(
        &mut self,
        input: &Handle,
        weight: &Handle,
        bias: Option<&Handle>,
        options: &MatmulOptions,
    ) -> Result<Handle> {
        let transpose = [options.transpose_a, options.transpose_b];
        let shape = shapes::matmul(&input.desc.shape, &weight.desc.shape, transpose)?;
        if let Some(bias) = bias {
            self.expect_operand("ttnn.linear", &constraints_of("ttnn.linear")?, bias)?;
        }
        // The fused `linear` takes only a single matrix as the weight, and reads only one row of
        // the bias. Anything else becomes a `matmul` and an `add`.
        let is_row = |bias: &Handle| {
            let lengths = &bias.desc.shape;
            lengths.len() <= shape.len()
                && lengths.last() == shape.last()
                && lengths.last() == Some(&shapes::volume(lengths))
        };
        let can_fuse = input.desc.shape.len() > 1 && weight.desc.shape.len() == 2;
        if !can_fuse && bias.is_none() {
            return self.matmul(input, weight, options);
        }
        self.call(|this| {
            if let Some(bias) = bias.filter(|bias| !can_fuse || !is_row(bias)) {
                let product = this.matmul(input, weight, options)?;
                return this.as_own_method(|this| this.binary("add", &product, bias));
            }
            let Factors { a, b, .. } = this.factors(input, weight, options)?;
            let bias =
                bias.map(|bias| this.prepared(bias, bias.desc.dtype, Layout::TILE)).transpose()?;
            let dtype = this.wanted_float(a.desc.dtype).unwrap_or(a.desc.dtype);
            let result = this.own_result(&reshaped(&a.desc, &shape).with_dtype(dtype))?;
            let fbb = this.state.fbb()?;
            let compute_config = options.compute_config.map(|config| config.write(fbb));
            let operands = Vec::from_iter([&a, &b].into_iter().chain(&bias));
            let result = operation!(this, "ttnn.linear", operands => result, LinearOp(LinearOpArgs {
                a: a.reference(),
                b: b.reference(),
                bias: bias.as_ref().and_then(Handle::reference),
                transpose_a: transpose[0],
                transpose_b: transpose[1],
                compute_config,
                ..Default::default()
            }))?;
            this.converted(&result, dtype, layout_for(dtype, input.desc.layout))
        })
    }

    /// Gathers the rows of the matrix `weight` at `indices`. The result is tiled, and has the
    /// weight's type.
    ///
    /// The device does the lookup in bfloat16. A float32 weight would lose precision, so it is an
    /// error.
    pub fn embedding(&mut self, indices: &Handle, weight: &Handle) -> Result<Handle> {
        self.expect_on_device(indices)?;
        self.expect_on_device(weight)?;
        if !indices.desc.dtype.is_integer() || !weight.desc.dtype.is_float() {
            return Err(error!(
                Value,
                "embedding needs integer indices and a weight of floats, found {} and {}",
                indices.desc,
                weight.desc
            ));
        }
        if weight.desc.dtype == DataType::Float32 {
            let advice = "to round the weight to that, use typecast first";
            return Err(error!(Value, "embedding looks up bfloat16, found float32; {advice}"));
        }
        let shape = shapes::embedding(&indices.desc.shape, &weight.desc.shape)?;
        self.call(|this| {
            let mut rows = this.prepared(indices, DataType::UInt32, Layout::RowMajor)?;
            // The device takes a vector or a matrix of indices.
            if !matches!(rows.desc.shape.len(), 1 | 2) {
                rows = this.with_shape(&rows, &[1, shapes::volume(&rows.desc.shape)])?;
            }
            let table = this.prepared(weight, DataType::BFloat16, Layout::RowMajor)?;
            let found = shapes::embedding(&rows.desc.shape, &table.desc.shape)?;
            let result = this.own_result(&table.desc.with_shape(&found).with_layout(Layout::TILE))?;
            let result = operation!(this, "ttnn.embedding", [&rows, &table] => result,
                EmbeddingOp(EmbeddingOpArgs { input: rows.reference(), weight: table.reference() }))?;
            let result = this.with_shape(&result, &shape)?;
            this.converted(&result, weight.desc.dtype, Layout::TILE)
        })
    }
}
