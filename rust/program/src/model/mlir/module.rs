//! Finds the parts of a file's printed MLIR module. It has what the operations' own text lacks: the
//! functions' arguments and return values, and the contents of large constants.

use foldhash::HashMap;

use super::attributes::parse_dictionary;
use super::location::Location;
use super::operation::ValueName;
use super::syntax::{
    between, end_of_token, outside_strings, split_at_top_level, split_identifier, split_list,
    split_name,
};

/// The type of a function's argument that is no input of its program.
pub const SEMAPHORE_TYPE: &str = "!ttnn.global_semaphore";

/// The lines of a printed module, by what they define.
#[derive(Debug, Default)]
pub struct Module<'a> {
    /// The name and the line of each alias, such as `#dram` and `#dram = ...`, in order.
    pub aliases: Vec<(&'a str, &'a str)>,
    /// The attribute dictionary of the innermost module around the first function.
    pub attributes: Option<&'a str>,
    /// The lines that describe devices.
    pub devices: Vec<&'a str>,
    functions: HashMap<&'a str, Function<'a>>,
    /// The quoted hexadecimal data of each resource, by its name in `dense_resource<name>`.
    resources: HashMap<&'a str, &'a str>,
}

/// A function, or the declaration of one.
#[derive(Debug, Default)]
pub struct Function<'a> {
    heading: &'a str,
    /// The line of each operation but the return.
    pub lines: Vec<&'a str>,
    /// What follows `return`. A declaration has none.
    returned: Option<&'a str>,
    /// The line of each constant, by its [`head_of`]. `None` if several lines have that head.
    constants: HashMap<&'a str, Option<&'a str>>,
}

/// The parts of a function's first line.
#[derive(Debug)]
pub struct Signature<'a> {
    pub is_private: bool,
    pub arguments: Vec<Parameter<'a>>,
    pub results: Vec<Parameter<'a>>,
    /// The function's attribute dictionary, with its braces.
    pub attributes: Option<&'a str>,
}

/// An argument or a result of a function.
#[derive(Clone, Copy, Debug, Default)]
pub struct Parameter<'a> {
    /// The value's name. Results and the arguments of a declaration have none.
    pub name: Option<ValueName<'a>>,
    pub ty: &'a str,
    /// The attribute dictionary, with its braces.
    pub attributes: Option<&'a str>,
    pub location: Option<&'a str>,
}

/// The start of an operation's text, up to its operands, such as `%1 = "ttnn.constant"`.
fn head_of(operation: &str) -> &str {
    operation.split('(').next().unwrap_or(operation).trim()
}

impl<'a> Module<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut module = Self::default();
        let mut open = None::<(&str, Function<'_>)>;
        // MLIR prints one operation on each line, and line breaks in strings as escapes.
        let mut indent = 0;
        for whole in text.lines() {
            let line = whole.trim();
            let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
            if word == "func.func" {
                module.add(open.take());
                indent = whole.len() - whole.trim_start().len();
                let name = line.split_once('@').and_then(|(_, rest)| split_name(rest).ok());
                open =
                    name.map(|(name, _)| (name, Function { heading: line, ..Function::default() }));
                if !line.ends_with('{') {
                    module.add(open.take());
                }
            } else if let Some((_, function)) = &mut open {
                if matches!(word, "return" | "func.return") {
                    function.returned = Some(rest);
                } else if whole.get(indent..).is_some_and(|own| own.starts_with('}')) {
                    module.add(open.take());
                } else {
                    function.push(line);
                }
            } else {
                module.add_outer_line(line, word, rest);
            }
        }
        module.add(open);
        module
    }

    fn add(&mut self, function: Option<(&'a str, Function<'a>)>) {
        if let Some((name, function)) = function {
            self.functions.entry(name).or_insert(function);
        }
    }

    fn add_outer_line(&mut self, line: &'a str, word: &'a str, rest: &'a str) {
        if word.starts_with(['#', '!']) && rest.starts_with('=') {
            self.aliases.push((word, line));
        } else if matches!(word, "module" | "builtin.module") && self.functions.is_empty() {
            let own = line.split_once(" attributes ").and_then(|(_, rest)| rest.strip_suffix(" {"));
            self.attributes = own.or(self.attributes);
        } else if word.ends_with(".device") && rest.starts_with('@') {
            self.devices.push(line);
        } else if let Some((name, data)) = line.split_once(": ")
            && data.starts_with("\"0x")
        {
            self.resources.insert(name, data.trim_end_matches(','));
        }
    }

    pub fn function(&self, name: &str) -> Option<&Function<'a>> {
        self.functions.get(name)
    }

    /// The quoted hexadecimal data of `dense_resource<name>`. Its first four bytes are an
    /// alignment.
    pub fn resource(&self, name: &str) -> Option<&'a str> {
        self.resources.get(name).copied()
    }
}

