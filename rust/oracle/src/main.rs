//! An independent reader and writer, which the Python tests compare with ttflat. This program uses
//! only the Rust that flatc generates, and no other code of ttflat's.
//!
//! `oracle write NAME` prints a sample message of the table NAME, with every field set.
//! `oracle read NAME` verifies standard input as that table, and prints what the generated reader
//! sees. `oracle time` prints the shortest time, in seconds, that the generated verifier takes on a
//! `.ttnn`.

mod samples;

use std::error::Error;
use std::fmt::Debug;
use std::hint::black_box;
use std::io::{Read, Write};
use std::time::Instant;

use flatbuffers::{Follow, Verifiable, VerifierOptions};
use ttflat_generated::{common, metal, r0ee309b33b, r4b6791a342, r5d11b85987, shim, ttnn};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn describe<'a, T>(bytes: &'a [u8]) -> Result<String>
where
    T: Follow<'a, Inner: Debug> + Verifiable + 'a,
{
    Ok(format!("{:?}", flatbuffers::size_prefixed_root::<T>(bytes)?))
}

/// Describes the arguments of a `GenericOp`. They are a vector of unions, which needs the shim.
fn describe_arguments(bytes: &[u8]) -> Result<String> {
    let op = flatbuffers::size_prefixed_root::<ttnn::GenericOp>(bytes)?;
    let (tags, values) =
        op.additional_args_type().zip(op.additional_args()).ok_or("no arguments")?;
    let describe = |(tag, value): (u8, ttnn::AnyArgRef)| {
        Ok(match ttnn::ArgRef(tag) {
            ttnn::ArgRef::TensorRef => {
                format!("{:?}", shim::member::<ttnn::TensorRef>(value._tab)?)
            }
            _ => format!("{:?}", shim::member::<ttnn::GlobalSemaphoreRef>(value._tab)?),
        })
    };
    Ok(tags.iter().zip(values).map(describe).collect::<Result<Vec<_>>>()?.join("\n"))
}

fn read(name: &str, bytes: &[u8]) -> Result<String> {
    match name {
        "MemoryDesc" => describe::<r4b6791a342::ttnn::MemoryDesc>(bytes),
        "EmptyOp" => describe::<r5d11b85987::ttnn::EmptyOp>(bytes),
        "Program" => describe::<r0ee309b33b::metal::Program>(bytes),
        "RepeatInterleaveOp" => describe::<ttnn::RepeatInterleaveOp>(bytes),
        "Quantize" | "Requantize" => describe::<ttnn::EltwiseQuantizationOp>(bytes),
        "GenericOp" => describe_arguments(bytes),
        "ttnn" => describe::<ttnn::TTNNBinary>(bytes),
        "ttm" => describe::<metal::TTMetalBinary>(bytes),
        "ttsys" => describe::<common::SystemDescRoot>(bytes),
        _ => Err(format!("no table {name}").into()),
    }
}

fn time_verifier(bytes: &[u8]) -> Result<f64> {
    let options = VerifierOptions { max_tables: usize::MAX, ..VerifierOptions::default() };
    let (mut best, began) = (f64::INFINITY, Instant::now());
    while began.elapsed().as_millis() < 400 {
        let start = Instant::now();
        flatbuffers::size_prefixed_root_with_opts::<ttnn::TTNNBinary>(&options, black_box(bytes))?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok(best)
}

fn input() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let output = match &arguments[..] {
        [verb, name] if verb == "write" => samples::write(name).ok_or("no such sample")?,
        [verb, name] if verb == "read" => read(name, &input()?)?.into_bytes(),
        [verb] if verb == "time" => time_verifier(&input()?)?.to_string().into_bytes(),
        _ => return Err("usage: oracle (write | read) NAME, or oracle time".into()),
    };
    Ok(std::io::stdout().write_all(&output)?)
}
