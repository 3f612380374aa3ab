//! Recipes, which give each tensor its name and settings, and the presets that make recipes.

mod aliases;
pub(crate) mod patterns;
pub(crate) mod rules;
pub(crate) mod settings;
pub(crate) mod syntax;
pub(crate) mod tt_transformers;
