//! Recipes: which tensors get which settings and names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use ttflat_kernels::Tile;
use ttflat_support::{Error, Result, error, quoted};
use ttflat_tensor::{PackedType, Packing, layout_tile};

use super::patterns::{Pattern, PatternIndex};
use super::{systems, toml_file};
use crate::checkpoint::steps::{FloatType, Input, Step};
use crate::recipe::settings::{Memory, RuleSettings, Version, distribution};
use crate::{first_few, names};

/// For one rule, those of fused tensors included.
const MAX_STEPS: usize = 256;

const MAX_PATTERNS: usize = 10_000;
const MAX_PATTERN: usize = 1024;

const SETTINGS: &str =
    "dtype, layout, transpose, rank, via_bfloat16, mesh, shard_dims, memory_config, dram_banks";

/// A table's keys and values.
type Table = Map<String, Value>;

#[derive(Debug, Default)]
struct Rule {
    patterns: Vec<Pattern>,
    name: Option<String>,
    skip: bool,
    copy: bool,
    steps: Vec<Step>,
    choices: RuleSettings,
}

/// Settings for all tensors, and rules for those whose names match.
#[derive(Debug, Default)]
pub struct Recipe {
    pub(crate) top: RuleSettings,
    skip: Vec<Pattern>,
    rules: Vec<Rule>,
    skips_unmatched: bool,
    /// The type that every float tensor is rounded to.
    pub(crate) cast: Option<FloatType>,
    /// Where the cache goes, below the folder that the user names.
    pub(crate) folder: Option<String>,
    pub(crate) description: Option<String>,
    /// The file that it was read from.
    pub(crate) file: Option<PathBuf>,
}

/// One file to make.
pub(crate) struct Output {
    pub input: Input,
    pub stem: String,
    pub choices: RuleSettings,
}

fn expected(what: &str, found: &Value) -> Error {
    let text = found.to_string();
    let shown: String = text.chars().take(72).collect();
    error!(Value, "expected {what}, found {shown}{}", if shown == text { "" } else { "..." })
}

fn read<T: DeserializeOwned>(value: &Value, what: &str) -> Result<T> {
    T::deserialize(value).map_err(|_| expected(what, value))
}

/// `value`, in lower case and without stray spaces if it is text.
fn keyword(value: &Value) -> Value {
    value.as_str().map_or_else(|| value.clone(), |text| text.trim().to_lowercase().into())
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn patterns(value: &Value) -> Result<Vec<Pattern>> {
    let pattern = |value| {
        let text: String = read(value, "a pattern, or a list of them")?;
        if text.len() > MAX_PATTERN {
            return Err(error!(Limit, "a pattern may have at most {MAX_PATTERN} bytes"));
        }
        Pattern::new(text)
    };
    one_or_many(value).iter().map(pattern).collect()
}

fn shard_dim(value: &Value) -> Result<Option<i32>> {
    match value.as_str() {
        Some(word) if word.trim().eq_ignore_ascii_case("replicate") => Ok(None),
        _ => read(value, "a dimension or \"replicate\", or a list of them"),
    }
}

/// What a name can say about one part of a split. These are known only once the shapes are.
pub(crate) const SPLIT_KEYS: [&str; 3] = ["part", "parts", "length"];

/// What stands for one of [`SPLIT_KEYS`] until then. No file name may have a NUL, so none clashes.
pub(crate) fn split_marker(key: &str) -> String {
    format!("\0{key}\0")
}

/// `template` with `{name}` and `{1}`, `{2}`... replaced by `name` and by what wildcards matched.
fn fill(template: &str, name: &str, captures: &[&[u8]]) -> Result<String> {
    let mut parts = template.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (key, rest) = part.split_once('}').unwrap_or(("", part));
        let capture = key.parse().ok().and_then(|n: usize| captures.get(n.checked_sub(1)?));
        match (key, capture) {
            ("name", _) => filled += name,
            _ if SPLIT_KEYS.contains(&key) => filled += &split_marker(key),
            (_, Some(capture)) => filled += &String::from_utf8_lossy(capture),
            _ => {
                let (count, found) = (captures.len(), quoted(template));
                return Err(error!(
                    Value,
                    "expected {{name}} or the number of one of {count} wildcards in braces, \
                     found {found}"
                ));
            }
        }
        filled += rest;
    }
    Ok(filled)
}

