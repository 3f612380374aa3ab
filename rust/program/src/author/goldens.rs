//! Writes goldens, which are the expected values of tensors. Their keys and data types are chosen
//! so that `ttrt run` can use them.

use std::collections::BTreeMap;

use flatbuffers::WIPOffset;
use foldhash::{HashMap, HashSet};
use ttflat_flat::write::Writer;
use ttflat_generated::common;
use ttflat_kernels::{Array, Element};
use ttflat_support::{Result, error, warnings};
use ttflat_tensor::model::{DataType, TensorDesc};

use super::state::{Handle, ProgramState, list, text};
use crate::payloads::payload_bytes;

const FIELD: &str = "GoldenTensor.data";

/// Says which tensor a golden belongs to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum GoldenKey {
    /// An operation's location, which stands for that operation's result. The keys `input_N` and
    /// `output_N` stand for a program's inputs and outputs.
    Location(String),
    /// The tensor or buffer that the handle refers to.
    Handle(Handle),
}

/// The expected value of one tensor on one device.
#[derive(Debug)]
#[non_exhaustive]
pub struct Golden<'a> {
    /// The tensor that the golden belongs to.
    pub key: GoldenKey,
    /// The number of the device.
    pub device: u32,
    /// The expected values. They are converted to the tensor's data type when they are stored.
    pub array: &'a Array<'a>,
}

impl<'a> Golden<'a> {
    /// Creates a golden for device 0.
    pub fn new(key: GoldenKey, array: &'a Array<'a>) -> Self {
        Self { key, device: 0, array }
    }
}

/// A golden whose key has been resolved to a location and, if one matches, to a tensor.
struct ResolvedGolden<'a> {
    golden: &'a Golden<'a>,
    location: String,
    tensor: Option<Handle>,
}

/// Lists the program's inputs and outputs, each with the key under which `ttrt run` looks for its
/// golden: `input_N` or `output_N`.
fn boundary(program: &ProgramState) -> Vec<(String, &Handle)> {
    let mut keys = Vec::new();
    for (side, tensors) in [("input", &program.inputs), ("output", &program.outputs)] {
        keys.extend(tensors.iter().enumerate().map(|(n, tensor)| (format!("{side}_{n}"), tensor)));
    }
    keys
}

fn is_boundary_key(key: &str) -> bool {
    let number = key.strip_prefix("input_").or(key.strip_prefix("output_"));
    number.is_some_and(|number| number.parse::<usize>().is_ok())
}

/// Whether a cast of `array` to integers would cut off a fraction.
fn has_fraction(array: &Array) -> Result<bool> {
    if !array.element().is_float() {
        return Ok(false);
    }
    let bytes = payload_bytes(array, Element::F32, FIELD)?;
    let (values, _) = bytes.as_chunks();
    Ok(values.iter().any(|&value| f32::from_le_bytes(value).fract() != 0.0))
}

