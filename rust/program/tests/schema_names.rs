//! Tests that every schema name used in the Rust code, such as a field name, exists in the catalog.
//!
//! A field that a revision lacks reads as absent, so that one rule serves all revisions. A typo, or
//! a rename in a new revision, would therefore switch a rule off with no error. These tests read
//! the source as Rust tokens, so they cover code that no other test runs.

#![allow(clippy::disallowed_types, reason = "these tests never fork")]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use ttflat_catalog::Revision;
use ttflat_flat::schema::{Type, short_name};

/// The number of revisions, oldest first, that the code is known to handle. If a later revision
/// removes or renames a field, update the code for that change, and then raise this number.
const REVIEWED_REVISIONS: usize = 352;

/// The folders under `rust` whose code looks up fields or tables by name.
const SOURCES: [&str; 4] = ["catalog/src", "program/src", "ttflat/src", "python/src/programs"];

/// In these folders, every one-word string literal must be a name in the catalog, unless
/// [`OTHER_WORDS`] lists it. In the other folders, only the strings in lookups and lists are
/// checked.
const STRICT_SOURCES: [&str; 3] = ["program/src/check", "program/src/model", "program/src/rules"];

/// The words in [`STRICT_SOURCES`] that are not from a schema: MLIR's keywords, the prefixes and
/// suffixes of names, and parts of messages.
const OTHER_WORDS: &str = "
    Create GiB KiB MiB Op TiB _out attribute attributes bank bf16 core dense dense_resource f32 f64
    false format host identity in_ memory mmio module nd_layout operandSegmentSizes outline
    placement quantization queue repeat return signature steps system tensor true";

/// Schema names that the newest revision lacks, but that the code still needs for older files.
const RETIRED: &str = "
    DeallocOp DeviceDRAM DeviceL1 DispatchCommand HostDeallocCommand KernelDesc MeshShardOp
    MultiDevice PCIE buffers constant_data dram dst_register_size_tiles eth eth_inactive
    expert_activation expert_to_token grid matmul_output memory_layout memory_space operands
    per_expert_total_tokens physical_helper_cores release sharded_buffer_config tilize_output";

/// The functions and methods that take the name of a field.
const LOOKUPS: &str = "
    boundary elements field has int ints is_set member member_name number numbers payload require
    stored tables text";

type Names = BTreeSet<String>;

fn listed(list: &str) -> Names {
    list.split_whitespace().map(str::to_owned).collect()
}

/// Identifies a field: the qualified name of its table, then the field's name.
type FieldName = (&'static str, &'static str);

/// All type, field and member names that occur in a set of revisions.
#[derive(Default)]
struct Schema {
    /// The qualified names of the types.
    types: BTreeSet<&'static str>,
    /// The short names of the types, and the names of all fields and members.
    names: BTreeSet<&'static str>,
    fields: BTreeSet<FieldName>,
    /// Pairs of a field and a table type that the field can hold. A union field has one pair for
    /// each member.
    children: BTreeSet<(FieldName, &'static str)>,
}

impl Schema {
    fn of(revisions: impl IntoIterator<Item = Revision>) -> Self {
        let mut schema = Self::default();
        for def in revisions.into_iter().flat_map(|revision| revision.layout().tables()) {
            schema.add_type(Type::Table(def));
            for field in def.fields() {
                let name = (def.name, field.name);
                schema.names.insert(field.name);
                schema.fields.insert(name);
                match field.ty.element() {
                    Type::Table(child) => drop(schema.children.insert((name, child.name))),
                    Type::Union(union) => {
                        schema.children.extend(union.tables().map(|(_, child)| (name, child.name)));
                    }
                    other => schema.add_type(other),
                }
            }
        }
        schema
    }

    fn add_type(&mut self, ty: Type) {
        let (name, members) = match ty {
            Type::Table(def) => (def.name, &[][..]),
            Type::Enum(def) => (def.name, &def.members[..]),
            Type::Tag(def) => (def.tags.name, &def.tags.members[..]),
            Type::Struct(def) => {
                for field in &def.fields {
                    self.names.insert(field.name);
                    self.add_type(field.ty);
                }
                (def.name, &[][..])
            }
            _ => return,
        };
        if self.types.insert(name) {
            self.names.insert(short_name(name));
        }
        self.names.extend(members.iter().map(|member| member.0));
    }

    fn unknown<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Names {
        names.into_iter().filter(|name| !self.names.contains(name.as_str())).cloned().collect()
    }

    /// Whether `path` is a valid chain of fields: each field holds a table, and the next field
    /// belongs to that table.
    fn has_path(&self, path: &[String]) -> bool {
        let mut owners = self.types.clone();
        for name in path {
            let is_step = |field: FieldName| field.1 == name && owners.contains(field.0);
            owners = self.children.iter().filter(|row| is_step(row.0)).map(|row| row.1).collect();
        }
        !owners.is_empty()
    }

