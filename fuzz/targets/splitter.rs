//! A view that sees only splices stays in step with the stream, ends as the one-piece rendering, and
//! never holds active content.

#![no_main]

use markdown::Document;
use model::{Block, Splice};

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let text = lengthened(input.1);
    let size = usize::from(input.0 % 16) + text.len() / 64;
    let (mut document, mut view) = (Document::streaming(), Vec::new());
    for piece in fuzz::pieces(&text, size) {
        apply(&mut view, document.push(piece));
        assert_eq!(view, document.blocks(), "{:?}", document.text());
    }
    apply(&mut view, document.finish());
    for index in 0..view.len() {
        apply(&mut view, document.highlight(index));
    }
    assert_eq!(view, markdown::render(&text), "{text:?}");
});

/// Repeats the first line that ends in `@`, since only long blocks are cut into runs.
fn lengthened(text: &str) -> String {
    match text.split_inclusive('\n').find(|line| line.ends_with("@\n") && line.len() < 24) {
        Some(line) => text.replacen(line, &line.repeat(105), 1),
        None => text.into(),
    }
}

fn apply(view: &mut Vec<Block>, splices: impl IntoIterator<Item = Splice>) {
    for Splice { from, remove, insert } in splices {
        insert.iter().for_each(|block| assert_inert(&block.html));
        view.splice(from as usize..(from + remove) as usize, insert);
    }
}

fn assert_inert(html: &str) {
    const ACTIVE: [&str; 6] = ["script", "img", "iframe", "svg", "style", "object"];
    for tag in html.split('<').skip(1) {
        let (tag, _) = tag.split_once('>').expect("a `<` of the text is escaped");
        assert!(!ACTIVE.iter().any(|name| tag.starts_with(name)), "{html}");
        assert!(tag.split('"').step_by(2).all(|names| !names.contains(" on")), "{html}");
        if let Some((_, link)) = tag.split_once(" href=\"").filter(|it| !it.0.contains('"')) {
            let link = link.to_ascii_lowercase();
            assert!(["http:", "https:", "mailto:"].iter().any(|it| link.starts_with(it)), "{html}");
        }
    }
}
