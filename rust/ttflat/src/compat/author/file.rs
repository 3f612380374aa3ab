//! The released way to put programs into a file.

use ttflat_flat::{Binary, Revision};
use ttflat_kernels::Array;
use ttflat_program::author;
use ttflat_program::rewrite::Conversion;
use ttflat_support::Result;

use super::metal::MetalProgram;
use super::tensors::Handle;
use super::ttnn::TtnnProgram;

#[derive(Debug)]
pub enum Programs<'a> {
    Ttnn(Vec<&'a TtnnProgram>),
    Metal(Vec<&'a MetalProgram>),
}

#[derive(Clone, Debug)]
pub enum GoldenKey {
    Location(String),
    Handle(Handle),
}

#[derive(Debug)]
pub struct Golden<'a> {
    pub key: GoldenKey,
    pub device: u32,
    pub array: Array<'a>,
}

#[derive(Debug)]
pub struct Contents<'a> {
    pub programs: Programs<'a>,
    pub system: &'a Binary,
    pub goldens: &'a [Golden<'a>],
}

pub fn assemble(contents: &Contents<'_>, revision: Revision) -> Result<Conversion> {
    let programs = match &contents.programs {
        Programs::Ttnn(all) => author::Programs::Ttnn(all.iter().map(|one| &one.0).collect()),
        Programs::Metal(all) => author::Programs::Metal(all.iter().map(|one| &one.0).collect()),
    };
    let mut goldens = Vec::new();
    for golden in contents.goldens {
        let key = match &golden.key {
            GoldenKey::Location(location) => author::GoldenKey::Location(location.clone()),
            GoldenKey::Handle(handle) => author::GoldenKey::Handle(handle.inner.clone()),
        };
        let mut current = author::Golden::new(key, &golden.array);
        current.device = golden.device;
        goldens.push(current);
    }
    let mut current = author::Contents::new(programs, author::System::File(contents.system));
    current.goldens = &goldens;
    author::assemble(&current, revision)
}