    /// The fields that `later` has removed from tables that still exist.
    fn dropped_by(&self, later: &Self) -> Vec<FieldName> {
        let gone = self.fields.difference(&later.fields);
        gone.filter(|field| later.types.contains(field.0)).copied().collect()
    }
}

static CATALOG: LazyLock<Schema> = LazyLock::new(|| Schema::of(Revision::all()));

/// The string literals in some Rust code, grouped by how they are used.
#[derive(Default)]
struct Strings {
    all: Names,
    /// The arguments of [`LOOKUPS`], and the strings that `field.name` is compared with.
    looked_up: Names,
    /// The field paths that are passed to `child`.
    paths: Vec<Vec<String>>,
    /// Arrays of strings, and patterns such as `"a" | "b"`. Their strings may be schema names that
    /// reach a lookup through a variable.
    lists: Vec<Vec<String>>,
}

fn string(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = token else { return None };
    Some(literal.to_string().strip_prefix('"')?.strip_suffix('"')?.to_owned())
}

fn inside(token: &TokenTree, delimiter: Delimiter) -> Option<Vec<TokenTree>> {
    let TokenTree::Group(group) = token else { return None };
    (group.delimiter() == delimiter).then(|| group.stream().into_iter().collect())
}

/// The text of an identifier or a punctuation mark. For any other token, this is empty.
fn spelling(token: &TokenTree) -> String {
    match token {
        TokenTree::Ident(_) | TokenTree::Punct(_) => token.to_string(),
        _ => String::new(),
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// The strings of `["a", "b"]`, if the array has nothing else.
fn array_of_strings(token: &TokenTree) -> Option<Vec<String>> {
    let items = inside(token, Delimiter::Bracket)?;
    items.iter().filter(|item| spelling(item) != ",").map(string).collect()
}

impl Strings {
    fn of_code(code: &str) -> Self {
        let mut strings = Self::default();
        strings.scan(code.parse().unwrap());
        strings
    }

    fn of_folders(folders: &[&str]) -> Self {
        let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let mut pending: Vec<PathBuf> = folders.iter().map(|folder| crates.join(folder)).collect();
        let mut strings = Self::default();
        while let Some(path) = pending.pop() {
            if path.extension().is_none() {
                pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|suffix| suffix == "rs") {
                strings.scan(std::fs::read_to_string(path).unwrap().parse().unwrap());
            }
        }
        strings
    }

    fn scan(&mut self, code: TokenStream) {
        let tokens: Vec<_> = code.into_iter().collect();
        let spellings: Vec<_> = tokens.iter().map(spelling).collect();
        let mut alternatives = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let follows = |text: &[&str]| {
                index.checked_sub(text.len()).is_some_and(|start| spellings[start..index] == *text)
            };
            // Skip attributes (including doc comments) and unit tests, which are not product code.
            if follows(&["#"]) || follows(&["#", "!"]) || follows(&["mod", "tests"]) {
                continue;
            }
            if let Some(text) = string(token) {
                if ["=", "!"].iter().any(|sign| follows(&["field", ".", "name", sign, "="])) {
                    self.looked_up.insert(text.clone());
                }
                alternatives.push(text.clone());
                self.all.insert(text);
                if spellings.get(index + 1).is_none_or(|next| next != "|") {
                    let list = std::mem::take(&mut alternatives);
                    self.lists.extend((list.len() > 1).then_some(list));
                }
            } else if let TokenTree::Group(group) = token {
                if let Some(arguments) = inside(token, Delimiter::Parenthesis).filter(|_| index > 0)
                {
                    self.add_call(&spellings[index - 1], &arguments);
                }
                self.lists.extend(array_of_strings(token));
                self.scan(group.stream());
            }
        }
    }

    fn add_call(&mut self, function: &str, arguments: &[TokenTree]) {
        if function == "child" {
            self.paths.extend(arguments.iter().filter_map(array_of_strings));
        } else if LOOKUPS.split_whitespace().any(|lookup| lookup == function) {
            // The name is the first argument, or follows a table: `member_name(&table, "name")`.
            let mut rest = arguments.iter().skip_while(|token| spelling(token) == "&").peekable();
            if rest.next_if(|token| matches!(token, TokenTree::Ident(_))).is_some() {
                rest.next_if(|token| spelling(token) == ",");
            }
            let name = rest.next().and_then(string).filter(|name| is_word(name));
            // A `Debug` impl calls `field("name", &value)`, which is not a schema lookup.
            let is_debug = function == "field" && rest.count() > 1;
            self.looked_up.extend(name.filter(|_| !is_debug));
        }
    }

    /// The strings that should be schema names: those in lookups and paths, and those in lists. A
    /// list counts only if at least half of its strings are names in the catalog.
    fn schema_names(&self) -> Names {
        let is_of_names = |list: &&Vec<String>| {
            list.iter().all(|text| is_word(text)) && 2 * CATALOG.unknown(*list).len() <= list.len()
        };
        let lists = self.lists.iter().filter(is_of_names).chain(&self.paths).flatten();
        lists.chain(&self.looked_up).cloned().collect()
    }
}

static CODE: LazyLock<Strings> = LazyLock::new(|| Strings::of_folders(&SOURCES));

#[test]
fn each_name_that_is_looked_up_is_in_some_revision() {
    let names = CODE.schema_names();
    assert!(names.len() > 100);
    assert_eq!(CATALOG.unknown(&names), Names::new());
}

#[test]
fn each_word_in_the_model_and_the_rules_is_in_some_revision() {
    let strings = Strings::of_folders(&STRICT_SOURCES);
    let unknown = CATALOG.unknown(strings.all.iter().filter(|text| is_word(text)));
    assert_eq!(&unknown - &listed(OTHER_WORDS), Names::new());
}

#[test]
fn each_path_leads_to_a_table() {
    assert!(CODE.paths.len() > 20);
    let wrong: Vec<_> = CODE.paths.iter().filter(|path| !CATALOG.has_path(path)).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn each_table_that_is_named_exists() {
    let mut wrong = Vec::new();
    for text in &CODE.all {
        let name = short_name(text);
        if !is_word(name) || !name.starts_with(char::is_uppercase) {
            continue;
        }
        let has_suffix = |suffix| name.len() > str::len(suffix) && name.ends_with(suffix);
        let is_known = if text.starts_with("tt.target.") {
            CATALOG.types.contains(text.as_str())
        } else {
            text != name
                || !"Op Command Params Desc Ref Config".split(' ').any(has_suffix)
                || CATALOG.names.contains(name)
        };
        wrong.extend((!is_known).then_some(text));
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn each_mlir_name_that_is_written_or_compared_is_that_of_an_operation() {
    let irregular = Strings::of_folders(&["program/src/model/ops"]).all;
    let squeezed = |name: &str| name.trim_end_matches("Op").replace('_', "").to_lowercase();
    let regular: Names = CATALOG.names.iter().map(|name| squeezed(name)).collect();
    let is_wrong = |text: &&String| {
        let name = text.strip_prefix("ttnn.").filter(|name| is_word(name));
        name.is_some_and(|name| !regular.contains(&squeezed(name))) && !irregular.contains(*text)
    };
    let strings = Strings::of_folders(&["program/src"]);
    assert_eq!(Vec::from_iter(strings.all.iter().filter(is_wrong)), Vec::<&String>::new());
}

#[test]
fn each_name_is_in_the_newest_revision_unless_it_is_retired() {
    let absent = Schema::of([Revision::newest()]).unknown(&CODE.all);
    let gone = &absent - &CATALOG.unknown(&absent);
    assert_eq!(&gone - &listed(RETIRED), Names::new());
}

#[test]
fn no_new_revision_took_away_a_field_that_the_code_names() {
    let since_review = Schema::of(Revision::all().skip(REVIEWED_REVISIONS - 1));
    let mut dropped = since_review.dropped_by(&Schema::of([Revision::newest()]));
    dropped.retain(|field| CODE.all.contains(field.1));
    assert_eq!(dropped, []);
}

#[test]
fn a_typo_is_found_in_each_kind_of_lookup() {
    let code = r#"
        table.text("nmae"); member_name(&table, "dtpye"); table.child(&["desc", "lyout"]);
        matches!(name, "inputs" | "outpts"); field.name == "globl_id";
        for list in ["ct_args", "rt_agrs"] {}
        debug.field("is_exact", &exact);
        mod tests { table.text("only_in_a_test"); }
    "#;
    let unknown = CATALOG.unknown(&Strings::of_code(code).schema_names());
    assert_eq!(unknown, listed("nmae dtpye lyout outpts globl_id rt_agrs"));
}

#[test]
fn a_wrong_path_and_a_dropped_field_are_found() {
    assert!(CATALOG.has_path(&["desc", "layout", "memory_desc"].map(String::from)));
    assert!(!CATALOG.has_path(&["desc", "memory_config", "layout"].map(String::from)));
    let dropped = CATALOG.dropped_by(&Schema::of([Revision::newest()]));
    assert!(dropped.contains(&("tt.target.ChipDesc", "physical_helper_cores")));
    assert!(!dropped.contains(&("tt.target.ChipDesc", "l1_size")));
}
