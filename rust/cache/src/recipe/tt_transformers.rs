//! A preset that builds the recipe for the weight cache of tt-metal's `models/tt_transformers`. In
//! this module, "the model code" means that Python package.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use serde::Deserialize;
use ttflat_support::warnings::warn;
use ttflat_support::{Error, Result, error, quoted};
use ttflat_tensor::PackedType::{self, BFloat4B, BFloat8B, BFloat16};
use ttflat_tensor::model::Layout;
use ttflat_tensor::{Architecture, System};

use super::patterns::Pattern;
use super::syntax::{Recipe, Rule, Unmatched, Version};
use crate::checkpoint::model_folder::ModelConfig;
use crate::checkpoint::open::Checkpoint;
use crate::checkpoint::quantized::is_activation_scale;
use crate::checkpoint::steps::{FloatType, Input, Step};
use crate::report::first_few;

const CONVENTION: &str = "tt_transformers of tt-metal 0.68";

const TILE: usize = 32;

/// The precision that a model runs with, which decides the types of its weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// Smaller types, for speed.
    #[default]
    Performance,
    /// Larger types, for accuracy.
    Accuracy,
}

impl Precision {
    /// The precision's name: `performance` or `accuracy`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Performance => "performance",
            Self::Accuracy => "accuracy",
        }
    }
}

impl FromStr for Precision {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_named = |precision: &Self| precision.name().eq_ignore_ascii_case(text.trim());
        [Self::Performance, Self::Accuracy].into_iter().find(is_named).ok_or_else(|| {
            error!(Value, "expected the precision performance or accuracy, found {}", quoted(text))
        })
    }
}

/// The options that determine the contents of a `tt_transformers` cache, as of tt-metal 0.68.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TtTransformers {
    /// The machine that the model runs on.
    pub system: System,
    /// The value that `HF_MODEL` will have when the model runs: a Hugging Face id or a path. The
    /// model code derives the weights' types, their padding and the cache folder from this value.
    pub hf_model: String,
    /// The precision that the model runs with.
    pub precision: Precision,
    /// Whether the model runs with `use_hf_rope=True`.
    pub hf_rope: bool,
}

/// The sizes and optional parts of a model.
struct Model {
    width: usize,
    hidden: usize,
    vocabulary: usize,
    layers: usize,
    heads: usize,
    kv_heads: usize,
    head_dim: usize,
    has_bias: bool,
    has_head_norms: bool,
    is_tied: bool,
    /// The type to which the `transformers` library casts every weight when it loads the model.
    dtype: Option<FloatType>,
}

impl Model {
    fn new(config: &ModelConfig) -> Result<Self> {
        Self::read(config).map_err(|error| refusal(error).in_file(config.file()))
    }

