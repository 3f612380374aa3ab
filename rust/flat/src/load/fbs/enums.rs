//! Parses enums and unions.

use ttflat_support::{Result, error};

use super::lexer::Token;
use super::numbers;
use super::parser::Parser;
use crate::load::check;
use crate::load::model::{Body, Declaration, Element, Member};
use crate::schema::Scalar;

impl Parser<'_> {
    /// Reads an enum or union, from after its keyword.
    pub fn enumeration(&mut self, is_union: bool) -> Result<()> {
        let place = self.lexer.place;
        let short_name = self.lexer.word("the name of a type")?;
        let id = self.schema.scope.declare_enum(short_name).map_err(|error| error.at(place))?;
        let name = self.schema.scope.qualify(short_name);
        let base = match self.lexer.accept(':')? {
            true => self.base_type()?,
            false if is_union => Scalar::U8,
            false => return Err(self.lexer.unexpected("\":\" and the enum's integer type")),
        };
        let attributes = self.attributes()?;
        let is_flags = attributes.has("bit_flags");
        if let Some(found) = attributes.get("force_align") {
            return Err(error!(Format, "an enum or union cannot have force_align").at(found.place));
        }
        if let Some(found) = attributes.get("bit_flags").filter(|_| is_union) {
            return Err(error!(Format, "a union cannot have bit_flags").at(found.place));
        }

        let mut members = self.members(is_union, base)?;
        if members.is_empty() && !is_union {
            self.schema.count_row(place)?;
            members.push(Member { name: "NONE".to_owned(), place, value: 0, element: None });
        }
        if is_flags {
            members.iter_mut().try_for_each(|member| bit_to_mask(member, base))?;
        }
        check::sort_members(&mut members);
        // flatc lets members share a value, unless it is the least. A union's least is NONE.
        if let [first, second, ..] = &*members
            && first.value == second.value
            && (!is_union || first.value < 0)
        {
            let error = error!(Format, "{} and {} have the same value", first.name, second.name);
            return Err(error.at(first.place.max(second.place)));
        }

        let body = if is_union {
            Body::Union { members, base }
        } else {
            let values = members.iter().map(|member| (member.name.clone(), member.value));
            self.schema.enum_values.insert(id, values.collect());
            Body::Enum { members, base, is_flags }
        };
        self.schema.all.types.insert(id, Declaration { name, place, body });
        Ok(())
    }

    fn base_type(&mut self) -> Result<Scalar> {
        let mistake = self.lexer.unexpected("an integer type");
        let element = self.element()?;
        let base = self.schema.all.scalar(element);
        base.filter(|&base| !base.is_float() && base != Scalar::Bool).ok_or(mistake)
    }

    fn members(&mut self, is_union: bool, base: Scalar) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        let mut value = i128::from(is_union);
        self.lexer.expect('{')?;
        while self.lexer.token != Token::Symbol('}') {
            let place = self.lexer.place;
            self.schema.count_row(place)?;
            let (name, element) = if is_union {
                self.union_member().map(|(name, element)| (name, Some(element)))?
            } else {
                (self.lexer.word("the name of a member")?.to_owned(), None)
            };
            if self.lexer.accept('=')? {
                let Token::Number(text) = self.lexer.token else {
                    return Err(self.lexer.unexpected("an integer"));
                };
                value = numbers::parse_int(text).map_err(|error| error.at(self.lexer.place))?;
                self.lexer.advance()?;
            }
            check::in_range(base, value).map_err(|error| error.explained(&name).at(place))?;
            self.attributes()?;
            members.push(Member { name, place, value, element });
            value += 1;
            if !self.lexer.accept(',')? && self.lexer.token != Token::Symbol('}') {
                return Err(self.lexer.unexpected("\",\" or \"}\""));
            }
        }
        self.lexer.advance()?;
        Ok(members)
    }

    /// Reads `TYPE` or `ALIAS: TYPE`, and returns the member's name and type.
    fn union_member(&mut self) -> Result<(String, Element)> {
        let place = self.lexer.place;
        let name = self.lexer.dotted_name("the name of a member")?;
        let element = if self.lexer.accept(':')? {
            self.element()?
        } else {
            Element::Declared(self.schema.scope.use_object(&name, place)?)
        };
        Ok((name.replace('.', "_"), element))
    }
}

/// Replaces the value of a flag, which is the number of its bit, with the mask of that bit.
fn bit_to_mask(member: &mut Member, base: Scalar) -> Result<()> {
    let most = base.range().end().ilog2();
    if !(0..=most.into()).contains(&member.value) {
        let Member { name, value, place, .. } = member;
        return Err(
            error!(Format, "{name}: expected a bit from 0 to {most}, found {value}").at(*place)
        );
    }
    member.value = 1 << member.value;
    Ok(())
}
