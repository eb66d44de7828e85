//! A command's output, with its ANSI colours, as safe HTML.

use std::mem;

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

use crate::escape::escape;

/// One string of HTML a line, each with its spans closed. Escape sequences other than colours are
/// dropped, and a carriage return starts its line again, as progress bars expect.
pub fn terminal_lines(text: &str) -> Vec<String> {
    let (mut parser, mut screen) = (Parser::<DefaultCharAccumulator>::new(), Screen::default());
    for byte in text.bytes() {
        parser.advance(&mut screen, byte);
    }
    screen.flush();
    screen.lines.extend(Some(screen.line).filter(|line| !line.is_empty()));
    screen.lines
}

#[derive(Default)]
struct Screen {
    lines: Vec<String>,
    line: String,
    /// Text in the current style that is not in `line` yet.
    run: String,
    style: Style,
    returned: bool,
}

#[derive(Default)]
struct Style {
    bold: bool,
    dim: bool,
    italic: bool,
    underline: bool,
    colour: Option<u16>,
}

impl Screen {
    fn flush(&mut self) {
        let run = mem::take(&mut self.run);
        let Style { bold, dim, italic, underline, colour } = self.style;
        let switches = [(bold, "bold"), (dim, "dim"), (italic, "italic"), (underline, "underline")];
        let classes = switches.into_iter().filter(|(on, _)| *on).map(|(_, name)| name.to_owned());
        let classes: Vec<_> =
            classes.chain(colour.map(|colour| format!("ansi-{colour}"))).collect();
        if classes.is_empty() || run.is_empty() {
            return escape(&mut self.line, &run);
        }
        self.line.extend(["<span class=\"", &classes.join(" "), "\">"]);
        escape(&mut self.line, &run);
        self.line.push_str("</span>");
    }
}

impl Perform for Screen {
    fn print(&mut self, letter: char) {
        if mem::take(&mut self.returned) {
            self.line.clear();
            self.run.clear();
        }
        self.run.push(letter);
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => {
                self.flush();
                self.lines.push(mem::take(&mut self.line));
            }
            b'\r' => self.returned = true,
            b'\t' => self.print('\t'),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: u8) {
        if action != b'm' {
            return;
        }
        self.flush();
        let style = &mut self.style;
        let mut codes = params.iter().flatten().copied();
        while let Some(code) = codes.next() {
            match code {
                0 => *style = Style::default(),
                1 => style.bold = true,
                2 => style.dim = true,
                3 | 23 => style.italic = code == 3,
                4 | 24 => style.underline = code == 4,
                22 => (style.bold, style.dim) = (false, false),
                30..=37 => style.colour = Some(code - 30),
                39 => style.colour = None,
                90..=97 => style.colour = Some(code - 82),
                38 | 48 | 58 => {
                    let colour = extended_colour(&mut codes);
                    // Backgrounds are left out: no one palette suits them in both themes.
                    if code == 38 {
                        style.colour = colour;
                    }
                }
                _ => {}
            }
        }
    }
}

/// The nearest of the 16 basic colours, or nothing for a grey.
fn extended_colour(codes: &mut impl Iterator<Item = u16>) -> Option<u16> {
    let [red, green, blue] = match (codes.next()?, codes.next()?) {
        (5, basic @ 0..16) => return Some(basic),
        (5, cube @ 16..232) => [(cube - 16) / 36, (cube - 16) / 6 % 6, (cube - 16) % 6],
        (2, red) => [red, codes.next()?, codes.next()?],
        _ => return None,
    };
    let middle = red.max(green).max(blue).midpoint(red.min(green).min(blue));
    let colour =
        u16::from(red > middle) + 2 * u16::from(green > middle) + 4 * u16::from(blue > middle);
    (colour > 0).then_some(colour)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_become_classes_and_all_else_stays_text() {
        let output = "\x1b[1;31mfail <é>\nstill\x1b[m ok\r\n10%\r100%\n\x1b]0;title\x07\x1b[2K\x1b[48;5;1m\x1b[38;2;0;200;0mgo";
        assert_eq!(
            terminal_lines(output),
            [
                r#"<span class="bold ansi-1">fail &lt;é&gt;</span>"#,
                r#"<span class="bold ansi-1">still</span> ok"#,
                "100%",
                r#"<span class="ansi-2">go</span>"#,
            ]
        );
    }
}
