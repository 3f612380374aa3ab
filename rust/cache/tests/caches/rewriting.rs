//! Tests of auditing, comparing, converting and unpacking a cache.

use std::fs;

use tempfile::{TempDir, tempdir};
use ttflat_cache::{
    Checkpoint, MANIFEST, ManifestCache, Remesh, audit_with, convert, diff_caches, pack_checkpoint,
    summarize_cache, unpack,
};
use ttflat_kernels::Element;
use ttflat_support::ErrorKind;

use crate::{broken_rules, contents, flip_last_bit, model, read_floats, recipe};

const UP: &str = "up_dtype_BFLOAT8_B_layout_TILE.tensorbin";

fn cache(seed: usize, settings: &str) -> TempDir {
    let folder = tempdir().unwrap();
    pack_checkpoint(&model(seed), &folder, &recipe(settings)).unwrap();
    folder
}

/// A cache whose matrices are split by rows over `devices` devices.
fn split_cache(devices: usize) -> TempDir {
    cache(0, &format!("mesh = [1, {devices}]\nshard_dims = 0"))
}

#[test]
fn an_audit_tells_the_checkpoint_from_another_with_or_without_a_manifest() {
    let cache = cache(0, "transpose = true");
    for _ in 0..2 {
        assert!(broken_rules(cache.path(), Some(&model(0))).is_empty());
        assert_eq!(broken_rules(cache.path(), Some(&model(1))), ["against"; 3]);
        fs::remove_file(cache.path().join(MANIFEST)).ok();
    }
}

#[test]
fn a_subfolder_is_audited_against_the_manifest_above_it() {
    let cache = cache(0, "rule = { match = '*', name = 'a/b/{name}' }");
    flip_last_bit(&cache.path().join("a/b").join(UP));
    assert_eq!(broken_rules(&cache.path().join("a"), None), ["checksum"]);
}

#[test]
fn a_shared_manifest_is_read_again_after_it_changes() {
    let cache = cache(0, "");
    let manifests = ManifestCache::new();
    for seed in [0, 1] {
        pack_checkpoint(&model(seed), &cache, &recipe("")).unwrap();
        assert_eq!(audit_with(&cache.path().join(UP), None, &manifests).unwrap(), []);
    }
}

#[test]
fn a_summary_and_a_diff_count_the_files() {
    let ours = cache(0, "");
    let summary = summarize_cache(&ours).unwrap();
    assert_eq!((summary.files, summary.listed, summary.groups.len()), (3, 3, 2));

    let diff = diff_caches(&ours, cache(0, "dtype = 'bfloat4_b'\nskip = 'down'")).unwrap();
    let [down, up] = &diff.differences[..] else { panic!("{diff:?}") };
    assert_eq!((diff.same, &down.b), (1, &None));
    assert_eq!(
        Vec::from_iter(up.fields.iter().map(|field| field.path)),
        ["name", "dtype", "values"]
    );
}

#[test]
fn a_conversion_gives_the_files_of_packing_for_that_mesh() {
    let (cache, copy) = (split_cache(2), tempdir().unwrap());
    for output in [copy.path(), cache.path()] {
        assert_eq!(convert(&cache, output, Some(&Remesh::new(vec![1, 4]))).unwrap(), 3);
        assert_eq!(diff_caches(output, split_cache(4)).unwrap().same, 3);
        assert!(broken_rules(output, Some(&model(0))).is_empty());
    }
}

#[test]
fn a_conversion_resumes_from_a_half_converted_folder_but_not_from_an_unfinished_one() {
    let cache = split_cache(2);
    let journal = cache.path().join(".ttflat-journal");
    fs::remove_file(cache.path().join(MANIFEST)).unwrap();

    fs::write(&journal, "").unwrap();
    assert_eq!(broken_rules(cache.path(), None), ["unfinished"]);
    assert!(convert(&cache, &cache, None).is_err());

    fs::write(&journal, "{\"version\": 1, \"converting\": true}\n").unwrap();
    assert_eq!(broken_rules(cache.path(), None), ["half-converted"]);
    convert(&cache, &cache, None).unwrap();
    assert_eq!(contents(cache.path()).len(), 3);
}

#[test]
fn a_conversion_refuses_damage_before_it_writes() {
    let cache = split_cache(2);
    flip_last_bit(&cache.path().join(UP));
    let before = contents(cache.path());
    let error = convert(&cache, &cache, Some(&Remesh::new(vec![1, 4]))).unwrap_err();
    assert!(error.message().contains("checksum"), "{error}");
    assert_eq!(contents(cache.path()), before);
}

#[test]
fn a_conversion_does_not_mix_its_files_with_other_weights() {
    let error = convert(cache(1, "skip = 'up'"), cache(0, ""), None).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Overwrite), "{error}");
}

#[test]
fn unpacking_restores_names_shapes_and_values() {
    let settings = "dtype = 'float32'\ntranspose = true\nrank = 4\nmesh = [1, 2]\nshard_dims = -1";
    let cache = cache(0, &format!("{settings}\nrule = {{ match = '*', name = 'x.{{name}}' }}"));
    let output = cache.path().join("back.safetensors");
    assert_eq!(unpack(&cache, &output, Element::F32).unwrap(), 3);
    let back = Checkpoint::open(output).unwrap();
    for (name, entry) in model(0).tensors {
        assert_eq!(back.tensors[&name].header, entry.header);
        assert_eq!(read_floats(&back.tensors[&name]), read_floats(&entry));
    }
}
