use std::{fmt, str::FromStr};

use jiff::Timestamp;
use model::{Error, Problem, Result, SessionId};

use crate::{
    Anchor, File, anchor,
    front_matter::Page,
    names::is_kebab_case,
    problem::problem,
    yaml::{Field, Map, Value},
};

const MAX_NAME_LENGTH: usize = 120;

/// A knowledge entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The file's stem, whatever the front matter says.
    pub name: String,
    /// Tells an agent when to read the entry.
    pub description: String,
    pub entry_type: EntryType,
    pub created_at: Option<Timestamp>,
    pub updated_at: Option<Timestamp>,
    pub anchors: Vec<Anchor>,
    /// The Markdown after the front matter, without blank lines around it.
    pub body: String,
}

/// What an agent or the user says of an entry. Frond fills in the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntryDraft {
    pub name: String,
    pub description: String,
    pub entry_type: EntryType,
    pub body: String,
    pub files: Vec<String>,
    /// Each is `name`, or `name@version` to pick one of several locked versions.
    pub packages: Vec<String>,
    pub urls: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EntryType {
    #[default]
    Project,
    Reference,
    Feedback,
}

impl Entry {
    pub fn parse(name: &str, file: &File) -> Result<Self, Problem> {
        let page = Page::parse(file.checked_text()?)?;
        let entry_type = |field: &Field| {
            let text = field.text()?;
            let cause = format!("is `{text}`. Use project, reference or feedback.");
            text.parse().map_err(|_| field.problem(cause))
        };
        let entry = Self {
            name: name.to_owned(),
            description: page.summary("description")?.unwrap_or(name).to_owned(),
            entry_type: page.fields.get("type")?.map(entry_type).transpose()?.unwrap_or_default(),
            created_at: page.fields.date("createdAt")?,
            updated_at: page.fields.date("updatedAt")?,
            anchors: anchor::parse_all(&page.fields)?,
            body: page.body().to_owned(),
        };
        if page.has_no_content("description")? {
            return Err(problem(
                1,
                "the entry is empty. Write what agents should know, or delete it.",
            ));
        }
        Ok(entry)
    }
}

impl EntryDraft {
    pub(crate) fn validate(&self) -> Result<()> {
        let name = &self.name;
        let message = if !is_kebab_case(name) || name.len() > MAX_NAME_LENGTH {
            format!(
                "{name:?} is not an entry's name. Use 1 to {MAX_NAME_LENGTH} lower-case letters, \
                 digits and hyphens, and start with a letter or digit."
            )
        } else if self.description.trim().is_empty() {
            format!("The entry {name} needs a description. Say when to read it.")
        } else {
            return Ok(());
        };
        Err(Error::new(message))
    }

    /// `old` with this draft's content. An empty `old` gives a new entry.
    pub(crate) fn apply(
        &self,
        old: &File,
        anchors: &[Anchor],
        session: Option<SessionId>,
        now: Timestamp,
    ) -> Result<File, Problem> {
        let mut page = Page::parse(old.checked_text()?)?;
        page.set("name", self.name.as_str())?;
        page.set("description", self.description.as_str())?;
        page.set("type", self.entry_type.as_str())?;
        if page.fields.get("createdAt")?.is_none() {
            page.set("createdAt", now)?;
        }
        page.set("updatedAt", now)?;
        if let Some(session) = session {
            set_source(&mut page, &session.to_string())?;
        }
        anchor::set_all(&mut page, anchors)?;
        page.set_body(&self.body)?;
        let file = old.with_text(page.text())?;
        Entry::parse(&self.name, &file).map(|_| file)
    }
}

/// `old` with the hashes, versions and dates of `anchors`.
pub(crate) fn with_anchors(old: &File, anchors: &[Anchor]) -> Result<File, Problem> {
    let mut page = Page::parse(old.checked_text()?)?;
    anchor::set_all(&mut page, anchors)?;
    old.with_text(page.text())
}

fn set_source(page: &mut Page, session: &str) -> Result<(), Problem> {
    // These fields refer to the old source, so they do not apply to the new one.
    const POINTERS: [&str; 5] = ["messageId", "actionId", "commitHash", "subjectId", "proposalId"];
    let mut source = match page.fields.get("source")?.map(|field| &field.node.value) {
        Some(Value::Map(source)) => source.clone(),
        _ => Map::default(),
    };
    if source.text("sessionId")? == Some(session) {
        return Ok(());
    }
    source.0.retain(|field| !POINTERS.contains(&field.key.as_str()));
    source.set("kind", "session")?;
    source.set("sessionId", session)?;
    page.set("source", Value::Map(source))
}

impl EntryType {
    fn as_str(self) -> &'static str {
        match self {
            Self::Project => "project",
            Self::Reference => "reference",
            Self::Feedback => "feedback",
        }
    }
}

impl FromStr for EntryType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut types = [Self::Project, Self::Reference, Self::Feedback].into_iter();
        types.find(|it| text.trim().eq_ignore_ascii_case(it.as_str())).ok_or_else(|| {
            Error::new(format!(
                "{text:?} is not an entry's type. Use project, reference or feedback."
            ))
        })
    }
}

impl fmt::Display for EntryType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}
