use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle, Span, StrInput};
use model::Problem;

use super::{
    repair::repair,
    tree::{Comment, Field, Map, Node, Value},
};
use crate::problem::problem;

/// Each alias is a copy, so their number bounds the memory that a small file can claim.
const MAX_ALIASES: usize = 64;

/// Reads the fields and comments of `source`, which follows `lines_before` lines of its file.
pub(crate) fn read(source: &str, lines_before: usize) -> Result<(Map, Vec<Comment>), Problem> {
    let source = repair(source).join("\n") + "\n";
    let mut reader = Reader::new(&source, lines_before);
    let root = reader.node()?;
    let stray =
        |line| problem(line, "front matter holds `key: value` lines. Mend or remove this one.");
    let fields = match root {
        None => Map::default(),
        Some(Node { value: Value::Map(fields), .. }) => fields,
        Some(other) => return Err(stray(other.line)),
    };
    match reader.node()? {
        Some(extra) => Err(stray(extra.line)),
        None => Ok((fields, reader.comments)),
    }
}

/// Reads a whole YAML file that a program wrote.
pub(crate) fn read_documents(source: &str) -> Result<Vec<Node>, Problem> {
    Reader::new(source, 0).list()
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    lines: Vec<&'a str>,
    lines_before: usize,
    comments: Vec<Comment>,
    anchored: HashMap<usize, Value>,
    aliases: usize,
}

impl<'a> Reader<'a> {
    fn new(source: &'a str, lines_before: usize) -> Self {
        Self {
            parser: Parser::new_from_str(source),
            lines: source.lines().collect(),
            lines_before,
            comments: Vec::new(),
            anchored: HashMap::new(),
            aliases: 0,
        }
    }

    /// The next node, or `None` where its list, map or stream ends. The parser limits the depth.
    fn node(&mut self) -> Result<Option<Node>, Problem> {
        while let Some(event) = self.parser.next() {
            let (event, span) = event.map_err(|error| {
                let line = error.marker().line().min(self.lines.len()) + self.lines_before;
                problem(line, format!("this is not valid YAML: {}.", error.info()))
            })?;
            let line = span.start.line() + self.lines_before;
            let value = match event {
                Event::Scalar { value, style, anchor_id, .. } => {
                    let is_block =
                        matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
                    let text = if is_block { value.trim_end() } else { &value }.to_owned();
                    let plain = matches!(style, ScalarStyle::Plain { .. });
                    let value = Value::Scalar { text, plain };
                    if anchor_id != 0 {
                        self.anchored.insert(anchor_id, value.clone());
                    }
                    value
                }
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, line)?,
                Event::SequenceStart { .. } => Value::List(self.list()?),
                Event::MappingStart { .. } => Value::Map(self.map()?),
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                Event::Comment { .. } => {
                    self.comment(span);
                    continue;
                }
                _ => continue,
            };
            return Ok(Some(Node { line, value }));
        }
        Ok(None)
    }

    fn list(&mut self) -> Result<Vec<Node>, Problem> {
        std::iter::from_fn(|| self.node().transpose()).collect()
    }

    fn map(&mut self) -> Result<Map, Problem> {
        let mut fields = Vec::new();
        while let Some(Node { line, value }) = self.node()? {
            let (Value::Scalar { text: key, plain }, Some(node)) = (value, self.node()?) else {
                return Err(problem(line, "a key must be text. Put this value in double quotes."));
            };
            if plain && key.starts_with(char::is_whitespace) {
                return Err(problem(
                    line,
                    "this line is indented with mixed kinds of space. Use plain spaces.",
                ));
            }
            fields.push(Field { key, line, node });
        }
        Ok(Map(fields))
    }

    fn alias(&mut self, anchor_id: usize, line: usize) -> Result<Value, Problem> {
        self.aliases += 1;
        let value = self.anchored.get(&anchor_id).filter(|_| self.aliases <= MAX_ALIASES);
        let cause = "this YAML alias names a list or map, or is one too many. Write the value out.";
        value.cloned().ok_or_else(|| problem(line, cause))
    }

    fn comment(&mut self, span: Span) {
        let Some(line) = self.lines.get(span.start.line() - 1) else { return };
        let hash = line.char_indices().nth(span.start.col()).map_or(line.len(), |(at, _)| at);
        let start = line[..hash].trim_end().len();
        self.comments.push(Comment {
            line: span.start.line() + self.lines_before,
            text: line[start..].to_owned(),
            own_line: start == 0,
        });
    }
}
