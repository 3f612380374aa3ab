//! Reads what a model's config says about quantization: which library wrote the weights, and how
//! many of them share a scale.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::Regex;
use serde_json::Value;

use super::model_folder::ModelConfig;

/// The rows and columns of a block of weights that share one scale.
pub(super) type Block = [usize; 2];

/// The block of the MX formats, whose scales are powers of two.
pub(super) const MX_BLOCK: Block = [1, 32];

pub(super) const NVFP4_BLOCK: Block = [1, 16];

/// The block of ModelOpt's `FP8_PB_WO`, and the default of transformers' `weight_block_size`.
pub(super) const FP8_BLOCK: Block = [128, 128];

/// The library whose conventions a checkpoint follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// No config speaks of quantization.
    Undeclared,
    /// transformers' own `fp8` and `mxfp8`, which DeepSeek's models use.
    FineGrained,
    CompressedTensors,
    ModelOpt,
    Fbgemm,
    /// The `mxfp4` of gpt-oss.
    Mxfp4,
    Other,
}

/// How some of a model's weights are quantized, as far as the config says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scheme {
    pub block: Option<Block>,
    /// Whether the config states a block, but in a form that cannot be read. No default may then
    /// take its place.
    pub is_unreadable: bool,
    pub bits: Option<u64>,
}

fn size_of(value: &Value) -> Option<usize> {
    value.as_f64().filter(|size| size.fract() == 0.0 && *size >= 1.0).map(|size| size as usize)
}

/// Reads a block from a list of two sizes, or from text such as `128x128`, which early releases of
/// compressed-tensors wrote.
fn block_of(value: &Value) -> Option<Block> {
    if let Some((rows, columns)) = value.as_str().and_then(|text| text.split_once(['x', 'X'])) {
        let size = |text: &str| size_of(&text.parse().ok()?);
        return Some([size(rows)?, size(columns)?]);
    }
    let [rows, columns] = &value.as_array()?[..] else { return None };
    Some([size_of(rows)?, size_of(columns)?])
}

fn is_named(value: &Value, name: &str) -> bool {
    value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(name))
}

impl Scheme {
    /// Reads a table that describes weights. The libraries use different keys for the same things.
    /// `general` is the config's `weight_block_size`, which holds if the table has no block.
    fn read(table: &Value, general: &Value) -> Self {
        let blocks = ["weight_block_size", "block_structure", "block_size"].map(|key| &table[key]);
        let groups = ["group_size", "block_size"].map(|key| &table[key]);
        let is_square = is_named(&table["quant_algo"], "FP8_PB_WO");
        let group = groups.into_iter().find_map(size_of);
        let group = group.map(|size| [if is_square { size } else { 1 }, size]);
        let block = blocks.into_iter().find_map(block_of).or(group).or_else(|| block_of(general));
        // A size of -1 or 0 is how several libraries say that there are no groups.
        let is_size =
            |value: &Value| !value.is_null() && value.as_f64().is_none_or(|size| size > 0.0);
        let is_stated = blocks.into_iter().chain(groups).any(is_size) || !general.is_null();
        Self {
            block: block.or((is_square && !is_stated).then_some(FP8_BLOCK)),
            is_unreadable: is_stated && block.is_none(),
            bits: table["num_bits"].as_u64(),
        }
    }
}

/// The quantization settings of a model, from all the places that may have them.
#[derive(Debug)]
pub(super) struct Quantization {
    pub method: Method,
    /// The `quant_method` as it is written, for messages.
    pub method_name: Option<String>,
    /// Whether the config says that the experts are FP4, as DeepSeek-V4's does.
    pub has_fp4_experts: bool,
    has_modelopt_settings: bool,
    schemes: BTreeSet<Scheme>,
    /// A config may name each of tens of thousands of experts, so names are looked up.
    by_name: BTreeMap<String, BTreeSet<Scheme>>,
    by_pattern: Vec<(Regex, Scheme)>,
    /// The schemes of patterns in a syntax that only Python reads, which may match any module.
    by_unread_pattern: BTreeSet<Scheme>,
}

fn method_of(section: &Value) -> Option<Method> {
    let name = section["quant_method"].as_str().map(|name| name.trim().to_ascii_lowercase());
    Some(match name.as_deref() {
        Some("fp8" | "mxfp8") => Method::FineGrained,
        Some("compressed-tensors" | "compressed_tensors" | "sparseml") => Method::CompressedTensors,
        Some("fbgemm_fp8") => Method::Fbgemm,
        Some("mxfp4") => Method::Mxfp4,
        Some(name) if name.starts_with("modelopt") => Method::ModelOpt,
        Some(_) => Method::Other,
        None if section["quant_algo"].is_string() => Method::ModelOpt,
        None => return None,
    })
}

