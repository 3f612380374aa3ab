//! Opening and checking a path of any kind.

use std::fs;
use std::path::Path;

use ttflat::any::{AnyFile, CheckOptions, check_path, open};
use ttflat::{ErrorKind, Kind};
use ttflat_support::cancel::Token;

fn write_program(path: &Path) {
    let bytes = ttflat::json::build(br#"{"programs": []}"#, Some(Kind::Ttnn), None).unwrap();
    fs::write(path, bytes).unwrap();
}

fn rules(path: &Path) -> Vec<&'static str> {
    let findings = check_path(path, &CheckOptions::new()).unwrap();
    findings.iter().map(|finding| finding.rule).collect()
}

#[test]
fn contents_count_for_more_than_the_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("misnamed.tensorbin");
    write_program(&path);
    assert!(matches!(open(&path), Ok(AnyFile::Binary(binary)) if binary.kind() == Kind::Ttnn));
}

#[test]
fn bad_bytes_are_a_finding_and_a_missing_path_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.ttnn");
    let missing = check_path(&path, &CheckOptions::new()).unwrap_err();
    assert!(matches!(missing.kind(), ErrorKind::Io(_)));
    assert_eq!(rules(folder.path()), ["empty-folder"]);
    fs::write(&path, "not a program").unwrap();
    assert_eq!(rules(&path), ["format"]);
    assert_eq!(rules(folder.path()), ["format"]);
}

#[test]
fn a_cancelled_check_is_an_error_and_not_a_finding() {
    let folder = tempfile::tempdir().unwrap();
    write_program(&folder.path().join("model.ttnn"));
    let token = Token::new();
    token.cancel();
    let mut result = Ok(Vec::new());
    assert!(token.run(|| result = check_path(folder.path(), &CheckOptions::new())).is_err());
    assert!(matches!(result.unwrap_err().kind(), ErrorKind::Interrupted));
}
