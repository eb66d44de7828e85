use super::{
    repair::swallows,
    scalar::{is_safe_without_quotes, scalar},
    tree::{Comment, Field, Node, Value},
};

/// Writes `fields` in block style, with each of `comments` beside or above what it was next to.
pub(crate) fn write(fields: &[Field], comments: &[Comment], margin: &str) -> Vec<String> {
    let mut writer = Writer { lines: Vec::new(), comments };
    writer.fields(fields, margin, margin);
    writer.comments_before(usize::MAX, margin);
    writer.lines
}

struct Writer<'a> {
    lines: Vec<String>,
    comments: &'a [Comment],
}

impl Writer<'_> {
    /// The first field starts with `lead`, which may hold a list's dash, and the rest with `margin`.
    fn fields(&mut self, fields: &[Field], lead: &str, margin: &str) {
        for (index, field) in fields.iter().enumerate() {
            // A line is repaired at its first colon, even one without a space after it.
            let plain = is_safe_without_quotes(&field.key) && !field.key.contains([':', '：']);
            let key = scalar(&field.key, plain);
            let head = format!("{}{key}:", if index == 0 { lead } else { margin });
            let beside = self.comments.iter().find(|it| it.line >= field.line);
            let beside = beside.filter(|it| it.line == field.line);
            match &field.node.value {
                Value::Scalar { text, .. }
                    if beside.is_some_and(|it| swallows(&field.key, &it.text)) =>
                {
                    self.line(&format!("{head} {}", scalar(text, false)), field.line);
                }
                _ => self.node(&field.node, &head, field.line, margin),
            }
        }
    }

    fn node(&mut self, node: &Node, head: &str, line: usize, margin: &str) {
        let inner = format!("{margin}  ");
        match &node.value {
            Value::Scalar { text, plain } => {
                self.line(format!("{head} {}", scalar(text, *plain)).trim_end_matches(' '), line);
            }
            Value::List(items) if items.is_empty() => self.line(&format!("{head} []"), line),
            Value::Map(map) if map.0.is_empty() => self.line(&format!("{head} {{}}"), line),
            Value::Map(map) if head.ends_with('-') => {
                self.fields(&map.0, &format!("{head} "), &inner);
            }
            Value::Map(map) => {
                self.line(head, line);
                self.fields(&map.0, &inner, &inner);
            }
            Value::List(items) => {
                self.line(head, line);
                for item in items {
                    self.node(item, &format!("{inner}-"), item.line, &inner);
                }
            }
        }
    }

    fn line(&mut self, text: &str, line: usize) {
        self.comments_before(line, &text[..text.len() - text.trim_start().len()]);
        let beside = self.comments.first().is_some_and(|it| it.line == line && !it.own_line);
        let comment = if beside { self.comments.split_off_first() } else { None };
        self.lines.push(format!("{text}{}", comment.map_or("", |it| &it.text)));
    }

    fn comments_before(&mut self, line: usize, margin: &str) {
        let (due, later) =
            self.comments.split_at(self.comments.partition_point(|it| it.line < line));
        self.lines.extend(due.iter().map(|it| format!("{margin}{}", it.text.trim_start())));
        self.comments = later;
    }
}
