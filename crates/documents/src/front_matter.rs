//! A Markdown file's front matter, changed one field at a time so that other lines stay as they are.

use std::ops::Range;

use model::Problem;

use crate::{
    problem::problem,
    yaml::{self, Comment, Field, Map, Value},
};

/// What follows the front matter and the blank lines after it; all of `text` if it has none.
pub fn without_front_matter(text: &str) -> &str {
    match locate(text) {
        Ok(Some(block)) => without_blank_lines(&text[block.end..]),
        Ok(None) | Err(_) => text,
    }
}

/// A file's text, and the fields at its head.
pub(crate) struct Page {
    text: String,
    block: Option<Block>,
    pub(crate) fields: Map,
    comments: Vec<Comment>,
}

struct Block {
    /// The bytes between the two `---` lines.
    yaml: Range<usize>,
    /// The numbers of the two `---` lines.
    opening_line: usize,
    closing_line: usize,
    /// The first byte after the closing line.
    end: usize,
}

impl Page {
    pub(crate) fn parse(text: String) -> Result<Self, Problem> {
        let block = locate(&text)?;
        let (fields, comments) = match &block {
            Some(block) => yaml::read(&text[block.yaml.clone()], block.opening_line)?,
            None => reject_misplaced_fields(&text).map(|()| Default::default())?,
        };
        Ok(Self { text, block, fields, comments })
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn body(&self) -> &str {
        let start = self.block.as_ref().map_or(0, |block| block.end);
        without_blank_lines(&self.text[start..]).trim_end()
    }

    /// The field `key`, or else the body's first line with words in it, which is usually a title.
    pub(crate) fn summary(&self, key: &str) -> Result<Option<&str>, Problem> {
        let mut lines = self.body().lines().map(|line| line.trim().trim_start_matches('#').trim());
        Ok(self.fields.text(key)?.or_else(|| lines.find(|it| it.contains(char::is_alphanumeric))))
    }

    /// Whether neither the field `key` nor the body holds more than space, punctuation and comments.
    pub(crate) fn has_no_content(&self, key: &str) -> Result<bool, Problem> {
        let is_blank =
            |text: &str| text.chars().all(|it| it.is_whitespace() || it.is_ascii_punctuation());
        let mut parts = self.body().split("<!--");
        let before_comments = parts.next().unwrap_or_default();
        Ok(self.fields.text(key)?.is_none_or(|text| text.trim().is_empty())
            && is_blank(before_comments)
            && parts.all(|part| is_blank(part.split_once("-->").map_or(part, |(_, after)| after))))
    }

    /// Gives `key` a value, adding the field or the whole front matter if need be.
    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), Problem> {
        let value = value.into();
        let Some(block) = &self.block else {
            let field = yaml::write(&[Field::new(key, value)], &[], "").join("\n");
            return self.replace(format!("---\n{field}\n---\n\n{}", self.text));
        };
        if let (Value::Scalar { text, .. }, Ok(Some(old))) = (&value, self.fields.text(key))
            && text == old
        {
            return Ok(());
        }

        let mut lines: Vec<&str> = self.text.split('\n').collect();
        let mut fields = self.fields.clone();
        fields.set(key, value)?;
        let (changed, old_lines) = match self.fields.position(key)? {
            // Fields in braces can share a line, so all of them are written out.
            _ if self.is_in_braces(block) => {
                (&fields.0[..], block.opening_line + 1..block.closing_line)
            }
            Some(index) => (&fields.0[index..=index], self.lines_of(index, block, &lines)),
            None => (&fields.0[self.fields.0.len()..], block.closing_line..block.closing_line),
        };
        let comments = self.comments.partition_point(|it| it.line < old_lines.start)
            ..self.comments.partition_point(|it| it.line < old_lines.end);
        let first = self.fields.0.first().map_or("", |field| lines[field.line - 1]);
        let margin = &first[..first.len() - first.trim_start().len()];
        let new_lines = yaml::write(changed, &self.comments[comments], margin);
        lines.splice(old_lines.start - 1..old_lines.end - 1, new_lines.iter().map(String::as_str));
        // Editing by lines cannot follow all of YAML, so a result that means something else is refused.
        let changed = Self::parse(lines.join("\n")).ok().filter(|it| it.fields.means(&fields));
        let cause = format!(
            "`{key}` cannot be changed in this layout. Write one `key: value` on each line."
        );
        *self = changed.ok_or_else(|| problem(block.opening_line, cause))?;
        Ok(())
    }