/// The locations that several operations of one program have, since callers gave them one name.
fn shared_locations<'p>(goldens: &[Golden<'_>], programs: &[&'p ProgramState]) -> HashSet<&'p str> {
    let mut shared = HashSet::default();
    for program in programs.iter().filter(|_| !goldens.is_empty()) {
        // An operation writes its location once, so the results of one operation share an address.
        let mut addresses = HashMap::default();
        for (_, location) in program.locations() {
            if *addresses.entry(location).or_insert(location.as_ptr()) != location.as_ptr() {
                shared.insert(location);
            }
        }
    }
    shared
}

/// Finds the location and the tensor of each golden. If a key matches tensors in several programs,
/// the earliest program wins, so `programs` must list the public programs first.
fn resolve<'a>(
    goldens: &'a [Golden<'a>],
    programs: &[&ProgramState],
) -> Result<Vec<ResolvedGolden<'a>>> {
    let mut by_key = HashMap::<&str, Option<Handle>>::default();
    for golden in goldens {
        if let GoldenKey::Location(location) = &golden.key {
            by_key.insert(location, None);
        }
    }
    for program in programs.iter().filter(|_| !by_key.is_empty()).collect::<Vec<_>>() {
        let mut offer = |key: &str, id| {
            if let Some(slot) = by_key.get_mut(key) {
                slot.get_or_insert_with(|| program.handle(id));
            }
        };
        boundary(program).iter().for_each(|(key, tensor)| offer(key, tensor.id));
        program.locations().for_each(|(id, location)| offer(location, id));
    }

    let shared = shared_locations(goldens, programs);
    let mut resolved = Vec::new();
    for golden in goldens {
        let shape = TensorDesc::of_array(golden.array.shape(), DataType::Unknown).shape;
        let (location, tensor) = match &golden.key {
            GoldenKey::Location(location) => {
                let tensor = by_key[location.as_str()].clone();
                let fitting = tensor.clone().filter(|tensor| tensor.desc.shape == shape);
                // An `input_N` or `output_N` golden that fits no tensor is an error, because
                // `ttrt run` would silently skip it or compare it with the wrong tensor.
                if fitting.is_none() && is_boundary_key(location) {
                    let found = match tensor {
                        Some(tensor) => format!("its tensor has {:?}", tensor.desc.shape),
                        None => "no program has that tensor".to_owned(),
                    };
                    let golden = format!("the golden {location} has the shape {shape:?}");
                    return Err(error!(Value, "{golden}, but {found}"));
                }
                (location.clone(), fitting)
            }
            GoldenKey::Handle(tensor) => {
                let id = tensor.id;
                if tensor.desc.shape != shape {
                    return Err(error!(
                        Value,
                        "expected the golden of %{id} to have the shape {:?}, found {shape:?}",
                        tensor.desc.shape
                    ));
                }
                let Some(location) = programs.iter().find_map(|p| p.location(tensor)) else {
                    let reason = "has a golden, but none of these programs makes it";
                    return Err(error!(Value, "%{id} {reason}"));
                };
                (location, Some(tensor.clone()))
            }
        };
        if shared.contains(location.as_str()) {
            let remedy = "give its operation a name of its own";
            return Err(error!(
                Value,
                "{location} has a golden, but several operations have that location; {remedy}"
            ));
        }
        resolved.push(ResolvedGolden { golden, location, tensor });
    }
    Ok(resolved)
}

impl ResolvedGolden<'_> {
    /// Writes a `GoldenDeviceTensor`, and returns its position.
    fn write(&self, writer: &mut Writer) -> Result<u32> {
        let array = self.golden.array;
        // `ttrt run` interprets the bytes from the device as the golden's type, so the golden must
        // have its tensor's type. Block floats come back from the device as float32.
        let own_type = |tensor: &Handle| tensor.desc.dtype.element().unwrap_or(Element::F32);
        let element = self.tensor.as_ref().map_or(array.element(), own_type);
        let context = format!("the golden of {}", self.location);
        let bytes = payload_bytes(array, element, FIELD).map_err(|e| e.explained(&context))?;
        if !element.is_float() && has_fraction(array)? {
            return Err(error!(
                Value,
                "{context} has fractions, but its tensor is {}",
                element.name()
            ));
        }
        let data = Some(writer.payload(&bytes, "tt.target.GoldenTensor", "data")?);
        let name = text(writer, &self.location)?;
        let shape = TensorDesc::of_array(array.shape(), DataType::Unknown).shape;
        let stride: Vec<i64> =
            (1..=shape.len()).map(|axis| shape[axis..].iter().product()).collect();
        let fbb = writer.generated(0)?;
        let args = common::GoldenTensorArgs {
            name,
            shape: Some(fbb.create_vector(&shape)),
            stride: Some(fbb.create_vector(&stride)),
            dtype: DataType::from(element).try_into()?,
            data,
        };
        let value = Some(common::GoldenTensor::create(fbb, &args));
        let args = common::GoldenDeviceTensorArgs { device: self.golden.device, value };
        Ok(common::GoldenDeviceTensor::create(fbb, &args).value())
    }
}

/// The position of each golden, by its key and device.
type GoldenMap = BTreeMap<String, BTreeMap<u32, u32>>;

