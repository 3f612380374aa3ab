//! Builds and parses the names of a cache's files, and refuses names that are not safe to write.

use std::fs;
use std::path::{Component, Path, PathBuf};

use ttflat_support::sniff::Content;
use ttflat_support::{Error, Result, error, files, printable, quoted};
use ttflat_tensor::PackedType;
use ttflat_tensor::model::Layout;

/// The name of a cache's manifest.
pub const MANIFEST: &str = "ttflat-manifest.json";

pub(crate) const SUFFIX: &str = ".tensorbin";

/// The maximum length in bytes of one path component. Most file systems have this limit.
const MAX_PART: usize = 255;

const MAX_NAME: usize = 1024;

/// The file name that `ttnn.as_tensor` looks for when it is given the cache name `stem`.
pub(crate) fn file_name(stem: &str, dtype: PackedType, layout: Layout) -> String {
    let (dtype, layout) = (dtype.name(), layout.name());
    format!("{stem}_dtype_{}_layout_{}{SUFFIX}", dtype.to_uppercase(), layout.to_uppercase())
}

/// Splits a file name into its cache name (the part before `_dtype_`), type and layout. The type
/// and the layout are returned as written, usually in upper case.
pub(crate) fn split(file: &str) -> Option<(&str, &str, &str)> {
    let (rest, layout) = file.strip_suffix(SUFFIX)?.rsplit_once("_layout_")?;
    let (stem, dtype) = rest.rsplit_once("_dtype_")?;
    Some((stem, dtype, layout))
}

pub(crate) fn has_suffix(name: &str, suffix: &str) -> bool {
    name.to_ascii_lowercase().ends_with(suffix)
}

/// Refuses a relative path that might lead outside its folder. `name` uses `/` as its separator.
pub(crate) fn check_inside(name: &str) -> Result<()> {
    let is_plain = |part: &str| {
        let first = Path::new(part).components().next();
        matches!(first, Some(Component::Normal(all)) if all == part)
    };
    let cause = if name.contains('\\') || printable(name) != name {
        "has a backslash or a control character"
    } else if !name.split('/').all(is_plain) {
        "has a part that is empty, \".\" or \"..\""
    } else if name.len() > MAX_NAME || name.split('/').any(|part| part.len() > MAX_PART) {
        "is too long: a path may have 1024 bytes, and each part 255, suffix included"
    } else {
        return Ok(());
    };
    Err(error!(Value, "the file name {} {cause}", quoted(name)))
}

/// Refuses a cache name that could lead outside the cache's folder. Also refuses a name with a
/// subfolder that could collide with a tensor file, the manifest or a `.ttflat-` file.
pub(crate) fn check_stem(stem: &str) -> Result<()> {
    check_inside(stem)?;
    check_inside(&file_name(stem, PackedType::BFloat16, Layout::RowMajor))?;
    let is_taken = |folder: &str| {
        let folder = folder.to_lowercase();
        folder.ends_with(SUFFIX) || folder == MANIFEST || folder.starts_with(".ttflat-")
    };
    match stem.rsplit('/').skip(1).find(|folder| is_taken(folder)) {
        Some(folder) => {
            Err(error!(Value, "the folder {} could collide with a file", quoted(folder)))
        }
        None => Ok(()),
    }
}

/// Refuses the path `name` below `folder` if any folder on the way is a link.
pub(crate) fn check_no_link(folder: &Path, name: &Path) -> Result<()> {
    let mut path = folder.to_owned();
    for part in name.parent().into_iter().flatten() {
        path.push(part);
        if path.is_symlink() {
            let error = error!(Value, "this is a link, which could lead outside the cache");
            return Err(error.in_file(&*path));
        }
    }
    Ok(())
}

/// Fails if `path` is an existing file of another kind, which a tensor file must not overwrite. A
/// link is always accepted, because the link is replaced and not its target.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    if path.is_symlink() { Ok(()) } else { files::check_kind(path, Content::Tensor) }
}

/// Creates the parent folders of `name` below `folder`, and returns the full path to write to.
/// Fails if any of those parent folders is a link.
pub(crate) fn prepare(folder: &Path, name: &Path) -> Result<PathBuf> {
    check_no_link(folder, name)?;
    let path = folder.join(name);
    let parent = path.parent().unwrap_or(folder);
    fs::create_dir_all(parent).map_err(|cause| Error::from(cause).in_file(parent))?;
    Ok(path)
}
