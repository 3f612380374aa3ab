//! Applies a recipe: which files each tensor gets, under which names and with which settings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ttflat_kernels::{Element, Format, Tile};
use ttflat_support::{Result, cancel, error, quoted};
use ttflat_tensor::model::Layout;
use ttflat_tensor::{MemoryConfig, MemoryLayout, Orientation, PackedType, Packing, ShardSpec};

use super::patterns::{PatternIndex, SplitPart, fill};
use super::settings::{Settings, distribution_of};
use super::syntax::{Recipe, Rule, RuleSettings, Unmatched, Version};
use crate::array::{ArrayHeader, with_rank};
use crate::checkpoint::open::Checkpoint;
use crate::checkpoint::steps::{Input, Step};
use crate::report::first_few;

/// The result of applying a rule to a tensor. It describes one file, or several files if a step
/// splits the tensor.
pub(crate) struct Output {
    pub input: Input,
    pub settings: RuleSettings,
    /// The name that the rule matched. `input` has the name in the checkpoint, which may differ.
    matched: String,
    /// The template for the cache name.
    template: String,
    /// The text that each wildcard of the rule's pattern matched.
    captures: Vec<String>,
}

impl Output {
    /// Fills in the template to give the cache name. For a split tensor, `split` says which part.
    pub fn name(&self, split: Option<SplitPart>) -> Result<String> {
        fill(&self.template, &self.matched, &self.captures, split)
    }
}

/// Fills in placeholders such as `{1}` in the tensor names that fuse steps refer to.
fn fill_steps(steps: &mut [Step], tensor: &str, captures: &[String]) -> Result<()> {
    for step in steps {
        let Step::Fuse { with, .. } = step else { continue };
        for input in with {
            input.tensor = fill(&input.tensor, tensor, captures, None)?;
            fill_steps(&mut input.steps, tensor, captures)?;
        }
    }
    Ok(())
}

impl Rule {
    /// Describes the file for `tensor`, whose name the rule matched in the spelling `matched`.
    fn output(&self, tensor: &str, matched: &str, captures: Vec<String>) -> Result<Output> {
        let template = self.name.as_deref().unwrap_or("{name}").to_owned();
        // Try the template now, so that an error message can name the rule. The values for a
        // split's placeholders are not known yet, so zeros stand in for them.
        fill(&template, matched, &captures, Some(SplitPart::default()))
            .map_err(|error| error.explained("name"))?;
        let mut steps = self.steps.clone();
        fill_steps(&mut steps, matched, &captures).map_err(|error| error.explained("steps"))?;
        let input = Input { tensor: tensor.into(), steps };
        Ok(Output { input, settings: self.settings(), matched: matched.into(), template, captures })
    }
}

impl Recipe {
    /// Returns the absolute path below which the recipe's `folder` lies. This is the user's output
    /// folder `named`, with the recipe's `folder` removed if `named` already ends in it.
    pub fn root_of(&self, named: &Path) -> Result<PathBuf> {
        let named = std::path::absolute(named)?;
        let below = self.folder.as_deref().map(Path::new).filter(|below| named.ends_with(below));
        let depth = below.map_or(0, |below| below.components().count());
        Ok(named.ancestors().nth(depth).unwrap_or(&named).components().collect())
    }

    /// Checks a recipe that will be passed to `with_overrides`: its `shard_dims` must fit its
    /// `mesh`. Checking before the merge keeps a wrong argument from being blamed on the base
    /// recipe. If there is a base recipe (`has_recipe`), the overrides may leave the mesh to that
    /// recipe.
    pub fn check_as_overrides(&self, has_recipe: bool) -> Result<()> {
        if has_recipe && self.mesh.is_none() { Ok(()) } else { self.check_meshes() }
    }

    /// Applies `overrides` as `ttflat pack` applies its flags. Each setting in `overrides` replaces
    /// the top-level setting, and its `skip` patterns are appended. Its other keys, such as rules,
    /// are ignored.
    pub fn with_overrides(mut self, overrides: Self) -> Self {
        if overrides.memory_config.is_some() || overrides.dram_banks.is_some() {
            self.memory_config = overrides.memory_config;
            self.dram_banks = overrides.dram_banks;
        }
        self.skip.extend(overrides.skip);
        Self {
            dtype: overrides.dtype.or(self.dtype),
            layout: overrides.layout.or(self.layout),
            transpose: overrides.transpose.or(self.transpose),
            via_bfloat16: overrides.via_bfloat16.or(self.via_bfloat16),
            rank: overrides.rank.or(self.rank),
            mesh: overrides.mesh.or(self.mesh),
            shard_dims: overrides.shard_dims.or(self.shard_dims),
            ..self
        }
    }

    /// Checks that each `shard_dims` in the recipe fits the mesh that applies to it. Packing runs
    /// this check first.
    pub fn check_meshes(&self) -> Result<()> {
        let top = self.settings();
        top.check_mesh(&top)?;
        for (number, rule) in (1..).zip(&self.rules) {
            rule.settings().check_mesh(&top).map_err(|e| e.explained(format!("rule {number}")))?;
        }
        Ok(())
    }

