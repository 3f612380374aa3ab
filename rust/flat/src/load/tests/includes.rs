//! Included files are found, read once, and named in errors.

use std::fs;

use tempfile::TempDir;

use super::assert_says;
use crate::load::{read_bytes, read_path};
use crate::schema::limits::{MAX_INCLUDE_DEPTH, MAX_INCLUDES, MAX_TEXT_BYTES};

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn the_search_goes_from_the_including_file_to_the_folders_to_the_first_file() {
    let folder = folder_with(&[
        ("top/main.fbs", r"include 'sub\\next.fbs';"),
        ("top/sub/next.fbs", "include 'a.fbs'; include 'b.fbs'; include 'c.fbs';"),
        ("top/sub/a.fbs", "table Beside {}"),
        ("extra/a.fbs", "table Wrong {}"),
        ("extra/b.fbs", "table Extra {}"),
        ("top/b.fbs", "table Wrong {}"),
        ("top/c.fbs", "table First {}"),
    ]);
    let all = read_path(&folder.path().join("top/main.fbs"), &[folder.path().join("extra")]);
    assert_eq!(all.unwrap().listing(), "table Beside\ntable Extra\ntable First\n");
}

#[test]
fn cycles_and_copies_are_read_once_and_only_the_first_file_sets_the_root() {
    let main = "include 'a.fbs'; include 'copy/a.fbs'; include './a.fbs'; table M { a: n.A; }";
    let other =
        "include 'main.fbs'; namespace n; table A { m: M; } root_type A; file_identifier 'AAAA';";
    let folder = folder_with(&[("main.fbs", main), ("a.fbs", other), ("copy/a.fbs", other)]);
    let from_file = read_path(&folder.path().join("main.fbs"), &[]);
    let from_memory = read_bytes(main.as_bytes(), &[folder.path().to_owned()]);
    for all in [from_file.unwrap(), from_memory.unwrap()] {
        assert_eq!(all.listing(), "table M\n  a n.A\ntable n.A\n  m M\n");
        assert_eq!((all.root, all.identifier), (None, None));
    }
}

#[test]
fn an_error_names_the_file_that_has_the_mistake() {
    let folder = folder_with(&[
        ("main.fbs", "include 'bad.fbs';\ntable Fine {}"),
        ("bad.fbs", "table T {\n  x: Lost;\n}"),
        ("uses_data.fbs", "include 'data.fbs';"),
        ("data.fbs", "\0\0"),
    ]);
    let path = |name| folder.path().join(name);
    let expected = format!("{}:2:6: the type Lost is not declared", path("bad.fbs").display());
    assert_eq!(read_path(&path("main.fbs"), &[]).unwrap_err().to_string(), expected);
    let error = read_path(&path("uses_data.fbs"), &[]).unwrap_err();
    assert_eq!((error.file(), error.offset()), (Some(&*path("data.fbs")), None));
}

#[test]
fn a_missing_include_names_the_folders_that_were_tried() {
    let folder = folder_with(&[("main.fbs", "\ninclude 'lost.fbs';")]);
    let (top, extra) = (folder.path(), folder.path().join("extra"));
    let tried = format!("\"lost.fbs\" is not in {} or {};", top.display(), extra.display());
    let error = read_path(&top.join("main.fbs"), &[extra]).unwrap_err();
    assert_says(&error, "main.fbs:2:9: ");
    assert_says(&error, &tried);
    assert_says(&error, "include= (--include) adds folders");
    assert_says(&read_bytes(b"include 'lost.fbs';", &[]).unwrap_err(), "no folder to look in");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_being_opened() {
    let folder = folder_with(&[("main.fbs", "include 'pipe.fbs';")]);
    let made = std::process::Command::new("mkfifo").arg(folder.path().join("pipe.fbs")).status();
    assert!(made.unwrap().success());
    let error = read_path(&folder.path().join("main.fbs"), &[]).unwrap_err();
    assert_says(&error, "main.fbs:1:9: the include \"pipe.fbs\" is a folder, pipe or device");
}

#[test]
fn includes_are_limited_in_depth_number_and_size() {
    let folder = folder_with(&[("0.fbs", "table T {}")]);
    let path = |number: usize| folder.path().join(format!("{number}.fbs"));
    for number in 0..=MAX_INCLUDE_DEPTH {
        fs::write(path(number + 1), format!("include '{number}.fbs';")).unwrap();
    }
    read_path(&path(MAX_INCLUDE_DEPTH), &[]).unwrap();
    assert_says(&read_path(&path(MAX_INCLUDE_DEPTH + 1), &[]).unwrap_err(), "100 deep");

    let include = [folder.path().to_owned()];
    let read = |count| read_bytes("include '0.fbs';".repeat(count).as_bytes(), &include);
    read(MAX_INCLUDES).unwrap();
    assert_says(&read(MAX_INCLUDES + 1).unwrap_err(), "10000 includes");

    fs::File::create(path(0)).unwrap().set_len(MAX_TEXT_BYTES as u64).unwrap();
    assert_says(&read(1).unwrap_err(), "line 1, column 9: a schema may have at most 64 MiB");
}
