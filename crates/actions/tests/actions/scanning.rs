use actions::{Piece, Scanner, scan, to_json};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::{Value, json};

const TASK: &str = r#"<fyllo-action type="task.create">{"title":"Oil the vent"}</fyllo-action>"#;

/// The pieces of one turn with neighbours joined, checked to be in order and to hold all the input.
fn stream<'a>(chunks: impl IntoIterator<Item = &'a str>) -> Vec<Piece> {
    let (mut scanner, mut input, mut pieces) = (Scanner::default(), String::new(), Vec::new());
    for chunk in chunks {
        input.push_str(chunk);
        pieces.extend(scanner.push(chunk));
    }
    pieces.extend(scanner.finish());

    let (mut joined, mut output, mut open) = (Vec::new(), String::new(), false);
    for piece in pieces {
        assert_eq!(
            open,
            !matches!(piece, Piece::Text(_) | Piece::Opened),
            "{piece:?} is out of order"
        );
        open = matches!(piece, Piece::Opened | Piece::TagText(_));
        if let Piece::Text(text) | Piece::TagText(text) = &piece {
            output.push_str(text);
        }
        match (joined.last_mut(), piece) {
            (Some(Piece::Text(text)), Piece::Text(more))
            | (Some(Piece::TagText(text)), Piece::TagText(more)) => {
                text.push_str(&more);
            }
            (_, piece) => joined.push(piece),
        }
    }
    assert!(!open, "a tag outlived its turn");
    assert_eq!(output, input);
    joined
}

fn found(text: &str) -> Value {
    scan(text).iter().map(to_json).collect()
}

fn closes(pieces: &[Piece]) -> bool {
    matches!(pieces.last(), Some(Piece::Closed(Ok(_))))
}

#[test]
fn every_case_holds_whole_and_split_at_every_position() {
    for line in include_str!("cases.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = case["text"].as_str().unwrap();
        assert_eq!(found(text), case["actions"], "{}", case["name"]);
        let whole = stream([text]);
        assert_eq!(stream(text.split_inclusive(|_| true)), whole, "{} by character", case["name"]);
        for (cut, _) in text.char_indices() {
            assert_eq!(
                stream([&text[..cut], &text[cut..]]),
                whole,
                "{} cut at {cut}",
                case["name"]
            );
        }
    }
}

