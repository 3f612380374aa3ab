//! From a cache back to a safetensors file.

use crate::first_few;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use ttflat_support::{sniff::Content, warnings};

use safetensors::tensor::{Metadata, TensorInfo};
use ttflat_kernels::Element;
use ttflat_support::{Result, error, files, quoted};

use crate::array::grid::{Grid, Region, grow_to};
use crate::checkpoint::open::SAFETENSORS_TYPES;
use crate::checkpoint::reader::{dense_array, staged, view};
use crate::folder::scan::{CacheFile, CacheScan};
use crate::tiles::file::{TensorFile, exact_element};
use crate::{ArrayHeader, Control};

/// The key that a safetensors header keeps for itself.
const RESERVED: &str = "__metadata__";

/// The file for each name in the output. Files that are passed over go to `left_out`.
fn choose<'a>(
    items: &'a [CacheFile],
    left_out: &mut Vec<String>,
) -> Result<BTreeMap<&'a str, &'a CacheFile>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        groups.entry(item.tensor()).or_default().push(item);
    }
    // A file that holds the checkpoint's own values, in their order.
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
        // Of the copies in one cache, the last run's one that lost least stands for the tensor.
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

/// What a file unpacks to, and whether its last two axes are swapped back.
fn form(item: &CacheFile, floats: Element) -> Result<(ArrayHeader, bool)> {
    let packed = TensorFile::open(&item.path)?;
    let (whole, stored) = (packed.tiling()?.chunking.whole, exact_element(packed.tensor.spec()));
    let element = if stored.is_float() { floats } else { stored };
    let Some(record) = &item.record else {
        return Ok((ArrayHeader::new(element, packed.tensor.shape()?), false));
    };
    let (form, transposed) =
        (ArrayHeader::new(element, &record.source.form.shape), record.settings.transpose);
    match view(&form, transposed, whole.len())?.0 == whole {
        true => Ok((form, transposed)),
        false => {
            Err(error!(Format, "its shape is not the one in the manifest").in_file(&*item.path))
        }
    }
}

/// Writes the tensors under `path` to the safetensors file `output`, and says how many.
///
/// Float tensors are written as `floats`, which is float32 or bfloat16. Names, shapes and
/// transpositions are restored where a manifest records them.
pub fn unpack(
    path: impl AsRef<Path>,
    output: impl AsRef<Path>,
    floats: Element,
    control: &Control,
) -> Result<usize> {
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
        let (form, transposed) = form(item, floats)?;
        tensors.push((form.element()?, name, item, form, transposed));
    }
    // Wide types come first, so that every tensor is aligned.
    tensors.sort_by_key(|tensor| std::cmp::Reverse(tensor.0.size()));
    let (mut infos, mut end) = (Vec::new(), 0_usize);
    for (element, name, _, form, _) in &tensors {
        let dtype = SAFETENSORS_TYPES[*element as usize].0;
        let data_offsets = (end, end.saturating_add(form.size() as usize));
        infos.push((
            name.to_string(),
            TensorInfo { dtype, shape: form.shape.clone(), data_offsets },
        ));
        end = data_offsets.1;
    }
    // transformers refuses a file that does not name a framework.
    let metadata = Metadata::new(Some([("format".into(), "pt".into())].into()), infos)
        .map_err(|cause| error!(Value, "safetensors cannot hold these tensors: {cause}"))?;
    let mut header = serde_json::to_vec(&metadata).map_err(std::io::Error::from)?;
    header.resize(header.len().next_multiple_of(8), b' ');

    files::save_file(output, |out| {
        out.write_all(&[&(header.len() as u64).to_le_bytes(), &header[..]].concat())?;
        let mut position = out.stream_position()?;
        for (_, _, item, form, transposed) in &tensors {
            item.verify(control)?;
            write(
                &mut TensorFile::open(&item.path)?,
                (form, *transposed),
                (out, position),
                control,
            )?;
            position += form.size();
        }
        Ok(())
    })?;
    if !left_out.is_empty() {
        let files = first_few(&left_out, ", ");
        warnings::warn(format!("left out further copies of tensors that were written: {files}"))?;
    }
    Ok(tensors.len())
}

fn write(
    packed: &mut TensorFile,
    (form, transposed): (&ArrayHeader, bool),
    (out, position): (&mut File, u64),
    control: &Control,
) -> Result<()> {
    let (tiling, element) = (packed.tiling()?, form.element()?);
    let grid = view(form, transposed, tiling.chunking.whole.len())?.1;
    let (mut joined, mut turned) = (Vec::new(), Vec::new());
    for slab in tiling.chunking.slabs(&grid.order) {
        control.check()?;
        let size = ttflat_tensor::count(&slab.shape) * element.size();
        let mut bytes = grow_to(&mut joined, size);
        let within = Grid::dense(&slab.shape, tiling.grid.order.clone(), element.size());
        for (band, place) in tiling.bands(&slab) {
            let part = Region { start: band.start_from(&slab.start), shape: band.shape.clone() };
            within.scatter(&part, packed.read(&tiling, (&band, place), element)?, bytes);
        }
        if transposed {
            let (mut shape, last) = (slab.shape.clone(), slab.shape.len() - 1);
            shape.swap(last - 1, last);
            staged(
                &dense_array(bytes, element, &shape, &grid.order)?,
                element,
                &mut turned,
                false,
            )?;
            bytes = &mut turned[..size];
        }
        for (offset, run) in grid.runs(&slab) {
            out.seek(SeekFrom::Start(position + offset))?;
            out.write_all(&bytes[run])?;
        }
    }
    Ok(())
}
