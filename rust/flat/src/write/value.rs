//! `serde_json` values as [`Input`], so that Rust callers can write trees with `json!`.

use serde_json::Value;
use ttflat_support::Result;

use super::{Input, Item};

impl Input for &Value {
    fn item(&self) -> Result<Item<'_>> {
        Ok(match self {
            Value::Null => Item::Null,
            Value::Bool(flag) => Item::Bool(*flag),
            Value::Number(number) => number
                .as_i128()
                .map(Item::Int)
                .or(number.as_f64().map(Item::Float))
                .unwrap_or(Item::Other),
            Value::String(text) => Item::Text(text),
            Value::Array(_) => Item::List,
            Value::Object(_) => Item::Map,
        })
    }

    fn elements(&self, mut visit: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        self.as_array().into_iter().flatten().try_for_each(|element| visit(&element))
    }

    fn entries(&self, mut visit: impl FnMut(&str, &Self) -> Result<()>) -> Result<()> {
        self.as_object().into_iter().flatten().try_for_each(|(key, value)| visit(key, &value))
    }

    fn describe(&self) -> String {
        self.to_string().chars().take(48).collect()
    }
}