impl Quantization {
    pub fn new(config: &ModelConfig) -> Self {
        let sections = config.quantization();
        let unnamed = if sections.is_empty() { Method::Undeclared } else { Method::Other };
        let names = sections.iter().filter_map(|section| section["quant_method"].as_str());
        let expert_types = sections.iter().map(|section| &section["expert_dtype"]);
        let mut quantization = Self {
            method: sections.iter().find_map(|section| method_of(section)).unwrap_or(unnamed),
            method_name: names.map(str::to_owned).next(),
            has_fp4_experts: expert_types
                .chain([config.value("expert_dtype")])
                .any(|dtype| is_named(dtype, "fp4")),
            has_modelopt_settings: sections.iter().any(|section| section["quant_algo"].is_string()),
            schemes: BTreeSet::new(),
            by_name: BTreeMap::new(),
            by_pattern: Vec::new(),
            by_unread_pattern: BTreeSet::new(),
        };
        let mut blocks = sections.iter().map(|section| &section["weight_block_size"]);
        let general = blocks.find(|block| !block.is_null()).unwrap_or(&Value::Null);
        sections.into_iter().for_each(|section| quantization.add_schemes(section, general));
        quantization
    }

    fn add_schemes(&mut self, section: &Value, general: &Value) {
        let read = |table| Scheme::read(table, general);
        let members = |key: &str| section[key].as_object().into_iter().flatten();
        let quark = &section["global_quant_config"]["weight"];
        // torchao lists the granularity of the activations, and then that of the weights.
        let torchao = &section["quant_type"]["default"]["_data"]["granularity"][1]["_data"];
        self.schemes.extend([section, quark, torchao].map(read));
        for (_, group) in members("config_groups") {
            let targets = group["targets"].as_array().into_iter().flatten();
            self.add(read(&group["weights"]), targets.filter_map(Value::as_str));
        }
        for (module, table) in members("quantized_layers") {
            self.add(read(table), [&**module]);
        }
    }

    /// Adds a scheme for the modules that `targets` name. A class such as `Linear` singles out no
    /// module of a checkpoint.
    fn add<'a>(&mut self, scheme: Scheme, targets: impl IntoIterator<Item = &'a str>) {
        self.schemes.insert(scheme);
        for target in targets {
            if let Some(pattern) = target.strip_prefix("re:") {
                // compressed-tensors matches a pattern from the start of a name, but not to its
                // end.
                if let Ok(pattern) = Regex::new(&format!("^(?:{pattern})")) {
                    self.by_pattern.push((pattern, scheme));
                } else {
                    self.by_unread_pattern.insert(scheme);
                }
            } else {
                self.by_name.entry(target.to_owned()).or_default().insert(scheme);
            }
        }
    }

    /// The library that wrote the weight whose scale is named `scale_name`.
    ///
    /// NVIDIA's releases of DeepSeek's models mix weights from ModelOpt with original ones, under a
    /// config that names either library. Of the two, only ModelOpt says `weight_scale`.
    pub fn method_for(&self, scale_name: &str) -> Method {
        match (self.method, scale_name.ends_with("weight_scale")) {
            (Method::FineGrained, true) if self.has_modelopt_settings => Method::ModelOpt,
            (Method::ModelOpt, false) if self.has_fp4_experts => Method::FineGrained,
            (method, _) => method,
        }
    }

    /// The schemes that may be the one of `module`. As in compressed-tensors, a scheme that names
    /// the module comes before one whose pattern matches it.
    ///
    /// If no scheme singles the module out, all are returned. A target may use the name that the
    /// module has once it is loaded, which need not be its name in the checkpoint.
    pub fn schemes_for(&self, module: &str) -> BTreeSet<Scheme> {
        if let Some(named) = self.by_name.get(module) {
            return named.clone();
        }
        let matching = self.by_pattern.iter().filter(|(pattern, _)| pattern.is_match(module));
        let matched: BTreeSet<_> = matching.map(|(_, scheme)| *scheme).collect();
        if matched.is_empty() { self.schemes.clone() } else { &matched | &self.by_unread_pattern }
    }
}
