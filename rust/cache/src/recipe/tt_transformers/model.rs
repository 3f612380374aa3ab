//! Reads a dense decoder's sizes from its config, and checks its checkpoint against them.

use std::collections::BTreeSet;

use serde::Deserialize;
use ttflat_support::{Result, error, quoted};
use ttflat_tensor::{Architecture, System};

use crate::checkpoint::model_folder::ModelConfig;
use crate::checkpoint::open::Checkpoint;
use crate::checkpoint::reader::ArrayReader;
use crate::checkpoint::steps::{FloatType, Input, Step};
use crate::checkpoint::undecoded::is_activation_scale;
use crate::recipe::syntax::Recipe;

pub(super) const TILE: usize = 32;
pub(super) const EMBEDDING: &str = "model.embed_tokens.weight";
pub(super) const HEAD: &str = "lm_head.weight";

/// The sizes and optional parts of a model.
pub(super) struct Model {
    pub width: usize,
    pub hidden: usize,
    pub vocabulary: usize,
    pub layers: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub head_dim: usize,
    pub has_bias: bool,
    pub has_head_norms: bool,
    pub is_tied: bool,
    /// The type to which the `transformers` library casts every weight when it loads the model.
    pub dtype: Option<FloatType>,
}

impl Model {
    pub fn read(config: &ModelConfig) -> Result<Self> {
        let kind = config.value("model_type");
        let Some(kind @ ("llama" | "mistral" | "qwen2" | "qwen3")) = kind.as_str() else {
            return Err(error!(
                Value,
                "expected the model_type llama, mistral, qwen2 or qwen3, found {kind}"
            ));
        };
        let width = config.size("hidden_size")?;
        let heads = config.size("num_attention_heads")?;
        // Absent keys get the same defaults as in the `transformers` library.
        let kv_heads = match kind {
            "llama" => heads,
            "mistral" => 8,
            _ => 32,
        };
        let head_dim = if kind == "qwen3" { 128 } else { width / heads };
        let key = if config.value("dtype").is_null() { "torch_dtype" } else { "dtype" };
        let stated = config.value(key);
        let dtype = Option::deserialize(stated).map_err(|_| {
            error!(Format, "expected bfloat16, float16 or float32 as {key}, found {stated}")
        })?;
        Ok(Self {
            width,
            hidden: config.size("intermediate_size")?,
            vocabulary: config.size("vocab_size")?,
            layers: config.size("num_hidden_layers")?,
            heads,
            kv_heads: config.size_or("num_key_value_heads", kv_heads, heads)?,
            head_dim: config.size_or("head_dim", head_dim, width / heads)?,
            has_bias: kind == "qwen2" || (kind != "mistral" && config.flag("attention_bias")?),
            has_head_norms: kind == "qwen3",
            is_tied: config.flag("tie_word_embeddings")?,
            dtype,
        })
    }

    /// The name and shape of each tensor of a layer.
    fn layer_shapes(&self) -> Vec<(String, Vec<usize>)> {
        let Self { width, hidden, head_dim, .. } = *self;
        let mut shapes = vec![
            ("input_layernorm.weight".into(), vec![width]),
            ("post_attention_layernorm.weight".into(), vec![width]),
            ("self_attn.o_proj.weight".into(), vec![width, self.heads * head_dim]),
            ("mlp.gate_proj.weight".into(), vec![hidden, width]),
            ("mlp.up_proj.weight".into(), vec![hidden, width]),
            ("mlp.down_proj.weight".into(), vec![width, hidden]),
        ];
        for (letter, heads) in [("q", self.heads), ("k", self.kv_heads), ("v", self.kv_heads)] {
            shapes.push((format!("self_attn.{letter}_proj.weight"), vec![heads * head_dim, width]));
            if self.has_bias {
                shapes.push((format!("self_attn.{letter}_proj.bias"), vec![heads * head_dim]));
            }
            if self.has_head_norms && letter != "v" {
                shapes.push((format!("self_attn.{letter}_norm.weight"), vec![head_dim]));
            }
        }
        shapes
    }