    /// Applies the rules to the tensors of `checkpoint`, and returns the files to make.
    ///
    /// A pattern that ends up applying to no tensor is an error, since it is probably a typo. A
    /// pattern also counts as used if it matches a scale that was merged into its weight.
    pub(crate) fn apply(&self, checkpoint: &Checkpoint) -> Result<Vec<Output>> {
        // Each pattern, with the index of its rule. The top-level skips have no rule and come
        // first.
        let mut all: Vec<_> = self.skip.iter().map(|pattern| (None, pattern)).collect();
        for (number, rule) in self.rules.iter().enumerate() {
            all.extend(rule.patterns.iter().map(|pattern| (Some(number), pattern)));
        }
        let index = PatternIndex::new(all.iter().map(|(_, pattern)| *pattern).collect())?;
        let mut has_matched = vec![false; all.len()];
        let mut was_used = vec![false; all.len()];
        let scalings = checkpoint.tensors.values().filter_map(|entry| entry.scaling.as_deref());
        let merged = scalings.flat_map(|scaling| scaling.names().skip(1));
        let packs = |id: usize| all[id].0.is_some_and(|number| !self.rules[number].skip);
        let matches = |name| self.matches(name, checkpoint, &index, packs);
        for id in merged.flat_map(|name| matches(name).patterns.into_keys()) {
            was_used[id] = true;
        }
        let names = self.names_to_match(checkpoint)?;
        let mut outputs = Vec::new();
        let mut unmatched = Vec::new();
        for &name in &names {
            cancel::tick()?;
            let mut is_skipped = false;
            let mut is_taken = false;
            let mut last_rule = None;
            let found = matches(name);
            for (id, spelling) in found.patterns {
                has_matched[id] = true;
                let (Some(number), pattern) = all[id] else {
                    was_used[id] = true;
                    is_skipped = true;
                    continue;
                };
                if is_taken || last_rule.replace(number) == Some(number) {
                    continue;
                }
                let rule = &self.rules[number];
                was_used[id] = true;
                is_taken = !rule.copy;
                if !rule.skip && !is_skipped {
                    outputs.push(
                        rule.output(name, &spelling, pattern.captures(&spelling))
                            .map_err(|e| e.explained(format!("rule {}", number + 1)))?,
                    );
                }
            }
            if !is_taken && !is_skipped && self.unmatched == Unmatched::Pack {
                unmatched.push((name, found.name));
            }
        }
        let fused = outputs.iter().flat_map(|output| output.input.tensors().split_off(1));
        let fused: BTreeSet<_> =
            fused.map(|name| self.own_name(name, checkpoint).unwrap_or(name)).collect();
        unmatched.retain(|(name, _)| !fused.contains(name));
        for (name, spelling) in unmatched {
            outputs.push(Rule::default().output(name, &spelling, Vec::new())?);
        }
        for output in &mut outputs {
            self.use_stored_names(&mut output.input, checkpoint);
        }
        let mut unused = Vec::new();
        for (id, (rule, pattern)) in all.iter().enumerate().filter(|(id, _)| !was_used[*id]) {
            let place = rule.map_or("skip".into(), |number| format!("rule {}", number + 1));
            let why = if has_matched[id] {
                "only tensors that an earlier pattern took"
            } else {
                "no tensor"
            };
            unused.push(format!("{place}: {} matches {why}", quoted(&pattern.text)));
        }
        if unused.is_empty() {
            return Ok(outputs);
        }
        let example = quoted(names.get(names.len() / 2).map_or("", |name| name));
        Err(error!(
            Value,
            "{}; the checkpoint has names such as {example}",
            first_few(&unused, "; ")
        ))
    }
}

/// The memory config that shards each device's part by width, in whole tiles, over DRAM `banks`.
fn over_dram_banks(settings: &Settings, banks: usize) -> Result<MemoryConfig> {
    let (height, width) = settings.plan()?.spec().geometry().matrix();
    let shard_width = width.next_multiple_of(Tile::default().width() * banks) / banks;
    let shards = ShardSpec {
        grid: vec![[0, 0, banks - 1, 0]],
        shape: [height, shard_width],
        orientation: Orientation::RowMajor,
    };
    Ok(MemoryConfig {
        memory_layout: MemoryLayout::WidthSharded,
        shard_spec: Some(shards),
        ..MemoryConfig::default()
    })
}

fn is_integer(dtype: PackedType) -> bool {
    matches!(dtype.format(), Format::Plain(element) if !element.is_float())
}

fn is_block_float(dtype: PackedType) -> bool {
    matches!(dtype.format(), Format::Block(_))
}

/// Whether `shape` is that of a convolution's kernel, whose last axes are its window. ttnn's
/// convolutions take such weights in rows, and in tiles they would be at least 3/4 padding.
fn is_kernel(shape: &[usize]) -> bool {
    let &[_, .., rows, columns] = shape else { return false };
    let tile = Tile::default();
    let padded_rows = rows.div_ceil(tile.height()) as f64 * tile.height() as f64;
    columns <= tile.width() / 2
        && 4.0 * rows as f64 * columns as f64 <= padded_rows * tile.width() as f64
}

