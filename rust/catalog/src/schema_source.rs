//! Makes a [`Revision`] usable as a schema of `ttflat-flat`.

use bytes::Bytes;
use ttflat_flat::schema::{EnumDef, Layout, OpenedFile, SchemaSource, TableDef, short_name};
use ttflat_flat::{MessageType, Schema};
use ttflat_support::{Error, Result, error};

use crate::batch::REVISION_KEY;
use crate::binary::{OpenOptions, open_message};
use crate::history::revisions_with;
use crate::kind::Kind;
use crate::revision::Revision;
use crate::schema_id::schema_id_to_write;

/// The error for reading a message without giving its revision. Only the root table of a file has a
/// schema hash, so the revision of any other `table` cannot be inferred.
pub fn needs_revision(table: &str) -> Error {
    error!(Type, "a bare {} has no schema hash, so revision= is needed", short_name(table))
}

impl From<Revision> for Schema {
    #[inline]
    fn from(revision: Revision) -> Self {
        let handle = revision.found_by.map_or(&revision.entry.schema, |users| &users.schema);
        *handle.get_or_init(|| Box::new(Self::new(Box::leak(Box::new(revision)))))
    }
}

impl Revision {
    /// The revision that `schema` stands for, or `None` for a loaded schema.
    #[inline]
    pub fn of_schema(schema: Schema) -> Option<Self> {
        schema.source().copied()
    }
}

impl SchemaSource for Revision {
    fn describe(&self) -> String {
        format!("revision {self}")
    }

    fn layout(&self) -> &'static Layout {
        Self::layout(*self)
    }

    fn layout_text(&self) -> String {
        self.to_full_text()
    }

    fn table(&self, name: &str) -> Result<&'static TableDef> {
        Self::table(*self, name)
    }

    fn lacks(&self, type_name: &str, member: &str) -> Option<Error> {
        revisions_with(type_name, Some(member)).map(|_| Self::lacks(*self, type_name, Some(member)))
    }

    fn member_by_other_name(&self, def: &EnumDef, name: &str) -> Option<u64> {
        crate::vocabulary::member(def, name)
    }

    fn other_layout(&self, def: &TableDef) -> Error {
        let name = def.short_name();
        error!(
            Revision,
            "this {name} has another layout than in revision {self}; use convert to change revisions"
        )
    }

    fn arrow_metadata(&self, def: &'static TableDef) -> Option<(&'static str, String)> {
        // For an outline, leave the revision out of the metadata. An outline is read with the
        // nearest known revision, which is not the revision that wrote it.
        let is_exact = Self::table(*self, def.name).is_ok_and(|own| std::ptr::eq(own, def));
        is_exact.then(|| (REVISION_KEY, self.to_text()))
    }

    fn schema_id(&self, root: &TableDef, given: Option<&str>) -> Result<Option<&'static str>> {
        schema_id_to_write(*self, root, given)
    }

    fn open_file(&self, message: Bytes, ty: MessageType, verify: bool) -> Result<OpenedFile> {
        let options = OpenOptions { revision: ty.schema().map(|_| *self), verify };
        open_message(message, Kind::of_root(ty.def()), ty.framing(), options)
    }

    fn for_files(table: &str) -> Result<Schema> {
        Kind::with_root(table).map(|_| Self::newest().into()).ok_or_else(|| needs_revision(table))
    }
}
