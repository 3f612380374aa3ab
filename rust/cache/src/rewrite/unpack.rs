//! Unpacks a cache to a safetensors file.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use safetensors::tensor::{Metadata, TensorInfo};
use ttflat_kernels::Element;
use ttflat_support::sniff::Content;
use ttflat_support::warnings::warn;
use ttflat_support::{Result, cancel, error, files, quoted};

use crate::array::{ArrayHeader, Grid, Region, grow_to, in_order};
use crate::checkpoint::open::SAFETENSORS_TYPES;
use crate::checkpoint::reader::{dense_array, storage_layout};
use crate::folder::scan::{CacheFile, CacheScan};
use crate::report::first_few;
use crate::tiles::{TensorFile, exact_element};

/// The key that a safetensors header reserves for metadata.
const RESERVED: &str = "__metadata__";

/// Decides which file supplies each tensor name in the output. If several files hold the same
/// tensor, the names of the redundant files are added to `left_out`.
fn choose<'a>(
    items: &'a [CacheFile],
    left_out: &mut Vec<String>,
) -> Result<BTreeMap<&'a str, &'a CacheFile>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        groups.entry(item.tensor()).or_default().push(item);
    }
    // A "copy" is a file that holds a checkpoint's tensor with no transform or rearrangement.
    let is_copy = |item: &CacheFile| match (&item.record, &item.steps) {
        (Some(_), Some(steps)) => steps.keeps_order(),
        (Some(record), None) => !record.source.transformed,
        (None, _) => false,
    };
    let lost = |item: &CacheFile| {
        item.record.as_ref().and_then(|record| record.error).map_or(1.0, |loss| loss.relative_rms)
    };
    let mut chosen = BTreeMap::new();
    for (tensor, mut group) in groups {
        // Among several copies, prefer those from the last run, and then the copy with the smallest
        // rounding error.
        group.sort_by(|a, b| b.is_current().cmp(&a.is_current()).then(lost(a).total_cmp(&lost(b))));
        let is_one_cache = group.iter().all(|item| item.cache == group[0].cache);
        let best =
            group.iter().position(|item| group.len() == 1 || (is_one_cache && is_copy(item)));
        for (index, &item) in group.iter().enumerate() {
            if best.is_some_and(|best| best != index) && is_copy(item) {
                left_out.push(item.name.clone());
                continue;
            }
            let name = if best == Some(index) { tensor } else { item.bare_name() };
            if chosen.insert(name, item).is_some() || name == RESERVED {
                let error =
                    error!(Value, "the name {} is taken; unpack one cache at a time", quoted(name));
                return Err(error.in_file(&*item.path));
            }
        }
    }
    Ok(chosen)
}

/// Returns the header of the array that a file unpacks to, and whether unpacking must undo a
/// transposition.
fn output_header(item: &CacheFile, floats: Element) -> Result<(ArrayHeader, bool)> {
    let packed = TensorFile::open(&item.path)?;
    let (whole, stored) = (packed.tiling()?.chunking.whole, exact_element(packed.tensor.spec()));
    let element = if stored.is_float() { floats } else { stored };
    let Some(record) = &item.record else {
        return Ok((ArrayHeader::new(element, packed.tensor.shape()?), false));
    };
    let (header, transposed) =
        (ArrayHeader::new(element, &record.source.header.shape), record.settings.transpose);
    match storage_layout(&header, transposed, whole.len())?.0 == whole {
        true => Ok((header, transposed)),
        false => {
            Err(error!(Format, "its shape is not the one in the manifest").in_file(&*item.path))
        }
    }
}

/// Writes the tensors in and below `path` to the safetensors file `output`. Returns their number.
///
/// Float tensors are written as `floats`, which is float32 or bfloat16. Names, shapes and
/// transpositions are restored where a manifest records them.
pub fn unpack(path: impl AsRef<Path>, output: impl AsRef<Path>, floats: Element) -> Result<usize> {
    let path = path.as_ref();
    let output = output.as_ref();
    if !matches!(floats, Element::F32 | Element::Bf16) {
        return Err(error!(Value, "expected float32 or bfloat16, found {}", floats.name()));
    }
    let items = CacheScan::sound_files(path, None)?.items;
    files::check_output(output, Content::Safetensors, items.iter().map(|item| &item.path))?;
    let mut left_out = Vec::new();
    let mut tensors = Vec::new();
    for (name, item) in choose(&items, &mut left_out)? {
        let (header, transposed) = output_header(item, floats)?;
        tensors.push((header.element()?, name, item, header, transposed));
    }
    // Wide types come first, so that every tensor is aligned.
    tensors.sort_by_key(|tensor| std::cmp::Reverse(tensor.0.size()));
    let (mut infos, mut end) = (Vec::new(), 0_usize);
    for (element, name, _, header, _) in &tensors {
        let dtype = SAFETENSORS_TYPES[*element as usize].0;
        let data_offsets = (end, end.saturating_add(header.size() as usize));
        infos.push((
            name.to_string(),
            TensorInfo { dtype, shape: header.shape.clone(), data_offsets },
        ));
        end = data_offsets.1;
    }
    // The `transformers` library refuses a file whose metadata names no framework. "pt" is PyTorch.
    let metadata = Metadata::new(Some([("format".into(), "pt".into())].into()), infos)
        .map_err(|cause| error!(Value, "safetensors cannot hold these tensors: {cause}"))?;
    let mut json = serde_json::to_vec(&metadata).map_err(std::io::Error::from)?;
    json.resize(json.len().next_multiple_of(8), b' ');

    files::save_file(output, |out| {
        out.write_all(&[&(json.len() as u64).to_le_bytes(), &json[..]].concat())?;
        let mut position = out.stream_position()?;
        for (_, _, item, header, transposed) in &tensors {
            item.verify()?;
            write(&mut TensorFile::open(&item.path)?, header, *transposed, out, position)?;
            position += header.size();
        }
        Ok(())
    })?;
    if !left_out.is_empty() {
        let files = first_few(&left_out, ", ");
        warn(format!("left out further copies of tensors that were written: {files}"))?;
    }
    Ok(tensors.len())
}

fn write(
    packed: &mut TensorFile,
    header: &ArrayHeader,
    transposed: bool,
    out: &mut File,
    position: u64,
) -> Result<()> {
    let (tiling, element) = (packed.tiling()?, header.element()?);
    let grid = storage_layout(header, transposed, tiling.chunking.whole.len())?.1;
    let (mut joined, mut turned) = (Vec::new(), Vec::new());
    for chunk in tiling.chunking.chunks(&grid.order) {
        cancel::check()?;
        let size = ttflat_tensor::element_count(&chunk.shape) * element.size();
        let mut bytes = grow_to(&mut joined, size);
        let within = Grid::dense(&chunk.shape, tiling.grid.order.clone(), element.size());
        for (subchunk, place) in tiling.subchunks(&chunk) {
            let part =
                Region { start: subchunk.start_from(&chunk.start), shape: subchunk.shape.clone() };
            within.scatter(&part, packed.read(&tiling, &subchunk, place, element)?, bytes);
        }
        if transposed {
            let (mut shape, last) = (chunk.shape.clone(), chunk.shape.len() - 1);
            shape.swap(last - 1, last);
            in_order(
                &dense_array(bytes, element, &shape, &grid.order)?,
                element,
                &mut turned,
                false,
            )?;
            bytes = &mut turned[..size];
        }
        for (offset, run) in grid.runs(&chunk) {
            out.seek(SeekFrom::Start(position + offset))?;
            out.write_all(&bytes[run])?;
        }
    }
    Ok(())
}
