//! What differs between the releases of the model code that the preset knows.

use ttflat_support::{Result, error, quoted};

/// The habits of one release. Models are named by their base names.
#[derive(Debug)]
pub(super) struct Release {
    /// What follows the `@` in the preset's name.
    pub id: &'static str,
    /// How reports name the release.
    pub title: &'static str,
    /// The `shard_dims` of `attention.wo`. A file's header records them as they were given.
    pub output_shard_dims: &'static [i32],
    /// The models whose MLP is padded, each with the number of tiles that a device's part is a
    /// multiple of.
    pub padded: &'static [(&'static str, usize)],
    /// The models that keep bfloat4_b for their gate and up weights at the precision `accuracy`.
    pub large: &'static [&'static str],
    /// How the names start of the models that keep bfloat8_b for attention at that precision.
    pub tolerant: &'static [&'static str],
    /// Whether a stored output head is used even if the config says that it is tied to the
    /// embedding. transformers 5 does that, and transformers 4 does not.
    pub keeps_stored_head: bool,
}

/// The known releases, newest first.
#[rustfmt::skip]
pub(super) static RELEASES: [Release; 2] = [
    Release {
        id: "2026-06",
        title: "tt_transformers of tt-metal, June 2026",
        output_shard_dims: &[2],
        padded: &[
            ("Qwen2.5-7B", 16), ("Qwen2.5-32B", 16), ("QwQ-32B", 16), ("Qwen2.5-VL-32B", 16),
            ("Qwen2.5-72B", 32), ("Qwen2.5-VL-72B", 32),
        ],
        large: &["Llama-3.1-70B", "Llama-3.2-90B", "DeepSeek-R1-Distill-Llama-70B"],
        tolerant: &["Llama-3", "Meta-Llama-3", "Mistral-7B", "Phi-3-mini"],
        keeps_stored_head: true,
    },
    Release {
        id: "0.68",
        title: "tt_transformers of tt-metal 0.68, March 2026",
        output_shard_dims: &[3, 2],
        padded: &[
            ("Qwen2.5-7B", 16), ("QwQ-32B", 16), ("Qwen2.5-VL-32B", 16),
            ("Qwen2.5-72B", 32), ("Qwen2.5-VL-72B", 32),
        ],
        large: &["Llama-3.1-70B", "Qwen2.5-72B", "Llama-3.2-90B", "DeepSeek-R1-Distill-Llama-70B"],
        tolerant: &["Llama-3", "Mistral-7B", "Phi-3-mini"],
        keeps_stored_head: false,
    },
];

impl Release {
    /// The release that a preset's name stands for, such as `tt-transformers@0.68`.
    pub fn of_preset(preset: &str) -> Result<&'static Self> {
        let name = preset.trim().replace('_', "-").to_ascii_lowercase();
        let (code, id) = name.split_once('@').unwrap_or((&name, RELEASES[0].id));
        let found = RELEASES.iter().find(|release| code == "tt-transformers" && release.id == id);
        found.ok_or_else(|| {
            let ids = RELEASES.each_ref().map(|release| format!("@{}", release.id)).join(" or ");
            let found = quoted(preset);
            error!(Value, "expected the preset tt-transformers, alone or with {ids}, found {found}")
        })
    }
}
