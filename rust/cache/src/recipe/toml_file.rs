//! Reads a recipe's TOML into the table that a dict or JSON would give.

use std::io::Read;
use std::path::Path;

use serde_json::{Map, Value};
use ttflat_support::{Result, error};

const MAX_SIZE: usize = 1 << 20;

/// Below the depth at which the parser gives up.
const MAX_NESTING: usize = 64;

pub(super) fn load(path: &Path) -> Result<Map<String, Value>> {
    // Only `files::load` stops waiting for a pipe when the work is cancelled.
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_fifo(&path.metadata()?.file_type()) {
        return parse(&ttflat_support::files::load(path)?);
    }
    let mut text = Vec::new();
    std::fs::File::open(path)?.take(MAX_SIZE as u64 + 1).read_to_end(&mut text)?;
    parse(&text)
}

pub(super) fn parse(bytes: &[u8]) -> Result<Map<String, Value>> {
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

fn convert_table(table: toml::Table) -> Map<String, Value> {
    table.into_iter().map(|(key, value)| (key, convert(value))).collect()
}

fn convert(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        // No setting is a float or a date. As text they reach the message that says so.
        toml::Value::Float(number) => format!("{number:?}").into(),
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(convert).collect(),
        toml::Value::Table(table) => convert_table(table).into(),
    }
}
