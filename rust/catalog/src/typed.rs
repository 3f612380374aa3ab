//! Gives access to a [`Binary`] through the typed readers that flatc generated.

use flatbuffers::{Follow, Verifiable, VerifierOptions};
use ttflat_flat::read::{DEFAULT_MAX_EXPANSION, MAX_DEPTH, check_expansion};
use ttflat_flat::schema::short_name;
use ttflat_generated::{common, metal, ttnn};
use ttflat_support::{Result, error};

use crate::binary::Binary;
use crate::kind::Kind;
use crate::revision::Revision;

/// A flatc-generated reader for the root table of a `.ttnn`, `.ttm` or `.ttsys` file.
pub trait TypedRoot<'a>: Follow<'a, Inner = Self> + Verifiable + 'a {
    /// The kind of file that has this root.
    const KIND: Kind;
}

impl<'a> TypedRoot<'a> for ttnn::TTNNBinary<'a> {
    const KIND: Kind = Kind::Ttnn;
}

impl<'a> TypedRoot<'a> for metal::TTMetalBinary<'a> {
    const KIND: Kind = Kind::Ttm;
}

impl<'a> TypedRoot<'a> for common::SystemDescRoot<'a> {
    const KIND: Kind = Kind::Ttsys;
}

impl Binary {
    /// Returns the root table as flatc's typed reader `T`, without copying the bytes.
    ///
    /// flatc's readers know only the newest revision. A file with another layout gives a `Revision`
    /// error, and must be converted first. The readers also check nothing as they read, so each
    /// call runs flatc's verifier over the whole file. Keep the result rather than calling this
    /// again.
    pub fn root_as<'a, T: TypedRoot<'a>>(&'a self) -> Result<T> {
        self.typed_root().map_err(|error| error.in_file(self.path()))
    }

    fn typed_root<'a, T: TypedRoot<'a>>(&'a self) -> Result<T> {
        let kind = self.kind();
        if kind != T::KIND {
            let expected = short_name(T::KIND.root());
            return Err(error!(Type, "expected a file with a {expected}, found a .{kind} file"));
        }
        let root = self.exact_root()?;
        let newest = Revision::newest();
        if !root.def().same_layout(newest.table(kind.root())?) {
            let own = self.revision();
            return Err(error!(
                Revision,
                "the typed readers are for revision {newest}, but this file is of {own}; convert it"
            ));
        }
        // flatc's verifier visits a shared table at each use, so its default limits on tables and
        // size would reject large models. Those limits are lifted, and `check_expansion` bounds the
        // work instead.
        check_expansion(root, DEFAULT_MAX_EXPANSION)?;
        let options = VerifierOptions {
            max_depth: MAX_DEPTH + 1,
            max_tables: usize::MAX,
            max_apparent_size: usize::MAX,
            ..VerifierOptions::default()
        };
        flatbuffers::size_prefixed_root_with_opts::<T>(&options, self.bytes()).map_err(|cause| {
            error!(Format, "flatc's verifier refuses this file").with_source(cause)
        })
    }
}