impl RuleSettings {
    /// Works out the final settings for a tensor that this rule matched. A setting that the rule
    /// omits comes from `top`, the recipe's top level, or else from the defaults of `version`.
    pub fn resolve(
        &self,
        top: &Self,
        version: Version,
        header: &ArrayHeader,
        is_undecoded: bool,
    ) -> Result<Settings> {
        use Element::*;
        let element = header.element()?;
        // Most top-level settings apply only to matrices, since they would ruin biases, norms and
        // indices.
        let is_matrix = element.is_float() && header.shape.len() >= 2;
        let for_matrices = if is_matrix { top } else { &Self::default() };
        let all_are_float32 = version >= Version::V3 && top.dtype == Some(PackedType::Float32);
        let default = match element {
            _ if is_matrix => PackedType::BFloat8B,
            F16 | Bf16 | F32 | F64 if all_are_float32 => PackedType::Float32,
            F16 | Bf16 | F32 | F64 => PackedType::BFloat16,
            Bool | U8 => PackedType::UInt8,
            I8 => PackedType::Int8,
            U16 => PackedType::UInt16,
            I16 | I32 | I64 => PackedType::Int32,
            U32 | U64 => PackedType::UInt32,
        };
        let has_own_memory = self.memory_config.is_some() || self.dram_banks.is_some();
        let memory = if has_own_memory { self } else { for_matrices };
        let is_sharded = memory.dram_banks.is_some()
            || memory.memory_config.as_ref().is_some_and(|config| config.shard_spec.is_some());
        let mut dtype = self.dtype.or(for_matrices.dtype).unwrap_or(default);
        let mut layout = self.layout.or(top.layout);
        let asks_for_tiles =
            layout == Some(Layout::TILE) || is_sharded || self.dtype.is_some_and(is_block_float);
        if version >= Version::V3 && is_matrix && is_kernel(&header.shape) && !asks_for_tiles {
            layout = Some(Layout::RowMajor);
            if is_block_float(dtype) {
                dtype = PackedType::BFloat16;
            }
        }
        let stays_exact = is_undecoded && element.is_float();
        if stays_exact && (self.dtype.is_none() || is_block_float(dtype)) {
            dtype = if element == Bf16 { PackedType::BFloat16 } else { PackedType::Float32 };
        }
        if element.is_float() && is_integer(dtype) {
            return Err(error!(
                Value,
                "{dtype} would cut off the fractions of {} values; quantize them in a transform",
                element.name()
            ));
        }
        let mut shape = header.shape.clone();
        let transpose = self.transpose.or(for_matrices.transpose).unwrap_or(false);
        match &mut shape[..] {
            _ if !transpose => {}
            [.., rows, columns] => std::mem::swap(rows, columns),
            _ => return Err(error!(Value, "the shape {shape:?} has no two axes to transpose")),
        }
        let mesh = self.mesh.as_ref().or(top.mesh.as_ref());
        // The top-level `shard_dims` are for the top-level mesh, so a rule with its own mesh does
        // not inherit them.
        let inherited = for_matrices.shard_dims.as_ref().filter(|_| self.mesh.is_none());
        let ttnn_rounds_twice = is_block_float(dtype)
            && (matches!(element, F16 | F64) || (element == F32 && is_sharded));
        let via_bfloat16 = self
            .via_bfloat16
            .or(top.via_bfloat16)
            .unwrap_or(version >= Version::V2 && ttnn_rounds_twice);
        let mut settings = Settings {
            dtype,
            layout: layout.unwrap_or(Layout::TILE),
            shape: with_rank(&shape, self.rank.or(top.rank).unwrap_or(0).into(), 1),
            transpose,
            via_bfloat16: via_bfloat16 && !is_integer(dtype) && !stays_exact,
            mesh: mesh.cloned().unwrap_or_else(|| vec![1, 1]),
            shard_dims: self.shard_dims.as_ref().or(inherited).cloned().unwrap_or(vec![None]),
            memory_config: memory.memory_config.clone(),
        };
        if let Some(banks) = memory.dram_banks {
            settings.memory_config = None;
            settings.memory_config = Some(over_dram_banks(&settings, banks)?);
        }
        Ok(settings)
    }

    /// Checks that the mesh is valid and that `shard_dims` has the right length for it. Checking
    /// before any tensor is planned avoids one copy of the error for every tensor.
    fn check_mesh(&self, top: &Self) -> Result<()> {
        let Some(mesh) = self.mesh.as_ref().or(top.mesh.as_ref()) else {
            let needs_mesh = |_| Err(error!(Value, "shard_dims needs a mesh"));
            return self.shard_dims.as_ref().map_or(Ok(()), needs_mesh);
        };
        let replicas = vec![None; self.shard_dims.as_ref().map_or(1, Vec::len)];
        let distribution = distribution_of(mesh, &replicas);
        Packing { distribution, ..Packing::new(PackedType::BFloat16) }.plan(&[]).map(drop)
    }
}
