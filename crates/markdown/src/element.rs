//! The HTML elements that Markdown becomes.

use pulldown_cmark::Alignment;

use crate::escape::attribute;

/// A long table with more columns scrolls sideways, as they would be too narrow to read.
const MAX_FITTED_COLUMNS: usize = 8;
const PIXELS_PER_CHARACTER: f64 = 9.0;

#[derive(Clone)]
pub(crate) enum Element {
    /// An element whose only attribute is a class.
    Plain {
        name: &'static str,
        class: &'static str,
    },
    /// `start` and `items` count within the current run.
    List {
        start: Option<u64>,
        items: u64,
    },
    /// `value` is its number, if that differs from the one that counting gives.
    Item {
        value: Option<u64>,
    },
    Code {
        language: String,
        /// The whole info string, if it says more than the language, such as a file's name.
        label: String,
    },
    Table {
        columns: Vec<Column>,
    },
    TableHead,
    Link {
        destination: String,
        title: String,
    },
    /// Too deep for an element of its own, or a link within a link. `after` keeps words apart.
    Flattened {
        after: &'static str,
    },
}

#[derive(Clone)]
pub(crate) struct Column {
    pub(crate) alignment: Alignment,
    /// The length of the longest cell in the table's first run.
    pub(crate) longest: usize,
}

/// Whether an element was cut at its start and at its end.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cuts {
    pub(crate) continued: bool,
    pub(crate) continues: bool,
}

impl Element {
    pub(crate) fn named(name: &'static str) -> Self {
        Self::Plain { name, class: "" }
    }

    pub(crate) fn open(&self, html: &mut String, cuts: Cuts) {
        let (name, class) = match self {
            Self::Plain { name, class } => (*name, *class),
            Self::List { start: None, .. } => ("ul", ""),
            Self::List { .. } => ("ol", ""),
            Self::Item { .. } => ("li", ""),
            Self::Code { .. } => ("pre", "code"),
            Self::Table { .. } => ("div", "table"),
            Self::TableHead => return html.push_str("<thead><tr>"),
            Self::Link { destination, .. } if is_safe_to_open(destination) => ("a", ""),
            Self::Link { .. } => ("span", "path"),
            Self::Flattened { .. } => return,
        };
        html.push('<');
        html.push_str(name);
        match cuts {
            Cuts { continued: false, continues: false } => attribute(html, "class", class),
            Cuts { continued, continues } => {
                let continued = if continued { " continued" } else { "" };
                let continues = if continues { " continues" } else { "" };
                attribute(html, "class", [class, continued, continues].concat().trim_start());
            }
        }
        match self {
            Self::List { start: Some(start), .. } if *start != 1 => {
                attribute(html, "start", &start.to_string())
            }
            Self::Item { value: Some(value) } => attribute(html, "value", &value.to_string()),
            Self::Code { language, label } => {
                attribute(html, "data-language", language);
                attribute(html, "data-label", if cuts.continued { "" } else { label });
                html.push_str("><code");
            }
            Self::Table { columns } if cuts.continued || cuts.continues => {
                html.push_str("><table");
                write_widths(html, columns);
                return html.push_str(if cuts.continued { "<tbody>" } else { "" });
            }
            Self::Table { .. } => html.push_str("><table"),
            Self::Link { destination, title } if is_safe_to_open(destination) => {
                attribute(html, "href", destination);
                attribute(html, "title", title);
            }
            Self::Link { destination, .. } => attribute(html, "title", destination),
            _ => {}
        }
        html.push('>');
    }

    /// Whether it is laid out as a block, and so has a direction of writing of its own.
    pub(crate) fn has_direction(&self) -> bool {
        match self {
            Self::Plain { name, .. } => !matches!(*name, "em" | "strong" | "del" | "code" | "tr"),
            Self::List { .. } | Self::Item { .. } | Self::Table { .. } => true,
            _ => false,
        }
    }

    pub(crate) fn close(&self, html: &mut String) {
        html.push_str(match self {
            Self::Plain { name, .. } => return html.extend(["</", name, ">"]),
            Self::List { start: None, .. } => "</ul>",
            Self::List { .. } => "</ol>",
            Self::Item { .. } => "</li>",
            Self::Code { .. } => "</code></pre>",
            Self::Table { .. } => "</tbody></table></div>",
            Self::TableHead => "</tr></thead><tbody>",
            Self::Link { destination, .. } if is_safe_to_open(destination) => "</a>",
            Self::Link { .. } => "</span>",
            Self::Flattened { after } => after,
        });
    }
}

impl Column {
    pub(crate) fn class(&self) -> &'static str {
        match self.alignment {
            Alignment::None => "",
            Alignment::Left => "left",
            Alignment::Center => "center",
            Alignment::Right => "right",
        }
    }
}

/// The language of an info string such as `rust,no_run` or `js title="a.js"`.
pub(crate) fn language(info: &str) -> String {
    info.split([' ', '\t', ',', ':', '{']).next().unwrap_or_default().to_lowercase()
}

/// Each run is a table of its own, so only stated widths line their columns up. The `width`
/// attribute is not an inline style, which the content security policy would block.
fn write_widths(html: &mut String, columns: &[Column]) {
    let weight = |column: &Column| column.longest.clamp(8, 48) as f64;
    let total: f64 = columns.iter().map(weight).sum();
    let width = match columns.len() {
        ..=MAX_FITTED_COLUMNS => "100%".into(),
        _ => format!("{:.0}", total * PIXELS_PER_CHARACTER),
    };
    attribute(html, "width", &width);
    html.push_str("><colgroup>");
    html.extend(
        columns
            .iter()
            .map(|column| format!("<col width=\"{:.1}%\">", 100.0 * weight(column) / total)),
    );
    html.push_str("</colgroup>");
}

pub(crate) fn is_safe_to_open(destination: &str) -> bool {
    let starts_with = |scheme: &str| {
        let start = destination.get(..scheme.len());
        start.is_some_and(|start| start == scheme || start.eq_ignore_ascii_case(scheme))
    };
    ["https://", "http://", "mailto:"].into_iter().any(starts_with)
}