    /// The output head is split over several files. Returns the maximum number of columns per
    /// device in one of those files.
    pub fn head_columns(&self, system: System) -> usize {
        match (system.architecture, system.devices) {
            (Architecture::Blackhole, 8) => 1002,
            (Architecture::Blackhole, 4) => 4008,
            (Architecture::Blackhole, _) => 16032,
            // The model code tries core grids in this order. It takes the first grid whose core
            // count divides the model's width in tiles, and gives each core 668 columns.
            (Architecture::Wormhole, _) => {
                let mut grids =
                    (1..=8).rev().flat_map(|columns| (1..=8).rev().map(move |rows| rows * columns));
                668 * grids.find(|&cores| (self.width / TILE).is_multiple_of(cores)).unwrap_or(1)
            }
        }
    }

    /// Checks that `checkpoint` has this model's tensors, under any names that `recipe` takes.
    /// Returns the names of other tensors, which the model can do without.
    pub fn check_tensors(&self, recipe: &Recipe, checkpoint: &Checkpoint) -> Result<Vec<String>> {
        if checkpoint.tensors.values().any(|entry| entry.is_undecoded) {
            return Err(error!(Value, "expected weights that it can decode, found quantized ones"));
        }
        let mut unused: BTreeSet<_> = checkpoint.tensors.keys().map(String::as_str).collect();
        let mut expect = |name: &str, shape: &[usize]| {
            let Some(name) = recipe.stored_name(name, checkpoint) else {
                return Err(error!(Value, "the checkpoint lacks the tensor {}", quoted(name)));
            };
            unused.remove(name);
            let header = &checkpoint.tensors[name].header;
            if header.shape != shape || !header.element()?.is_float() {
                return Err(error!(
                    Value,
                    "by config.json, {name} has floats of the shape {shape:?}; found {} {:?}",
                    header.dtype,
                    header.shape
                ));
            }
            Ok(())
        };
        expect(EMBEDDING, &[self.vocabulary, self.width])?;
        expect("model.norm.weight", &[self.width])?;
        expect(HEAD, &[self.vocabulary, self.width])?;
        for layer in 0..self.layers {
            for (name, shape) in self.layer_shapes() {
                expect(&format!("model.layers.{layer}.{name}"), &shape)?;
            }
        }
        unused.retain(|name| !(name.ends_with("inv_freq") || is_activation_scale(name)));
        // An unused tensor of the model, such as a bias, is an error, because the model would give
        // different results without that tensor.
        match unused.iter().find(|name| self.has_place_for(name)) {
            Some(name) => Err(error!(
                Value,
                "the model would run without {name}, for which it loads no file; to pack the rest \
                 anyway, give `pack --recipe` what `ttflat recipe` prints"
            )),
            None => Ok(unused.into_iter().map(str::to_owned).collect()),
        }
    }

    /// Whether the tensor `name` belongs to one of this model's layers, or to either of its ends.
    fn has_place_for(&self, name: &str) -> bool {
        let mut parts = name.trim_start_matches("model.").split('.');
        match parts.next() {
            Some("layers") => {
                parts.next().and_then(|n| n.parse().ok()).is_some_and(|n: usize| n < self.layers)
            }
            first => matches!(first, Some("lm_head" | "norm" | "embed_tokens")),
        }
    }
}

/// Whether `checkpoint` stores both an output head and an embedding, with different values.
pub(super) fn has_own_head(recipe: &Recipe, checkpoint: &Checkpoint) -> Result<bool> {
    let [Some(head), Some(embedding)] =
        [HEAD, EMBEDDING].map(|name| recipe.own_name(name, checkpoint))
    else {
        return Ok(false);
    };
    let digest = |name: &str| {
        let steps = vec![Step::Cast { dtype: recipe.cast.unwrap_or(FloatType::Float32) }];
        let input = Input { tensor: name.to_owned(), steps };
        input.open(&|name| ArrayReader::open(&checkpoint.tensors[name]))?.digest()
    };
    Ok(digest(head)? != digest(embedding)?)
}
