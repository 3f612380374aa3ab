//! [`Schema`], a handle to a layout together with its origin, and [`MessageType`].
//!
//! A layout alone is enough to read and write tables. A [`SchemaSource`] adds what only the owner
//! of a schema knows: what its other versions have, and how a file names the version that wrote it.

use std::any::Any;
use std::fmt;
use std::ops::Deref;

use bytes::Bytes;
use ttflat_support::{Error, Result, error, quoted};

use super::layout::Layout;
use super::types::{EnumDef, TableDef};
use crate::framing::Framing;

/// One schema, or one version of a schema that has several.
pub trait SchemaSource: Any + Sync {
    /// Words for the schema that can stand in a sentence, such as "this schema".
    fn describe(&self) -> String;

    /// The definitions of all types.
    fn layout(&self) -> &'static Layout;

    /// The schema as text from which it can be restored with no other file, as a batch file has it.
    fn layout_text(&self) -> String;

    /// Looks a table up by name, or explains why that is not possible.
    fn table(&self, name: &str) -> Result<&'static TableDef>;

    /// The table that the schema declares as its `root_type`.
    fn root(&self) -> Option<&'static TableDef> {
        None
    }

    /// If this version lacks the field or member `member` of a type, but another version has it,
    /// returns an error that says so.
    fn lacks(&self, _type_name: &str, _member: &str) -> Option<Error> {
        None
    }

    /// The value of the member of `def` that is also known as `name`, for writing.
    fn member_by_other_name(&self, _def: &EnumDef, _name: &str) -> Option<u64> {
        None
    }

    /// The error for a view whose table has the name of this schema's `def`, but another layout.
    fn other_layout(&self, def: &TableDef) -> Error {
        let (name, schema) = (def.short_name(), self.describe());
        error!(
            Revision,
            "this {name} has another layout than in {schema}; include the version of the schema that \
             it was read with, or pass its to_dict()"
        )
    }

    /// A key and a value that identify this version in the metadata of Arrow data from `def`.
    fn arrow_metadata(&self, _def: &'static TableDef) -> Option<(&'static str, String)> {
        None
    }

    /// Chooses the string for the [`TableDef::schema_id_slot`] of a new `root`. `given` is the
    /// string in the caller's input, if any. A result of `None` leaves the input as it is.
    fn schema_id(&self, _root: &TableDef, _given: Option<&str>) -> Result<Option<&'static str>> {
        Ok(None)
    }

    /// Opens a message whose root table, `ty.def`, is that of a file. The file may name another
    /// version of the schema.
    fn open_file(&self, _message: Bytes, ty: MessageType, _verify: bool) -> Result<OpenedFile> {
        Err(error!(Type, "{} is not the root of a file in {}", ty.def.name, self.describe()))
    }

    /// The version to use for `table` if the caller names none. Fails unless the table is the root
    /// of a file, since no other message names its version.
    fn for_files(table: &str) -> Result<Schema>
    where
        Self: Sized,
    {
        Err(error!(Type, "a message of {} does not name its schema", quoted(table)))
    }
}

/// The result of [`SchemaSource::open_file`].
pub struct OpenedFile {
    /// The part of the given bytes that is the message.
    pub message: Bytes,
    /// The root table to read the file with.
    pub def: &'static TableDef,
    /// The version that `def` belongs to.
    pub schema: Schema,
    /// A warning for the user, if only part of the file can be read.
    pub warning: Option<&'static str>,
}

/// A handle to a schema: one that was loaded from a file, or one version of a schema that has
/// several. Schemas live as long as the process.
#[derive(Clone, Copy)]
pub struct Schema(&'static dyn SchemaSource);

impl Schema {
    /// Wraps `source`.
    #[inline(always)]
    pub fn new(source: &'static dyn SchemaSource) -> Self {
        Self(source)
    }

    /// The source, if it has the type `T`.
    #[inline]
    pub fn source<T: SchemaSource>(self) -> Option<&'static T> {
        (self.0 as &dyn Any).downcast_ref()
    }

    /// A number that no other schema has, for use as the key of a cache.
    #[inline(always)]
    pub fn key(self) -> usize {
        std::ptr::from_ref(self.0).addr()
    }
}

impl Deref for Schema {
    type Target = dyn SchemaSource;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl PartialEq for Schema {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Schema {}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe())
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Schema({self})")
    }
}

/// The type of some messages: their root table, its schema, and their framing.
#[derive(Clone, Copy, Debug)]
pub struct MessageType {
    pub(crate) def: &'static TableDef,
    pub(crate) schema: Schema,
    pub(crate) framing: Framing,
    /// Whether each message is a file that names its own version of the schema. `schema` then only
    /// serves to open the files.
    has_own_schemas: bool,
}

impl MessageType {
    /// Size-prefixed messages of `table`, in one version of a schema that has several. `version`
    /// may be `None` only for the root table of a file.
    pub fn new<S>(table: &str, version: Option<S>) -> Result<Self>
    where
        S: SchemaSource + Into<Schema>,
    {
        let has_own_schemas = version.is_none();
        let schema = version.map_or_else(|| S::for_files(table), |version| Ok(version.into()))?;
        Ok(Self { has_own_schemas, ..Self::of(schema.table(table)?, schema) })
    }

    /// Size-prefixed messages whose root table is `def`, which must come from `schema`.
    #[inline]
    pub fn of(def: &'static TableDef, schema: impl Into<Schema>) -> Self {
        Self { def, schema: schema.into(), framing: Framing::SizePrefixed, has_own_schemas: false }
    }

    /// The same messages in another framing.
    #[inline]
    pub fn framed(self, framing: Framing) -> Self {
        Self { framing, ..self }
    }

    /// The definition of each message's root table.
    #[inline]
    pub fn def(self) -> &'static TableDef {
        self.def
    }

    /// How each message is delimited.
    #[inline]
    pub fn framing(self) -> Framing {
        self.framing
    }

    /// The schema of the messages, or `None` if each message is a file that names its own.
    #[inline]
    pub fn schema(self) -> Option<Schema> {
        (!self.has_own_schemas).then_some(self.schema)
    }

    /// Fails unless messages of the type `other` mean the same when they are read as this type. The
    /// framing is not compared.
    pub fn accept(self, other: Self) -> Result<()> {
        let (own, found) = (self.def, other.def);
        if own.name != found.name {
            return Err(error!(
                Type,
                "expected rows of {}, found rows of {}", own.name, found.name
            ));
        }
        let origin = |ty: Self| (ty.schema.0 as &dyn Any).type_id();
        let is_same = origin(self) == origin(other)
            && (self.has_own_schemas
                || !other.has_own_schemas
                    && own.same_rules(found)
                    && own.identifier == found.identifier);
        if is_same { Ok(()) } else { Err(self.schema.other_layout(found)) }
    }
}
