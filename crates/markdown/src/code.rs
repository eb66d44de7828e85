//! A code block, or the part of one that lies in one run.

use crate::{colour::Highlighter, escape::escape};

pub(crate) struct Code {
    /// Where it belongs in its run's HTML.
    pub(crate) position: usize,
    language: String,
    /// Whether it continues the last code of the previous run.
    pub(crate) continued: bool,
    pub(crate) text: String,
    /// The text, escaped.
    plain: String,
    /// Whether the block is shown with its colours. They may be computed earlier, because a later
    /// run needs them.
    pub(crate) shown: bool,
    colours: Option<Colours>,
}

struct Colours {
    /// The state after the first `highlighted_bytes`, which are whole lines.
    highlighter: Highlighter,
    highlighted_bytes: usize,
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

    pub(crate) fn has_colours(&self) -> bool {
        self.colours.is_some()
    }

    /// Takes over the colours of an earlier version of itself, and colours what was added since.
    pub(crate) fn inherit(&mut self, earlier: &mut Self) {
        let same_start = self.language == earlier.language && self.continued == earlier.continued;
        let still_fits = |colours: &mut Colours| {
            same_start && self.text.starts_with(&earlier.text[..colours.highlighted_bytes])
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
    pub(crate) fn compute_colours(&mut self, previous: Option<&Self>) {
        if self.has_colours() || !self.needs_highlight() {
            return;
        }
        let highlighter = match previous.filter(|_| self.continued) {
            None => Highlighter::new(&self.language),
            Some(Self { colours: Some(colours), .. }) => colours.highlighter.for_next_run(),
            Some(_) => return,
        };
        let mut colours = Colours {
            highlighter,
            highlighted_bytes: 0,
            html: String::new(),
            ending: String::new(),
        };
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
        for line in text[self.highlighted_bytes..].split_inclusive('\n') {
            if !line.ends_with('\n') {
                // The line will be read again once it has grown, so only a copy may read it now.
                let mut highlighter = self.highlighter.clone();
                highlighter.line(line, &mut self.ending);
                return highlighter.close_span(&mut self.ending);
            }
            self.highlighter.line(line, &mut self.html);
            self.highlighted_bytes += line.len();
        }
        self.highlighter.close_span(&mut self.ending);
    }
}
