//! Recipes: which tensors get which settings and names.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use ttflat_kernels::Tile;
use ttflat_support::{Error, Result, error, quoted};
use ttflat_tensor::{DataType, Packing, layout_tile};
use wildcard::Wildcard;

use crate::settings::{Choices, Memory, distribution};
use crate::{from_json, some_of};

const VERSION: u64 = 1;

const MAX_PATTERNS: usize = 10_000;
const MAX_PATTERN: usize = 1024;

const SETTINGS: &str =
    "dtype, layout, transpose, rank, via_bfloat16, mesh, shard_dims, memory_config";

/// A table's keys and values.
type Table = Map<String, Value>;

#[derive(Debug)]
struct Pattern {
    text: String,
    wildcard: Wildcard<'static>,
}

#[derive(Debug, Default)]
struct Rule {
    patterns: Vec<Pattern>,
    name: Option<String>,
    skip: bool,
    copy: bool,
    choices: Choices,
}

/// Settings for all tensors, and rules for those whose names match.
#[derive(Debug, Default)]
pub struct Recipe {
    pub(crate) top: Choices,
    skip: Vec<Pattern>,
    rules: Vec<Rule>,
}

/// One file to make.
pub(crate) struct Output<'a> {
    pub tensor: &'a str,
    pub stem: String,
    pub choices: Choices,
}

fn expected(what: &str, found: &Value) -> Error {
    let text = found.to_string();
    let shown: String = text.chars().take(72).collect();
    error!(Value, "expected {what}, found {shown}{}", if shown == text { "" } else { "..." })
}

fn read<T: DeserializeOwned>(value: &Value, what: &str) -> Result<T> {
    T::deserialize(value).map_err(|_| expected(what, value))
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
        let wildcard = Wildcard::from_owned(text.clone().into_bytes())
            .map_err(|cause| error!(Value, "in the pattern {}: {cause}", quoted(&text)))?;
        Ok(Pattern { text, wildcard })
    };
    one_or_many(value).iter().map(pattern).collect()
}

fn shard_dim(value: &Value) -> Result<Option<i32>> {
    match value.as_str() {
        Some(word) if word.trim().eq_ignore_ascii_case("replicate") => Ok(None),
        _ => read(value, "a dimension or \"replicate\", or a list of them"),
    }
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
            (_, Some(capture)) => filled += &String::from_utf8_lossy(capture),
            _ => {
                let (count, found) = (captures.len(), quoted(template));
                return Err(error!(
                    Value,
                    "expected {{name}} or the number of one of {count} wildcards in braces, found {found}"
                ));
            }
        }
        filled += rest;
    }
    Ok(filled)
}

impl Choices {
    /// `others` lists the keys that the table may have besides the settings.
    fn set(&mut self, key: &str, value: &Value, others: &str) -> Result<()> {
        let flag = || read(value, "true or false").map(Some);
        match key {
            "dtype" => {
                let dtype: DataType = read::<String>(value, "the name of a type")?.parse()?;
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
        Packing { distribution, ..Packing::new(DataType::BFloat16) }.plan(&[]).map(drop)
    }
}

impl Rule {
    fn new(table: &Value, top: &Choices) -> Result<Self> {
        let mut rule = Self::default();
        for (key, value) in &read::<Table>(table, "a table")? {
            let set = match key.as_str() {
                "match" => patterns(value).map(|patterns| rule.patterns = patterns),
                "name" => read(value, "a name").map(|name| rule.name = Some(name)),
                "skip" => read(value, "true or false").map(|skip| rule.skip = skip),
                "copy" => read(value, "true or false").map(|copy| rule.copy = copy),
                _ => rule.choices.set(key, value, "match, name, skip, copy"),
            };
            set.map_err(|error| error.explained(key))?;
        }
        if rule.patterns.is_empty() {
            return Err(error!(Value, "expected match, with a pattern or a list of them"));
        }
        rule.choices.check_mesh(top).map(|()| rule)
    }
}

impl Recipe {
    /// Reads a recipe whose TOML has been turned into JSON.
    pub fn from_json(text: &[u8]) -> Result<Self> {
        let (table, mut recipe): (Table, _) = (from_json(text, "a recipe")?, Self::default());
        match table.get("version") {
            Some(version) if *version == VERSION => {}
            Some(other) => {
                return Err(expected("version = 1, the only one that this ttflat reads", other));
            }
            None => {
                return Err(error!(Value, "expected version = {VERSION} before the first rule"));
            }
        }
        for (key, value) in &table {
            let set = match key.as_str() {
                "version" | "rule" => Ok(()),
                "skip" => patterns(value).map(|patterns| recipe.skip = patterns),
                _ => recipe.top.set(key, value, "version, skip, rule"),
            };
            set.map_err(|error| error.explained(key))?;
        }
        recipe.top.check_mesh(&recipe.top)?;
        let mut total = recipe.skip.len();
        for (number, rule) in (1..).zip(table.get("rule").map_or(&[][..], one_or_many)) {
            let rule =
                Rule::new(rule, &recipe.top).map_err(|e| e.explained(format!("rule {number}")))?;
            total += rule.patterns.len();
            recipe.rules.push(rule);
        }
        if total > MAX_PATTERNS {
            return Err(error!(Limit, "a recipe may have at most {MAX_PATTERNS} patterns"));
        }
        Ok(recipe)
    }

    /// The files to make from tensors of these names. Every pattern has to be of use.
    pub(crate) fn apply<'a>(&self, names: &[&'a str]) -> Result<Vec<Output<'a>>> {
        let matches = |pattern: &Pattern, name: &str| pattern.wildcard.is_match(name.as_bytes());
        let (mut outputs, mut open, mut idle) = (Vec::new(), names.to_vec(), Vec::new());
        let mut report = |place: &str, pattern: &Pattern| {
            let why = match names.iter().any(|name| matches(pattern, name)) {
                true => "only tensors that an earlier pattern took",
                false => "no tensor",
            };
            idle.push(format!("{place}: {} matches {why}", quoted(&pattern.text)));
        };
        for (number, rule) in (1..).zip(&self.rules) {
            let (place, mut left) = (format!("rule {number}"), open.clone());
            for pattern in &rule.patterns {
                let taken: Vec<_> = left.extract_if(.., |name| matches(pattern, name)).collect();
                if taken.is_empty() {
                    report(&place, pattern);
                }
                for tensor in taken.into_iter().filter(|_| !rule.skip) {
                    let captures = pattern.wildcard.captures(tensor.as_bytes()).unwrap_or_default();
                    let stem = fill(rule.name.as_deref().unwrap_or("{name}"), tensor, &captures)
                        .map_err(|error| error.explained(format!("{place}: name")))?;
                    outputs.push(Output { tensor, stem, choices: rule.choices.clone() });
                }
            }
            open = if rule.copy { open } else { left };
        }
        let plain =
            |tensor: &'a str| Output { tensor, stem: tensor.into(), choices: Choices::default() };
        outputs.extend(open.into_iter().map(plain));
        for pattern in &self.skip {
            if !names.iter().any(|name| matches(pattern, name)) {
                report("skip", pattern);
            }
            outputs.retain(|output| !matches(pattern, output.tensor));
        }
        if idle.is_empty() {
            return Ok(outputs);
        }
        let example = quoted(names.get(names.len() / 2).unwrap_or(&""));
        Err(error!(Value, "{}; the checkpoint has names such as {example}", some_of(&idle, "; ")))
    }
}
