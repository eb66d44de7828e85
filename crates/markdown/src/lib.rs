//! Markdown, whole or streamed, as blocks of safe HTML with coloured code.
//!
//! It knows nothing of sessions or of the window, which styles the classes below. The text is read
//! as models write it, which is not quite CommonMark: `outline` and `literal` have the differences.
//!
//! - A block is one top-level Markdown block. Long code, lists, tables and paragraphs are cut, at any
//!   nesting, into runs of about 100 lines, or 25 of code, and so is a line of more than 16 KiB. An
//!   element that goes on in the next block has the class `continues`, and its sequel has `continued`.
//! - Code is `<pre class="code" data-language="…"><code>`. Its spans are `k` keyword, `s` string,
//!   `c` comment, `n` constant, `f` function, `t` type, `a` attribute or tag, `ins` and `del`.
//! - A table sits in `<div class="table">`, and its cells may be `left`, `center` or `right`. All
//!   runs of a table have the same `<col width>`s.
//! - A formula is a `<span class="math" data-tex="…">` that holds its source, and may also be `display`.
//! - A huge line of prose with hardly any spaces, such as base64, is in `<span class="data">`.
//! - A block that holds right-to-left letters has a `dir`.
//! - A footnote is a `<p class="footnote">`. An alert is a quote with its kind, such as `warning`, as its class.
//! - Raw HTML is text and no image is loaded. Only http, https and mailto destinations are links;
//!   any other is a `<span class="path">`.
//! - Quotes, lists, items and inline styles nest 32 deep. Deeper ones keep only their text.

mod byte_set;
mod code;
mod colour;
mod direction;
mod document;
mod element;
mod escape;
mod grammar;
mod lines;
mod literal;
mod open_end;
mod outline;
mod parser;
mod resume;
mod run;
mod terminal;
mod writer;

pub use colour::tokens_of;
pub use document::Document;
pub use outline::Outline;
pub use terminal::terminal_lines;

/// Renders a whole text, with its code coloured.
pub fn render(text: &str) -> Vec<model::Block> {
    let mut document = Document::finished(text.into());
    document.highlight_all();
    document.blocks()
}