    fn read(config: &ModelConfig) -> Result<Self> {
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
    fn head_columns(&self, system: System) -> usize {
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
}

fn refusal(error: Error) -> Error {
    error.explained(format_args!("the preset for {CONVENTION}"))
}

fn rule(pattern: &str, name: &str) -> Rule {
    let pattern = Pattern::new(pattern.to_owned()).expect("these patterns have no backslash");
    Rule { patterns: vec![pattern], name: Some(name.to_owned()), ..Rule::default() }
}

/// Makes a rule that matches `tensor` in every layer, and names its file `layers.N.<name>`.
fn layer_rule(tensor: &str, name: &str) -> Rule {
    rule(&format!("model.layers.*.{tensor}"), &format!("layers.{{1}}.{name}"))
}

/// Adds to `rule` the settings for a layer's matrix, which is stored transposed and with four axes.
fn matrix(rule: Rule, dtype: PackedType, shard_dims: [i32; 2]) -> Rule {
    Rule {
        dtype: Some(dtype),
        transpose: Some(true),
        rank: Some(4),
        shard_dims: Some(shard_dims.map(Some).into()),
        ..rule
    }
}

/// Makes `rule` store its tensor as row-major bfloat16.
fn row_major(rule: Rule) -> Rule {
    Rule { dtype: Some(BFloat16), layout: Some(Layout::RowMajor), ..rule }
}

/// Adds to `rule` the settings for a norm's weight, which is stored in rows of 32 values.
fn norm(mut rule: Rule) -> Rule {
    rule.steps.push(Step::Reshape { shape: vec![1, 1, -1, 32] });
    row_major(rule)
}

impl TtTransformers {
    /// Makes a preset with the defaults: the precision `performance`, and rotary embeddings in
    /// Meta's order (`hf_rope` is false).
    pub fn new(system: System, hf_model: &str) -> Self {
        Self { system, hf_model: hf_model.into(), precision: Precision::default(), hf_rope: false }
    }

    /// Like [`Self::new`], but takes the names of the preset and the system as a user types them.
    pub fn from_names(preset: &str, system: Option<&str>, hf_model: &str) -> Result<Self> {
        if !preset.trim().replace('_', "-").eq_ignore_ascii_case("tt-transformers") {
            return Err(error!(
                Value,
                "expected the preset tt-transformers, found {}",
                quoted(preset)
            ));
        }
        let system =
            system.ok_or_else(|| error!(Value, "a preset needs a system, such as n300"))?;
        Ok(Self::new(system.parse().map_err(refusal)?, hf_model))
    }

    /// The value of `HF_MODEL` under which the model code would load the checkpoint at `path`.
    ///
    /// A relative path is kept relative where possible. The model code searches the whole value for
    /// words such as "instruct", so the names of parent folders could change the result.
    pub fn hf_model_of(path: &Path) -> Result<String> {
        let given = path.parent().filter(|_| path.is_file()).unwrap_or(path);
        let mut folder: PathBuf =
            given.components().filter(|part| *part != Component::CurDir).collect();
        // A path such as `.` or `..` does not show the folder's name, so make the path absolute.
        if folder.file_name().is_none() {
            let absolute = std::env::current_dir()?.join(std::mem::take(&mut folder));
            for part in absolute.components() {
                if part == Component::ParentDir {
                    folder.pop();
                } else {
                    folder.push(part);
                }
            }
        }
        let hub_name = folder.file_name().and_then(|name| name.to_str()?.strip_prefix("models--"));
        match (hub_name, folder.to_str()) {
            (Some(name), _) => Ok(name.replace("--", "/")),
            (None, Some(text)) => Ok(text.to_owned()),
            (None, None) => {
                Err(error!(Value, "this path is not UTF-8; give the model's name too")
                    .in_file(path))
            }
        }
    }

    /// The environment variables to set so that the model code finds the cache, after `recipe` has
    /// been packed into `folder`.
    pub fn environment(
        &self,
        recipe: &Recipe,
        folder: &Path,
    ) -> Result<[(&'static str, OsString); 2]> {
        Ok([
            ("HF_MODEL", (&self.hf_model).into()),
            ("TT_CACHE_PATH", recipe.root_of(folder)?.into()),
        ])
    }

    /// The model's name, as the model code takes it from `HF_MODEL`.
    fn name(&self) -> &str {
        let mut parts = self.hf_model.trim_matches('/').rsplit('/');
        if self.hf_model.contains("snapshots")
            && let Some(repository) = parts.clone().nth(2)
        {
            return repository.rsplit("--").next().unwrap_or(repository);
        }
        parts.next().unwrap_or_default()
    }

    /// The model's name up to and including its parameter count, such as `Qwen2.5-7B` for
    /// `Qwen2.5-7B-Instruct`.
    fn base_name(&self) -> &str {
        let name = self.name();
        let end = name
            .as_bytes()
            .windows(3)
            .position(|three| matches!(three, [b'0'..=b'9', b'B' | b'b', b'-']));
        end.map_or(name, |digit| &name[..digit + 2])
    }

    /// Returns two types: the first for the attention weights, and the second for the MLP's gate
    /// and up weights.
    fn types(&self) -> (PackedType, PackedType) {
        let base = self.base_name();
        let is_small_enough =
            ["Llama-3", "Mistral-7B", "Phi-3-mini"].iter().any(|start| base.starts_with(start));
        use Precision::{Accuracy, Performance};
        match (self.precision, base) {
            (Performance, "Qwen2.5-7B" | "Qwen2.5-VL-7B") => (BFloat16, BFloat8B),
            (Performance, _)
            | (
                Accuracy,
                "Llama-3.1-70B" | "Qwen2.5-72B" | "Llama-3.2-90B" | "DeepSeek-R1-Distill-Llama-70B",
            ) => (BFloat8B, BFloat4B),
            (Accuracy, _) if is_small_enough => (BFloat8B, BFloat8B),
            (Accuracy, _) => (BFloat16, BFloat8B),
        }
    }

    /// The model code pads the MLP's hidden size to a multiple of this number.
    fn mlp_multiple(&self) -> usize {
        let devices = self.system.devices;
        match self.base_name() {
            "Qwen2.5-7B" | "QwQ-32B" | "Qwen2.5-VL-32B" => 16 * TILE * devices,
            "Qwen2.5-72B" | "Qwen2.5-VL-72B" => 32 * TILE * devices,
            _ => 1,
        }
    }

    fn check_fit(&self, model: &Model) -> Result<()> {
        let System { name, devices, .. } = self.system;
        let base = self.base_name();
        if matches!(base, "Qwen2.5-7B" | "Qwen2.5-VL-7B") && !matches!(devices, 2 | 4) {
            return Err(error!(
                Value,
                "the model code runs {base} on 2 or 4 devices, not on {name}"
            ));
        }
        for (key, size, multiple) in [
            ("num_attention_heads", model.heads, devices),
            ("num_key_value_heads", model.kv_heads, devices),
            ("hidden_size", model.width, TILE * devices),
        ] {
            if !size.is_multiple_of(multiple) {
                return Err(error!(
                    Value,
                    "{name} needs a multiple of {multiple} as {key}, found {size}"
                ));
            }
        }
        Ok(())
    }

    /// The recipe for the model that `config` describes.
    pub fn recipe(&self, config: &ModelConfig) -> Result<Recipe> {
        let model = Model::new(config)?;
        self.check_fit(&model).map_err(refusal)?;
        let System { name, device_name, devices, .. } = self.system;
        let rope = if self.hf_rope { "/hf_rope" } else { "" };
        // The model code looks for "it" anywhere in the name, even inside another word.
        let lower = self.hf_model.to_lowercase();
        let instruct =
            if lower.contains("instruct") || lower.contains("it") { "_instruct" } else { "" };
        Ok(Recipe {
            comment: format!(
                "For HF_MODEL = {}. This follows {CONVENTION}.\n\
                 Other releases may expect other contents, and load these files unchecked.",
                quoted(&self.hf_model)
            ),
            version: Version::V3,
            description: Some(format!("{CONVENTION}, {name}, {}", self.precision.name())),
            folder: Some(format!("{device_name}{rope}/tensor_cache{instruct}_bfp8")),
            mesh: Some(vec![1, devices]),
            cast: model.dtype,
            unmatched: Unmatched::Skip,
            rules: [
                self.attention_rules(&model),
                self.mlp_rules(&model),
                self.norm_and_embedding_rules(&model),
            ]
            .concat(),
            ..Recipe::default()
        })
    }

    fn attention_rules(&self, model: &Model) -> Vec<Rule> {
        let devices = self.system.devices;
        let dram_banks = Some(self.system.dram_banks);
        let dtype = self.types().0;
        let rope = Vec::from_iter(
            (!self.hf_rope).then_some(Step::Rope { head_dim: model.head_dim, axis: 0 }),
        );
        // `kind` is "weight" or "bias".
        let fuse_qkv = |kind: &str| {
            let input = |letter, steps| Input {
                tensor: format!("model.layers.{{1}}.self_attn.{letter}_proj.{kind}"),
                steps,
            };
            let with = vec![input("k", rope.clone()), input("v", Vec::new())];
            [&rope[..], &[Step::Fuse { with, devices, axis: 0 }]].concat()
        };
        let qkv = layer_rule("self_attn.q_proj.weight", "attention.wqkv_sharded_2d");
        let mut rules =
            vec![Rule { steps: fuse_qkv("weight"), dram_banks, ..matrix(qkv, dtype, [2, 3]) }];
        let output = |name| layer_rule("self_attn.o_proj.weight", name);
        rules.push(if devices == 8 && model.width.is_multiple_of(2048) {
            matrix(output("attention.wo_width_sharded_2d"), dtype, [2, 3])
        } else {
            Rule { dram_banks, ..matrix(output("attention.wo"), dtype, [3, 2]) }
        });
        if model.has_bias {
            let bias = |name| Rule {
                steps: fuse_qkv("bias"),
                dtype: Some(BFloat16),
                shard_dims: Some(vec![Some(-1)]),
                ..layer_rule("self_attn.q_proj.bias", name)
            };
            rules.push(Rule { copy: true, ..bias("attention.wqkv_bias_prefill_sharded") });
            let mut decode = bias("attention.wqkv_bias_decode_sharded_32");
            decode.steps.push(Step::Reshape { shape: vec![1, -1] });
            decode.steps.push(Step::Repeat { times: 32, axis: 0 });
            rules.push(decode);
        }
        if model.has_head_norms {
            let rule = layer_rule("self_attn.?_norm.weight", "attention.{2}_norm.weight");
            rules.push(norm(Rule { steps: rope, mesh: Some(vec![1, 1]), ..rule }));
        }
        rules
    }

    fn mlp_rules(&self, model: &Model) -> Vec<Rule> {
        let multiple = self.mlp_multiple();
        let padded = model.hidden.next_multiple_of(multiple);
        let is_padded = padded != model.hidden;
        let suffix = if is_padded { format!(".hidden_dim_{padded}") } else { String::new() };
        let pad = |axis| Vec::from_iter(is_padded.then_some(Step::Pad { multiple, axis }));
        let dram_banks = Some(self.system.dram_banks);
        // For this one model, tt-metal ships per-layer types. They give the last layer's gate and
        // up weights a wider type than in the other layers.
        let has_wide_last_layer = self.precision == Precision::Performance
            && self.name() == "Llama-3.1-8B-Instruct"
            && model.layers > 31;
        let mut rules = Vec::new();
        for (source, weight) in [("mlp.gate_proj.weight", "w1"), ("mlp.up_proj.weight", "w3")] {
            let name = format!("feed_forward.{weight}_sharded{suffix}");
            if has_wide_last_layer {
                let last = rule(&format!("model.layers.31.{source}"), &format!("layers.31.{name}"));
                rules.push(Rule { dram_banks, ..matrix(last, BFloat8B, [-2, -1]) });
            }
            let every_layer = matrix(layer_rule(source, &name), self.types().1, [-2, -1]);
            rules.push(Rule { steps: pad(0), dram_banks, ..every_layer });
        }
        let down = layer_rule("mlp.down_proj.weight", &format!("feed_forward.w2_sharded{suffix}"));
        rules.push(Rule { steps: pad(1), dram_banks, ..matrix(down, BFloat8B, [-1, -2]) });
        rules
    }

    /// The rules for the norms, the output head and the embedding.
    fn norm_and_embedding_rules(&self, model: &Model) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (source, name) in [
            ("model.layers.*.input_layernorm.weight", "layers.{1}.attention_norm.weight"),
            ("model.layers.*.post_attention_layernorm.weight", "layers.{1}.ffn_norm.weight"),
            ("model.norm.weight", "norm.weight"),
        ] {
            rules.push(Rule { mesh: Some(vec![1, 1]), copy: true, ..norm(rule(source, name)) });
            let distributed = norm(rule(source, &format!("{name}_distributed")));
            rules.push(Rule { shard_dims: Some(vec![None, Some(2)]), ..distributed });
        }
        let System { devices, dram_banks, .. } = self.system;
        let embedding = "model.embed_tokens.weight";
        let head = if model.is_tied { embedding } else { "lm_head.weight" };
        rules.push(Rule {
            steps: vec![
                Step::Pad { multiple: TILE * devices, axis: 0 },
                Step::Split { size: model.head_columns(self.system), devices, axis: 0, part: None },
            ],
            dtype: Some(BFloat8B),
            transpose: Some(true),
            shard_dims: Some(vec![Some(-1)]),
            dram_banks: Some(dram_banks),
            copy: true,
            ..rule(head, "output_lm_head_{parts}_split_shard_{part}_{length}_mode_0")
        });
        rules.push(Rule {
            rank: Some(4),
            shard_dims: Some(vec![None, Some(3)]),
            ..row_major(rule(embedding, "tok_embeddings.weight"))
        });
        rules
    }

    /// Checks that `checkpoint` has the tensors that `config` describes. Warns of tensors that the
    /// model code would not load. Also warns if the head size or a device's part of the MLP is not
    /// a whole number of tiles, because such caches are untested against the model code.
    pub fn verify(&self, config: &ModelConfig, checkpoint: &Checkpoint) -> Result<()> {
        let model = Model::new(config)?;
        if checkpoint.tensors.values().any(|entry| entry.is_undecoded) {
            return Err(refusal(error!(
                Value,
                "expected float or FP8 weights, found quantized ones"
            )));
        }
        let mut unused: BTreeSet<_> = checkpoint.tensors.keys().collect();
        let mut expect = |name: &str, shape: &[usize]| {
            let Some((name, entry)) = checkpoint.tensors.get_key_value(name) else {
                return Err(refusal(error!(
                    Value,
                    "the checkpoint lacks the tensor {}",
                    quoted(name)
                )));
            };
            unused.remove(name);
            let found = &entry.header.shape;
            if found != shape || !entry.header.element()?.is_float() {
                let dtype = &entry.header.dtype;
                return Err(refusal(error!(
                    Value,
                    "by config.json, {name} has floats of the shape {shape:?}; \
                     found {dtype} {found:?}"
                )));
            }
            Ok(())
        };
        expect("model.embed_tokens.weight", &[model.vocabulary, model.width])?;
        expect("model.norm.weight", &[model.width])?;
        if !model.is_tied {
            expect("lm_head.weight", &[model.vocabulary, model.width])?;
        }
        for layer in 0..model.layers {
            for (name, shape) in model.layer_shapes() {
                expect(&format!("model.layers.{layer}.{name}"), &shape)?;
            }
        }
        let is_harmless = |name: &str| {
            name == "lm_head.weight" || name.ends_with("inv_freq") || is_activation_scale(name)
        };
        let unused: Vec<_> =
            unused.into_iter().filter(|name| !is_harmless(name)).cloned().collect();
        // An unused tensor in a layer, such as a bias, is an error, because the model would give
        // different results without that tensor.
        let is_in_a_layer = |name: &&String| {
            let number = name.strip_prefix("model.layers.").and_then(|rest| rest.split('.').next());
            number.and_then(|number| number.parse::<usize>().ok()).is_some_and(|n| n < model.layers)
        };
        let is_at_an_end = |name: &str| {
            ["lm_head.", "model.norm.", "model.embed_tokens."]
                .iter()
                .any(|end| name.starts_with(end))
        };
        if let Some(name) = unused.iter().find(|name| is_in_a_layer(name) || is_at_an_end(name)) {
            return Err(refusal(error!(
                Value,
                "the model would run without {name}, for which it loads no file; to pack the rest \
                 anyway, give `pack --recipe` what `ttflat recipe` prints"
            )));
        }

        if !unused.is_empty() {
            warn(format_args!("{CONVENTION} loads no file for {}", first_few(&unused, ", ")))?;
        }
        let devices = self.system.devices;
        let padded = model.hidden.next_multiple_of(self.mlp_multiple());
        if !padded.is_multiple_of(TILE * devices) || !model.head_dim.is_multiple_of(TILE) {
            warn(format_args!(
                "head_dim or a device's part of the MLP is not whole tiles; no such cache has \
                 been compared with one that {CONVENTION} wrote"
            ))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_base_name_ends_at_the_first_size() {
        for (hf_model, base) in [
            ("Qwen/Qwen2.5-7B-Instruct", "Qwen2.5-7B"),
            ("/models/Qwen2.5-Coder-7b-x-1B-y/", "Qwen2.5-Coder-7b"),
            ("hub/models--Qwen--QwQ-32B/snapshots/abc", "QwQ-32B"),
        ] {
            assert_eq!(TtTransformers::new(System::ALL[0], hf_model).base_name(), base);
        }
    }
}
