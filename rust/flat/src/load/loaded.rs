//! [`LoadedSchema`], a schema that was read from a file, and its text form.
//!
//! The text has the line `ttflat-layout 1`, then `KEY VALUE` lines, an empty line, and a listing.
//! Pickles store that text, so they need no file.

use foldhash::HashMap;
use ttflat_support::{Error, Result, error, quoted};
use xxhash_rust::xxh3::xxh3_128;

use super::model::Declarations;
use crate::append_map::AppendMap;
use crate::schema::{Conventions, Layout, Root, Schema, SchemaSource, TableDef, Type, short_name};

const MAGIC: &str = "ttflat-layout ";
const VERSION: &str = "1";

/// A schema from a `.fbs` or a `.bfbs`.
pub struct LoadedSchema {
    layout: &'static Layout,
    root: Option<&'static TableDef>,
    text: &'static str,
    digest: u128,
}

impl LoadedSchema {
    pub(super) fn of(declarations: &Declarations) -> Result<Schema> {
        let mut text = format!("{MAGIC}{VERSION}\n");
        if let Some(root) = &declarations.root {
            text += &format!("root {root}\n");
            if let Some(identifier) = declarations.identifier {
                text += &format!("identifier {:08x}\n", u32::from_be_bytes(identifier));
            }
        }
        Self::from_text(&(text + "\n" + &declarations.listing()))
    }

    /// Parses the result of [`Self::text`]. Schemas are never freed, so they are cached: the same
    /// text gives the same schema, and takes no more memory. Refusals are cached for the same
    /// reason.
    pub fn from_text(text: &str) -> Result<Schema> {
        static ALL: AppendMap<u128, Result<LoadedSchema>, 256> = AppendMap::new();
        let digest = xxh3_128(text.as_bytes());
        let linked = ALL.get_or_try_insert(digest, || Ok::<_, Error>(Self::link(text, digest)))?;
        Ok(Schema::new(linked.as_ref().map_err(Error::repeated)?))
    }

    fn link(text: &str, digest: u128) -> Result<Self> {
        match text.lines().next().and_then(|line| line.strip_prefix(MAGIC)) {
            Some(VERSION) => {}
            Some(other) => {
                let other = quoted(other);
                return Err(error!(
                    Format,
                    "this schema is in format {other}; upgrade ttflat to read it"
                ));
            }
            None => return Err(error!(Format, "expected the line \"{MAGIC}{VERSION}\"")),
        }
        let text = &*text.to_owned().leak();
        let mut lines = text.lines().skip(1);
        let header: HashMap<_, _> = lines.by_ref().map_while(|line| line.split_once(' ')).collect();
        let identifier =
            header.get("identifier").map(|hex| u32::from_str_radix(hex, 16)).transpose();
        let identifier = identifier.map_err(|_| error!(Format, "expected an identifier in hex"))?;
        let root = header.get("root").map(|name| Root {
            name,
            identifier: identifier.map(u32::to_be_bytes),
            schema_id_slot: None,
        });
        let conventions = Conventions { roots: root.as_slice(), ..Conventions::default() };
        let layout = &*Box::leak(Box::new(Layout::parse(lines.collect(), conventions)?));
        Ok(Self { layout, root: root.and_then(|root| layout.table(root.name)), text, digest })
    }

    /// The whole schema as text.
    pub fn text(&self) -> &'static str {
        self.text
    }

    /// A hash of [`Self::text`].
    pub fn digest(&self) -> u128 {
        self.digest
    }

    /// The error for a name that no type has. It suggests the types whose names differ only in
    /// their namespace or letter case, or else the first few types.
    pub fn no_such_type(&self, name: &str) -> Error {
        let all = self.layout.names();
        let is_close =
            |other: &&str| short_name(other).eq_ignore_ascii_case(short_name(name.trim()));
        let close: Vec<_> = all.iter().copied().filter(is_close).collect();
        let shown = if close.is_empty() { &all } else { &close };
        let listed = match shown.split_at_checked(12) {
            _ if shown.is_empty() => "none".to_owned(),
            Some((first, [_, ..])) => first.join(", ") + ", ...",
            _ => shown.join(", "),
        };
        error!(Value, "this schema has no type {}; it has {listed}", quoted(name))
    }
}

impl SchemaSource for LoadedSchema {
    fn describe(&self) -> String {
        "this schema".to_owned()
    }

    fn layout(&self) -> &'static Layout {
        self.layout
    }

    fn layout_text(&self) -> String {
        self.text.to_owned()
    }

    /// Looks a table up as [`Layout::find`] does.
    fn table(&self, name: &str) -> Result<&'static TableDef> {
        match self.layout.find(name)? {
            Some(Type::Table(def)) => Ok(def),
            Some(other) => Err(error!(Type, "{other} is not a table")),
            None => Err(self.no_such_type(name)),
        }
    }

    fn root(&self) -> Option<&'static TableDef> {
        self.root
    }
}
