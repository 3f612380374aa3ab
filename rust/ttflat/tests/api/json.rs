//! Conversion to and from JSON, checked with serde_json and flatc's readers.

use serde_json::json;
use ttflat::generated::{common, flatbuffers, ttnn};
use ttflat::json::{self, JsonOptions};
use ttflat::{ErrorKind, Kind, Result, Revision};

use crate::samples::{PROGRAM, build, open, refusal};

fn print(bytes: &[u8], options: JsonOptions) -> Result<Vec<u8>> {
    json::to_vec(open(bytes)?.root()?, options)
}

#[test]
fn flatcs_readers_find_what_the_text_says() -> Result<()> {
    let bytes = build(PROGRAM)?;
    let root = flatbuffers::size_prefixed_root::<ttnn::TTNNBinary>(&bytes).unwrap();
    assert_eq!(root.schema_hash(), Revision::newest().schema_hash(Kind::Ttnn));
    let program = root.programs().unwrap().get(0);
    assert_eq!(program.name(), Some("mélange"));

    let operations = program.operations().unwrap();
    let repeat = operations.get(0).type__as_repeat_interleave_op().unwrap();
    assert_eq!((repeat.repeats(), repeat.dim()), (3, -1));
    assert_eq!(repeat.memory_config().unwrap().buffer_type(), common::BufferType::L1);
    let quantize = operations.get(1).type__as_eltwise_quantization_op().unwrap();
    assert_eq!(quantize.axis(), Some(0));
    Ok(())
}

#[test]
fn what_is_printed_is_ascii_json_that_builds_the_same_file() -> Result<()> {
    let bytes = build(PROGRAM)?;
    for indent in [Some(2), None] {
        let options = JsonOptions { indent, ..JsonOptions::default() };
        let text = print(&bytes, options)?;
        assert!(text.is_ascii());
        let tree: serde_json::Value = serde_json::from_slice(&text).unwrap();
        assert_eq!(tree["programs"][0]["name"], "mélange");
        assert_eq!(tree["programs"][0]["inputs"][0]["desc"]["shape"], json!([4, 8]));
        assert_eq!(print(&json::build(&text, None, None)?, options)?, text);
    }
    Ok(())
}

#[test]
fn floats_keep_their_bits() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let random = std::iter::repeat_with(|| f32::from_bits(rng.u32(..))).filter(|x| x.is_finite());
    for value in random.take(200).chain([f32::MAX, f32::MIN_POSITIVE, 1e-45, f32::INFINITY]) {
        let operation = format!(r#"{{type_type: PadOp, type: {{value: {value:?}}}}}"#);
        let bytes = build(&format!("{{programs: [{{operations: [{operation}]}}]}}"))?;
        let again = json::build(&print(&bytes, JsonOptions::default())?, None, None)?;
        let root = flatbuffers::size_prefixed_root::<ttnn::TTNNBinary>(&again).unwrap();
        let operation = root.programs().unwrap().get(0).operations().unwrap().get(0);
        assert_eq!(operation.type__as_pad_op().unwrap().value().to_bits(), value.to_bits());
    }
    Ok(())
}

#[test]
fn a_wrong_value_is_named_by_its_path_and_line() {
    let error = refusal(build(&PROGRAM.replace("\"repeats\": 3", "\"repeats\": -3")), "line 8");
    assert!(matches!(error.kind(), ErrorKind::Format));
    assert_eq!(error.path(), "TTNNBinary.programs[0].operations[0].type.repeats");
    refusal(build(&PROGRAM.replace("\"L1\"", "\"L2\"")), "expected a member of BufferType");
    refusal(build(&PROGRAM.replace("\"dim\"", "\"dmi\"")), "has no field \"dmi\"");
}

#[test]
fn a_text_that_is_cut_anywhere_is_an_error() {
    for end in 0..PROGRAM.len() {
        assert!(build(&PROGRAM[..end]).is_err(), "{}", &PROGRAM[..end]);
    }
}

#[test]
fn a_file_is_named_in_its_error() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("model.json");
    std::fs::write(&path, "{programs: 1}")?;
    let target = ttflat::batch::MessageType::new(Kind::Ttnn.root(), Some(Revision::newest()))?;
    let error =
        refusal(json::build_message(json::Source::File(&path), &target), "expected a vector");
    assert_eq!(error.file(), Some(&*path));
    Ok(())
}
