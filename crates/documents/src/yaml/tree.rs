use jiff::Timestamp;
use model::Problem;

use super::scalar::{is_null, is_safe_without_quotes};
use crate::{date, problem::problem};

#[derive(Clone)]
pub(crate) enum Value {
    /// `plain` is whether it goes without quotes.
    Scalar {
        text: String,
        plain: bool,
    },
    List(Vec<Node>),
    Map(Map),
}

#[derive(Clone)]
pub(crate) struct Node {
    /// The line in the file, or 0 for what is not in a file yet.
    pub(crate) line: usize,
    pub(crate) value: Value,
}

#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) key: String,
    pub(crate) line: usize,
    pub(crate) node: Node,
}

#[derive(Clone, Default)]
pub(crate) struct Map(pub(crate) Vec<Field>);

pub(crate) struct Comment {
    pub(crate) line: usize,
    /// With its `#` and the spaces before it.
    pub(crate) text: String,
    pub(crate) own_line: bool,
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Scalar { text: text.to_owned(), plain: is_safe_without_quotes(text) }
    }
}

impl From<Timestamp> for Value {
    fn from(time: Timestamp) -> Self {
        let digits = if time.subsec_millisecond() == 0 { 0 } else { 3 };
        format!("{time:.digits$}").as_str().into()
    }
}

impl Field {
    pub(crate) fn new(key: &str, value: Value) -> Self {
        Self { key: key.to_owned(), line: 0, node: Node { line: 0, value } }
    }

    pub(crate) fn problem(&self, cause: impl std::fmt::Display) -> Problem {
        problem(self.line, format!("`{}` {cause}", self.key))
    }

    pub(crate) fn text(&self) -> Result<&str, Problem> {
        match &self.node.value {
            Value::Scalar { text, .. } => Ok(text),
            _ => Err(self.problem("must be text. Put its value in double quotes.")),
        }
    }

    fn is_empty(&self) -> bool {
        let Value::Scalar { text, plain } = &self.node.value else { return false };
        text.trim().is_empty() || (*plain && is_null(text))
    }
}

impl Value {
    fn means(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Scalar { text, .. }, Self::Scalar { text: other, .. }) => text == other,
            (Self::List(items), Self::List(others)) => {
                items.len() == others.len()
                    && items.iter().zip(others).all(|(a, b)| a.value.means(&b.value))
            }
            (Self::Map(map), Self::Map(other)) => map.means(other),
            _ => false,
        }
    }
}

impl Map {
    /// Whether the keys and values are the same, wherever they stand and however they are quoted.
    pub(crate) fn means(&self, other: &Self) -> bool {
        let same = |(a, b): (&Field, &Field)| a.key == b.key && a.node.value.means(&b.node.value);
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(same)
    }

    /// Where `key` is, in any spelling. Two of them are a problem, since either could be meant.
    pub(crate) fn position(&self, key: &str) -> Result<Option<usize>, Problem> {
        let mut found = self.0.iter().enumerate().filter(|(_, field)| same_key(&field.key, key));
        match (found.next(), found.next()) {
            (Some((_, first)), Some((_, second))) => {
                Err(second.problem(format!("is also on line {}. Remove one of them.", first.line)))
            }
            (first, _) => Ok(first.map(|(index, _)| index)),
        }
    }

    /// The field `key`, if it has a value.
    pub(crate) fn get(&self, key: &str) -> Result<Option<&Field>, Problem> {
        Ok(self.position(key)?.map(|index| &self.0[index]).filter(|field| !field.is_empty()))
    }

    pub(crate) fn text(&self, key: &str) -> Result<Option<&str>, Problem> {
        self.get(key)?.map(Field::text).transpose()
    }

    pub(crate) fn date(&self, key: &str) -> Result<Option<Timestamp>, Problem> {
        let Some(field) = self.get(key)? else { return Ok(None) };
        let text = field.text()?;
        let unreadable =
            |cause| field.problem(format!("is `{text}`, which {cause}. Write it as YYYY-MM-DD."));
        date::parse(text).map(Some).map_err(unreadable)
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), Problem> {
        match self.position(key)? {
            Some(index) => self.0[index].node.value = value.into(),
            None => self.0.push(Field::new(key, value.into())),
        }
        Ok(())
    }
}

/// `createdAt`, `created_at` and `Created At` are one key.
pub(super) fn same_key(one: &str, other: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = char> {
        key.chars().filter(|it| !matches!(it, '_' | '-' | ' ')).map(|it| it.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}