impl RuleSettings {
    /// `others` lists the keys that the table may have besides the settings.
    fn set(&mut self, key: &str, value: &Value, others: &str) -> Result<()> {
        let flag = || read(value, "true or false").map(Some);
        match key {
            "dtype" => {
                let dtype: PackedType = read::<String>(value, "the name of a type")?.parse()?;
                self.dtype = Some(dtype.code().map(|_| dtype.name().into())?);
            }
            "layout" => {
                let tile = layout_tile(&read::<String>(value, "a layout")?, Tile::default())?;
                self.layout = Some(if tile.is_some() { "tile" } else { "row_major" }.into());
            }
            "transpose" => self.transpose = flag()?,
            "via_bfloat16" => self.via_bfloat16 = flag()?,
            "rank" => self.rank = Some(read(value, "a number of axes")?),
            "mesh" => self.mesh = Some(read(value, "a shape such as [1, 8]")?),
            "shard_dims" => {
                self.shard_dims =
                    Some(one_or_many(value).iter().map(shard_dim).collect::<Result<_>>()?);
            }
            "dram_banks" => {
                let banks = match value.as_str() {
                    Some(name) => systems::find(name)?.dram_banks,
                    None => read::<std::num::NonZeroU8>(value, "a number of banks, or a system")?
                        .get()
                        .into(),
                };
                self.dram_banks = Some(banks);
            }
            "memory_config" => {
                let table = Value::Object(read(value, "a table")?);
                let memory: Memory =
                    serde_json::from_value(table).map_err(|cause| error!(Value, "{cause}"))?;
                self.memory_config = Some(memory.config().map(|_| memory)?);
            }
            _ => return Err(error!(Value, "unknown key; expected one of {others}, {SETTINGS}")),
        }
        Ok(())
    }

    /// Finds once what would otherwise be reported for every tensor.
    fn check_mesh(&self, top: &Self) -> Result<()> {
        let Some(mesh) = self.mesh.as_ref().or(top.mesh.as_ref()) else {
            let needs_mesh = |_| Err(error!(Value, "shard_dims needs a mesh"));
            return self.shard_dims.as_ref().map_or(Ok(()), needs_mesh);
        };
        let replicas = vec![None; self.shard_dims.as_ref().map_or(1, Vec::len)];
        let distribution = distribution(mesh, &replicas);
        Packing { distribution, ..Packing::new(PackedType::BFloat16) }.plan(&[]).map(drop)
    }
}

fn read_steps(value: &Value) -> Result<Vec<Step>> {
    fn total(steps: &[Step]) -> usize {
        let inner = |step: &Step| match step {
            Step::Fuse { with, .. } => with.iter().map(|input| 1 + total(&input.steps)).sum(),
            _ => 0,
        };
        steps.len() + steps.iter().map(inner).sum::<usize>()
    }
    let steps: Vec<Step> =
        serde_json::from_value(value.clone()).map_err(|cause| error!(Value, "{cause}"))?;
    if total(&steps) > MAX_STEPS {
        return Err(error!(Limit, "a rule may have at most {MAX_STEPS} steps and fused tensors"));
    }
    Ok(steps)
}

/// Fills in the names of the tensors that `steps` fuse, as [`fill`] does.
fn fill_steps(steps: &mut [Step], name: &str, captures: &[&[u8]]) -> Result<()> {
    for step in steps {
        let Step::Fuse { with, .. } = step else { continue };
        for input in with {
            input.tensor = fill(&input.tensor, name, captures)?;
            fill_steps(&mut input.steps, name, captures)?;
        }
    }
    Ok(())
}

impl Rule {
    fn output(&self, pattern: &Pattern, tensor: &str) -> Result<Output> {
        let captures = pattern.captures(tensor);
        let stem = fill(self.name.as_deref().unwrap_or("{name}"), tensor, &captures)
            .map_err(|error| error.explained("name"))?;
        let mut steps = self.steps.clone();
        fill_steps(&mut steps, tensor, &captures).map_err(|error| error.explained("steps"))?;
        Ok(Output {
            input: Input { tensor: tensor.into(), steps },
            stem,
            choices: self.choices.clone(),
        })
    }

