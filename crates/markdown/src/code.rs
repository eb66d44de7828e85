//! A code block, or the part of one that lies in one run.

use crate::{colour::Painter, escape::escape};

pub(crate) struct Code {
    /// Where it belongs in its run's HTML.
    pub(crate) position: usize,
    language: String,
    /// It goes on from the last code of the run before.
    pub(crate) continued: bool,
    pub(crate) text: String,
    /// The text, escaped.
    plain: String,
    /// Whether its block has the colours. They may be worked out sooner, for the sake of a later run.
    pub(crate) shown: bool,
    colours: Option<Colours>,
}

struct Colours {
    /// Has read the first `painted` bytes, which are whole lines.
    painter: Painter,
    painted: usize,
    html: String,
    /// The last line if it is unfinished, and the end of the last span.
    ending: String,
}

impl Code {
    pub(crate) fn new(position: usize, language: String, continued: bool) -> Self {
        Self {
            position,
            language,
            continued,
            text: String::new(),
            plain: String::new(),
            shown: false,
            colours: None,
        }
    }

    pub(crate) fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    /// Does not ask whether the language is known, so that opening a history loads no syntaxes.
    pub(crate) fn needs_highlight(&self) -> bool {
        !self.shown
            && !matches!(self.language.as_str(), "" | "text" | "txt" | "plain" | "plaintext")
    }

    pub(crate) fn is_painted(&self) -> bool {
        self.colours.is_some()
    }

    /// Takes over the colours of an earlier version of itself, and colours what was added since.
    pub(crate) fn inherit(&mut self, earlier: &mut Self) {
        let same_start = self.language == earlier.language && self.continued == earlier.continued;
        let still_fits = |colours: &mut Colours| {
            same_start && self.text.starts_with(&earlier.text[..colours.painted])
        };
        let Some(mut colours) = earlier.colours.take_if(still_fits) else { return };
        if self.text != earlier.text {
            colours.catch_up(&self.text);
        }
        self.colours = Some(colours);
        self.shown = earlier.shown;
    }

    pub(crate) fn extend(&mut self, text: &str) {
        self.text.push_str(text);
        escape(&mut self.plain, text);
        if let Some(colours) = &mut self.colours {
            colours.catch_up(&self.text);
        }
    }

    /// Works out the colours, unless they depend on `previous` and it has none yet.
    pub(crate) fn paint(&mut self, previous: Option<&Self>) {
        if self.is_painted() || !self.needs_highlight() {
            return;
        }
        let painter = match previous.filter(|_| self.continued) {
            None => Painter::new(&self.language),
            Some(Self { colours: Some(colours), .. }) => colours.painter.for_next_run(),
            Some(_) => return,
        };
        let mut colours =
            Colours { painter, painted: 0, html: String::new(), ending: String::new() };
        colours.catch_up(&self.text);
        self.colours = Some(colours);
    }

    pub(crate) fn write(&self, html: &mut String) {
        match &self.colours {
            Some(colours) if self.shown => html.extend([colours.html.as_str(), &colours.ending]),
            _ => html.push_str(&self.plain),
        }
    }
}

impl Colours {
    fn catch_up(&mut self, text: &str) {
        self.ending.clear();
        for line in text[self.painted..].split_inclusive('\n') {
            if !line.ends_with('\n') {
                // It will be read again once it has grown, so the painter must not remember it.
                let mut painter = self.painter.clone();
                painter.line(line, &mut self.ending);
                return painter.close_span(&mut self.ending);
            }
            self.painter.line(line, &mut self.html);
            self.painted += line.len();
        }
        self.painter.close_span(&mut self.ending);
    }
}
