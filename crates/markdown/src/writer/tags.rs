//! Which element each of the parser's tags becomes.

use std::ops::Range;

use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, LinkType, Tag};

use super::state::{Frame, MAX_DEPTH, Writer};
use crate::{
    element::{Column, Element, language},
    literal::{Kind, Span},
};

impl Writer<'_> {
    pub(super) fn element(&mut self, tag: Tag<'_>, range: &Range<usize>) -> Element {
        let too_deep = self.open.len() >= MAX_DEPTH;
        if matches!(tag, Tag::Paragraph | Tag::Heading { .. }) {
            self.line_bytes = 0;
        }
        match tag {
            Tag::Paragraph | Tag::HtmlBlock => match self.literals.spans_in(range).first() {
                Some(Span { kind: Kind::FootnoteLabel, range: label })
                    if label.start == range.start =>
                {
                    Element::Plain { name: "p", class: "footnote" }
                }
                _ => Element::named("p"),
            },
            Tag::Heading { level, .. } => {
                Element::named(["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1])
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => code(""),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => code(&info),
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
            Tag::Link { link_type, dest_url, title, id }
            | Tag::Image { link_type, dest_url, title, id }
                if !self.is_in_link() =>
            {
                let (destination, title) = match self.literals.definitions.get(&*id) {
                    Some(defined) => defined.clone(),
                    None => self.literals.target(&dest_url, &title, range.clone()),
                };
                let scheme = match link_type {
                    LinkType::Email => "mailto:",
                    _ if destination.starts_with("www.") => "https://",
                    _ => "",
                };
                Element::Link { destination: [scheme, &destination].concat(), title }
            }
            _ => Element::Flattened { after: "" },
        }
    }

    fn item(&mut self, offset: usize) -> Element {
        // The parser's range may begin with the line end before the item.
        let offset = self.source.len() - self.source[offset..].trim_ascii_start().len();
        self.begin_line(offset);
        let Some(Frame { element: Element::List { start, items }, offset: latest, .. }) =
            self.open.last_mut()
        else {
            return Element::Flattened { after: "\n" };
        };
        // A list that is numbered 1, 1, 1 is counted, but one that answers questions 2 and 5 is not.
        let typed = self.source[offset..].split(|it: char| !it.is_ascii_digit()).next();
        let value = typed
            .and_then(|digits| digits.parse().ok())
            .filter(|&typed| typed > 1 && start.is_some_and(|start| start + *items != typed));
        *items += 1;
        *latest = offset;
        Element::Item { value }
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

fn code(info: &str) -> Element {
    let label = if info.contains([' ', '\t', ':', '{']) { info } else { "" };
    Element::Code { language: language(info), label: label.into() }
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
