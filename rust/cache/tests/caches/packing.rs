//! Tests of packing, resuming and cancelling, and of the manifests that these leave behind.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::tempdir;
use ttflat_cache::{
    ArrayReader, FolderState, Job, MANIFEST, Manifest, PackRun, Recipe, Stale, Status,
    pack_checkpoint,
};
use ttflat_support::cancel::{self, Token};
use ttflat_support::{ErrorKind, error};

use crate::{broken_rules, contents, flip_last_bit, floats, model, recipe, stored, tensors_with};

fn open_run(folder: &Path, transformed: bool) -> PackRun {
    let mut run = PackRun::new(&model(0), folder, &Recipe::default(), transformed).unwrap();
    run.open(&model(0), Stale::Refuse).unwrap();
    run
}

fn state_of(folder: &Path) -> FolderState {
    Manifest::load(folder).unwrap().unwrap().state
}

#[test]
fn stored_manifests_are_written_back_byte_for_byte() {
    for name in ["manifest-1.json", "manifest-of-recipe-2.json"] {
        let text = stored(name);
        let manifest = Manifest::parse(text.as_bytes(), b"").unwrap();
        assert_eq!(serde_json::to_string_pretty(&manifest).unwrap(), text.trim_end());
    }
}

#[test]
fn a_manifest_spells_its_state_as_two_flags() {
    for (flags, state) in [
        (r#""complete": true"#, FolderState::Complete),
        (r#""complete": false"#, FolderState::Unfinished),
        (r#""complete": false, "converting": true"#, FolderState::Converting),
    ] {
        let text = format!(r#"{{"version": 1, {flags}, "files": {{}}}}"#);
        let manifest = Manifest::parse(text.as_bytes(), b"").unwrap();
        assert_eq!(manifest.state, state);
        assert_eq!(serde_json::to_value(manifest).unwrap(), text.parse::<Value>().unwrap());
    }
}

#[test]
fn a_damaged_manifest_is_told_from_a_later_one() {
    let kind_of =
        |text: &str| format!("{:?}", Manifest::parse(text.as_bytes(), b"").unwrap_err().kind());
    assert_eq!(kind_of(r#"{"version": 2}"#), "Value");
    assert_eq!(kind_of(r#"{"version": 1, "files": {}}"#), "Format");
    assert_eq!(kind_of(&stored("manifest-1.json").replace("\"embed.head", "\"../head")), "Format");
}

#[test]
fn a_second_run_packs_only_what_is_missing_or_damaged() {
    let folder = tempdir().unwrap();
    let pack = || pack_checkpoint(&model(0), &folder, &Recipe::default()).unwrap();
    let first = pack();
    assert_eq!(tensors_with(Status::Packed, &first), ["down", "norm", "up"]);
    let before = contents(folder.path());
    assert!(tensors_with(Status::Packed, &pack()).is_empty());

    fs::remove_file(folder.path().join(&first.files[0].file)).unwrap();
    flip_last_bit(&folder.path().join(&first.files[2].file));
    assert_eq!(broken_rules(folder.path(), None), ["checksum", "missing"]);
    assert_eq!(tensors_with(Status::Packed, &pack()), ["down", "up"]);
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn a_run_that_is_dropped_resumes_from_its_journal() {
    let folder = tempdir().unwrap();
    let mut run = open_run(folder.path(), false);
    let job = run.jobs()[0].clone();
    run.record(job.run(run.target(), None).unwrap()).unwrap();
    drop(run);
    assert_eq!(state_of(folder.path()), FolderState::Unfinished);
    assert_eq!(broken_rules(folder.path(), None), ["unfinished"]);

    let report = pack_checkpoint(&model(0), &folder, &Recipe::default()).unwrap();
    assert_eq!(tensors_with(Status::Kept, &report), [&job.tensor]);
    assert_eq!(state_of(folder.path()), FolderState::Complete);
}

#[test]
fn a_folder_takes_one_run_at_a_time_and_no_job_of_an_ended_run() {
    let folder = tempdir().unwrap();
    let run = open_run(folder.path(), false);
    let error = pack_checkpoint(&model(0), &folder, &Recipe::default()).unwrap_err();
    assert!(error.message().contains("another ttflat run"), "{error}");

    let late: Job = run.jobs()[0].clone();
    drop(run);
    let before = contents(folder.path());
    let error = late.run(Some(folder.path()), None).unwrap_err();
    assert!(error.message().contains("run has ended"), "{error}");
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn a_token_stops_jobs_that_are_under_way_and_leaves_no_tensor_file() {
    let folder = tempdir().unwrap();
    let mut run = open_run(folder.path(), true);
    let token = Token::new();
    let cancel_and_wait = |_: &str, values| {
        token.cancel();
        while cancel::check().is_ok() {
            std::thread::yield_now();
        }
        Ok(values)
    };
    let error = token.run(|| run.execute(Some(&cancel_and_wait), |_, _| Ok(()))).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Interrupted));
    drop(run);
    assert_eq!(
        Vec::from_iter(contents(folder.path()).keys()),
        [".ttflat-journal", MANIFEST].map(Path::new)
    );
}

#[test]
fn an_error_of_progress_is_returned_and_ends_the_calls() {
    let folder = tempdir().unwrap();
    let mut calls = 0;
    let result = open_run(folder.path(), false).execute(None, |_, _| {
        calls += 1;
        Err(error!(Value, "enough"))
    });
    assert_eq!((result.unwrap_err().message(), calls), ("enough", 1));
}

#[test]
fn a_transform_supplies_the_values_and_progress_reaches_the_total() {
    let folder = tempdir().unwrap();
    let mut run = open_run(folder.path(), true);
    let mut last = (0, 0);
    let replace = |_: &str, _| ArrayReader::open(&floats(&[2, 3], 0));
    run.execute(Some(&replace), |done, total| {
        last = (done, total);
        Ok(())
    })
    .unwrap();
    let total = 4 * (32 * 64 + 64 + 64 * 32);
    assert_eq!(last, (total, total));
    for file in run.finish().unwrap().files {
        assert_eq!(file.record.settings.shape, [2, 3]);
        assert!(file.record.source.transformed && file.record.input_digest.is_some());
    }
}

#[test]
fn files_of_other_weights_are_refused_or_removed() {
    let folder = tempdir().unwrap();
    pack_checkpoint(&model(0), &folder, &recipe("dtype = 'bfloat16'")).unwrap();
    let before = contents(folder.path());
    let error = pack_checkpoint(&model(1), &folder, &Recipe::default()).unwrap_err();
    assert!(error.message().contains("stale files"), "{error}");
    assert_eq!(contents(folder.path()), before);

    let mut run = PackRun::new(&model(1), &folder, &Recipe::default(), false).unwrap();
    run.open(&model(1), Stale::Remove).unwrap();
    run.execute(None, |_, _| Ok(())).unwrap();
    run.finish().unwrap();
    assert!(broken_rules(folder.path(), Some(&model(1))).is_empty());
}
