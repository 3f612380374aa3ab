//! Makes the Python type annotations of fields. The `view_*` functions annotate what reading a
//! field returns, and the `input_*` functions annotate what a field accepts when it is written. In
//! the annotations, `_in` is the module `python/ttflat/_stubs/inputs.pyi`.

use ttflat_flat::schema::{Scalar, Type, short_name};

use super::names::{ENUMS, MODULES, Scope, either, is_declared_as};

/// Returns the name of the type alias that lists the inputs accepted for the schema type `name`.
/// Returns `Any` if the newest declaration of `name` uses none of `keywords`, such as `table`.
fn input_alias(scope: Scope<'_>, name: &str, keywords: &[&str]) -> String {
    if is_declared_as(name, keywords) { scope.private(name, "Input") } else { "Any".to_owned() }
}

fn input_element(scope: Scope<'_>, ty: Type) -> String {
    match ty {
        Type::Scalar(Scalar::Bool) => "_in.Bool".to_owned(),
        Type::Scalar(Scalar::F32 | Scalar::F64) => "_in.Float".to_owned(),
        Type::Scalar(_) => "_in.Int".to_owned(),
        Type::String => "_in.Text".to_owned(),
        Type::Enum(def) if def.is_flags => {
            format!("_in.Flags[{}]", input_alias(scope, def.name, ENUMS))
        }
        Type::Enum(def) => input_alias(scope, def.name, ENUMS),
        Type::Tag(def) => input_alias(scope, def.tags.name, ENUMS),
        Type::Struct(def) => input_alias(scope, def.name, &["struct"]),
        Type::Table(def) => input_alias(scope, def.name, &["table"]),
        Type::Union(def) => scope.private(def.tags.name, "MemberInput"),
        Type::Vector(_) | Type::Array(_) | Type::Nested(_) | Type::Unknown(_) => "Any".to_owned(),
    }
}

/// The annotation for the inputs that a field accepts. `types` are all the types that the field has
/// had in any revision.
pub fn input_member(scope: Scope<'_>, types: &[Type]) -> String {
    let mut all = Vec::new();
    let mut elements = Vec::new();
    for ty in types {
        match ty {
            Type::Vector(Type::Scalar(Scalar::U8)) => all.push("_in.Bytes".to_owned()),
            Type::Vector(element) => elements.push(input_element(scope, **element)),
            _ => all.push(input_element(scope, *ty)),
        }
    }
    // Emit one `Vector[A | B]` rather than `Vector[A] | Vector[B]`. With the second form, mypy
    // would infer the type of a list's elements without using the annotation.
    if !elements.is_empty() {
        all.push(format!("_in.Vector[{}]", either(elements)));
    }
    either(all)
}

/// Like `input_member`, but also allows `None`, which leaves a table's field absent.
pub fn input_field(scope: Scope<'_>, types: &[Type]) -> String {
    format!("{} | None", input_member(scope, types))
}

/// Finds the classes, in any module, whose name is `name` without its namespace.
///
/// Types have moved between namespaces, so reading a field may give any of these classes. The user
/// must be able to write that value to another field, even if the other field has only ever had one
/// of the classes.
fn classes_of_same_name(scope: Scope<'_>, name: &str, keywords: &[&str]) -> Vec<String> {
    let names = MODULES.map(|(namespace, _)| format!("{namespace}.{}", short_name(name)));
    let declared = names.iter().filter(|name| is_declared_as(name, keywords));
    declared.map(|name| scope.class(name, keywords)).collect()
}

/// Returns the annotation for a handle, if `table` accepts one. Wherever a table whose name ends in
/// `Ref` is expected, a handle from `TTNNProgram` or `MetalProgram` may be given instead.
fn handle(table: &str) -> Option<String> {
    table.ends_with("Ref").then(|| "_core.Handle".to_owned())
}

/// The annotation for all inputs that are accepted where the table `name` is expected.
pub fn input_table(scope: Scope<'_>, name: &str) -> String {
    let class = short_name(name);
    let mut all = vec![format!("_core.Offset[{class}]"), format!("{class}Dict")];
    all.extend(classes_of_same_name(scope, name, &["table"]));
    all.extend(handle(name).into_iter().chain(own_spellings(name)));
    all.push("_in.UntypedDict".to_owned());
    either(all)
}

