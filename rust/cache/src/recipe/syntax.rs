//! Defines a recipe's keys. This module also reads recipes from TOML or a Python dict, and prints
//! them as TOML.

use std::cell::Cell;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ttflat_support::{Result, error};
use ttflat_tensor::model::Layout;
use ttflat_tensor::{MemoryConfig, PackedType};

use super::patterns::Pattern;
use super::settings::MemoryTable;
use crate::checkpoint::steps::{FloatType, Step};

/// The maximum size of a recipe file in bytes.
const MAX_SIZE: usize = 1 << 20;

/// If TOML fails to parse and has more than this many unclosed brackets, the error says that the
/// nesting is too deep.
const MAX_NESTING: usize = 64;

/// The maximum number of steps in one rule. Each fused tensor counts as a step, and so does each
/// step of a fused tensor.
const MAX_STEPS: usize = 256;

const MAX_PATTERNS: usize = 10_000;
const MAX_PATTERN_BYTES: usize = 1024;

/// The keys and values of a TOML table or a Python dict.
type Table = Map<String, Value>;

/// Declares a struct with the given fields, followed by the packing settings that both a rule and
/// the top level of a recipe may have.
///
/// `#[serde(flatten)]` would be plainer, but serde cannot combine it with `deny_unknown_fields`.
macro_rules! table_with_settings {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($own_keys:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        $visibility struct $name {
            $($own_keys)*
            #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read::dtype")]
            #[serde(serialize_with = "write::name")]
            pub(crate) dtype: Option<PackedType>,
            #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read::layout")]
            #[serde(serialize_with = "write::name")]
            pub(crate) layout: Option<Layout>,
            #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read::flag")]
            pub(crate) transpose: Option<bool>,
            #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read::rank")]
            pub(crate) rank: Option<u8>,
            #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read::flag")]
            pub(crate) via_bfloat16: Option<bool>,
            #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read::mesh")]
            pub(crate) mesh: Option<Vec<usize>>,
            #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read::shard_dims")]
            #[serde(serialize_with = "write::shard_dims")]
            pub(crate) shard_dims: Option<Vec<Option<i32>>>,
            #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read::memory_config")]
            #[serde(serialize_with = "MemoryTable::write")]
            pub(crate) memory_config: Option<MemoryConfig>,
            /// The number of DRAM banks over which each device's part is sharded by width. This
            /// replaces `memory_config`.
            #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read::dram_banks")]
            pub(crate) dram_banks: Option<usize>,
        }

        impl $name {
            /// The settings of this table, without its other keys.
            #[allow(dead_code, reason = "`RuleSettings` has no other keys")]
            pub(crate) fn settings(&self) -> RuleSettings {
                RuleSettings {
                    dtype: self.dtype,
                    layout: self.layout,
                    transpose: self.transpose,
                    rank: self.rank,
                    via_bfloat16: self.via_bfloat16,
                    mesh: self.mesh.clone(),
                    shard_dims: self.shard_dims.clone(),
                    memory_config: self.memory_config.clone(),
                    dram_banks: self.dram_banks,
                }
            }
        }
    };
}

table_with_settings! {
    /// The packing settings that a rule, or the top level of a recipe, asks for. `None` means not
    /// set.
    pub(crate) struct RuleSettings {}
}

table_with_settings! {
    /// One rule of a recipe. It says how to name, rearrange and pack the tensors that match its
    /// patterns.
    pub(super) struct Rule {
        #[serde(rename = "match")]
        #[serde(deserialize_with = "read::patterns", serialize_with = "write::patterns")]
        pub(super) patterns: Vec<Pattern>,
        /// The template for the cache name. By default the file is named after the tensor.
        #[serde(deserialize_with = "read::text")]
        pub(super) name: Option<String>,
        #[serde(deserialize_with = "read::flag", skip_serializing_if = "std::ops::Not::not")]
        pub(super) skip: bool,
        /// Whether later rules may also match the tensor, so that it can go into several files.
        #[serde(deserialize_with = "read::flag", skip_serializing_if = "std::ops::Not::not")]
        pub(super) copy: bool,
        pub(super) steps: Vec<Step>,
    }
}

