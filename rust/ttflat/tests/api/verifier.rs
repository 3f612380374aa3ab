//! Tests the verifier on files that are damaged in known and in random ways.

use ttflat::generated::flatbuffers::{self, InvalidFlatbuffer};
use ttflat::generated::ttnn;
use ttflat::json::{self, JsonOptions};
use ttflat::{Binary, ErrorKind, OpenOptions, Result, Revision};

use crate::samples::{PROGRAM, build, open, refusal};

fn position_of(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|window| window == part).unwrap()
}

#[test]
fn a_file_that_is_cut_or_too_long_is_refused() -> Result<()> {
    let bytes = build(PROGRAM)?;
    for end in 0..bytes.len() {
        assert!(matches!(open(&bytes[..end]).unwrap_err().kind(), ErrorKind::Format));
    }
    let error = refusal(open(&[&bytes[..], &[0; 8]].concat()), "too long");
    assert_eq!(error.offset(), Some(bytes.len()));
    Ok(())
}

#[test]
fn bad_text_is_found_by_verifying_or_else_by_reading() -> Result<()> {
    let mut bytes = build(PROGRAM)?;
    let accent = position_of(&bytes, "élange".as_bytes());
    bytes[accent] = 0xFF;
    assert_eq!(refusal(open(&bytes), "UTF-8").path(), "TTNNBinary.programs[0].name");

    let binary = Binary::from_bytes(bytes, OpenOptions { verify: false, revision: None })?;
    let program = binary.root()?.tables("programs")?[0];
    assert_eq!(program.tables("operations")?.len(), 2);
    refusal(program.text("name"), "UTF-8");
    Ok(())
}

#[test]
fn an_unknown_union_tag_is_refused_although_flatc_lets_it_pass() -> Result<()> {
    let mut bytes = build(PROGRAM)?;
    let binary = open(&bytes)?;
    let operation = binary.root()?.tables("programs")?[0].tables("operations")?[0];
    let tag = operation.locate(operation.def().field("type_type").unwrap().slot).unwrap();
    bytes[tag] = 255;
    assert!(flatbuffers::size_prefixed_root::<ttnn::TTNNBinary>(&bytes).is_ok());
    assert_eq!(refusal(open(&bytes), "255").offset(), Some(tag));
    Ok(())
}

#[test]
fn what_passes_passes_flatcs_verifier_and_nothing_panics() -> Result<()> {
    let original = build(PROGRAM)?;
    let revision = Some(Revision::newest());
    let mut rng = fastrand::Rng::with_seed(7);
    let mut passed = 0;
    for round in 0..3000 {
        let mut bytes = original.clone();
        for _ in 0..rng.usize(1..4) {
            bytes[rng.usize(12..original.len())] ^= 1 << rng.u8(..8);
        }
        let open = |verify| Binary::from_bytes(bytes.clone(), OpenOptions { revision, verify });
        if let Ok(unverified) = open(false) {
            let _may_fail = json::to_vec(unverified.root()?, JsonOptions::default());
        }
        if open(true).is_ok() {
            passed += 1;
            match flatbuffers::size_prefixed_root::<ttnn::TTNNBinary>(&bytes) {
                // flatc rejects a union without its tag or value. ttflat reads it as absent.
                Ok(_) | Err(InvalidFlatbuffer::InconsistentUnion { .. }) => {}
                Err(cause) => panic!("round {round}: {cause}"),
            }
        }
    }
    assert!((100..2900).contains(&passed), "{passed} damaged files passed");
    Ok(())
}
