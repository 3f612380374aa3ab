//! Makes the type stubs of `ttflat.common`, `ttflat.ttnn` and `ttflat.metal` from the catalog.
//!
//! One Python class represents a type in all revisions, so the class has every field that the type
//! has ever had.

mod annotations;
mod classes;
mod names;

use std::collections::BTreeMap;
use std::path::PathBuf;

use ttflat_catalog::declared_types;
use ttflat_flat::schema::short_name;

use crate::tools::root;
use names::{History, MODULES, Scope, namespace_of};

const HEADER: &str = "# Written by `cargo xtask generate` from rust/catalog/data. Do not edit.
# mypy: disable-error-code=\"override\"
# `| Any` marks what may be None, without forcing a test at each step of `op.type.out.desc`.
from collections.abc import Sequence
from typing import Any, ClassVar, Final, Literal, NamedTuple, TypeAlias, TypedDict

from ttflat import _core, _types
from ttflat._stubs import inputs as _in
from ttflat._tables import classes as _classes
";

fn module_text(scope: Scope<'_>) -> String {
    let inside = declared_types().iter().filter(|ty| namespace_of(ty.name) == scope.namespace);
    let last: BTreeMap<_, _> = inside.map(|declared| (declared.name, declared)).collect();
    let mut body = classes::union_bases(scope);
    let mut names = String::new();
    for (name, declared) in last {
        names += &format!("    \"{}\",\n", short_name(name));
        body += &match declared.keyword {
            "table" => {
                names += &format!("    \"{}Builder\",\n", short_name(name));
                classes::table(scope, name)
            }
            "struct" => classes::structure(scope, declared),
            _ => classes::enumeration(scope, name),
        };
    }
    let used = MODULES.iter().filter(|(_, module)| body.contains(&format!("_{module}.")));
    let imports: String =
        used.map(|(_, module)| format!("from ttflat import {module} as _{module}\n")).collect();
    format!("{HEADER}{imports}\n__all__ = [\n{names}]\n{body}")
}

/// The path and contents of each stub.
pub fn outputs() -> Vec<(PathBuf, Vec<u8>)> {
    let history = &History::of_catalog();
    let output = |(namespace, module)| {
        let path = root().join(format!("python/ttflat/{module}.pyi"));
        (path, module_text(Scope { namespace, history }).into_bytes())
    };
    MODULES.map(output).into()
}