table_with_settings! {
    /// Says how to pack a checkpoint: general settings, plus rules for tensors with matching names.
    /// `Display` prints the recipe as TOML.
    pub struct Recipe {
        #[serde(deserialize_with = "read::version", serialize_with = "write::version")]
        pub(crate) version: Version,
        #[serde(deserialize_with = "read::text")]
        pub(crate) description: Option<String>,
        /// The subfolder for the cache, relative to the output folder that the user names.
        #[serde(deserialize_with = "read::folder")]
        pub(crate) folder: Option<String>,
        /// The type that every float tensor is rounded to before it is packed.
        #[serde(deserialize_with = "read::cast")]
        pub(crate) cast: Option<FloatType>,
        /// Text that the checkpoint may leave off the start of a tensor's name, or add to it.
        #[serde(deserialize_with = "read::text")]
        pub(super) prefix: Option<String>,
        /// Lists of names that share one tensor. Any of a list stands in for those that the
        /// checkpoint lacks.
        #[serde(deserialize_with = "read::tied")]
        pub(super) tied: Vec<Vec<String>>,
        #[serde(deserialize_with = "read::unmatched")]
        pub(super) unmatched: Unmatched,
        #[serde(deserialize_with = "read::patterns", serialize_with = "write::patterns")]
        pub(super) skip: Vec<Pattern>,
        #[serde(rename = "rule")]
        pub(super) rules: Vec<Rule>,
        /// The comment that is printed above the recipe.
        #[serde(skip)]
        pub(super) comment: String,
        /// The file that the recipe was read from, for use in error messages.
        #[serde(skip)]
        pub(crate) file: Option<PathBuf>,
    }
}

/// The version of the recipe format. It decides the defaults of omitted settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
pub(crate) enum Version {
    V1 = 1,
    /// From this version on, `via_bfloat16` is true by default wherever ttnn itself would round to
    /// bfloat16 first.
    V2 = 2,
    /// From this version on, a top-level `dtype` of float32 applies to vectors too, and the kernels
    /// of convolutions stay in rows.
    #[default]
    V3 = 3,
}

/// What to do with a tensor that no rule claims, and that is not fused into another tensor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Unmatched {
    #[default]
    Pack,
    Skip,
}

/// A deserializer for each kind of key. These accept shorthand, such as one value in place of a
/// list. Their errors say what was expected, in the terms that the docs use.
mod read {
    use std::num::NonZeroU8;

    use serde::de::{DeserializeOwned, Error};
    use serde::{Deserialize, Deserializer};
    use serde_json::Value;
    use ttflat_tensor::model::Layout;
    use ttflat_tensor::{MemoryConfig, PackedType, System};

    use super::{FloatType, MemoryTable, Pattern, Table, Unmatched, Version};
    use crate::names;

    /// Wraps each function of a JSON value in the signature that `deserialize_with` requires.
    macro_rules! readers {
        ($(fn $name:ident$(<$any:ident: $bound:path>)?($value:ident) -> $result:ty $body:block)*) => {$(
            pub fn $name<'de, D: Deserializer<'de> $(, $any: $bound)?>(from: D) -> Result<$result, D::Error> {
                let $value = &Value::deserialize(from)?;
                $body
            }
        )*};
    }