    pub(crate) fn set_body(&mut self, body: &str) -> Result<(), Problem> {
        let body = crate::line_ends::normalize(body);
        let body = without_blank_lines(&body).trim_end();
        if body == self.body() {
            return Ok(());
        }
        let head = self.block.as_ref().map_or("---\n---", |block| &self.text[..block.end]);
        self.replace(format!("{}\n\n{body}\n", head.trim_end_matches('\n')))
    }

    fn replace(&mut self, text: String) -> Result<(), Problem> {
        *self = Self::parse(text)?;
        Ok(())
    }

    /// A YAML tag or anchor may stand before the brace.
    fn is_in_braces(&self, block: &Block) -> bool {
        let mut lines = self.text[block.yaml.clone()].lines().map(str::trim_start);
        lines
            .find(|it| !it.is_empty() && !it.starts_with('#'))
            .is_some_and(|it| it.starts_with(['{', '!', '&']))
    }

    /// A field's line numbers, without the blank lines and comments that lead to the next one.
    fn lines_of(&self, index: usize, block: &Block, lines: &[&str]) -> Range<usize> {
        let start = self.fields.0[index].line;
        let next = self.fields.0.get(index + 1).map_or(block.closing_line, |field| field.line);
        let is_comment = |line| {
            let found = self.comments.binary_search_by_key(&line, |comment| comment.line);
            found.is_ok_and(|index| self.comments[index].own_line)
        };
        let last =
            (start..next).rfind(|&line| !lines[line - 1].trim().is_empty() && !is_comment(line));
        start..last.unwrap_or(start) + 1
    }
}

fn locate(text: &str) -> Result<Option<Block>, Problem> {
    let mut end = 0;
    let mut lines = text.split_inclusive('\n').zip(1..).map(|(line, number)| {
        end += line.len();
        (line.trim_start_matches('\u{feff}').trim_end(), number, end - line.len()..end)
    });
    let first = lines.find(|(line, ..)| !line.is_empty());
    let Some((opener, opening_line, opening)) = first.filter(|(line, ..)| is_rule(line.trim()))
    else {
        return Ok(None);
    };
    // Indented dashes belong to a value, unless the whole block is indented.
    let closes = |line: &str| is_rule(line) || line == opener || line == "...";
    let (_, closing_line, closing) = lines.find(|(line, ..)| closes(line)).ok_or_else(|| {
        problem(opening_line, "the front matter never ends. Add a `---` line after its last field.")
    })?;
    Ok(Some(Block {
        yaml: opening.end..closing.start,
        opening_line,
        closing_line,
        end: closing.end,
    }))
}

/// Without this check, fields under a title or with no opening line would be silently ignored.
fn reject_misplaced_fields(text: &str) -> Result<(), Problem> {
    const OWN_KEYS: [&str; 4] = ["description", "anchors", "slug", "goal"];
    let mut field_line = None;
    let before_code = |line: &&str| !line.starts_with("```") && !line.starts_with("~~~");
    for (line, number) in text.lines().map(str::trim_end).take_while(before_code).zip(1..) {
        if let Some(field_line) = field_line.filter(|_| is_rule(line) || line == "+++") {
            let cause = "this looks like front matter, which is YAML between two `---` lines \
                         with nothing above them. Move it there.";
            return Err(problem(field_line, cause));
        } else if line.is_empty() {
            field_line = None;
        } else if line.split_once([':', '=']).is_some_and(|it| OWN_KEYS.contains(&it.0.trim_end()))
        {
            field_line.get_or_insert(number);
        }
    }
    Ok(())
}

fn is_rule(line: &str) -> bool {
    line.len() >= 3 && line.bytes().all(|byte| byte == b'-')
}

/// Drops leading blank lines, but not the indentation of the first line of text.
fn without_blank_lines(text: &str) -> &str {
    let blank = &text[..text.len() - text.trim_start().len()];
    &text[blank.rfind('\n').map_or(0, |at| at + 1)..]
}