/// Gives the goldens of inputs and outputs a second key, `input_N` or `output_N`, so that
/// `ttrt run` can find them. All programs of a file share one golden map, so only one program gets
/// these keys: the first that has a golden for an input or output.
fn add_boundary_keys(
    map: &mut GoldenMap,
    written: &[(&ResolvedGolden<'_>, u32)],
    programs: &[&ProgramState],
) -> Result<()> {
    for program in programs {
        let mut by_id = HashMap::<u32, BTreeMap<u32, u32>>::default();
        for &(resolved, position) in written {
            if let Some(tensor) = resolved.tensor.as_ref().filter(|tensor| program.owns(tensor)) {
                by_id.entry(tensor.id).or_default().insert(resolved.golden.device, position);
            }
        }
        let keys = boundary(program);
        if !keys.iter().any(|(_, tensor)| by_id.contains_key(&tensor.id)) {
            continue;
        }
        // `ttrt run` numbers the goldens that it finds consecutively, so a gap would shift the
        // later ones. And if any input has a golden, every input needs one. So no key is usable if
        // only some inputs have goldens, and output keys are usable only up to the first output
        // without a golden.
        let (inputs, outputs) = keys.split_at(program.inputs.len());
        let lacks = |(key, tensor): &&(String, &Handle)| {
            !by_id.contains_key(&tensor.id) && !map.contains_key(key)
        };
        let lacking_input = inputs.iter().find(lacks).filter(|_| !inputs.iter().all(|k| lacks(&k)));
        let gap = lacking_input.or(outputs.iter().find(lacks)).map(|(key, _)| key.clone());
        let usable = match lacking_input {
            Some(_) => 0,
            None => inputs.len() + outputs.iter().take_while(|key| !lacks(key)).count(),
        };
        let (usable, unusable) = keys.split_at(usable);
        for (key, tensor) in usable {
            if let Some(devices) = by_id.get(&tensor.id) {
                map.entry(key.clone()).or_insert_with(|| devices.clone());
            }
        }
        let gap = gap.unwrap_or_default();
        if let Some((key, _)) = unusable.iter().find(|(key, _)| map.contains_key(key)) {
            return Err(error!(
                Value,
                "`ttrt run` cannot use the golden {key} without one for {gap}"
            ));
        }
        if let Some((key, _)) = unusable.iter().find(|(_, tensor)| by_id.contains_key(&tensor.id)) {
            warnings::warn(format_args!(
                "{gap} has no golden, so `ttrt run` could not use that of {key}; it is stored only \
                 under its location"
            ))?;
        }
        break;
    }
    Ok(())
}

/// Writes the `DebugInfo` table that holds the goldens. All programs of a file share this table.
pub(super) fn write_debug_info(
    writer: &mut Writer,
    goldens: &[Golden<'_>],
    programs: &[&ProgramState],
) -> Result<WIPOffset<common::DebugInfo<'static>>> {
    let mut programs = programs.to_vec();
    programs.sort_by_key(|program| program.is_private);
    let resolved = resolve(goldens, &programs)?;
    let mut map = GoldenMap::new();
    let mut written = Vec::new();
    for one in &resolved {
        let position = one.write(writer)?;
        let device = one.golden.device;
        if map.entry(one.location.clone()).or_default().insert(device, position).is_some() {
            return Err(error!(Value, "{} has two goldens for device {device}", one.location));
        }
        written.push((one, position));
    }
    if !written.is_empty() {
        add_boundary_keys(&mut map, &written, &programs)?;
    }

    let mut entries = Vec::new();
    for (key, devices) in map {
        let args = common::GoldenKVArgs {
            key: text(writer, &key)?,
            value: list(writer, &Vec::from_iter(devices.into_values()))?,
        };
        entries.push(common::GoldenKV::create(writer.generated(0)?, &args).value());
    }
    let golden_map = list(writer, &entries)?;
    let mlir_stages = list(writer, &[])?;
    let fbb = writer.generated(0)?;
    let golden_info = Some(common::GoldenInfo::create(fbb, &common::GoldenInfoArgs { golden_map }));
    Ok(common::DebugInfo::create(
        fbb,
        &common::DebugInfoArgs { cpp: None, mlir_stages, golden_info },
    ))
}
