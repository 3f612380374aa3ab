//! Writes the declarations in a stub: classes, `TypedDict`s, and type aliases for the inputs that
//! fields accept.

use ttflat_catalog::{Declared, declared_types};
use ttflat_flat::schema::{Type, short_name};

use super::annotations::{
    input_enumeration, input_field, input_member, input_structure, input_table, input_union,
    view_field, view_member,
};
use super::names::{ENUMS, Scope, attribute, namespace_of, spellings};

fn alias(name: &str, value: &str) -> String {
    format!("\n{name}: TypeAlias = {value}\n")
}

/// Declares a `TypedDict` with the fields of the table or struct `owner`. The declaration uses the
/// call syntax, because the class syntax does not allow a field named `in`.
fn typed_dict(
    scope: Scope<'_>,
    class: &str,
    owner: &str,
    annotate: fn(Scope<'_>, &[Type]) -> String,
) -> String {
    let mut entries = String::new();
    for field in scope.history.fields_of(owner) {
        for key in spellings(field.name) {
            entries += &format!("    \"{key}\": {},\n", annotate(scope, &field.types));
        }
    }
    format!("\n{class} = TypedDict(\"{class}\", {{\n{entries}}}, total=False)\n")
}

/// Declares a base class for each union of the module. In the stubs, the class of each member table
/// derives from the union's base class.
pub fn union_bases(scope: Scope<'_>) -> String {
    let mut text = String::new();
    for union in scope.history.unions.keys().filter(|name| namespace_of(name) == scope.namespace) {
        let base = scope.private(union, "Member");
        text += &format!("\nclass {base}(_core.Table):\n    __slots__ = ()\n");
        text += &alias(&scope.private(union, "MemberInput"), &input_union(scope, union));
    }
    text
}

pub fn table(scope: Scope<'_>, name: &str) -> String {
    [
        view_class(scope, name),
        builder_class(scope, name),
        typed_dict(scope, &format!("{}Dict", short_name(name)), name, input_field),
        alias(&scope.private(name, "Input"), &input_table(scope, name)),
    ]
    .concat()
}

fn view_class(scope: Scope<'_>, name: &str) -> String {
    let class = short_name(name);
    let unions = scope.history.unions.iter().filter(|(_, tables)| tables.contains(name));
    let bases: Vec<_> = unions.map(|(union, _)| scope.private(union, "Member")).collect();
    let bases = if bases.is_empty() { "_core.Table".to_owned() } else { bases.join(", ") };
    let mut text = format!("\nclass {class}({bases}):\n    __slots__ = ()\n");
    if matches!(class, "Operation" | "Command") {
        text += "    @property\n    def name(self) -> str | None: ...\n";
    }

    let mut keywords = String::new();
    for field in scope.history.fields_of(name) {
        let attribute = attribute(field.name);
        text += &format!("    {attribute}: Final[{}]\n", view_field(scope, &field.types));
        keywords += &format!(", {attribute}: {} = None", input_field(scope, &field.types));
    }
    if !keywords.is_empty() {
        keywords.insert_str(0, ", *");
    }
    text += "    @staticmethod\n";
    text +=
        &format!("    def create(fbb: _core.Builder, /{keywords}) -> _core.Offset[{class}]: ...\n");
    text += "    @staticmethod\n";
    text += &format!(
        "    def dumps(tree: {class}Dict | _core.Table | _in.UntypedDict, *, \
         revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...\n"
    );
    text += "    @staticmethod\n";
    text += &format!(
        "    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, \
         verify: bool = True, framing: str | None = None) -> {class}: ...\n"
    );
    text
}

fn builder_class(scope: Scope<'_>, name: &str) -> String {
    let class = short_name(name);
    let mut text = format!("\nclass {class}Builder(_core.TableBuilder):\n    __slots__ = ()\n");
    text += &format!("    Table: ClassVar[type[{class}]]\n");
    for field in scope.history.fields_of(name) {
        let annotation = input_field(scope, &field.types);
        for spelling in spellings(field.name) {
            text += &format!("    def add_{spelling}(self, value: {annotation}) -> None: ...\n");
        }
    }
    text + &format!("    def finish(self) -> _core.Offset[{class}]: ...\n")
}

pub fn structure(scope: Scope<'_>, declared: &Declared) -> String {
    let name = declared.name;
    let mut text = format!("\nclass {}(NamedTuple):\n", short_name(name));
    for member in declared.last_members() {
        let field = scope.history.fields_of(name).iter().find(|field| field.name == member);
        let types = field.map_or(&[][..], |field| &field.types);
        text += &format!("    {member}: {}\n", view_member(scope, types));
    }
    text += &typed_dict(scope, &scope.private(name, "Dict"), name, input_member);
    text + &alias(&scope.private(name, "Input"), &input_structure(scope, name))
}

pub fn enumeration(scope: Scope<'_>, name: &str) -> String {
    let is_this_enum =
        |declared: &&Declared| declared.name == name && ENUMS.contains(&declared.keyword);
    let declarations = declared_types().iter().filter(is_this_enum);
    let mut members: Vec<_> = declarations.flat_map(Declared::members).collect();
    members.sort_unstable();
    members.dedup();

    let mut text = format!("\nclass {}(_classes.Member):\n", short_name(name));
    for member in &members {
        text += &format!("    {} = \"{member}\"\n", attribute(member));
    }
    if members.is_empty() {
        text += "    ...\n";
    }
    text + &alias(&scope.private(name, "Input"), &input_enumeration(scope, name, &members))
}
