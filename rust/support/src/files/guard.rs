//! Decides whether an output may take the place of a file that is already there.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::identity::FileId;
use super::stream::Target;
use crate::sniff::{Content, SNIFFED_BYTES};
use crate::{Error, Result, error};

/// Fails if `output` is one of `inputs`, or is an existing file of a different kind from `new`, the
/// content that is about to be written.
///
/// Call this before long work, because saving checks the kind only when the file is written. For a
/// rewrite in place, leave the file that is rewritten out of `inputs`.
pub fn check_output<P: AsRef<Path>>(
    output: &Path,
    new: Content,
    inputs: impl IntoIterator<Item = P>,
) -> Result<()> {
    check_inputs(output, inputs)?;
    check_kind(output, new)
}

/// Refuses an `output` that is one of `inputs`, by any name or link.
pub fn check_inputs<P: AsRef<Path>>(
    output: &Path,
    inputs: impl IntoIterator<Item = P>,
) -> Result<()> {
    // Only regular files are protected, because a terminal may be both an input and the output.
    if !output.is_file() {
        return Ok(());
    }
    let id = FileId::of(output).map_err(|cause| Error::from(cause).in_file(output))?;
    for input in inputs {
        let input = input.as_ref();
        if FileId::of(input).is_ok_and(|other| other == id) {
            let input = input.display();
            let error = error!(Overwrite, "this is the input {input}; choose another output");
            return Err(error.in_file(output));
        }
    }
    Ok(())
}

/// Fails if `output` is an existing file of a different kind from `new`, the content that is about
/// to be written.
pub fn check_kind(output: &Path, new: Content) -> Result<()> {
    let Some((target, old)) = existing(output) else { return Ok(()) };
    // Batch files have the suffixes of other Arrow files.
    let named = Content::by_name(&target)
        .map(|named| if (named, new) == (Content::Arrow, Content::Batch) { new } else { named });
    // A damaged file or a Git LFS pointer may be replaced if its name has the new kind's suffix.
    let is_named_so = named == Some(new) || (new.is_text() && has_suffix(&target, "txt"));
    // Notebooks and some scripts start like JSON, but their suffix shows that ttflat did not write
    // them.
    let only_looks_alike = old == Content::Json && named == Some(Content::Text);
    // Without an identifier, nothing tells that a message is of another schema than the new one.
    let may_be_same =
        matches!((old, new), (Content::Message { identifier: None }, Content::Message { .. }));
    if (old == new && !only_looks_alike) || may_be_same || (is_named_so && !is_known_binary(old)) {
        return Ok(());
    }
    let old = named.filter(|&named| is_known_binary(named) && !is_known_binary(old)).unwrap_or(old);
    let advice = "remove it first, or choose another output";
    Err(error!(Overwrite, "this is {old}, which {new} must not replace; {advice}").in_file(output))
}

/// The kind of content in a file that has just been written.
pub(super) fn content_written(written: &mut File) -> io::Result<Content> {
    io::Seek::rewind(written)?;
    Ok(Content::of(&leading_bytes(written)?))
}

/// A message does not count, because a program whose identifier is damaged looks like one.
fn is_known_binary(content: Content) -> bool {
    !content.is_text() && !matches!(content, Content::Unknown | Content::Message { .. })
}

fn has_suffix(path: &Path, suffix: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(suffix))
}

/// Finds the file that a write to `output` would replace. Returns its path, with links followed,
/// and its kind of content.
fn existing(output: &Path) -> Option<(PathBuf, Content)> {
    let Ok(Target::Path(target)) = Target::of(output) else { return None };
    let content = content_of(&target)?;
    Some((target, content))
}

/// The kind of content in the file at `path`. `None` if the file is missing, empty or not a regular
/// file.
pub fn content_of(path: &Path) -> Option<Content> {
    path.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
    let start = File::open(path).and_then(|mut file| leading_bytes(&mut file));
    Some(start.map_or(Content::Unknown, |start| Content::of(&start)))
}

fn leading_bytes(file: &mut File) -> io::Result<Vec<u8>> {
    let mut start = Vec::with_capacity(SNIFFED_BYTES);
    file.take(SNIFFED_BYTES as u64).read_to_end(&mut start)?;
    Ok(start)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const PROGRAM: &[u8] = b"\x40\0\0\0\x10\0\0\0TTNN";
    const TTNN: Content = Content::Ttnn;

    #[test]
    fn contents_count_first_and_then_the_name() {
        let cases: [(&str, &[u8], Content, bool); 16] = [
            ("notes.ipynb", b"{}", Content::Json, false),
            ("program", PROGRAM, Content::Ttm, false),
            ("program.ttnn", PROGRAM, Content::Ttm, false),
            ("program", PROGRAM, Content::Ttsys, false),
            ("any", PROGRAM, TTNN, true),
            ("a.ttsys", PROGRAM, Content::Ttsys, false),
            ("a.json", PROGRAM, Content::Json, false),
            ("empty.tensorbin", b"", TTNN, true),
            ("damaged.ttnn", b"\0\0", TTNN, true),
            ("damaged.tensorbin", b"\0\0", TTNN, false),
            ("config.json", b"{}", TTNN, false),
            ("log.txt", b"old", Content::Dot, true),
            ("train.py", b"import os", TTNN, false),
            ("train.py", b"import os", Content::Schema, false),
            ("Makefile", b"all:", TTNN, false),
            ("data", b"\0\0", Content::Tensor, false),
        ];
        let folder = tempfile::tempdir().unwrap();
        for (name, old, new, expected) in cases {
            let path = folder.path().join(name);
            fs::write(&path, old).unwrap();
            assert_eq!(check_kind(&path, new).is_ok(), expected, "{name}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn an_input_is_known_by_every_name() {
        let folder = tempfile::tempdir().unwrap();
        let [input, hard, soft, copy] = ["a", "b", "c", "d"].map(|name| folder.path().join(name));
        fs::write(&input, PROGRAM).unwrap();
        fs::write(&copy, PROGRAM).unwrap();
        fs::hard_link(&input, &hard).unwrap();
        std::os::unix::fs::symlink("a", &soft).unwrap();
        for output in [&input, &hard, &soft] {
            assert!(check_output(output, TTNN, [&input]).is_err());
        }
        assert!(check_output(&copy, TTNN, [&input]).is_ok());
    }
}
