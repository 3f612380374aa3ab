//! A preset that builds the recipe for the weight cache of tt-metal's `models/tt_transformers`. In
//! this module, "the model code" means that Python package.

mod model;
mod release;

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use ttflat_support::warnings::warn;
use ttflat_support::{Error, Result, error, quoted};
use ttflat_tensor::PackedType::{self, BFloat4B, BFloat8B, BFloat16};
use ttflat_tensor::System;
use ttflat_tensor::model::Layout;

use self::model::{EMBEDDING, HEAD, Model, TILE, has_own_head};
use self::release::{RELEASES, Release};
use super::patterns::Pattern;
use super::syntax::{Recipe, Rule, Unmatched, Version};
use crate::checkpoint::model_folder::ModelConfig;
use crate::checkpoint::open::Checkpoint;
use crate::checkpoint::steps::{Input, Step};
use crate::report::first_few;

/// What a refusal ends with.
const OTHER_WAY: &str = "for any model, `ttflat run` speeds up the cache that its own code writes";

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

/// The options that determine the contents of a `tt_transformers` cache.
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
    release: &'static Release,
}

fn refusal(release: &Release, error: Error) -> Error {
    error.explained(format_args!("the preset for {}", release.title)).advised(OTHER_WAY)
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
fn matrix(rule: Rule, dtype: PackedType, shard_dims: &[i32]) -> Rule {
    Rule {
        dtype: Some(dtype),
        transpose: Some(true),
        rank: Some(4),
        shard_dims: Some(shard_dims.iter().copied().map(Some).collect()),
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
    /// Makes a preset with the defaults: the newest known release of the model code, the precision
    /// `performance`, and rotary embeddings in Meta's order (`hf_rope` is false).
    pub fn new(system: System, hf_model: &str) -> Self {
        Self {
            system,
            hf_model: hf_model.into(),
            precision: Precision::default(),
            hf_rope: false,
            release: &RELEASES[0],
        }
    }

    /// Like [`Self::new`], but takes the names of the preset and the system as a user types them.
    /// `tt-transformers@0.68` names the release of March 2026.
    pub fn from_names(preset: &str, system: Option<&str>, hf_model: &str) -> Result<Self> {
        let release = Release::of_preset(preset).map_err(|error| error.advised(OTHER_WAY))?;
        let system =
            system.ok_or_else(|| error!(Value, "a preset needs a system, such as n300"))?;
        let system = system.parse().map_err(|error| refusal(release, error))?;
        Ok(Self { release, ..Self::new(system, hf_model) })
    }

    /// Names the release of the model code, the system and the precision that a cache is for.
    pub fn description(&self) -> String {
        format!("{}, {}, {}", self.release.title, self.system.name, self.precision.name())
    }

    fn refusal(&self, error: Error) -> Error {
        refusal(self.release, error)
    }

    fn model(&self, config: &ModelConfig) -> Result<Model> {
        Model::read(config).map_err(|error| self.refusal(error).in_file(config.file()))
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
        let is_tolerant = self.release.tolerant.iter().any(|start| base.starts_with(start));
        use Precision::{Accuracy, Performance};
        match (self.precision, base) {
            (Performance, "Qwen2.5-7B" | "Qwen2.5-VL-7B") => (BFloat16, BFloat8B),
            (Performance, _) => (BFloat8B, BFloat4B),
            (Accuracy, _) if self.release.large.contains(&base) => (BFloat8B, BFloat4B),
            (Accuracy, _) if is_tolerant => (BFloat8B, BFloat8B),
            (Accuracy, _) => (BFloat16, BFloat8B),
        }
    }

    /// The model code pads the MLP's hidden size to a multiple of this number.
    fn mlp_multiple(&self) -> usize {
        let padding = self.release.padded.iter().find(|(name, _)| *name == self.base_name());
        padding.map_or(1, |(_, tiles)| tiles * TILE * self.system.devices)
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
        let model = self.model(config)?;
        self.check_fit(&model).map_err(|error| self.refusal(error))?;
        let System { device_name, devices, .. } = self.system;
        let rope = if self.hf_rope { "/hf_rope" } else { "" };
        // The model code looks for "it" anywhere in the name, even inside another word.
        let lower = self.hf_model.to_lowercase();
        let instruct =
            if lower.contains("instruct") || lower.contains("it") { "_instruct" } else { "" };
        Ok(Recipe {
            comment: format!(
                "For HF_MODEL = {}. This follows {}.\n\
                 Other releases may expect other contents, and load these files unchecked.",
                quoted(&self.hf_model),
                self.release.title
            ),
            version: Version::V3,
            description: Some(self.description()),
            folder: Some(format!("{device_name}{rope}/tensor_cache{instruct}_bfp8")),
            mesh: Some(vec![1, devices]),
            cast: model.dtype,
            // transformers also loads a model that was saved without its head's wrapper, and either
            // tensor of a tied pair.
            prefix: Some("model.".into()),
            tied: Vec::from_iter(model.is_tied.then(|| vec![HEAD.into(), EMBEDDING.into()])),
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
            vec![Rule { steps: fuse_qkv("weight"), dram_banks, ..matrix(qkv, dtype, &[2, 3]) }];
        let output = |name| layer_rule("self_attn.o_proj.weight", name);
        rules.push(if devices == 8 && model.width.is_multiple_of(2048) {
            matrix(output("attention.wo_width_sharded_2d"), dtype, &[2, 3])
        } else {
            Rule {
                dram_banks,
                ..matrix(output("attention.wo"), dtype, self.release.output_shard_dims)
            }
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
                rules.push(Rule { dram_banks, ..matrix(last, BFloat8B, &[-2, -1]) });
            }
            let every_layer = matrix(layer_rule(source, &name), self.types().1, &[-2, -1]);
            rules.push(Rule { steps: pad(0), dram_banks, ..every_layer });
        }
        let down = layer_rule("mlp.down_proj.weight", &format!("feed_forward.w2_sharded{suffix}"));
        rules.push(Rule { steps: pad(1), dram_banks, ..matrix(down, BFloat8B, &[-1, -2]) });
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
        let head = if model.is_tied && !self.release.keeps_stored_head { EMBEDDING } else { HEAD };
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
            ..row_major(rule(EMBEDDING, "tok_embeddings.weight"))
        });
        rules
    }

    /// Checks that `checkpoint` has the tensors that `config` describes. Warns of tensors that the
    /// model code would not load. Also warns if the head size or a device's part of the MLP is not
    /// a whole number of tiles, because such caches are untested against the model code.
    pub fn verify(&self, config: &ModelConfig, checkpoint: &Checkpoint) -> Result<()> {
        let model = self.model(config)?;
        let recipe = self.recipe(config)?;
        let title = self.release.title;
        let unused = model.check_tensors(&recipe, checkpoint).map_err(|e| self.refusal(e))?;
        if !unused.is_empty() {
            warn(format_args!("{title} loads no file for {}", first_few(&unused, ", ")))?;
        }
        if model.is_tied && !self.release.keeps_stored_head && has_own_head(&recipe, checkpoint)? {
            warn(format_args!(
                "{HEAD} differs from the embedding, but config.json ties the two, and so {title} \
                 takes the embedding as the output head; later releases take {HEAD}"
            ))?;
        }
        let devices = self.system.devices;
        let padded = model.hidden.next_multiple_of(self.mlp_multiple());
        if !padded.is_multiple_of(TILE * devices) || !model.head_dim.is_multiple_of(TILE) {
            warn(format_args!(
                "head_dim or a device's part of the MLP is not whole tiles; no such cache has \
                 been compared with one that {title} wrote"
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