#[test]
fn attributes_take_any_quoting() {
    for head in
        ["type='task.create'", "type=task.create", "type = task.create ", "type type=task.create"]
    {
        assert_eq!(scan(&TASK.replace(r#"type="task.create""#, head)), scan(TASK), "{head}");
    }
    for name in ["task", "Task.create", "task..create", "task.1", "task.create "] {
        assert_eq!(
            found(&TASK.replace("task.create", name)),
            json!([{"type": name, "error": "invalid_type_name"}])
        );
    }
}

#[test]
fn a_closing_tag_in_a_string_is_part_of_the_string() {
    let text = TASK.replace("Oil the vent", r#"Say \"</fyllo-action>\\"#);
    assert_eq!(found(&text)[0]["payload"]["title"], "Say \"</fyllo-action>\\");
}

#[test]
fn a_body_may_take_64_kib_and_no_more() {
    let padded = |size: usize| {
        TASK.replace('}', &format!("}}{}", " ".repeat(size - r#"{"title":"Oil the vent"}"#.len())))
    };
    assert_eq!(scan(&padded(65_536)), scan(TASK));
    let pieces = stream([&*padded(65_537), "\n", TASK]);
    assert_eq!(pieces[2..4], [Piece::Abandoned, Piece::Text("</fyllo-action>\n".into())]);
    assert!(closes(&pieces));
}

#[test]
fn only_what_may_begin_a_tag_is_held_back() {
    let mut scanner = Scanner::default();
    assert_eq!(scanner.push("a <fyllo\n <fyllo"), [Piece::Text("a <fyllo\n".into())]);
    assert_eq!(scanner.push("-action "), [Piece::Opened, Piece::TagText(" <fyllo-action ".into())]);
    assert_eq!(scanner.push("/>"), [Piece::TagText("/>".into()), Piece::Abandoned]);
    assert_eq!(scanner.push("\n```\n<fyllo"), [Piece::Text("\n```\n<fyllo".into())]);
}

#[test]
fn an_interruption_starts_a_new_message_unless_it_is_inside_a_tag() {
    for before in ["No line end", "```\nunclosed\n", "text\n  "] {
        let mut scanner = Scanner::default();
        let pieces = [scanner.push(before), scanner.interrupt()].concat();
        let text: String = pieces
            .iter()
            .map(|piece| if let Piece::Text(text) = piece { text.as_str() } else { "?" })
            .collect();
        assert_eq!(text, before);
        assert!(closes(&scanner.push(TASK)), "{before}");
    }
    for cut in 1..TASK.len() {
        let mut scanner = Scanner::default();
        scanner.push(&TASK[..cut]);
        assert_eq!(scanner.interrupt(), []);
        assert!(closes(&scanner.push(&TASK[cut..])), "cut at {cut}");
    }
}

#[test]
fn a_fence_in_a_tag_counts_only_if_the_tag_becomes_text() {
    assert_eq!(scan(&format!("<fyllo-action>\n```\n</fyllo-action>\n{TASK}")).len(), 2);
    assert_eq!(scan(&format!("<fyllo-action> looks like this:\n```\n{TASK}\n```")), []);
}

fn markdown_line() -> impl Strategy<Value = String> {
    let marks =
        select(&["", " ", "  ", "   ", "    ", "> ", ">", "- ", "* ", "1. ", "2) ", "-   "][..]);
    let content = select(
        &["", "", "text", "```", "```", "````", "~~~", "```rust", "``` a`", "# a", "---", "==="][..],
    );
    (prop::collection::vec(marks, 0..3), content).prop_map(|(marks, content)| match content {
        // In a list, a labelled fence may hold unindented code, which CommonMark does not allow.
        "```rust" => format!("{content}\n"),
        _ => format!("{}{content}\n", marks.concat()),
    })
}

/// Lines that CommonMark and models read differently, among the usual ones.
fn reply_line() -> impl Strategy<Value = String> {
    let marks = select(&["", "", "", " ", "  ", "   ", "    ", "\t", "> ", "- ", "1. ", "2) "][..]);
    let content = select(
        &[
            "",
            "text",
            "```",
            "```",
            "```",
            "```\t",
            "````",
            "~~~",
            "```sh",
            "Run: ```sh",
            "make```",
            "1. a\n  - b",
            "```markdown",
            "```md",
            "~~~md",
            "<details>",
            "<pre>",
            "<!-- a",
            "$$",
            "\\[",
            "\\]",
            "a $$",
            "|a|b|",
            "|a|b|\n|-|-|",
            "|-|-|",
            "[^1]: a",
            ">= 1",
            "# a",
            "---",
            "=",
        ][..],
    );
    let end = select(&["\n", "\n", "\n", "\r\n", "\r"][..]);
    (prop::collection::vec(marks, 0..2), content, end)
        .prop_map(|(marks, content, end)| format!("{}{content}{end}", marks.concat()))
}

#[test]
fn a_labelled_fence_in_a_markdown_fence_does_not_end_it() {
    let file = |rest: &str| format!("```markdown\n# Pump\n```sh\nmake\n```\n{rest}");
    assert_eq!(scan(&file(&format!("```\n{TASK}"))), scan(TASK));
    assert_eq!(scan(&file(&format!("{TASK}\n```"))), []);
}

#[test]
fn a_misplaced_fence_neither_hides_a_tag_nor_frees_one() {
    for code in ["- a\n  ```py\nf()\n  ```", "```js\nlet a = 1```", "Here: ```js\nf()\n```"] {
        assert_eq!(scan(&format!("{code}\nAfter\n{TASK}")), scan(TASK), "{code}");
    }
    for open in [
        "- a\n  ```xml",
        "Here: ```xml",
        "```py\na = \"\"\"b```",
        "```md\na```",
        "```sh\ncat <<END\na```",
        "```py\na = '''\nb```",
    ] {
        assert_eq!(scan(&format!("{open}\n{TASK}\n```")), [], "{open}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn cuts_never_matter(
        parts in prop::collection::vec(select(&[
            TASK, "\n", "\n", "\n", "\r\n", "\r", " ", "\t", "```", "- ", "> ", "<", ">", "/", "\"", "'", "\\", "=", "🌱",
            "<fyllo-action", "\n<fyllo-action type=task.create>", "</fyllo-action>", r#"{"title":"a"}"#,
        ][..]), 0..30),
        cuts in prop::collection::vec(prop::bool::weighted(0.2), 1..40),
    ) {
        let text = parts.concat();
        let mut cuts = cuts.into_iter().cycle();
        prop_assert_eq!(stream(text.split_inclusive(|_| cuts.next() == Some(true))), stream([&*text]));
    }

    #[test]
    fn a_tag_is_found_unless_it_is_shown_as_code(
        lines in prop::collection::vec(reply_line(), 0..9),
        indent in 0..4usize,
    ) {
        let text = format!("{}{}{TASK}", lines.concat(), " ".repeat(indent));
        let blocks = markdown::Document::finished(text.clone()).blocks();
        let html: String = blocks.into_iter().map(|block| block.html).collect();
        let (before, _) = html.split_once("Oil the vent").expect("no text vanishes");
        let is_code = before.matches("<pre").count() > before.matches("</pre>").count();
        prop_assert_eq!(scan(&text).is_empty(), is_code, "{:?} {}", text, html);
    }

    #[test]
    fn fences_are_where_a_markdown_parser_finds_them(
        lines in prop::collection::vec(markdown_line(), 0..7),
        indent in 0..4usize,
    ) {
        let text = format!("{}{}{TASK}", lines.concat(), " ".repeat(indent));
        let fenced = Parser::new(&text).into_offset_iter().any(|(event, range)| {
            matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))) && range.end == text.len()
        });
        prop_assert_eq!(scan(&text).is_empty(), fenced, "{:?}", text);
    }
}
