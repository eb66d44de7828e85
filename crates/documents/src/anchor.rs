use jiff::Timestamp;
use model::Problem;

use crate::{
    front_matter::Page,
    problem::problem,
    yaml::{Field, Map, Node, Value},
};

const DEFAULT_MAX_AGE_DAYS: u32 = 90;
const KINDS: [&str; 3] = ["file", "package", "url"];

/// A file, package or URL that an entry depends on, as it was when the entry was last verified.
///
/// One that lacks its hash, version or date cannot be checked, and neither can [`Anchor::Other`].
#[derive(Clone, Debug, PartialEq)]
pub enum Anchor {
    /// `file` should be relative to the checkout's root. It comes from the entry unchecked.
    File {
        file: String,
        hash: Option<String>,
    },
    Package {
        package: String,
        version: Option<String>,
    },
    Url {
        url: String,
        verified_at: Option<Timestamp>,
        max_age_days: u32,
    },
    /// A kind that this version of Frond does not know. It is kept as it is.
    Other {
        kind: String,
    },
}

impl Anchor {
    pub(crate) fn url(url: &str, verified_at: Timestamp) -> Self {
        let (url, verified_at) = (url.to_owned(), Some(verified_at));
        Self::Url { url, verified_at, max_age_days: DEFAULT_MAX_AGE_DAYS }
    }

    fn parse(node: &Node) -> Result<Self, Problem> {
        let fields = fields_of(node)?;
        let text = |key| Ok::<_, Problem>(fields.text(key)?.map(str::trim));
        let kind = kind_of(fields, node.line)?;
        let subject = |key| {
            let missing = || problem(node.line, format!("this anchor needs a `{key}` field."));
            text(key)?.map(str::to_owned).ok_or_else(missing)
        };
        Ok(match kind.as_str() {
            "file" => Self::File {
                file: subject("file")?.replace('\\', "/").trim_start_matches("./").to_owned(),
                hash: text("hash")?.map(|it| it.to_lowercase().replacen("sha256:", "", 1)),
            },
            "package" => Self::Package {
                package: subject("package")?,
                version: text("version")?.map(str::to_owned),
            },
            "url" => Self::Url {
                url: subject("url")?,
                verified_at: fields.date("verifiedAt")?,
                max_age_days: fields.get("maxAgeDays")?.map_or(Ok(DEFAULT_MAX_AGE_DAYS), days)?,
            },
            _ => Self::Other { kind },
        })
    }

    /// The kind, which is also the key that names the subject, and that subject.
    fn subject(&self) -> (&str, &str) {
        match self {
            Self::File { file, .. } => ("file", file),
            Self::Package { package, .. } => ("package", package),
            Self::Url { url, .. } => ("url", url),
            Self::Other { kind } => (kind, ""),
        }
    }

    /// `fields` with this anchor's subject and evidence. `maxAgeDays` is the user's to set.
    fn merged_into(&self, mut fields: Map, line: usize) -> Result<Node, Problem> {
        let (kind, subject) = self.subject();
        fields.set("kind", kind)?;
        fields.set(kind, subject)?;
        match self {
            Self::File { hash: Some(hash), .. } => fields.set("hash", hash.as_str())?,
            Self::Package { version: Some(it), .. } => fields.set("version", it.as_str())?,
            Self::Url { verified_at: Some(time), .. } => fields.set("verifiedAt", *time)?,
            _ => {}
        }
        Ok(Node { line, value: Value::Map(fields) })
    }
}

pub(crate) fn parse_all(fields: &Map) -> Result<Vec<Anchor>, Problem> {
    nodes(fields)?.iter().map(Anchor::parse).collect()
}

/// Makes `anchors` the page's anchors. One that was there keeps its place, comments and other keys.
pub(crate) fn set_all(page: &mut Page, anchors: &[Anchor]) -> Result<(), Problem> {
    let old_nodes = nodes(&page.fields)?;
    let mut unplaced: Vec<&Anchor> = anchors.iter().collect();
    let mut new_nodes = Vec::new();
    let mut changed = false;
    for node in old_nodes {
        let old = Anchor::parse(node)?;
        let new = unplaced.iter().position(|new| new.subject() == old.subject());
        match new.map(|index| unplaced.remove(index)) {
            Some(new) => {
                changed |= *new != old;
                new_nodes.push(new.merged_into(fields_of(node)?.clone(), node.line)?);
            }
            None if matches!(old, Anchor::Other { .. }) => new_nodes.push(node.clone()),
            None => changed = true,
        }
    }
    if !changed && unplaced.is_empty() {
        return Ok(());
    }
    for new in unplaced {
        new_nodes.push(new.merged_into(Map::default(), 0)?);
    }
    page.set("anchors", Value::List(new_nodes))
}

fn nodes(fields: &Map) -> Result<&[Node], Problem> {
    let Some(field) = fields.get("anchors")? else { return Ok(&[]) };
    match &field.node.value {
        Value::List(nodes) => Ok(nodes),
        Value::Map(_) => Ok(std::slice::from_ref(&field.node)),
        Value::Scalar { .. } => Err(field.problem("must be a list. Start each with `- kind:`.")),
    }
}

fn fields_of(node: &Node) -> Result<&Map, Problem> {
    match &node.value {
        Value::Map(fields) => Ok(fields),
        _ => Err(problem(node.line, "an anchor needs fields, as in `- {kind: file, file: a.rs}`.")),
    }
}

fn kind_of(fields: &Map, line: usize) -> Result<String, Problem> {
    if let Some(kind) = fields.text("kind")? {
        return Ok(kind.trim().to_lowercase());
    }
    let mut named = KINDS.into_iter().filter(|kind| matches!(fields.get(kind), Ok(Some(_))));
    match (named.next(), named.next()) {
        (Some(kind), None) => Ok(kind.to_owned()),
        _ => Err(problem(line, "this anchor needs a `kind`: file, package or url.")),
    }
}

fn days(field: &Field) -> Result<u32, Problem> {
    let text = field.text()?.trim();
    let count = text.trim_end_matches("days").trim_end_matches(".0").trim_end();
    count.parse().map_err(|_| field.problem(format!("is `{text}`. Use a whole number of days.")))
}