/// The annotation for all inputs that are accepted where the struct `name` is expected.
pub fn input_structure(scope: Scope<'_>, name: &str) -> String {
    let fields = scope.history.fields_of(name);
    let types: Vec<_> = fields.iter().flat_map(|field| field.types.clone()).collect();
    let dict = scope.private(name, "Dict");
    format!("Sequence[{}] | _types.Array | {dict} | _in.UntypedDict", input_member(scope, &types))
}

/// The alias in `inputs.pyi` for ttflat's own ways to give the type `name`, if it has any.
fn own_spellings(name: &str) -> Option<String> {
    const TYPES: [&str; 7] = [
        "BufferType",
        "DataType",
        "MemoryConfig",
        "ShardDistributionStrategy",
        "ShardOrientation",
        "TensorLayout",
        "TensorMemoryLayout",
    ];
    TYPES.contains(&short_name(name)).then(|| format!("_in.{}", short_name(name)))
}

/// The annotation for all inputs that select one of `members`. `name` is the enum, flags or union
/// that has those members.
pub fn input_enumeration(scope: Scope<'_>, name: &str, members: &[&str]) -> String {
    let no_member = scope.history.unions.contains_key(name).then_some("NONE");
    let literals: Vec<_> =
        members.iter().copied().chain(no_member).map(|member| format!("\"{member}\"")).collect();
    let mut all = Vec::new();
    if !literals.is_empty() {
        all.push(format!("Literal[{}]", literals.join(", ")));
    }
    all.extend(classes_of_same_name(scope, name, ENUMS));
    all.extend(own_spellings(name));
    all.push("_in.Int".to_owned());
    either(all)
}

/// The annotation for all inputs that are accepted as the value of the union `name`.
///
/// When a list holds offsets of different member tables, mypy infers the members' common base
/// class, which stands for a union. If two unions share several members, mypy may pick the base
/// class of either union. So each of the two unions accepts both base classes.
pub fn input_union(scope: Scope<'_>, name: &str) -> String {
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

/// A union with more than this many members is annotated as plain `Table`, which users narrow with
/// `isinstance`.
const MAX_LISTED_MEMBERS: usize = 8;

fn view_alternatives(scope: Scope<'_>, ty: Type) -> Vec<String> {
    vec![match ty {
        Type::Scalar(Scalar::Bool) => "bool".to_owned(),
        Type::Scalar(Scalar::F32 | Scalar::F64) => "float".to_owned(),
        Type::Scalar(_) => "int".to_owned(),
        Type::String => "str".to_owned(),
        Type::Enum(def) if def.is_flags => format!("frozenset[{}]", scope.class(def.name, ENUMS)),
        Type::Enum(def) => scope.class(def.name, ENUMS),
        Type::Tag(def) => scope.class(def.tags.name, ENUMS),
        Type::Struct(def) => scope.class(def.name, &["struct"]),
        Type::Table(def) => scope.class(def.name, &["table"]),
        Type::Union(def) => match &scope.history.unions[def.tags.name] {
            tables if (1..=MAX_LISTED_MEMBERS).contains(&tables.len()) => {
                return tables.iter().map(|table| scope.class(table, &["table"])).collect();
            }
            _ => "_core.Table".to_owned(),
        },
        Type::Nested(_) | Type::Unknown(_) => "_core.Table".to_owned(),
        Type::Array(_) => "_core.Vector[Any]".to_owned(),
        Type::Vector(Type::Scalar(Scalar::U8)) => "_types.Array".to_owned(),
        Type::Vector(element) => {
            format!("_core.Vector[{}]", either(view_alternatives(scope, *element)))
        }
    }]
}

/// The annotation for the value read from a struct's field. `types` are all the types that the
/// field has had in any revision.
pub fn view_member(scope: Scope<'_>, types: &[Type]) -> String {
    either(types.iter().flat_map(|ty| view_alternatives(scope, *ty)))
}

/// The annotation for the value read from a table's field. `types` are all the types that the field
/// has had in any revision.
pub fn view_field(scope: Scope<'_>, types: &[Type]) -> String {
    let may_be_absent = types.iter().any(|ty| !matches!(ty, Type::Scalar(_) | Type::Enum(_)));
    let present = types.iter().flat_map(|ty| view_alternatives(scope, *ty));
    either(present.chain(may_be_absent.then(|| "Any".to_owned())))
}