    readers! {
        fn flag<T: From<bool>>(value) -> T {
            parse::<bool, _>(value, "true or false").map(T::from)
        }

        fn text(value) -> Option<String> {
            parse(value, "text").map(Some)
        }

        fn tied(value) -> Vec<Vec<String>> {
            let lists: Vec<Vec<String>> = parse(value, "a list of lists of names")?;
            if lists.iter().any(|list| list.len() < 2) {
                return Err(Error::custom("expected two or more names in each list"));
            }
            Ok(lists)
        }

        fn folder(value) -> Option<String> {
            let folder: String = parse(value, "a relative path")?;
            names::check_inside(&folder).map_err(Error::custom)?;
            Ok(Some(folder))
        }

        fn rank(value) -> Option<u8> {
            parse(value, "a number of axes").map(Some)
        }

        fn mesh(value) -> Option<Vec<usize>> {
            parse(value, "a shape such as [1, 8]").map(Some)
        }

        fn cast(value) -> Option<FloatType> {
            parse(&lowercase(value), "bfloat16, float16 or float32").map(Some)
        }

        fn unmatched(value) -> Unmatched {
            parse(&lowercase(value), "\"pack\" or \"skip\"")
        }

        fn version(value) -> Version {
            let mut versions = [Version::V1, Version::V2, Version::V3].into_iter();
            versions.find(|&version| value.as_u64() == Some(version as u64)).ok_or_else(|| {
                expected("version = 1, 2 or 3, the only ones that this ttflat reads", value)
            })
        }

        fn dtype(value) -> Option<PackedType> {
            let name: String = parse(value, "the name of a type")?;
            let dtype: PackedType = name.parse().map_err(Error::custom)?;
            // Refuse a type that a `.tensorbin` cannot hold. Such a type has no code in the file
            // format.
            dtype.code().map_err(Error::custom)?;
            Ok(Some(dtype))
        }

        fn layout(value) -> Option<Layout> {
            parse::<String, _>(value, "a layout")?.parse().map(Some).map_err(Error::custom)
        }

        fn shard_dims(value) -> Option<Vec<Option<i32>>> {
            let dim = |value| match lowercase(value).as_str() {
                Some("replicate") => Ok(None),
                _ => parse(value, "a dimension or \"replicate\", or a list of them"),
            };
            one_or_many(value).iter().map(dim).collect::<Result<_, _>>().map(Some)
        }

        fn dram_banks(value) -> Option<usize> {
            Ok(Some(match value.as_str() {
                Some(name) => name.parse::<System>().map_err(Error::custom)?.dram_banks,
                None => parse::<NonZeroU8, _>(value, "a number of banks, or a system")?.get().into(),
            }))
        }

        fn memory_config(value) -> Option<MemoryConfig> {
            // Require a table first, because serde would also accept a list of the struct's values.
            let table: Table = parse(value, "a table")?;
            MemoryTable::read(Value::Object(table)).map_err(Error::custom)
        }

        fn patterns(value) -> Vec<Pattern> {
            let pattern = |value| {
                Pattern::new(parse(value, "a pattern, or a list of them")?).map_err(Error::custom)
            };
            one_or_many(value).iter().map(pattern).collect()
        }
    }

    fn expected<E: Error>(what: &str, found: &Value) -> E {
        let text = found.to_string();
        let shown: String = text.chars().take(72).collect();
        E::custom(format!(
            "expected {what}, found {shown}{}",
            if shown == text { "" } else { "..." }
        ))
    }

    pub fn parse<T: DeserializeOwned, E: Error>(value: &Value, what: &str) -> Result<T, E> {
        T::deserialize(value).map_err(|_| expected(what, value))
    }

    /// Trims and lowercases `value` if it is a string. Any other value is returned unchanged.
    fn lowercase(value: &Value) -> Value {
        value.as_str().map_or_else(|| value.clone(), |text| text.trim().to_lowercase().into())
    }

    pub fn one_or_many(value: &Value) -> &[Value] {
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
    }
}

/// Serializers for the keys whose TOML form serde cannot derive.
mod write {
    use serde::{Serialize, Serializer};
    use serde_json::Value;

    use super::{Pattern, Version};

    pub fn version<S: Serializer>(version: &Version, to: S) -> Result<S::Ok, S::Error> {
        (*version as u8).serialize(to)
    }

    pub fn name<S: Serializer>(value: &Option<impl ToString>, to: S) -> Result<S::Ok, S::Error> {
        value.as_ref().map(ToString::to_string).serialize(to)
    }

    pub fn patterns<S: Serializer>(patterns: &[Pattern], to: S) -> Result<S::Ok, S::Error> {
        one_or_many(patterns.iter().map(|pattern| pattern.text.as_str().into()).collect(), to)
    }

    pub fn shard_dims<S: Serializer>(
        dims: &Option<Vec<Option<i32>>>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let dims = dims.iter().flatten().map(|dim| dim.map_or("replicate".into(), Value::from));
        one_or_many(dims.collect(), to)
    }

