//! Reads what a model's config says about quantization: which library wrote the weights, and how
//! many of them share a scale.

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

/// The names of the modules that a scheme is for.
#[derive(Debug)]
enum Target {
    Name(String),
    Pattern(Regex),
    /// A class such as `Linear`, which a checkpoint does not show, or a pattern in a syntax that
    /// only Python reads. Either may take in any module.
    Unknown,
}

impl Target {
    fn parse(text: &str) -> Self {
        match text.strip_prefix("re:") {
            // compressed-tensors matches a pattern from the start of a name, but not to its end.
            Some(pattern) => {
                Regex::new(&format!("^(?:{pattern})")).map_or(Self::Unknown, Self::Pattern)
            }
            None if text.starts_with(|first: char| first.is_ascii_uppercase()) => Self::Unknown,
            None => Self::Name(text.to_owned()),
        }
    }

    fn matches(&self, module: &str) -> bool {
        match self {
            Self::Name(name) => name == module,
            Self::Pattern(pattern) => pattern.is_match(module),
            Self::Unknown => false,
        }
    }
}

/// How some of a model's weights are quantized, as far as the config says.
#[derive(Debug)]
pub(super) struct Scheme {
    targets: Vec<Target>,
    pub block: Option<Block>,
    pub bits: Option<u64>,
}

fn size_of(value: &Value) -> Option<usize> {
    value.as_f64().filter(|size| size.fract() == 0.0 && *size >= 1.0).map(|size| size as usize)
}

/// Reads a block from a list of two sizes, or from text such as `128x128`, which early releases of
/// compressed-tensors wrote.
fn block_of(value: &Value) -> Option<Block> {
    if let Some((rows, columns)) = value.as_str().and_then(|text| text.split_once(['x', 'X'])) {
        return Some([rows.trim().parse().ok()?, columns.trim().parse().ok()?]);
    }
    let [rows, columns] = &value.as_array()?[..] else { return None };
    Some([size_of(rows)?, size_of(columns)?])
}

fn is_named(value: &Value, name: &str) -> bool {
    value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(name))
}

impl Scheme {
    /// Reads a table that describes weights. The libraries use different keys for the same things.
    fn read(table: &Value, targets: Vec<Target>) -> Self {
        let keys = ["weight_block_size", "block_structure", "block_size"];
        let group = size_of(&table["group_size"]);
        let block = if is_named(&table["quant_algo"], "FP8_PB_WO") {
            Some(group.map_or(FP8_BLOCK, |size| [size, size]))
        } else {
            keys.iter().find_map(|key| block_of(&table[key])).or(group.map(|size| [1, size]))
        };
        Self { targets, block, bits: table["num_bits"].as_u64() }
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
    schemes: Vec<Scheme>,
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

fn schemes_of(section: &Value) -> Vec<Scheme> {
    let members = |key: &str| section[key].as_object().into_iter().flatten();
    let mut schemes = Vec::new();
    // Quark has its settings for weights in `global_quant_config`.
    for table in [section, &section["global_quant_config"]["weight"]] {
        schemes.push(Scheme::read(table, vec![Target::Unknown]));
    }
    for (_, group) in members("config_groups") {
        let targets = match group["targets"].as_array() {
            Some(texts) => texts.iter().filter_map(Value::as_str).map(Target::parse).collect(),
            None => vec![Target::Unknown],
        };
        schemes.push(Scheme::read(&group["weights"], targets));
    }
    for (module, table) in members("quantized_layers") {
        schemes.push(Scheme::read(table, vec![Target::Name(module.clone())]));
    }
    schemes
}

impl Quantization {
    pub fn new(config: &ModelConfig) -> Self {
        let sections = config.quantization();
        let unnamed = if sections.is_empty() { Method::Undeclared } else { Method::Other };
        let names = sections.iter().filter_map(|section| section["quant_method"].as_str());
        let expert_types = sections.iter().map(|section| &section["expert_dtype"]);
        Self {
            method: sections.iter().find_map(|section| method_of(section)).unwrap_or(unnamed),
            method_name: names.map(str::to_owned).next(),
            has_fp4_experts: expert_types
                .chain([config.value("expert_dtype")])
                .any(|dtype| is_named(dtype, "fp4")),
            schemes: sections.into_iter().flat_map(schemes_of).collect(),
        }
    }

    /// The schemes that may be the one of `module`. As in compressed-tensors, a scheme that names
    /// the module comes before one whose pattern matches it.
    ///
    /// If no scheme singles the module out, all are returned. A target may use the name that the
    /// module has once it is loaded, which need not be its name in the checkpoint.
    pub fn schemes_for(&self, module: &str) -> Vec<&Scheme> {
        let having = |is_wanted: &dyn Fn(&Target) -> bool| -> Vec<&Scheme> {
            self.schemes.iter().filter(|scheme| scheme.targets.iter().any(is_wanted)).collect()
        };
        let named = having(&|target| matches!(target, Target::Name(_)) && target.matches(module));
        let matched = || having(&|target| target.matches(module));
        let is_found = |schemes: &Vec<&Scheme>| !schemes.is_empty();
        Some(named)
            .filter(is_found)
            .or_else(|| Some(matched()).filter(is_found))
            .unwrap_or_else(|| self.schemes.iter().collect())
    }
}
