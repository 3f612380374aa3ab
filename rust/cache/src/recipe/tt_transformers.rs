//! Writes the recipe for the weight cache of tt-metal's `models/tt_transformers`.

use serde_json::Value;
use ttflat_support::{Error, Result, error, quoted};

use super::systems::{self, System};
use crate::{Checkpoint, ModelConfig, first_few};

const CONVENTION: &str = "tt_transformers of tt-metal 0.68";

const TILE: usize = 32;

const FLOAT_TYPES: [&str; 3] = ["bfloat16", "float16", "float32"];

/// The choices that decide a `tt_transformers` cache, as of tt-metal 0.68.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TtTransformers {
    /// The system, such as `n300`.
    pub system: String,
    /// What `HF_MODEL` will be: a hub id or a path. Types, padding and the folder depend on it.
    pub hf_model: String,
    /// Whether the model runs with the precision `accuracy`, rather than `performance`.
    pub accuracy: bool,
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
    /// The type that transformers loads every weight as.
    dtype: Option<String>,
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
        // These defaults are those of transformers.
        let kv_heads = match kind {
            "llama" => heads,
            "mistral" => 8,
            _ => 32,
        };
        let head_dim = if kind == "qwen3" { 128 } else { width / heads };
        let key = if config.value("dtype").is_null() { "torch_dtype" } else { "dtype" };
        let dtype = match config.value(key) {
            Value::Null => None,
            Value::String(name) if FLOAT_TYPES.contains(&name.as_str()) => Some(name.clone()),
            other => {
                return Err(error!(
                    Format,
                    "expected bfloat16, float16 or float32 as {key}, found {other}"
                ));
            }
        };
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

    /// The most columns of the output head in one file on Wormhole: 668 for each core of the
    /// first grid, in the model code's order, that divides the width in tiles.
    fn wormhole_head_columns(&self) -> usize {
        let mut grids =
            (1..=8).rev().flat_map(|columns| (1..=8).rev().map(move |rows| rows * columns));
        668 * grids.find(|&cores| (self.width / TILE).is_multiple_of(cores)).unwrap_or(1)
    }
}

fn refusal(error: Error) -> Error {
    error.explained(format_args!("the preset for {CONVENTION}"))
}

/// The `[[rule]]` tables of a recipe.
#[derive(Default)]
struct Rules(String);

impl Rules {
    /// Adds a rule for a tensor outside the layers. Empty `steps` and `settings` are left out.
    fn add(&mut self, pattern: &str, name: &str, steps: &[&str], settings: &[&str]) {
        self.0 += &format!("\n[[rule]]\nmatch = \"{pattern}\"\nname = \"{name}\"\n");
        let steps: Vec<_> = steps.iter().filter(|step| !step.is_empty()).collect();
        if !steps.is_empty() {
            self.0 += "steps = [\n";
            for step in steps {
                self.0 += &format!("  {step},\n");
            }
            self.0 += "]\n";
        }
        for setting in settings {
            self.0 += &format!("{setting}\n");
        }
    }

    /// Adds a rule for a tensor of every layer.
    fn add_to_layers(&mut self, tensor: &str, name: &str, steps: &[&str], settings: &[&str]) {
        self.add(
            &format!("model.layers.*.{tensor}"),
            &format!("layers.{{1}}.{name}"),
            steps,
            settings,
        );
    }
}

const ROWS_OF_32: &str = r#"{ op = "reshape", shape = [1, 1, -1, 32] }"#;
const PLAIN: &str = "dtype = \"bfloat16\"\nlayout = \"row_major\"";
const MATRIX: &str = "transpose = true\nrank = 4";
const ONE_DEVICE: &str = "mesh = [1, 1]";
const COPY: &str = "copy = true";