    fn one_or_many<S: Serializer>(values: Vec<Value>, to: S) -> Result<S::Ok, S::Error> {
        match &values[..] {
            [only] => only.serialize(to),
            all => all.serialize(to),
        }
    }
}

/// Deserializes `table`. An error names the key whose value was being read.
fn from_table<T: DeserializeOwned>(table: &Table) -> Result<T> {
    let current_key = Cell::new("");
    let entries = table.iter().map(|(key, value)| {
        current_key.set(key);
        (key.as_str(), value)
    });
    T::deserialize(MapDeserializer::<_, serde_json::Error>::new(entries))
        .map_err(|cause| error!(Value, "{}: {cause}", current_key.get()))
}

/// Parses `shard_dims` as a recipe does. The value is a dimension, null or `"replicate"`, or a list
/// of such values.
pub fn parse_shard_dims(value: &Value) -> Result<Vec<Option<i32>>> {
    let dims = read::shard_dims(value).map_err(|cause| error!(Value, "shard_dims: {cause}"))?;
    Ok(dims.unwrap_or_default())
}

fn check_lengths(key: &str, patterns: &[Pattern]) -> Result<()> {
    if patterns.iter().any(|pattern| pattern.text.len() > MAX_PATTERN_BYTES) {
        return Err(error!(Limit, "{key}: a pattern may have at most {MAX_PATTERN_BYTES} bytes"));
    }
    Ok(())
}

/// The number of steps and fused tensors in `steps`, at any depth.
fn count_steps(steps: &[Step]) -> usize {
    let inner = |step: &Step| match step {
        Step::Fuse { with, .. } => with.iter().map(|input| 1 + count_steps(&input.steps)).sum(),
        _ => 0,
    };
    steps.len() + steps.iter().map(inner).sum::<usize>()
}

impl Rule {
    fn from_value(value: &Value) -> Result<Self> {
        let table = read::parse::<Table, serde_json::Error>(value, "a table");
        let rule: Self = from_table(&table.map_err(|cause| error!(Value, "{cause}"))?)?;
        if rule.patterns.is_empty() {
            return Err(error!(Value, "expected match, with a pattern or a list of them"));
        }
        check_lengths("match", &rule.patterns)?;
        if count_steps(&rule.steps) > MAX_STEPS {
            return Err(error!(
                Limit,
                "steps: a rule may have at most {MAX_STEPS} steps and fused tensors"
            ));
        }
        Ok(rule)
    }
}

impl Recipe {
    /// Reads a TOML recipe from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let recipe =
            load_toml(path).and_then(Self::from_stored).map_err(|error| error.in_file(path))?;
        Ok(Self { file: Some(path.into()), ..recipe })
    }

    /// Parses the text of a TOML recipe.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::from_stored(parse_toml(text.as_bytes())?)
    }

    /// Reads a recipe that was stored as TOML. Such a recipe must state its version, so that later
    /// releases give it the same meaning.
    fn from_stored(table: Table) -> Result<Self> {
        if !table.contains_key("version") {
            return Err(error!(Value, "expected version = 3 before the first rule"));
        }
        Self::from_table(table)
    }

    /// Reads a recipe from its keys and values. `version` defaults to the newest version.
    pub fn from_table(mut table: Table) -> Result<Self> {
        // Check the version first. For a recipe from a later release, an error about the version is
        // more useful than an error about an unknown key.
        if let Some(version) = table.get("version") {
            read::version(version).map_err(|cause| error!(Value, "{cause}"))?;
        }
        // The rules are read one by one, so that an error can give the number of its rule.
        let rules = table.remove("rule");
        let mut recipe: Self = from_table(&table)?;
        check_lengths("skip", &recipe.skip)?;
        for (number, rule) in (1..).zip(rules.iter().flat_map(read::one_or_many)) {
            recipe
                .rules
                .push(Rule::from_value(rule).map_err(|e| e.explained(format!("rule {number}")))?);
        }
        let in_rules: usize = recipe.rules.iter().map(|rule| rule.patterns.len()).sum();
        if recipe.skip.len() + in_rules > MAX_PATTERNS {
            return Err(error!(Limit, "a recipe may have at most {MAX_PATTERNS} patterns"));
        }
        Ok(recipe)
    }
}

