//! The types that a field takes when it is written. `_in` is `python/ttflat/_stubs/inputs.pyi`.

use ttflat_flat::schema::{Scalar, Type, short_name};

use super::names::{ENUMS, MODULES, Scope, either, is_still};

/// The alias of all that a field of the type `name` takes, or `Any` if it is of another kind now.
fn alias(scope: Scope<'_>, name: &str, keywords: &[&str]) -> String {
    if is_still(name, keywords) { scope.private(name, "Input") } else { "Any".to_owned() }
}

fn of_element(scope: Scope<'_>, ty: Type) -> String {
    match ty {
        Type::Scalar(Scalar::Bool) => "_in.Bool".to_owned(),
        Type::Scalar(Scalar::F32 | Scalar::F64) => "_in.Float".to_owned(),
        Type::Scalar(_) => "_in.Int".to_owned(),
        Type::String => "_in.Text".to_owned(),
        Type::Enum(def) if def.is_flags => {
            format!("_in.Flags[{}]", alias(scope, def.name, ENUMS))
        }
        Type::Enum(def) => alias(scope, def.name, ENUMS),
        Type::Tag(def) => alias(scope, def.tags.name, ENUMS),
        Type::Struct(def) => alias(scope, def.name, &["struct"]),
        Type::Table(def) => alias(scope, def.name, &["table"]),
        Type::Union(def) => scope.private(def.tags.name, "MemberInput"),
        Type::Vector(_) | Type::Unknown => "Any".to_owned(),
    }
}

/// What stands for a value of any of `types`.
pub fn member(scope: Scope<'_>, types: &[Type]) -> String {
    let mut all = Vec::new();
    let mut elements = Vec::new();
    for ty in types {
        match ty {
            Type::Vector(Type::Scalar(Scalar::U8)) => all.push("_in.Bytes".to_owned()),
            Type::Vector(element) => elements.push(of_element(scope, **element)),
            _ => all.push(of_element(scope, *ty)),
        }
    }
    // Given a choice of vectors, mypy would infer a list's elements with no context.
    if !elements.is_empty() {
        all.push(format!("_in.Vector[{}]", either(elements)));
    }
    either(all)
}

/// What a table's field takes that has had each of `types`. None leaves it absent.
pub fn field(scope: Scope<'_>, types: &[Type]) -> String {
    format!("{} | None", member(scope, types))
}

/// The classes that have the short name of `name`, in any module.
///
/// Types have moved between namespaces, so reading a field gives any of them, and that value must
/// be able to go into a field that has only ever had one.
fn namesakes(scope: Scope<'_>, name: &str, keywords: &[&str]) -> Vec<String> {
    let names = MODULES.map(|(namespace, _)| format!("{namespace}.{}", short_name(name)));
    let declared = names.iter().filter(|name| is_still(name, keywords));
    declared.map(|name| scope.class(name, keywords)).collect()
}

/// A handle of `TTNNProgram` or `MetalProgram` stands for a reference to a tensor or buffer.
fn handle(table: &str) -> Option<String> {
    table.ends_with("Ref").then(|| "_core.Handle".to_owned())
}

/// All that stands for the table `name`.
pub fn table(scope: Scope<'_>, name: &str) -> String {
    let class = short_name(name);
    let mut all = vec![format!("_core.Offset[{class}]"), format!("{class}Dict")];
    all.extend(namesakes(scope, name, &["table"]));
    all.extend(handle(name));
    all.push("_in.UntypedDict".to_owned());
    either(all)
}

/// All that stands for the struct `name`.
pub fn structure(scope: Scope<'_>, name: &str) -> String {
    let fields = scope.history.fields_of(name);
    let types: Vec<_> = fields.iter().flat_map(|field| field.types.clone()).collect();
    let dict = scope.private(name, "Dict");
    format!("Sequence[{}] | _types.Array | {dict} | _in.UntypedDict", member(scope, &types))
}

/// All that stands for one of the `members` of the enum, flags or union `name`.
pub fn enumeration(scope: Scope<'_>, name: &str, members: &[&str]) -> String {
    let no_member = scope.history.unions.contains_key(name).then_some("NONE");
    let literals: Vec<_> =
        members.iter().copied().chain(no_member).map(|member| format!("\"{member}\"")).collect();
    let mut all = Vec::new();
    if !literals.is_empty() {
        all.push(format!("Literal[{}]", literals.join(", ")));
    }
    all.extend(namesakes(scope, name, ENUMS));
    all.push("_in.Int".to_owned());
    either(all)
}

/// All that stands for the value of the union `name`.
///
/// A list of offsets of several members has the type of their common base. If two unions share
/// several members, that may be the base of either, so each takes the other's.
pub fn union(scope: Scope<'_>, name: &str) -> String {
    let tables = &scope.history.unions[name];
    let mut all = Vec::new();
    for (other, its_tables) in &scope.history.unions {
        if *other == name || its_tables.intersection(tables).count() > 1 {
            all.push(format!("_core.Offset[{}]", scope.private(other, "Member")));
        }
    }
    for table in tables {
        let class = scope.class(table, &["table"]);
        all.push(if class == "Any" { class } else { format!("{class}Dict") });
        all.extend(handle(table));
    }
    all.extend(["_core.Table".to_owned(), "_in.UntypedDict".to_owned()]);
    either(all)
}