    fn new(table: &Value) -> Result<Self> {
        let mut rule = Self::default();
        for (key, value) in &read::<Table>(table, "a table")? {
            let set = match key.as_str() {
                "steps" => read_steps(value).map(|steps| rule.steps = steps),
                "match" => patterns(value).map(|patterns| rule.patterns = patterns),
                "name" => read(value, "a name").map(|name| rule.name = Some(name)),
                "skip" => read(value, "true or false").map(|skip| rule.skip = skip),
                "copy" => read(value, "true or false").map(|copy| rule.copy = copy),
                _ => rule.choices.set(key, value, "match, name, skip, copy, steps"),
            };
            set.map_err(|error| error.explained(key))?;
        }
        if rule.patterns.is_empty() {
            return Err(error!(Value, "expected match, with a pattern or a list of them"));
        }
        Ok(rule)
    }
}

impl Recipe {
    /// Reads a TOML recipe from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let recipe = toml_file::load(path)
            .and_then(Self::from_stored)
            .map_err(|error| error.in_file(path))?;
        Ok(Self { file: Some(path.into()), ..recipe })
    }

    /// Parses the text of a TOML recipe.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::from_stored(toml_file::parse(text.as_bytes())?)
    }

    /// A recipe that is stored must say its version, so that it keeps its meaning.
    fn from_stored(table: Table) -> Result<Self> {
        if !table.contains_key("version") {
            return Err(error!(Value, "expected version = 3 before the first rule"));
        }
        Self::from_table(table)
    }

    /// A recipe from its keys. With no `version`, it is of the newest.
    #[doc(hidden)]
    pub fn from_table(table: Table) -> Result<Self> {
        let mut recipe = Self::default();
        if let Some(given) = table.get("version") {
            const KNOWN: &str = "version = 1, 2 or 3, the only ones that this ttflat reads";
            recipe.top.version = match given.as_u64() {
                Some(1) => Version::V1,
                Some(2) => Version::V2,
                Some(3) => Version::V3,
                _ => return Err(expected(KNOWN, given)),
            };
        }
        for (key, value) in &table {
            recipe.set(key, value).map_err(|error| error.explained(key))?;
        }
        let mut total = recipe.skip.len();
        for (number, rule) in (1..).zip(table.get("rule").map_or(&[][..], one_or_many)) {
            let rule = Rule::new(rule).map_err(|e| e.explained(format!("rule {number}")))?;
            total += rule.patterns.len();
            recipe.rules.push(rule);
        }
        if total > MAX_PATTERNS {
            return Err(error!(Limit, "a recipe may have at most {MAX_PATTERNS} patterns"));
        }
        Ok(recipe)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        match key {
            "version" | "rule" => {}
            "skip" => self.skip = patterns(value)?,
            "cast" => self.cast = Some(read(&keyword(value), "bfloat16, float16 or float32")?),
            "description" => self.description = Some(read(value, "text")?),
            "unmatched" => {
                self.skips_unmatched = match keyword(value).as_str() {
                    Some("skip") => true,
                    Some("pack") => false,
                    _ => return Err(expected("\"pack\" or \"skip\"", value)),
                }
            }
            "folder" => {
                let folder: String = read(value, "a relative path")?;
                names::check_inside(&folder)?;
                self.folder = Some(folder);
            }
            _ => self.top.set(
                key,
                value,
                "version, skip, rule, cast, folder, description, unmatched",
            )?,
        }
        Ok(())
    }

    /// The absolute path that this recipe's `folder` is below, for a run into `named`.
    pub fn root_of(&self, named: &Path) -> Result<PathBuf> {
        let named = std::path::absolute(named)?;
        let below = self.folder.as_deref().map(Path::new).filter(|below| named.ends_with(below));
        let depth = below.map_or(0, |below| below.components().count());
        Ok(named.ancestors().nth(depth).unwrap_or(&named).components().collect())
    }

    /// Replaces the top-level settings with those that `overrides` has, and adds its skips.
    pub fn merge(mut self, overrides: Self) -> Self {
        let new = overrides.top;
        let top = &mut self.top;
        top.dtype = new.dtype.or(top.dtype.take());
        top.layout = new.layout.or(top.layout.take());
        top.transpose = new.transpose.or(top.transpose);
        top.via_bfloat16 = new.via_bfloat16.or(top.via_bfloat16);
        top.rank = new.rank.or(top.rank);
        top.mesh = new.mesh.or(top.mesh.take());
        top.shard_dims = new.shard_dims.or(top.shard_dims.take());
        if new.memory_config.is_some() || new.dram_banks.is_some() {
            top.memory_config = new.memory_config;
            top.dram_banks = new.dram_banks;
        }
        self.skip.extend(overrides.skip);
        self
    }

    /// Checks that every `shard_dims` has a mesh that it fits.
    #[doc(hidden)]
    pub fn check_meshes(&self) -> Result<()> {
        self.top.check_mesh(&self.top)?;
        for (number, rule) in (1..).zip(&self.rules) {
            rule.choices
                .check_mesh(&self.top)
                .map_err(|e| e.explained(format!("rule {number}")))?;
        }
        Ok(())
    }

    /// The files to make from tensors of these names. Every pattern has to be of use, though one
    /// that skips may match only `scales`, which have become part of their FP8 weights.
    pub(crate) fn apply(&self, names: &[&str], scales: &[&str]) -> Result<Vec<Output>> {
        // Each pattern, with the number of its rule. The top-level skips come first.
        let mut all: Vec<_> = self.skip.iter().map(|pattern| (None, pattern)).collect();
        for (number, rule) in self.rules.iter().enumerate() {
            all.extend(rule.patterns.iter().map(|pattern| (Some(number), pattern)));
        }
        let index = PatternIndex::new(all.iter().map(|(_, pattern)| *pattern).collect())?;
        let mut has_matched = vec![false; all.len()];
        let mut was_used = vec![false; all.len()];
        for id in scales.iter().flat_map(|name| index.matching(name)) {
            was_used[id] = true;
        }
        let mut outputs = Vec::new();
        let mut unmatched = Vec::new();
        for &name in names {
            ttflat_support::cancel::tick()?;
            let mut is_skipped = false;
            let mut is_taken = false;
            let mut last_rule = None;
            for id in index.matching(name) {
                has_matched[id] = true;
                let (Some(number), pattern) = all[id] else {
                    was_used[id] = true;
                    is_skipped = true;
                    continue;
                };
                if is_taken || last_rule.replace(number) == Some(number) {
                    continue;
                }
                let rule = &self.rules[number];
                was_used[id] = true;
                is_taken = !rule.copy;
                if !rule.skip && !is_skipped {
                    outputs.push(
                        rule.output(pattern, name)
                            .map_err(|e| e.explained(format!("rule {}", number + 1)))?,
                    );
                }
            }
            if !is_taken && !is_skipped && !self.skips_unmatched {
                unmatched.push(name);
            }
        }
        let fused: BTreeSet<_> =
            outputs.iter().flat_map(|output| output.input.tensors().split_off(1)).collect();
        unmatched.retain(|name| !fused.contains(name));
        for name in unmatched {
            let input = Input { tensor: name.into(), steps: Vec::new() };
            outputs.push(Output { input, stem: name.into(), choices: RuleSettings::default() });
        }
        let mut idle = Vec::new();
        for (id, (rule, pattern)) in all.iter().enumerate().filter(|(id, _)| !was_used[*id]) {
            let place = rule.map_or("skip".into(), |number| format!("rule {}", number + 1));
            let why = if has_matched[id] {
                "only tensors that an earlier pattern took"
            } else {
                "no tensor"
            };
            idle.push(format!("{place}: {} matches {why}", quoted(&pattern.text)));
        }
        if idle.is_empty() {
            return Ok(outputs);
        }
        let example = quoted(names.get(names.len() / 2).unwrap_or(&""));
        Err(error!(Value, "{}; the checkpoint has names such as {example}", first_few(&idle, "; ")))
    }
}
