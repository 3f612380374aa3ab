//! Tests of reading each checkpoint format.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::json;
use tempfile::tempdir;
use ttflat_cache::{ArrayReader, Checkpoint, Undecoded, parse_index};
use ttflat_support::ErrorKind;
use zip::CompressionMethod;

use crate::{bytes_of, read_floats};

/// Builds a safetensors file. Each tuple gives one tensor's name, type, shape and data.
fn safetensors(tensors: &[(&str, &str, &[usize], &[u8])]) -> Vec<u8> {
    let mut header = json!({});
    let mut data = Vec::new();
    for &(name, dtype, shape, bytes) in tensors {
        let offsets = [data.len(), data.len() + bytes.len()];
        header[name] = json!({"dtype": dtype, "shape": shape, "data_offsets": offsets});
        data.extend(bytes);
    }
    let header = header.to_string().into_bytes();
    [(header.len() as u64).to_le_bytes().to_vec(), header, data].concat()
}

fn scalar(name: &str, value: f32) -> Vec<u8> {
    safetensors(&[(name, "F32", &[1], &value.to_le_bytes())])
}

/// Builds a `.npy` file of `[[1, 2, 3], [4, 5, 6]]`, as big-endian int16 in Fortran order.
fn npy() -> Vec<u8> {
    let header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n";
    let data = [1_i16, 4, 2, 5, 3, 6].map(i16::to_be_bytes).concat();
    [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &data].concat()
}

#[test]
fn numpy_arrays_are_read_in_row_major_order_from_files_and_archives() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("plain.npy"), npy()).unwrap();
    let mut archive = zip::ZipWriter::new(fs::File::create(folder.path().join("a.npz")).unwrap());
    for (name, method) in
        [("stored.npy", CompressionMethod::Stored), ("deflated.npy", CompressionMethod::Deflated)]
    {
        let options = zip::write::SimpleFileOptions::default().compression_method(method);
        archive.start_file(name, options).unwrap();
        archive.write_all(&npy()).unwrap();
    }
    archive.finish().unwrap();

    let checkpoint = Checkpoint::open(&folder).unwrap();
    for name in ["plain", "stored", "deflated"] {
        assert_eq!(read_floats(&checkpoint.tensors[name]), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    }
}

#[test]
fn an_index_chooses_the_files_and_a_second_copy_is_a_note() {
    let folder = tempdir().unwrap();
    let index = json!({"weight_map": {"a": "one.safetensors", "b": "two.safetensors"}});
    for (name, bytes) in [
        ("one.safetensors", scalar("a", 1.0)),
        ("two.safetensors", scalar("b", 2.0)),
        ("consolidated.safetensors", scalar("a", 3.0)),
        ("model.safetensors.index.json", index.to_string().into_bytes()),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let checkpoint = Checkpoint::open(&folder).unwrap();
    assert_eq!(Vec::from_iter(checkpoint.tensors.values().flat_map(read_floats)), [1.0, 2.0]);
    assert_eq!(Vec::from_iter(checkpoint.notes.iter().map(|note| note.rule)), ["left-out"]);
}

#[test]
fn an_index_cannot_name_a_file_outside_its_folder() {
    let error = parse_index(br#"{"weight_map": {"a": "../a.safetensors"}}"#).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Format), "{error}");
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    for whole in [npy(), scalar("a", 1.0)] {
        assert!(Checkpoint::parse(&whole, Path::new("a")).is_ok());
        for length in 0..whole.len() {
            assert!(Checkpoint::parse(&whole[..length], Path::new("a")).is_err(), "{length}");
        }
    }
}

#[test]
fn fp8_weights_are_multiplied_by_their_scales() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("model.safetensors");
    // These codes are 1, 2, -1 and 0.5.
    let weight = ("w.weight", "F8_E4M3", &[2, 2][..], &[0x38, 0x40, 0xB8, 0x30][..]);
    let scales = bytes_of(&[10.0, 100.0]);
    fs::write(&path, safetensors(&[weight, ("w.weight_scale", "F32", &[2, 1], &scales)])).unwrap();
    let checkpoint = Checkpoint::open(&path).unwrap();
    assert_eq!(checkpoint.tensors.len(), 1);
    assert_eq!(read_floats(&checkpoint.tensors["w.weight"]), [10.0, 20.0, -100.0, 50.0]);
}

#[test]
fn codes_that_cannot_be_decoded_are_refused_unless_they_are_kept() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("model.safetensors");
    fs::write(&path, safetensors(&[("w.qweight", "I32", &[1, 1], &[0; 4])])).unwrap();
    assert!(Checkpoint::open(&path).unwrap_err().message().contains("GPTQ or AWQ"));
    assert_eq!(Checkpoint::open_with(&path, None, Undecoded::Keep).unwrap().tensors.len(), 1);
}

#[test]
fn a_file_that_changed_after_it_was_listed_is_not_read() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("model.safetensors");
    fs::write(&path, scalar("a", 1.0)).unwrap();
    let checkpoint = Checkpoint::open(&path).unwrap();
    fs::write(&path, scalar("longer", 2.0)).unwrap();
    let error = ArrayReader::open(&checkpoint.tensors["a"]).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Changed), "{error}");
}
