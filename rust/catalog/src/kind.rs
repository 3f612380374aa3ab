//! The three kinds of tt-mlir file.

use std::fmt;
use std::str::FromStr;

use ttflat_flat::schema::TableDef;
use ttflat_support::sniff::Content;
use ttflat_support::{Error, error, quoted};

/// A kind of tt-mlir file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A TTNN program, `.ttnn`.
    Ttnn,
    /// A TTMetal program, `.ttm`.
    Ttm,
    /// A system descriptor, `.ttsys`.
    Ttsys,
}

/// The identifier that `.ttm` files had while they were called `.ttb`.
pub(crate) const EARLY_METAL_IDENTIFIER: &[u8; 4] = b"TTB0";

impl Kind {
    /// Every kind, in the order that the catalog lists hashes.
    pub const ALL: [Self; 3] = [Self::Ttnn, Self::Ttm, Self::Ttsys];

    /// The file suffix, without its dot.
    pub fn name(self) -> &'static str {
        ["ttnn", "ttm", "ttsys"][self as usize]
    }

    /// The qualified name of the root table.
    pub fn root(self) -> &'static str {
        match self {
            Self::Ttnn => "tt.target.ttnn.TTNNBinary",
            Self::Ttm => "tt.target.metal.TTMetalBinary",
            Self::Ttsys => "tt.target.SystemDescRoot",
        }
    }

    /// The FlatBuffers file identifier in today's revisions.
    pub fn identifier(self) -> &'static [u8; 4] {
        [b"TTNN", b"TTM0", b"TTSY"][self as usize]
    }

    /// The kind of file whose root table has this qualified name.
    pub fn with_root(table: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.root() == table)
    }

    /// The kind of file whose root table is `def`. A table of a loaded schema is never such a root,
    /// whatever its name.
    pub fn of_root(def: &TableDef) -> Option<Self> {
        Self::with_root(def.name).filter(|_| def.is_file())
    }

    /// The kind of a file with this content.
    pub fn of_content(content: Content) -> Option<Self> {
        match content {
            Content::Ttnn => Some(Self::Ttnn),
            Content::Ttm => Some(Self::Ttm),
            Content::Ttsys => Some(Self::Ttsys),
            _ => None,
        }
    }

    /// The kind that has this file identifier, in any revision.
    pub fn from_identifier(identifier: &[u8]) -> Option<Self> {
        let early = (identifier == EARLY_METAL_IDENTIFIER).then_some(Self::Ttm);
        Self::ALL.into_iter().find(|kind| kind.identifier() == identifier).or(early)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().trim_start_matches('.');
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            error!(
                Value,
                "expected the kind \"ttnn\", \"ttm\" or \"ttsys\", found {}",
                quoted(text)
            )
        })
    }
}