impl TtTransformers {
    /// The precision `performance`, with Meta's rotary order.
    pub fn new(system: &str, hf_model: &str) -> Self {
        Self { system: system.into(), hf_model: hf_model.into(), ..Self::default() }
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

    /// The name up to its size, such as `Qwen2.5-7B` of `Qwen2.5-7B-Instruct`.
    fn base_name(&self) -> &str {
        let name = self.name();
        let end = name
            .as_bytes()
            .windows(3)
            .position(|three| matches!(three, [b'0'..=b'9', b'B' | b'b', b'-']));
        end.map_or(name, |digit| &name[..digit + 2])
    }

    /// The types of the attention weights, and of the MLP's gate and up weights.
    fn types(&self) -> (&'static str, &'static str) {
        let base = self.base_name();
        let is_small_enough =
            ["Llama-3", "Mistral-7B", "Phi-3-mini"].iter().any(|start| base.starts_with(start));
        match (self.accuracy, base) {
            (false, "Qwen2.5-7B" | "Qwen2.5-VL-7B") => ("bfloat16", "bfloat8_b"),
            (false, _)
            | (
                true,
                "Llama-3.1-70B" | "Qwen2.5-72B" | "Llama-3.2-90B" | "DeepSeek-R1-Distill-Llama-70B",
            ) => ("bfloat8_b", "bfloat4_b"),
            (true, _) if is_small_enough => ("bfloat8_b", "bfloat8_b"),
            (true, _) => ("bfloat16", "bfloat8_b"),
        }
    }

    /// What the MLP's hidden size is padded to a multiple of.
    fn mlp_multiple(&self, devices: usize) -> usize {
        match self.base_name() {
            "Qwen2.5-7B" | "QwQ-32B" | "Qwen2.5-VL-32B" => 16 * TILE * devices,
            "Qwen2.5-72B" | "Qwen2.5-VL-72B" => 32 * TILE * devices,
            _ => 1,
        }
    }

    fn check_fit(&self, model: &Model, system: System) -> Result<()> {
        let System { name, devices, .. } = system;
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

    /// The recipe, as TOML, for the model that `config` describes.
    pub fn recipe(&self, config: &ModelConfig) -> Result<String> {
        let system = systems::find(&self.system).map_err(refusal)?;
        let model = Model::new(config)?;
        self.check_fit(&model, system).map_err(refusal)?;
        let mut rules = Rules::default();
        self.add_attention(&mut rules, &model, system);
        self.add_mlp(&mut rules, &model, system);
        add_norms_and_ends(&mut rules, &model, system);

        let System { name, folder, devices, .. } = system;
        let hf_model = quoted(&self.hf_model);
        let precision = if self.accuracy { "accuracy" } else { "performance" };
        let rope = if self.hf_rope { "/hf_rope" } else { "" };
        let lower = self.hf_model.to_lowercase();
        let instruct =
            if lower.contains("instruct") || lower.contains("it") { "_instruct" } else { "" };
        let cast = model.dtype.map(|dtype| format!("cast = \"{dtype}\"\n")).unwrap_or_default();
        Ok(format!(
            "# For HF_MODEL = {hf_model}. This follows {CONVENTION}.\n\
             # Other releases may expect other contents, and load these files unchecked.\n\
             version = 3\n\
             description = \"{CONVENTION}, {name}, {precision}\"\n\
             folder = \"{folder}{rope}/tensor_cache{instruct}_bfp8\"\n\
             mesh = [1, {devices}]\n\
             {cast}unmatched = \"skip\"\n{}",
            rules.0
        ))
    }

    fn add_attention(&self, rules: &mut Rules, model: &Model, system: System) {
        let devices = system.devices;
        let dtype = &format!("dtype = \"{}\"", self.types().0);
        let dram = &format!("dram_banks = {}", system.dram_banks);
        let rope = &if self.hf_rope {
            String::new()
        } else {
            format!(r#"{{ op = "rope", head_dim = {} }}"#, model.head_dim)
        };
        let fuse = |kind: &str| {
            let k = format!(
                r#"{{ tensor = "model.layers.{{1}}.self_attn.k_proj.{kind}", steps = [{rope}] }}"#
            );
            let v = format!(r#"{{ tensor = "model.layers.{{1}}.self_attn.v_proj.{kind}" }}"#);
            format!("{{ op = \"fuse\", devices = {devices}, with = [\n    {k},\n    {v},\n  ] }}")
        };
        rules.add_to_layers(
            "self_attn.q_proj.weight",
            "attention.wqkv_sharded_2d",
            &[rope, &fuse("weight")],
            &[dtype, MATRIX, "shard_dims = [2, 3]", dram],
        );
        let output = "self_attn.o_proj.weight";
        if devices == 8 && model.width.is_multiple_of(2048) {
            rules.add_to_layers(
                output,
                "attention.wo_width_sharded_2d",
                &[],
                &[dtype, MATRIX, "shard_dims = [2, 3]"],
            );
        } else {
            rules.add_to_layers(
                output,
                "attention.wo",
                &[],
                &[dtype, MATRIX, "shard_dims = [3, 2]", dram],
            );
        }
        if model.has_bias {
            let bias = "self_attn.q_proj.bias";
            let fuse = &fuse("bias");
            let settings = "dtype = \"bfloat16\"\nshard_dims = -1";
            let as_row = r#"{ op = "reshape", shape = [1, -1] }"#;
            let repeat = r#"{ op = "repeat", times = 32 }"#;
            rules.add_to_layers(
                bias,
                "attention.wqkv_bias_prefill_sharded",
                &[rope, fuse],
                &[settings, COPY],
            );
            rules.add_to_layers(
                bias,
                "attention.wqkv_bias_decode_sharded_32",
                &[rope, fuse, as_row, repeat],
                &[settings],
            );
        }
        if model.has_head_norms {
            rules.add_to_layers(
                "self_attn.?_norm.weight",
                "attention.{2}_norm.weight",
                &[rope, ROWS_OF_32],
                &[PLAIN, ONE_DEVICE],
            );
        }
    }

    fn add_mlp(&self, rules: &mut Rules, model: &Model, system: System) {
        let multiple = self.mlp_multiple(system.devices);
        let padded = model.hidden.next_multiple_of(multiple);
        let is_padded = padded != model.hidden;
        let suffix = if is_padded { format!(".hidden_dim_{padded}") } else { String::new() };
        let pad = |axis: usize| {
            if is_padded {
                format!(r#"{{ op = "pad", multiple = {multiple}, axis = {axis} }}"#)
            } else {
                String::new()
            }
        };
        let dram = &format!("dram_banks = {}", system.dram_banks);
        let gate = &format!("dtype = \"{}\"", self.types().1);
        let wide = "dtype = \"bfloat8_b\"";
        let by_output = "shard_dims = [-2, -1]";
        for (source, weight) in [("mlp.gate_proj.weight", "w1"), ("mlp.up_proj.weight", "w3")] {
            let name = format!("feed_forward.{weight}_sharded{suffix}");
            // tt-metal ships a table of types for this one model, in which the last layer differs.
            if !self.accuracy && self.name() == "Llama-3.1-8B-Instruct" && model.layers > 31 {
                rules.add(
                    &format!("model.layers.31.{source}"),
                    &format!("layers.31.{name}"),
                    &[],
                    &[wide, MATRIX, by_output, dram],
                );
            }
            rules.add_to_layers(source, &name, &[&pad(0)], &[gate, MATRIX, by_output, dram]);
        }
        rules.add_to_layers(
            "mlp.down_proj.weight",
            &format!("feed_forward.w2_sharded{suffix}"),
            &[&pad(1)],
            &[wide, MATRIX, "shard_dims = [-1, -2]", dram],
        );
    }

    /// Checks that `checkpoint` has the tensors that `config` describes. Returns warnings.
    pub fn verify(&self, config: &ModelConfig, checkpoint: &Checkpoint) -> Result<Vec<String>> {
        const ACTIVATIONS: [&str; 8] =
            ["input", "output", "activation", "q", "k", "v", "kv", "prob"];
        let model = Model::new(config)?;
        if checkpoint.tensors.values().any(|entry| entry.is_undecoded) {
            return Err(refusal(error!(
                Value,
                "expected float or FP8 weights, found quantized ones"
            )));
        }
        let mut unused: std::collections::BTreeSet<_> = checkpoint.tensors.keys().collect();
        let mut expect = |name: &str, shape: &[usize]| {
            let Some((name, entry)) = checkpoint.tensors.get_key_value(name) else {
                return Err(refusal(error!(
                    Value,
                    "the checkpoint lacks the tensor {}",
                    quoted(name)
                )));
            };
            unused.remove(name);
            let found = &entry.form.shape;
            if found != shape || !entry.form.element()?.is_float() {
                let dtype = &entry.form.dtype;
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
            // Once the weights are decoded, the scales of activations and of the KV cache are idle.
            let last = name.rsplit('.').next().unwrap_or(name);
            let is_idle_scale = last.ends_with("zero_point")
                || last.split_once("_scale").is_some_and(|(of, _)| ACTIVATIONS.contains(&of));
            name == "lm_head.weight" || name.ends_with("inv_freq") || is_idle_scale
        };
        let unused: Vec<_> =
            unused.into_iter().filter(|name| !is_harmless(name)).cloned().collect();
        // Without a tensor of one of its layers, such as a bias, the model computes something else.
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
        let mut warnings = Vec::new();
        if !unused.is_empty() {
            warnings.push(format!("{CONVENTION} loads no file for {}", first_few(&unused, ", ")));
        }
        let devices = systems::find(&self.system)?.devices;
        let padded = model.hidden.next_multiple_of(self.mlp_multiple(devices));
        if !padded.is_multiple_of(TILE * devices) || !model.head_dim.is_multiple_of(TILE) {
            warnings.push(format!(
                "head_dim or a device's part of the MLP is not whole tiles; no such cache has \
                 been compared with one that {CONVENTION} wrote"
            ));
        }
        Ok(warnings)
    }
}

/// Adds the norms, the output head and the embedding.
fn add_norms_and_ends(rules: &mut Rules, model: &Model, system: System) {
    for (source, name) in [
        ("model.layers.*.input_layernorm.weight", "layers.{1}.attention_norm.weight"),
        ("model.layers.*.post_attention_layernorm.weight", "layers.{1}.ffn_norm.weight"),
        ("model.norm.weight", "norm.weight"),
    ] {
        rules.add(source, name, &[ROWS_OF_32], &[PLAIN, ONE_DEVICE, COPY]);
        rules.add(
            source,
            &format!("{name}_distributed"),
            &[ROWS_OF_32],
            &[PLAIN, "shard_dims = [\"replicate\", 2]"],
        );
    }
    let System { devices, dram_banks, .. } = system;
    let embedding = "model.embed_tokens.weight";
    let columns = system.head_columns.unwrap_or_else(|| model.wormhole_head_columns());
    let pad = format!(r#"{{ op = "pad", multiple = {} }}"#, TILE * devices);
    let split = format!(r#"{{ op = "split", size = {columns}, devices = {devices} }}"#);
    let settings = format!(
        "dtype = \"bfloat8_b\"\ntranspose = true\nshard_dims = -1\ndram_banks = {dram_banks}"
    );
    let head = if model.is_tied { embedding } else { "lm_head.weight" };
    rules.add(
        head,
        "output_lm_head_{parts}_split_shard_{part}_{length}_mode_0",
        &[&pad, &split],
        &[&settings, COPY],
    );
    rules.add(
        embedding,
        "tok_embeddings.weight",
        &[],
        &[PLAIN, "rank = 4", "shard_dims = [\"replicate\", 3]"],
    );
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
            assert_eq!(TtTransformers::new("n300", hf_model).base_name(), base);
        }
    }
}