/// Prints the recipe as TOML, with each step as an inline table on its own line. The TOML crate's
/// printer would make each step a nested `[[rule.steps]]` table, which is hard to edit.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in self.comment.lines() {
            writeln!(f, "# {line}")?;
        }
        let top = Self { rules: Vec::new(), ..self.clone() };
        print_keys(f, &top)?;
        for rule in &self.rules {
            writeln!(f, "\n[[rule]]")?;
            print_keys(f, rule)?;
        }
        Ok(())
    }
}

fn print_keys(f: &mut fmt::Formatter<'_>, table: &impl Serialize) -> fmt::Result {
    match toml::Table::try_from(table) {
        Ok(table) => assignments(&table, "").iter().try_for_each(|line| writeln!(f, "{line}")),
        // TOML cannot hold integers of 2^63 or more. Print an invalid line rather than fail, since
        // a failing `Display` makes `to_string` panic.
        Err(cause) => writeln!(f, "this table cannot be printed: {cause}"),
    }
}

/// Formats each key of `table` as `key = value`. Empty lists are left out,
/// and so is `axis = 0`, since these are the defaults.
fn assignments(table: &toml::Table, indent: &str) -> Vec<String> {
    let is_default = |key: &str, value: &toml::Value| match key {
        "rule" | "skip" | "steps" | "tied" => value.as_array().is_some_and(Vec::is_empty),
        "axis" => value.as_integer() == Some(0),
        _ => false,
    };
    let mut stated: Vec<_> = table.iter().filter(|(key, value)| !is_default(key, value)).collect();
    // The list of fused tensors spans several lines, so it reads best at the end of its step.
    stated.sort_by_key(|(key, _)| *key == "with");
    stated
        .into_iter()
        .map(|(key, value)| format!("{key} = {}", inline_toml(value, indent)))
        .collect()
}

fn inline_toml(value: &toml::Value, indent: &str) -> String {
    match value {
        toml::Value::Table(table) => format!("{{ {} }}", assignments(table, indent).join(", ")),
        toml::Value::Array(items) if items.iter().any(toml::Value::is_table) => {
            let inner = format!("{indent}  ");
            let lines = items.iter().map(|item| format!("{inner}{},\n", inline_toml(item, &inner)));
            format!("[\n{}{indent}]", lines.collect::<String>())
        }
        other => other.to_string(),
    }
}

fn load_toml(path: &Path) -> Result<Table> {
    // A pipe is read with `files::load`, which can be cancelled while it waits for data. A plain
    // read cannot.
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_fifo(&path.metadata()?.file_type()) {
        return parse_toml(&ttflat_support::files::load(path)?);
    }
    let mut text = Vec::new();
    std::fs::File::open(path)?.take(MAX_SIZE as u64 + 1).read_to_end(&mut text)?;
    parse_toml(&text)
}

fn parse_toml(bytes: &[u8]) -> Result<Table> {
    if bytes.len() > MAX_SIZE {
        return Err(error!(Limit, "a recipe may have at most {MAX_SIZE} bytes"));
    }
    let text =
        str::from_utf8(bytes).map_err(|cause| error!(Format, "expected TOML in UTF-8: {cause}"))?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let cause = match toml::from_str(text) {
        Ok(table) => return Ok(convert_table(table)),
        Err(cause) => cause,
    };
    if text.matches(['[', '{']).count() > text.matches([']', '}']).count() + MAX_NESTING {
        return Err(error!(Limit, "its lists or tables are nested too deeply"));
    }
    let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or(text);
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    Err(error!(
        Format,
        "expected TOML in UTF-8: {} (at line {line}, column {column})",
        cause.message()
    ))
}

fn convert_table(table: toml::Table) -> Table {
    table.into_iter().map(|(key, value)| (key, convert(value))).collect()
}

fn convert(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        // No key needs a float or a date, so both become strings. A key that expects a string
        // accepts the result, and any other key gives its usual error.
        toml::Value::Float(number) => format!("{number:?}").into(),
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(convert).collect(),
        toml::Value::Table(table) => convert_table(table).into(),
    }
}
