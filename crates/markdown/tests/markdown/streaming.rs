use markdown::{Document, render};
use model::{Block, Splice};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use crate::lines;

/// A document, and the blocks of a window that sees only its splices.
struct View {
    document: Document,
    blocks: Vec<Block>,
}

impl View {
    fn of(document: Document) -> Self {
        Self { blocks: document.blocks(), document }
    }

    fn apply(&mut self, splices: impl IntoIterator<Item = Splice>) {
        for Splice { from, remove, insert } in splices {
            self.blocks.splice(from as usize..(from + remove) as usize, insert);
        }
        assert_eq!(self.blocks, self.document.blocks());
    }

    fn push(&mut self, text: &str) {
        let splice = self.document.push(text);
        self.apply(splice);
    }

    fn finish(&mut self) -> Vec<u32> {
        let splices = self.document.finish();
        let patched = splices.iter().map(|splice| splice.from).collect();
        self.apply(splices);
        patched
    }

    fn highlight(&mut self, index: usize) {
        let splice = self.document.highlight(index);
        self.apply(splice);
    }

    fn plain(&self) -> Vec<bool> {
        self.blocks.iter().map(|block| block.needs_highlight).collect()
    }
}

fn pieces(
    text: &str,
    sizes: impl IntoIterator<Item = usize, IntoIter: Clone>,
) -> impl Iterator<Item = &str> {
    let mut rest = text;
    sizes.into_iter().cycle().map_while(move |size| {
        let piece = rest.split_at(rest.ceil_char_boundary(size));
        rest = piece.1;
        Some(piece.0).filter(|piece| !piece.is_empty())
    })
}

fn long_blocks() -> Vec<String> {
    vec![
        format!("```c\n/*\n{}*/ int a;\n```\n", lines("é @\n\n", 30)),
        format!("~~~\r\n{}~~~\r\n", lines("@\r\n\r\n", 30)),
        lines("\t@\n", 60),
        lines("1. a\n", 210),
        lines("line @ of a/*.c\n", 210),
        format!("```md\n```c\n{}```\n{}```\n", lines("@\n", 30), lines("@\n", 30)),
        lines("- @\n  - a\n\t- b\n", 70),
        lines("> - @\n", 210),
        format!("|a|b|\n|-|-:|\n{}", lines("|@|`x`|\n", 210)),
        format!("7. a\n8. b\n   ```c\n{}   ```\n9. c\n", lines("   f(@);\n", 60)),
        format!("- > ```\n{}  > ```\n", lines("  > @\n", 60)),
        format!("-\n  a\n{}- b\n", lines("  1) @\n", 210)),
    ]
}

#[test]
fn long_blocks_stream_by_the_run_and_need_no_patch() {
    for block in long_blocks() {
        let text = format!("Before\n\n{block}\nAfter\n|a|\n|-|\n");
        let expected = render(&text);
        assert_eq!(expected.len(), 6, "{text}");
        let mut view = View::of(Document::streaming());
        for piece in pieces(&text, [1, 2, 7]) {
            view.push(piece);
            assert!(!view.plain().contains(&true));
        }
        assert_eq!(view.blocks, expected);
        assert_eq!(view.finish(), [0; 0]);
    }
}

#[test]
fn a_reply_ends_the_same_wherever_it_is_cut() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/markdown/replies");
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let expected = Document::finished(text.clone()).blocks();
        let mut by_character = View::of(Document::streaming().without_colours());
        for (cut, character) in text.char_indices() {
            by_character.push(&character.to_string());
            let mut view = View::of(Document::streaming().without_colours());
            view.push(&text[..cut]);
            view.push(&text[cut..]);
            assert_eq!(view.blocks, expected, "cut at {cut}");
            assert_eq!(view.finish(), [0; 0]);
        }
        assert_eq!(by_character.blocks, expected);
    }
}

/// A reference resolves only if its definition is in the text that is parsed with it, which shows
/// how far back a push reads without timing it.
#[test]
fn a_push_reads_only_the_last_run_and_finish_patches_the_rest() {
    for (head, line) in [("", "- @\n"), ("|a|\n|-|\n", "|@|\n"), ("- a\n", "  - @\n")] {
        let mut view = View::of(Document::streaming());
        view.push(&format!("{head}{}{}", line.replace('@', "[a]"), lines(line, 150)));
        view.push("\n[a]: http://a.test\n");
        assert!(!view.blocks[0].html.contains("href"));
        assert_eq!(view.finish(), [0]);
        assert!(view.blocks[0].html.contains("href"));
    }
}

#[test]
fn history_is_coloured_a_block_at_a_time_in_any_order() {
    let text = format!("```c\n/*\n{}*/ int a;\n```\n```\nno language\n```", lines("é @\n", 55));
    let mut view = View::of(Document::finished(text.clone()));
    assert_eq!(view.plain(), [true, true, true, false]);
    assert!(view.blocks.iter().all(|block| !block.html.contains("<span")));
    view.highlight(2);
    assert_eq!(view.plain(), [true, true, false, false]);
    assert_eq!(view.finish(), [0; 0]);
    view.highlight(0);
    view.highlight(1);
    assert_eq!(view.blocks, render(&text));
    assert_eq!([2, 3, 4].map(|index| view.document.highlight(index)), [None, None, None]);
}

