//! Decides whether an output may take the place of a file that is already there.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::identity::FileId;
use super::stream::Target;
use crate::sniff::{Content, SNIFFED_BYTES};
use crate::{Error, Kind, Result, error, warnings};

/// What an output would replace, where that is not plainly a file of another kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replacement {
    /// Nothing, an empty file, or a file that by its contents or its name is of the same kind.
    Harmless,
    /// A file that is not of the output's kind, but may be a mere placeholder.
    Doubtful(Content),
}

/// Refuses an `output` that is one of `inputs`, or that holds a file of another kind than `new`.
///
/// Saving checks the kind too, but only after the work. For a rewrite in place, leave the file
/// that is rewritten out of `inputs`.
pub fn check_output<P: AsRef<Path>>(
    output: &Path,
    new: Content,
    inputs: impl IntoIterator<Item = P>,
) -> Result<Replacement> {
    check_inputs(output, inputs)?;
    check_kind(output, new)
}

/// Refuses an `output` that is one of `inputs`, by any name or link.
pub fn check_inputs<P: AsRef<Path>>(
    output: &Path,
    inputs: impl IntoIterator<Item = P>,
) -> Result<()> {
    // A terminal may well be both read and written.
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

/// Refuses an `output` that holds a file of another kind than `new`.
pub fn check_kind(output: &Path, new: Content) -> Result<Replacement> {
    let Some((target, old)) = existing(output) else { return Ok(Replacement::Harmless) };
    let named = Content::by_name(&target);
    let refuse = |old| Err(refusal(output, old, new));
    if old == new {
        return Ok(Replacement::Harmless);
    }
    // One function saves both kinds of program, and a name with no suffix favours neither.
    if is_program(old) && is_program(new) && target.extension().is_none() {
        return Ok(Replacement::Harmless);
    }
    if is_known_binary(old) {
        return refuse(old);
    }
    // The name alone vouches for a damaged file, or for a Git LFS pointer.
    if named == Some(new) || (new.is_text() && has_suffix(&target, "txt")) {
        return Ok(Replacement::Harmless);
    }
    if let Some(named) = named.filter(|&named| is_known_binary(named)) {
        return refuse(named);
    }
    if old == Content::Json && !new.is_text() {
        return refuse(old);
    }
    Ok(Replacement::Doubtful(old))
}

/// [`check_kind`] that also refuses a doubtful case, unless its name has no suffix to go by.
pub fn check_kind_strictly(output: &Path, new: Content) -> Result<()> {
    match check_kind(output, new)? {
        Replacement::Doubtful(old) if output.extension().is_some() => {
            Err(refusal(output, old, new))
        }
        _ => Ok(()),
    }
}

fn refusal(output: &Path, old: Content, new: Content) -> Error {
    let advice = "remove it first, or choose another output";
    error!(Overwrite, "this is {old}, which {new} must not replace; {advice}").in_file(output)
}

/// [`check_kind`] for the file that has just been written. A doubtful case gets a warning.
pub(super) fn check_written(output: &Path, written: &mut File) -> Result<()> {
    if !output.exists() {
        return Ok(());
    }
    io::Seek::rewind(written)?;
    let new = Content::of(&leading_bytes(written)?);
    match check_kind(output, new)? {
        Replacement::Harmless => Ok(()),
        Replacement::Doubtful(old) => {
            warnings::warn(format_args!("{}: replacing {old} with {new}", output.display()))
        }
    }
}

fn is_program(content: Content) -> bool {
    matches!(content, Content::Binary(Kind::Ttnn | Kind::Ttm))
}

fn is_known_binary(content: Content) -> bool {
    !content.is_text() && content != Content::Unknown
}

fn has_suffix(path: &Path, suffix: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(suffix))
}

/// The real name and the content of the file that a write to `output` would replace.
fn existing(output: &Path) -> Option<(PathBuf, Content)> {
    let Ok(Target::Path(target)) = Target::of(output) else { return None };
    let content = content_of(&target)?;
    Some((target, content))
}

/// What the file at `path` holds. `None` if it is missing, empty or not a regular file.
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
    const TTNN: Content = Content::Binary(Kind::Ttnn);

    #[test]
    fn contents_count_first_and_then_the_name() {
        let harmless = Some(Replacement::Harmless);
        let cases: [(&str, &[u8], Content, _); 12] = [
            ("program", PROGRAM, Content::Binary(Kind::Ttm), harmless),
            ("program.ttnn", PROGRAM, Content::Binary(Kind::Ttm), None),
            ("program", PROGRAM, Content::Binary(Kind::Ttsys), None),
            ("any", PROGRAM, TTNN, harmless),
            ("a.ttsys", PROGRAM, Content::Binary(Kind::Ttsys), None),
            ("a.json", PROGRAM, Content::Json, None),
            ("empty.tensorbin", b"", TTNN, harmless),
            ("damaged.ttnn", b"\0\0", TTNN, harmless),
            ("damaged.tensorbin", b"\0\0", TTNN, None),
            ("config.json", b"{}", TTNN, None),
            ("log.txt", b"old", Content::Dot, harmless),
            ("train.py", b"import os", TTNN, Some(Replacement::Doubtful(Content::Text))),
        ];
        let folder = tempfile::tempdir().unwrap();
        for (name, old, new, expected) in cases {
            let path = folder.path().join(name);
            fs::write(&path, old).unwrap();
            assert_eq!(check_kind(&path, new).ok(), expected, "{name}");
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