/// The name in each `dense_resource<name>` of `text`.
pub fn resource_names(text: &str) -> impl Iterator<Item = &str> {
    let rests = outside_strings(text).flat_map(|piece| piece.split("dense_resource<").skip(1));
    rests.filter_map(|rest| Some(rest.split_once('>')?.0))
}

impl<'a> Function<'a> {
    fn push(&mut self, line: &'a str) {
        self.lines.push(line);
        if line.contains("dense<") || line.contains("dense_resource<") {
            let entry = self.constants.entry(head_of(line));
            entry.and_modify(|earlier| *earlier = None).or_insert(Some(line));
        }
    }

    /// The values that the function returns, or `None` for a declaration.
    pub fn returned(&self) -> Option<Vec<ValueName<'a>>> {
        let text = self.returned?;
        if !text.starts_with('%') {
            return Some(Vec::new());
        }
        let (names, _types) = text.split_once(':')?;
        names.split(',').map(|name| Some(ValueName::split(name.trim()).ok()?.0)).collect()
    }

    /// The module's line for the constant whose own text is `operation`.
    pub fn constant(&self, operation: &str) -> Option<&'a str> {
        *self.constants.get(head_of(operation))?
    }

    /// Parses the function's first line, or returns `None` if its syntax is not recognized.
    pub fn signature(&self) -> Option<Signature<'a>> {
        let (before, after) = self.heading.trim_end_matches('{').split_once('@')?;
        let (_, after) = split_name(after).ok()?;
        let mut signature = Signature {
            is_private: before.contains("private"),
            arguments: Vec::new(),
            results: Vec::new(),
            attributes: None,
        };
        let words = words(after)?;
        signature.arguments = parameters(between(words.first()?, "(", ")")?)?;
        for pair in words.windows(2) {
            match *pair {
                ["->", results] => {
                    signature.results = parameters(between(results, "(", ")").unwrap_or(results))?;
                }
                ["attributes", dictionary] => signature.attributes = Some(dictionary),
                _ => {}
            }
        }
        Some(signature)
    }

    /// The name that the function gives to each input of its program: the attribute `ttir.name`, or
    /// else the name in the argument's location.
    pub fn input_names(&self) -> Vec<Option<String>> {
        let arguments = self.signature().map(|signature| signature.arguments).unwrap_or_default();
        let name = |argument: &Parameter<'_>| {
            let entries = argument.attributes.and_then(|text| between(text, "{", "}"));
            let attributes = parse_dictionary(entries.unwrap_or(""));
            let given = attributes.iter().find(|(name, _)| *name == "ttir.name");
            match given.and_then(|(_, value)| value.text()) {
                Some(name) => Some(name.to_owned()),
                None => Location(argument.location.filter(|text| text.contains('"'))?).scope(),
            }
        };
        arguments.iter().filter(|argument| argument.ty != SEMAPHORE_TYPE).map(name).collect()
    }
}

/// Splits `text` at the spaces outside brackets and strings.
pub fn words(text: &str) -> Option<Vec<&str>> {
    let mut words = Vec::new();
    let mut rest = Some(text.trim());
    while let Some(text) = rest.filter(|text| !text.is_empty()) {
        let (word, after) = split_at_top_level(text, b' ').ok()?;
        words.push(word);
        rest = after;
    }
    Some(words)
}

fn parameters(list: &str) -> Option<Vec<Parameter<'_>>> {
    let mut parameters = Vec::new();
    for item in split_list(list).ok()? {
        let mut parameter = Parameter::default();
        for word in words(item)? {
            match word.as_bytes()[0] {
                b'%' => parameter.name = Some(ValueName::split(word).ok()?.0),
                b'{' => parameter.attributes = Some(word),
                _ if word.starts_with("loc(") => parameter.location = Some(word),
                _ => parameter.ty = word,
            }
        }
        parameters.push(parameter);
    }
    Some(parameters)
}

/// The names of the aliases that `text` may refer to, with their `#` or `!`.
pub fn alias_names(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(['#', '!']).map(|(at, _)| {
        let (name, _) = split_identifier(&text[at + 1..]);
        &text[at..=at + name.len()]
    })
}

/// Splits the text of an operation in the generic form around its list of operands. Returns `None`
/// for a custom form.
pub fn around_operands(operation: &str) -> Option<(&str, &str)> {
    let head = head_of(operation);
    let is_generic = head.ends_with('"') && operation[head.len()..].starts_with('(');
    let end = is_generic.then(|| end_of_token(operation, head.len()).ok())??;
    Some((head, &operation[end..]))
}
