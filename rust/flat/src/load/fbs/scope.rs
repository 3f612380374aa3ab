//! Binds the names of types to ids, by flatc's rules.
//!
//! An enum or union must be declared before it is used. Any other unknown name is a *forward
//! reference*, and binds to the next table or struct that is declared with that name, either as its
//! qualified name or as the last part of it.

use foldhash::HashMap;
use ttflat_support::{Result, error};

use crate::load::check;
use crate::load::model::TypeId;
use crate::schema::limits::{MAX_NAME_LENGTH, MAX_TYPES};

#[derive(Default)]
pub(super) struct Scope {
    /// The current namespace, with a dot after each part.
    pub prefix: String,
    /// Enums and unions by qualified name.
    enums: HashMap<String, TypeId>,
    /// Tables and structs by qualified name.
    objects: HashMap<String, TypeId>,
    /// The id of each forward reference that is still unbound, and the place of its first use.
    forward: HashMap<String, (TypeId, usize)>,
    count: usize,
}

impl Scope {
    /// The qualified name of a type that is declared as `name` in the current namespace.
    pub fn qualify(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    /// The qualified names that `name` may stand for, from the innermost namespace outwards.
    fn candidates(&self, name: &str) -> impl Iterator<Item = String> {
        let ends = self.prefix.rmatch_indices('.').map(|(dot, _)| dot + 1).chain([0]);
        ends.map(move |end| [&self.prefix[..end], name].concat())
    }

    fn new_id(&mut self) -> Result<TypeId> {
        self.count += 1;
        if self.count > MAX_TYPES { Err(check::too_many_types()) } else { Ok(self.count - 1) }
    }

    fn unused_name(&self, name: &str) -> Result<String> {
        match self.qualify(name) {
            name if name.len() > MAX_NAME_LENGTH => Err(check::name_too_long()),
            name if self.enums.contains_key(&name) || self.objects.contains_key(&name) => {
                Err(check::declared_twice(&name))
            }
            name => Ok(name),
        }
    }

    pub fn declare_enum(&mut self, name: &str) -> Result<TypeId> {
        let (qualified, id) = (self.unused_name(name)?, self.new_id()?);
        self.enums.insert(qualified, id);
        Ok(id)
    }

    pub fn declare_object(&mut self, name: &str) -> Result<TypeId> {
        let qualified = self.unused_name(name)?;
        let id = match self.forward.remove(name).or_else(|| self.forward.remove(&qualified)) {
            Some((id, _)) => id,
            None => self.new_id()?,
        };
        self.objects.insert(qualified, id);
        Ok(id)
    }

    pub fn find_enum(&self, name: &str) -> Option<TypeId> {
        self.candidates(name).find_map(|name| self.enums.get(&name).copied())
    }

    fn exact_object(&self, name: &str) -> Option<TypeId> {
        self.objects.get(name).copied().or_else(|| Some(self.forward.get(name)?.0))
    }

    /// The table or struct that `name` stands for at `place`.
    pub fn use_object(&mut self, name: &str, place: usize) -> Result<TypeId> {
        let known = self.forward.get(name).map(|&(id, _)| id);
        let known =
            known.or_else(|| self.candidates(name).find_map(|name| self.exact_object(&name)));
        if let Some(id) = known {
            return Ok(id);
        }
        let id = self.new_id().map_err(|error| error.at(place))?;
        self.forward.insert(name.to_owned(), (id, place));
        Ok(id)
    }

    /// The table that `root_type` means by `name`. Unlike other names, it is first taken as
    /// qualified, and is not looked up in the enclosing namespaces.
    pub fn find_root(&self, name: &str) -> Option<TypeId> {
        self.exact_object(name).or_else(|| self.exact_object(&self.qualify(name)))
    }

    /// Fails if a forward reference was never bound.
    pub fn check_bound(&self) -> Result<()> {
        let Some((name, &(_, place))) =
            self.forward.iter().min_by_key(|(_, first_use)| first_use.0)
        else {
            return Ok(());
        };
        let suffix = format!(".{name}");
        let similar = |names: &HashMap<String, TypeId>| {
            names.keys().filter(|found| *found == name || found.ends_with(&suffix)).min().cloned()
        };
        let hint = match (similar(&self.objects), similar(&self.enums)) {
            (Some(found), _) if found == *name => {
                " here, and is also used by its short name; declare it earlier".to_owned()
            }
            (Some(found), _) => format!(" here; write {found} in full, or declare it earlier"),
            (_, Some(found)) => format!(
                " here; {found} is an enum or union, which must be in scope and declared before \
                 its use, and cannot be a member of a union"
            ),
            _ => String::new(),
        };
        Err(error!(Format, "the type {name} is not declared{hint}").at(place))
    }
}
