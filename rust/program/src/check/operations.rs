//! Applies the rule of one TTNN operation.

use foldhash::HashMap;
use ttflat_support::Result;

use crate::model::{Body, Operation, Role};
use crate::rules::{self, Call, Checked, Family, Rule, Settings};

/// The rules of the operations met so far, by their names in the schema.
#[derive(Default)]
pub(super) struct KnownRules(HashMap<&'static str, Option<&'static Rule>>);

impl KnownRules {
    /// The rule of an operation. In an exact file its table decides, whatever its text says.
    pub fn of(&mut self, operation: &Operation<'_>) -> Result<Option<&'static Rule>> {
        let Body::Table(table) = &operation.body else {
            return Ok(operation.name.and_then(rules::rule));
        };
        let name = rules::schema_name(table)?;
        Ok(*self.0.entry(name).or_insert_with(|| rules::rule(&rules::mlir_name_of(name))))
    }
}

/// Checks an operation's shapes and, if `is_current`, whether today's runtime can run it.
pub(super) fn apply_rule(
    rule: &Rule,
    operation: &Operation<'_>,
    is_current: bool,
) -> Result<Checked> {
    let reads = operation.operands().filter(|used| used.role == Role::Reads);
    let call = Call {
        operands: reads.map(|used| &*used.tensor.desc).collect(),
        result: operation.results().next().map(|used| &*used.tensor.desc),
        settings: match operation.table() {
            Some(table) => Settings::Table(table),
            None => Settings::Text(operation.attributes()?),
        },
    };
    let checked = rules::shapes_agree(rule, &call);
    Ok(if is_current {
        checked.and_then(|()| rules::runtime::can_run(rule, &call))
    } else {
        checked
    })
}

/// Whether the operation makes its tensor on the host, because it names no device.
pub(super) fn creates_on_host(rule: Option<&Rule>, operation: &Operation<'_>) -> Result<bool> {
    let Some(table) = operation.table().filter(|table| table.def().field("device").is_some())
    else {
        return Ok(false);
    };
    let creates = table.def().short_name() == "LoadTensorOp"
        || rule.is_some_and(|rule| rule.family == Family::Creation);
    Ok(creates && table.def().short_name() != "RandOp" && table.child(&["device"])?.is_none())
}
