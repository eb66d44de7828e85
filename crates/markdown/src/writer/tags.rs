//! Which element each of the parser's tags becomes.

use std::ops::Range;

use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, LinkType, Tag};

use super::{Frame, MAX_DEPTH, Writer};
use crate::element::{Column, Element};

impl Writer<'_> {
    pub(super) fn element(&mut self, tag: Tag<'_>, range: &Range<usize>) -> Element {
        let too_deep = self.open.len() >= MAX_DEPTH;
        match tag {
            Tag::Paragraph => Element::named("p"),
            Tag::Heading { level, .. } => {
                Element::named(["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1])
            }
            Tag::HtmlBlock => Element::RawHtml,
            Tag::CodeBlock(CodeBlockKind::Indented) => Element::Code { language: String::new() },
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                Element::Code { language: language(&info) }
            }
            Tag::Item => self.item(range.start),
            Tag::Table(alignments) => Element::Table {
                columns: alignments
                    .into_iter()
                    .map(|alignment| Column { alignment, longest: 0 })
                    .collect(),
            },
            Tag::TableHead => {
                self.column = 0;
                Element::TableHead
            }
            Tag::TableRow => {
                self.begin_line(range.start);
                self.column = 0;
                Element::named("tr")
            }
            Tag::TableCell => self.cell(range.len()),
            _ if too_deep => Element::Flattened { after: "" },
            Tag::BlockQuote(alert) => {
                Element::Plain { name: "blockquote", class: alert.map_or("", alert_class) }
            }
            Tag::List(start) => Element::List { start, items: 0 },
            Tag::Emphasis => Element::named("em"),
            Tag::Strong => Element::named("strong"),
            Tag::Strikethrough => Element::named("del"),
            Tag::Link { link_type, dest_url, title, .. }
            | Tag::Image { link_type, dest_url, title, .. }
                if !self.open.iter().any(|frame| matches!(frame.element, Element::Link { .. })) =>
            {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                Element::Link {
                    destination: [scheme, &dest_url].concat(),
                    title: title.into_string(),
                }
            }
            _ => Element::Flattened { after: "" },
        }
    }

    fn item(&mut self, offset: usize) -> Element {
        // The parser's range may begin with the line end before the item.
        let offset = self.source.len() - self.source[offset..].trim_ascii_start().len();
        self.begin_line(offset);
        let Some(Frame { element: Element::List { items, .. }, offset: latest, .. }) =
            self.open.last_mut()
        else {
            return Element::Flattened { after: "\n" };
        };
        *items += 1;
        *latest = offset;
        Element::Item
    }

    fn cell(&mut self, length: usize) -> Element {
        let (mut name, mut class) = ("td", "");
        if let [.., Frame { element: Element::Table { columns }, continued, .. }, row] =
            &mut self.open[..]
            && let Some(column) = columns.get_mut(self.column)
        {
            if !*continued {
                column.longest = column.longest.max(length);
            }
            if matches!(row.element, Element::TableHead) {
                name = "th";
            }
            class = column.class();
        }
        self.column += 1;
        Element::Plain { name, class }
    }
}

/// The language of an info string such as `rust,no_run` or `js title="a.js"`.
fn language(info: &str) -> String {
    info.split([' ', '\t', ',', ':', '{']).next().unwrap_or_default().to_lowercase()
}

fn alert_class(kind: BlockQuoteKind) -> &'static str {
    match kind {
        BlockQuoteKind::Note => "note",
        BlockQuoteKind::Tip => "tip",
        BlockQuoteKind::Important => "important",
        BlockQuoteKind::Warning => "warning",
        BlockQuoteKind::Caution => "caution",
    }
}
