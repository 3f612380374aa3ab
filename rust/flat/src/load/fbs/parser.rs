//! Parses the statements of a file.

use foldhash::{HashMap, HashSet};
use ttflat_support::{Result, error};

use super::lexer::{Lexer, Token};
use super::scope::Scope;
use super::sources::{Source, Sources};
use crate::load::check;
use crate::load::model::{Body, Declarations, Element, TypeId};
use crate::schema::limits::{MAX_INCLUDE_DEPTH, MAX_NAMESPACE_DEPTH, MAX_ROWS};

/// What the files of a schema have declared so far.
#[derive(Default)]
pub(super) struct Schema {
    pub all: Declarations,
    pub scope: Scope,
    /// The attributes that `attribute` statements have declared.
    pub attributes: HashSet<String>,
    /// The value of each member of each enum, by the member's name.
    pub enum_values: HashMap<TypeId, HashMap<String, i128>>,
    rows: usize,
    /// The first file's `root_type`, and its place.
    root: Option<(TypeId, usize)>,
}

impl Schema {
    pub fn parse(sources: &mut Sources<'_>, first: &Source) -> Result<Declarations> {
        let mut schema = Self::default();
        schema.file(sources, first, 0)?;
        schema.scope.check_bound()?;
        if let Some((id, place)) = schema.root {
            let root = &schema.all.types[&id];
            if !matches!(root.body, Body::Table { .. }) {
                return Err(error!(Format, "the root type {} is not a table", root.name).at(place));
            }
            schema.all.root = Some(root.name.clone());
        }
        check::finish(&mut schema.all)?;
        Ok(schema.all)
    }

    /// Parses `source`, which is at the end of a chain of `depth` includes.
    fn file(&mut self, sources: &mut Sources<'_>, source: &Source, depth: usize) -> Result<()> {
        let mut lexer = Lexer::new(source)?;
        if depth == 0 && lexer.token == Token::End {
            return Err(lexer.unexpected("a declaration"));
        }
        while let Token::Word(keyword @ ("include" | "native_include")) = lexer.token {
            lexer.advance()?;
            let place = lexer.place;
            let name = lexer.text("a file name in quotes")?;
            lexer.expect(';')?;
            if keyword == "include"
                && let Some(included) = sources
                    .include(source, &name)
                    .map_err(|error| if error.file().is_some() { error } else { error.at(place) })?
            {
                if depth == MAX_INCLUDE_DEPTH {
                    let error =
                        error!(Limit, "includes are nested more than {MAX_INCLUDE_DEPTH} deep");
                    return Err(error.at(place));
                }
                self.file(sources, &included, depth + 1)?;
            }
        }
        // Whatever the included files have set of these does not count.
        self.scope.prefix.clear();
        (self.root, self.all.identifier) = (None, None);

        let mut parser = Parser { lexer, schema: self };
        while parser.lexer.token != Token::End {
            parser.statement()?;
        }
        Ok(())
    }

    pub fn count_row(&mut self, place: usize) -> Result<()> {
        self.rows += 1;
        if self.rows > MAX_ROWS { Err(check::too_many_rows().at(place)) } else { Ok(()) }
    }
}

pub(super) struct Parser<'a> {
    pub lexer: Lexer<'a>,
    pub schema: &'a mut Schema,
}

impl Parser<'_> {
    fn statement(&mut self) -> Result<()> {
        let parse: fn(&mut Self) -> Result<()> = match self.lexer.token {
            Token::Word("table") => |parser| parser.object(false),
            Token::Word("struct") => |parser| parser.object(true),
            Token::Word("enum") => |parser| parser.enumeration(false),
            Token::Word("union") => |parser| parser.enumeration(true),
            Token::Word("namespace") => Self::namespace,
            Token::Word("attribute") => Self::attribute,
            Token::Word("root_type") => Self::root_type,
            Token::Word("file_identifier") => Self::file_identifier,
            Token::Word("file_extension") => Self::file_extension,
            Token::Word("rpc_service") => Self::service,
            Token::Word("include" | "native_include") => {
                let error = error!(Format, "includes must come before all declarations");
                return Err(error.at(self.lexer.place));
            }
            Token::Symbol('{') => {
                let error = error!(Format, "expected a declaration, found JSON data");
                return Err(error.at(self.lexer.place));
            }
            _ => return Err(self.lexer.unexpected("a declaration")),
        };
        self.lexer.advance()?;
        parse(self)
    }

    fn namespace(&mut self) -> Result<()> {
        let place = self.lexer.place;
        self.schema.scope.prefix = match self.lexer.token {
            Token::Symbol(';') => String::new(),
            _ => self.lexer.dotted_name("the name of a namespace")? + ".",
        };
        if self.schema.scope.prefix.matches('.').count() > MAX_NAMESPACE_DEPTH {
            let error = error!(Limit, "a namespace may have at most {MAX_NAMESPACE_DEPTH} parts");
            return Err(error.at(place));
        }
        self.lexer.expect(';')
    }

    fn attribute(&mut self) -> Result<()> {
        let name = self.attribute_name()?;
        self.schema.attributes.insert(name);
        self.lexer.expect(';')
    }

    fn root_type(&mut self) -> Result<()> {
        let place = self.lexer.place;
        let name = self.lexer.dotted_name("the name of a table")?;
        let id = self.schema.scope.find_root(&name).ok_or_else(|| {
            error!(Format, "the root type {name} is not a table that is declared above").at(place)
        })?;
        self.schema.root = Some((id, place));
        self.lexer.expect(';')
    }

    fn file_identifier(&mut self) -> Result<()> {
        let place = self.lexer.place;
        let text = self.lexer.text("an identifier in quotes")?;
        self.schema.all.identifier = Some(text.as_bytes().try_into().map_err(|_| {
            error!(Format, "expected a file identifier of 4 bytes, found {}", text.len()).at(place)
        })?);
        self.lexer.expect(';')
    }

    fn file_extension(&mut self) -> Result<()> {
        self.lexer.text("an extension in quotes")?;
        self.lexer.expect(';')
    }

    /// Reads a service, which has no effect on any layout.
    fn service(&mut self) -> Result<()> {
        self.lexer.word("the name of a service")?;
        self.attributes()?;
        self.lexer.expect('{')?;
        while !self.lexer.accept('}')? {
            self.schema.count_row(self.lexer.place)?;
            self.lexer.word("the name of a call, or \"}\"")?;
            self.lexer.expect('(')?;
            self.declared_type()?;
            self.lexer.expect(')')?;
            self.lexer.expect(':')?;
            self.declared_type()?;
            self.attributes()?;
            self.lexer.expect(';')?;
        }
        Ok(())
    }

    /// Reads the name of a table, struct, enum or union.
    pub fn declared_type(&mut self) -> Result<Element> {
        let place = self.lexer.place;
        let name = self.lexer.dotted_name("a type")?;
        let scope = &mut self.schema.scope;
        scope
            .find_enum(&name)
            .map_or_else(|| scope.use_object(&name, place), Ok)
            .map(Element::Declared)
    }
}
