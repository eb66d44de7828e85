//! What a command printed, cut to the parts that matter and ready to draw.

use std::sync::LazyLock;

use model::Output;
use regex::Regex;

/// How many bytes are shown of each end of a long text, and around a failure in its middle.
const PART: usize = 4 * 1024;

/// How compilers and test runners begin the report of a failure.
static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    let colours = r"(?:\x1b\[[0-9;]*m|[ \t])*";
    let openings = r"(?:fatal|error|Error|ERROR|FAIL|FAILED|[A-Za-z]+(?:Error|Exception)|Traceback|not ok|npm ERR!|--- FAIL|CONFLICT)(?-u:\b|\x20)|[✗✘×●] |E {3}|---- .* ----";
    let within = r"[^\n]*(?: panicked at |[:)] (?:fatal )?error(?-u:\b))";
    Regex::new(&format!("(?m)^(?:{colours}(?:{openings})|{within})"))
        .expect("the pattern is fixed and tested")
});

/// If the command `failed`, the line that first shows why is marked.
pub(crate) fn present(mut text: String, failed: bool) -> Output {
    let failure = |text: &str| FAILURE.find(text).filter(|_| failed).map(|found| found.start());
    let cut = match failure(&text) {
        Some(at) if at > PART / 2 && text.len() > 4 * PART => {
            let after = leave_out(&mut text, at + PART, PART);
            let end = text.len() - at + PART / 8;
            leave_out(&mut text, PART, end) || after
        }
        _ => keep_ends(&mut text),
    };
    let mut lines = markdown::terminal_lines(&text);
    let marked = failure(&text).map(|at| text[..at].matches('\n').count());
    if let Some(line) = marked.and_then(|index| lines.get_mut(index)) {
        *line = format!("<mark>{line}</mark>");
    }
    Output { html: lines.join("\n"), cut }
}

/// Says whether it cut anything.
pub(crate) fn keep_ends(text: &mut String) -> bool {
    leave_out(text, PART, PART)
}

/// Keeps so many bytes of the start and the end, unless little lies between them.
fn leave_out(text: &mut String, start: usize, end: usize) -> bool {
    let is_long = text.len() > start + PART + end;
    if is_long {
        let middle = text.floor_char_boundary(start)..text.ceil_char_boundary(text.len() - end);
        let gap = format!("\n… {} KB left out …\n", middle.len() / 1024);
        text.replace_range(middle, &gap);
    }
    is_long
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_failure_is_marked_and_kept_however_much_surrounds_it() {
        let passing = "test error_handling ... ok\n".repeat(5000);
        for line in [
            "error[E0308]: mismatched types",
            " FAIL  a.test.ts",
            "a.c:3:1: error: no",
            "E   assert 1 == 2",
            "--- FAIL: TestA",
            "TypeError: no",
        ] {
            let Output { html, cut } =
                present(format!("{passing}{line}\nerror: again\n{passing}"), true);
            assert!(cut && html.len() < 4 * PART && html.matches("<mark>").count() == 1, "{line}");
            assert!(html.contains(&format!("<mark>{line}</mark>\nerror: again")), "{line}");
        }
        assert_eq!(present("error: expected".into(), false).html, "error: expected");
    }
}
