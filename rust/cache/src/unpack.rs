//! From a cache back to a safetensors file.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use safetensors::tensor::{Metadata, TensorInfo};
use ttflat_kernels::Element;
use ttflat_support::{Result, error, files, quoted};

use crate::grid::{Grid, Region, sized};
use crate::packed::{Packed, exact_element};
use crate::source::SAFETENSORS_TYPES;
use crate::survey::{Item, Survey};
use crate::values::{dense_array, staged, view};
use crate::{Control, Form};

/// The key that a safetensors header keeps for itself.
const RESERVED: &str = "__metadata__";

/// The file of each tensor. Where several hold one, the manifest decides, or else all are kept.
fn choose(items: &[Item]) -> Result<BTreeMap<&str, &Item>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    items.iter().for_each(|item| groups.entry(item.tensor()).or_default().push(item));
    let mut chosen = BTreeMap::new();
    for (tensor, mut group) in groups {
        if group.iter().any(|item| item.is_current()) {
            group.retain(|item| item.is_current());
        }
        // Copies that one recipe made of a tensor: the one that lost least stands for it.
        if group.iter().all(|item| item.is_current() && item.cache == group[0].cache) {
            let lost = |item: &Item| item.record.as_ref()?.error.map(|loss| loss.relative_rms);
            group.sort_by(|a, b| lost(a).unwrap_or(1.0).total_cmp(&lost(b).unwrap_or(1.0)));
            group.truncate(1);
        }
        for &item in &group {
            let name = if group.len() == 1 { tensor } else { item.bare_name() };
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
fn form(item: &Item, floats: Element) -> Result<(Form, bool)> {
    let packed = Packed::open(&item.path)?;
    let (whole, stored) = (packed.tiling()?.cuts.whole, exact_element(packed.tensor.spec()));
    let element = if stored.is_float() { floats } else { stored };
    let Some(record) = &item.record else {
        return Ok((Form::new(element, packed.tensor.shape()), false));
    };
    let (form, transposed) =
        (Form::new(element, &record.source.form.shape), record.settings.transpose);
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
pub fn unpack(path: &Path, output: &Path, floats: Element, control: &Control) -> Result<usize> {
    if !matches!(floats, Element::F32 | Element::Bf16) {
        return Err(error!(Value, "expected float32 or bfloat16, found {}", floats.name()));
    }
    let (items, mut tensors) = (Survey::sound(path)?, Vec::new());
    for (name, item) in choose(&items)? {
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
            write(&mut Packed::open(&item.path)?, (form, *transposed), (out, position), control)?;
            position += form.size();
        }
        Ok(())
    })?;
    Ok(tensors.len())
}

fn write(
    packed: &mut Packed,
    (form, transposed): (&Form, bool),
    (out, position): (&mut File, u64),
    control: &Control,
) -> Result<()> {
    let (tiling, element) = (packed.tiling()?, form.element()?);
    let grid = view(form, transposed, tiling.cuts.whole.len())?.1;
    let (mut joined, mut turned) = (Vec::new(), Vec::new());
    for slab in tiling.cuts.slabs(&grid.order) {
        control.check()?;
        let size = ttflat_tensor::count(&slab.shape) * element.size();
        let mut bytes = sized(&mut joined, size);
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