#[test]
fn a_backlog_stays_plain_until_it_is_asked_for() {
    let mut view = View::of(Document::streaming());
    view.push(&format!("```c\n{}", lines(&format!("// {}\n", "a".repeat(300)), 60)));
    assert_eq!(view.plain(), [true, true, true]);
    view.highlight(2);
    view.push(&lines("f(@);\n", 20));
    assert_eq!(view.plain(), [true, true, false, false]);
    assert_eq!(view.blocks[2..], render(view.document.text())[2..]);
}

#[test]
fn a_huge_paragraph_is_redone_rarely_and_loses_nothing() {
    for (words, most) in [(5000, 15), (20_000, 4)] {
        let mut document = Document::streaming();
        document.push(&"word ".repeat(words));
        let redone = (0..1000).filter_map(|_| document.push("more ")).count();
        assert!((1..=most).contains(&redone), "{redone}");
        document.finish();
        assert_eq!(document.blocks(), render(document.text()));
    }
}

fn fragment() -> impl Strategy<Value = String> {
    let short = [
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "  ",
        "    ",
        "\t",
        "\0",
        "word",
        "🌱",
        "# ",
        "- ",
        "1. ",
        "> ",
        "```",
        "```c\n",
        "/*",
        "*/",
        "~~~",
        "*",
        "`",
        "|a|b|\n",
        "|-|-|",
        "---",
        "===",
        "[a]",
        "[a]: ",
        "http://a.test",
        "<div>",
        "[x] ",
        "```md\n",
        ": ```c\n",
        "a```",
        "$",
        "$$",
        "\\[",
        "\\]",
        "\\",
        "**",
        "__",
        "/",
        "www",
        "[^1]",
        "](a b.c)",
        "水：",
        "אב",
        "<br>",
    ];
    prop_oneof![30 => select(short.to_vec()).prop_map(String::from), 1 => select(long_blocks())]
}

/// Every element and attribute that a reply may become.
const INERT: &str = "p h1 h2 h3 h4 h5 h6 hr br blockquote ul ol li pre code span sup em strong del a \
    div table colgroup col thead tbody tr th td input type disabled checked class href title start \
    value width dir data-language data-label data-tex";

const HOSTILE: &[&str] = &[
    "<script>",
    "<img src=x onerror=y>",
    "<br onclick=y>",
    "|a|b|\n|-|-|\n|",
    "![a](http://a.test/b.png)",
    "[a](javascript:b/c d)",
    "[a]: javascript:b\n",
    "http://a.test/\"onclick=\"y",
    "\\(\"><b>\\)",
    "\n[^1]: \"><b>",
    "\n```a \"><b>\n",
    "&lt;b&gt;",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Most of these pieces are added without parsing, and a document opened anew parses them.
    #[test]
    fn a_piece_looks_the_same_whether_or_not_it_is_parsed(
        fragments in prop::collection::vec(prop_oneof![fragment(), "[a-c1 .:=!-]{1,6}", "[]\\[<>&;_()'\"\\\\]"], 0..40),
        sizes in prop::collection::vec(1..6usize, 1..8),
    ) {
        let text = fragments.concat();
        let mut document = Document::streaming().without_colours();
        for piece in pieces(&text[..text.floor_char_boundary(500)], sizes) {
            let mut parsed = Document::finished(document.text().into()).without_colours();
            let agreed = parsed.blocks().last() == document.blocks().last();
            parsed.push(piece);
            document.push(piece);
            // A link's definition reaches a stream only when it is finished.
            if agreed && !parsed.blocks().iter().any(|block| block.html.contains("title=") || block.html.contains("href=")) {
                prop_assert_eq!(document.blocks().pop(), parsed.blocks().pop(), "{:?}", document.text());
            }
        }
    }

    #[test]
    fn nothing_runs_or_is_fetched(
        fragments in prop::collection::vec(prop_oneof![fragment(), select(HOSTILE).prop_map(String::from)], 0..30),
    ) {
        let text = fragments.concat();
        for block in Document::finished(text.clone()).blocks() {
            for tag in block.html.split('<').skip(1) {
                let parts: Vec<_> = tag.split_once('>').unwrap().0.split('"').collect();
                let names = parts.iter().step_by(2).flat_map(|names| names.split([' ', '=', '/']));
                for name in names.filter(|name| !name.is_empty()) {
                    prop_assert!(INERT.split(' ').any(|it| it == name), "{} in {:?}", name, text);
                }
                for link in parts.windows(2).filter(|pair| pair[0].ends_with(" href=")) {
                    let scheme = link[1].split(':').next().unwrap().to_lowercase();
                    prop_assert!(["http", "https", "mailto"].contains(&&*scheme), "{:?}", text);
                }
            }
        }
    }

    #[test]
    fn a_finished_stream_equals_the_text_in_one_piece(
        fragments in prop::collection::vec(fragment(), 0..40),
        sizes in prop::collection::vec(prop_oneof![1..8usize, 1..300usize], 1..8),
        history in 0..4usize,
        finish_every in 5..200usize,
    ) {
        let text = fragments.concat();
        let mut pieces = pieces(&text, sizes);
        let mut view = View::of(Document::finished(pieces.by_ref().take(history).collect()));
        for (count, piece) in (1..).zip(pieces) {
            view.push(piece);
            if count % finish_every == 0 {
                view.finish();
            }
        }
        view.finish();
        (0..view.blocks.len()).rev().for_each(|index| view.highlight(index));
        prop_assert_eq!(view.document.text(), &text);
        prop_assert_eq!(view.blocks, render(&text));
    }
}
