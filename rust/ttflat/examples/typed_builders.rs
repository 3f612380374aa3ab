//! Builds a `.ttnn` file with the generated builders, and reads it back twice: with the generated
//! readers, and by field name.

use std::error::Error;

use ttflat::generated::flatbuffers::{FlatBufferBuilder, WIPOffset};
use ttflat::generated::ttnn;
use ttflat::{Binary, Kind, OpenOptions, Revision};

type Builder = FlatBufferBuilder<'static>;

fn tensor(fbb: &mut Builder, global_id: u32, shape: &[i32]) -> WIPOffset<ttnn::TensorRef<'static>> {
    let shape = Some(fbb.create_vector(shape));
    let desc = ttnn::TensorDesc::create(fbb, &ttnn::TensorDescArgs { shape, ..Default::default() });
    ttnn::TensorRef::create(fbb, &ttnn::TensorRefArgs { global_id, desc: Some(desc) })
}

fn build() -> Vec<u8> {
    let fbb = &mut Builder::new();
    let (input, out) = (tensor(fbb, 1, &[4, 8]), tensor(fbb, 2, &[4, 24]));
    let mut repeat = ttnn::RepeatInterleaveOpBuilder::new(fbb);
    repeat.add_input(input);
    repeat.add_out(out);
    repeat.add_repeats(3);
    repeat.add_dim(1);
    let operation = ttnn::OperationArgs {
        type_type: ttnn::OpType::RepeatInterleaveOp,
        type_: Some(repeat.finish().as_union_value()),
        ..Default::default()
    };
    let operation = ttnn::Operation::create(fbb, &operation);
    let program = ttnn::ProgramArgs {
        name: Some(fbb.create_string("main")),
        inputs: Some(fbb.create_vector(&[input])),
        outputs: Some(fbb.create_vector(&[out])),
        operations: Some(fbb.create_vector(&[operation])),
        ..Default::default()
    };
    let program = ttnn::Program::create(fbb, &program);
    // The hash is what tells a reader the revision.
    let hash = Revision::newest().schema_hash(Kind::Ttnn);
    let root = ttnn::TTNNBinaryArgs {
        schema_hash: hash.map(|hash| fbb.create_string(hash)),
        programs: Some(fbb.create_vector(&[program])),
        ..Default::default()
    };
    let root = ttnn::TTNNBinary::create(fbb, &root);
    fbb.finish_size_prefixed(root, Some("TTNN"));
    fbb.finished_data().to_vec()
}

fn main() -> Result<(), Box<dyn Error>> {
    let binary = Binary::from_bytes(build(), OpenOptions::default())?;

    // The generated readers work only for the newest revision.
    let root = binary.root_as::<ttnn::TTNNBinary>()?;
    let typed = root.programs().and_then(|programs| programs.get(0).operations());
    let typed = typed.and_then(|operations| operations.get(0).type__as_repeat_interleave_op());
    assert_eq!(typed.map(|repeat| repeat.repeats()), Some(3));

    // Reading by field name works for any revision.
    let operation = binary.root()?.tables("programs")?[0].tables("operations")?[0];
    let out = operation.child(&["type", "out", "desc"])?.ok_or("the operation has no result")?;
    assert_eq!(out.ints("shape")?, [4, 24]);
    println!("{} bytes of revision {}: {typed:#?}", binary.bytes().len(), binary.revision());
    Ok(())
}

#[test]
fn runs() -> Result<(), Box<dyn Error>> {
    main()
}
