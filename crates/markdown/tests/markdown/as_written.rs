//! Replies as models write them, where that is not CommonMark.

use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use crate::{html, shown};

/// Each of these is shown as it was typed, with no style, link or formula.
const LITERAL: &[&str] = &[
    "pkg/__init__.py",
    "__init__.py",
    "self.__dict__",
    "__FILE__",
    "__tests__/pump.test.ts",
    "app/_layout_/page.tsx",
    "src/**/*.py",
    "**/node_modules/**",
    "**/*.{ts,tsx}",
    "dist/**",
    "lib/*/index.js",
    "src/*test*.py",
    "*.rs",
    "test_*.py",
    r"C:\Users\dev\.config",
    r"C:\_work\",
    r"\\server\share\#1",
    r"%APPDATA%\.frond",
    r"..\..\src\*.cs",
    r"pkg\__init__.py",
    r"^\d+\.\d+\s\(a",
    r"dir\*.txt",
    "*_test.go",
    "COUNT(*)",
    "List<*>",
    "\"*\"",
    "2*3*4",
    "(a+b)*(c+d)*2",
    "x**2",
    "~open~",
    "~/.ssh",
    "~5",
    "$5",
    "$5-$10",
    "$1,000/$2,000",
    "US$9",
    "$HOME/$USER",
    "${A}/${B}",
    "$(pwd)/$(date)",
    "$PATH:$GOBIN",
    "价格$5，那个$9。",
    "handlers[name](event)",
    "grid[i](x, y)",
    "[^a-z]",
    "100%",
    "Vec<u8>",
    "Result<std::io::Error>",
    "<svelte:head>",
    "<host:port>",
    "<name@1.2.3>",
    "<user@host>",
    "<git@a.test:b/c.git>",
    r".\[id].tsx",
    r"app\[id].tsx",
    r"C:\Program Files\My App\_internal",
];

fn whole(text: &str) -> String {
    html(text).concat()
}

/// Compares the inside of the one paragraph that each text becomes.
#[track_caller]
fn assert_paragraphs(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(whole(text), format!("<p>{expected}</p>"), "{text}");
    }
}

fn formulas(text: &str) -> Vec<String> {
    let html = whole(text);
    let values = html.split("data-tex=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    values.map(|tex| shown(tex).trim().to_owned()).collect()
}

fn cells(text: &str) -> Vec<String> {
    let html = whole(text);
    let cells = html.split("<td>").skip(1);
    cells.map(|rest| rest.split("</td>").next().unwrap().to_owned()).collect()
}

fn links(text: &str) -> Vec<String> {
    let html = whole(text);
    html.split("href=\"").skip(1).map(|rest| shown(rest.split('"').next().unwrap())).collect()
}

#[test]
fn paths_globs_prices_and_arithmetic_keep_every_character() {
    let files = [include_str!("replies/paths.md"), include_str!("replies/single-tilde.md")];
    let lines = ["[ERROR]: timeout", ">= 5 are needed", "make \\\nall", "Rated $$ or $$$, pid $$"];
    for text in LITERAL.iter().chain(&files).chain(&lines) {
        let html = whole(text);
        assert_eq!(shown(&html), text.trim_end());
        assert_eq!(html.replace("<br>", "").matches('<').count(), 2, "{html}");
    }
}

#[test]
fn commands_patterns_and_names_keep_every_character() {
    for text in [
        r"find . \( -name a -o -name b \) -exec rm {} \;",
        r"s/\(a\)/\1/",
        r"\(.*\), \([0-9]\+\) or \(foo\|bar\)",
        r"escape as \( and \)",
        r#""Hello \(name)" and "a\"b""#,
        r"Set $env:USERPROFILE\.ssh or \\wsl$\Ubuntu",
        "Use _id and class_ here",
        "Edit _app.tsx and type_",
        "Takes *const T and *mut T, returns Foo* or Bar*.",
        "Pass char *name as a Foo*",
        ">>> x = 1\n>>> x",
        "Traceback:\n  File a.py\n    run()",
        "5 $ = 4 $ here",
    ] {
        let html = whole(text);
        assert_eq!(shown(&html), text);
        assert_eq!(html.replace("<br>", "").matches('<').count(), 2, "{html}");
    }
}

#[test]
fn a_fence_that_is_slightly_out_of_place_holds_only_its_code() {
    for (text, meant) in [
        (
            "- Step:\n  ```py\ndef f():\n    return 1\n  ```",
            "- Step:\n  ```py\n  def f():\n      return 1\n  ```",
        ),
        ("1. a\n   ```sh\n   make\n```", "1. a\n   ```sh\n   make\n   ```"),
        ("```js\nlet a = 1```", "```js\nlet a = 1\n```"),
        ("Here: ```js\nlet a = 1\n```", "Here:\n```js\nlet a = 1\n```"),
        ("- Run: ```sh\nmake```", "- Run:\n  ```sh\n  make\n  ```"),
    ] {
        let blocks = html(&format!("{text}\n\nThen **done**."));
        assert_eq!(blocks, html(&format!("{meant}\n\nThen **done**.")));
        assert_eq!(blocks.last().unwrap(), "<p>Then <strong>done</strong>.</p>");
    }
    for code in ["a = \"b```", "# ends with a```", "fence = ```", "s = '''\n```js\nf()```"] {
        assert_eq!(shown(&whole(&format!("```py\n{code}\nb\n```"))), format!("{code}\nb\n"));
    }
    assert_eq!(html("Start it with ```js\nand go on").len(), 1);
}

#[test]
fn two_spaces_nest_bullets_under_a_number() {
    assert_eq!(
        html("3. a\n  - b\n    - c\n  - d\n4. e"),
        html("3. a\n   - b\n     - c\n   - d\n4. e")
    );
}

#[test]
fn a_header_gets_the_columns_that_its_delimiter_lacks() {
    assert_eq!(cells("| a | b | c |\n|---|---|\n| 1 | 2 | 3 |"), ["1", "2", "3"]);
}

#[test]
fn emphasis_and_escapes_still_work_around_them() {
    assert_paragraphs(&[
        ("**src/**/*.py** or *a/b.rs*", "<strong>src/**/*.py</strong> or <em>a/b.rs</em>"),
        ("**/help** and **src/** too", "<strong>/help</strong> and <strong>src/</strong> too"),
        (
            "**yes**/**no**, **.env**",
            "<strong>yes</strong>/<strong>no</strong>, <strong>.env</strong>",
        ),
        ("**Keep dist/** out**", "<strong>Keep dist/** out</strong>"),
        ("*a (**b**) c*", "<em>a (<strong>b</strong>) c</em>"),
        ("**pkg/__init__.py**", "<strong>pkg/__init__.py</strong>"),
        (
            "_see a/b.rs_, __Note__, ~~old~~",
            "<em>see a/b.rs</em>, <strong>Note</strong>, <del>old</del>",
        ),
        ("***all*** **a *b***", "<em><strong>all</strong></em> <strong>a <em>b</em></strong>"),
        (r"\*a\* my\_file.py 1\. \[1\] \$5", "*a* my_file.py 1. [1] $5"),
        (r"\*.py in src/\*\*/\*.py", "*.py in src/**/*.py"),
        ("`a\n*b* $c$ ~`", "<code>a *b* $c$ ~</code>"),
    ]);
}

#[test]
fn bold_holds_beside_punctuation() {
    assert_eq!(
        html(include_str!("replies/cjk-bold.md")),
        [
            "<p><strong>提醒：</strong>水泵必须先排气。</p>",
            "<p>これは<strong>「予備」</strong>の弁です。</p>"
        ]
    );
    assert_paragraphs(&[
        ("값은**`pump`**를", "값은<strong><code>pump</code></strong>를"),
        ("**펌프(pump)**는 *“水”*泵", "<strong>펌프(pump)</strong>는 <em>“水”</em>泵"),
        ("**一：**二**（三）**四", "<strong>一：</strong>二<strong>（三）</strong>四"),
        ("**Note: **one **Also: ** two", "<strong>Note: </strong>one <strong>Also: </strong> two"),
        ("~~旧的。~~新~~（二）~~", "<del>旧的。</del>新<del>（二）</del>"),
        ("_very well_, _a.rs_, *so it is*", "<em>very well</em>, <em>a.rs</em>, <em>so it is</em>"),
        ("**Note:**prime it", "<strong>Note:</strong>prime it"),
    ]);
}

#[test]
fn a_line_end_breaks_the_line() {
    let text = include_str!("replies/line-breaks.md");
    for end in ["\n", "\r\n", "\r"] {
        assert_paragraphs(&[(
            &text.replace('\n', end),
            "Pump: running<br>Valve: closed<br>Tank: 40%",
        )]);
    }
}

#[test]
fn tex_is_kept_byte_for_byte() {
    let text = include_str!("replies/math.md");
    let matrix = "h_{in} + h_{out}\n=\n\\begin{bmatrix} 1 & 0 \\\\ 0 & 1 \\end{bmatrix}";
    assert_eq!(formulas(text), ["q_1 = a*b*c", matrix]);
    let blocks: Vec<_> = html(text).iter().map(|block| shown(block)).collect();
    assert_eq!(blocks.join("\n\n"), text.trim_end());

    for (text, expected) in [
        ("$x$, $2^n$ and $O(n log n)$ cost $5", &["x", "2^n", "O(n log n)"][..]),
        (r"**$a_1$**, $|x|$, $ \alpha $ and $\$5$", &["a_1", "|x|", r"\alpha", r"\$5"]),
        (r"The $n$th term, \[ y \], is not $a$b", &["n", "y"]),
        (r"$ x^2 $, \(a\)/\(b\), \( -x \), \(\sin\)", &["x^2", "a", "b", "-x", r"\sin"]),
        (r"So $$a*b*c$$ or \[x^2\].", &["a*b*c", "x^2"]),
        ("$$\na\n+ b\n- c\n\n> 0\n$$ **then** $y$", &["a\n+ b\n- c\n\n> 0", "y"]),
        ("> 1. Flow: $$\r\n>    a\r\n>    =\r\n>    $$", &["a\n="]),
        ("- a\n  \\[\nx\n\\]", &["x"]),
        ("\\begin{align}\na \\\\\n\\end{align}", &["\\begin{align}\na \\\\\n\\end{align}"]),
        ("`$x$` and\n```\n$$\na\n$$\n```", &[]),
    ] {
        assert_eq!(formulas(text), expected, "{text}");
    }
    assert_eq!(
        html("\\[\na*b*c\n=\n# Next"),
        ["<p>\\[<br>a*b*c<br>=</p>", "<h1>Next</h1>"],
        "a formula without an end stays as typed"
    );
}

#[test]
fn cells_keep_their_pipes_and_line_breaks() {
    assert_eq!(
        cells(include_str!("replies/table-pipe.md")),
        ["mode", "<code>&quot;drip&quot; | &quot;flood&quot;</code>", "off"]
    );
    assert_eq!(cells(include_str!("replies/table-br.md")), ["Prime", "open valve<br>wait 5 s"]);
    for (row, expected) in [
        (r"| `a \| b` | `||` |", ["<code>a | b</code>", "<code>||</code>"]),
        ("| a | b | c | d | |", ["a", "b | c | d"]),
        ("| ` | a ` mark |", ["`", "a ` mark"]),
        ("|$5|9$|", ["$5", "9$"]),
        ("| a<BR />b | <b>c</b> |", ["a<br>b", "&lt;b&gt;c&lt;/b&gt;"]),
    ] {
        assert_eq!(cells(&format!("| `x|y` | z |\n|-|-|\n{row}")), expected);
    }
    assert_eq!(formulas("|a|b|\n|-|-|\n| $P(a|b)$ | c |"), ["P(a|b)"]);
    assert_paragraphs(&[("a<br>b", "a&lt;br&gt;b")]);
}

#[test]
fn bare_addresses_are_links() {
    assert_eq!(
        links(include_str!("replies/bare-url.md")),
        ["https://example.com/acme/pump/pull/7", "http://localhost:5173/"]
    );
    for (text, expected) in [
        ("(see https://a.test/Pump_(water)), then", "https://a.test/Pump_(water)"),
        ("**https://a.test/__init__.py?a=1&b=2**:", "https://a.test/__init__.py?a=1&b=2"),
        ("打开https://a.test/b，然后", "https://a.test/b"),
        ("Try http://db:5432/a?q=[1].", "http://db:5432/a?q=[1]"),
        ("https://a.test/wiki/水泵を見て", "https://a.test/wiki/水泵"),
        ("访问http://localhost:5173即可", "http://localhost:5173"),
        ("[docs](www.example.com)", "https://www.example.com"),
        ("<https://a.test/b>", "https://a.test/b"),
        ("At www.example.com.", "https://www.example.com"),
        ("[https://a.test/b](https://a.test/c) `http://a.test`", "https://a.test/c"),
        ("[1]: http://127.0.0.1:8080/a", "http://127.0.0.1:8080/a"),
    ] {
        assert_eq!(links(text), [expected], "{text}");
    }
}

#[test]
fn a_definition_is_hidden_only_if_a_link_uses_it() {
    assert_eq!(
        html("[a][1]\n\n[1]: http://a.test/_b_"),
        [r#"<p><a href="http://a.test/_b_">a</a></p>"#]
    );
    let text = "[a][2]\n\n[1]: unused\n[2]: http://a.test/b";
    assert_eq!(shown(&whole(text)), "a[1]: unused\n2: http://a.test/b");
    assert_eq!(links(text)[0], "http://a.test/b");
}

#[test]
fn a_link_to_a_file_may_hold_spaces_and_backslashes() {
    let path = |title: &str| format!(r#"<span class="path" title="{title}">relay.py</span>"#);
    assert_paragraphs(&[
        (
            include_str!("replies/link-spaces.md"),
            &format!("See {}.", path("src/pump control/relay.py:3")),
        ),
        (r"[relay.py](C:\a (x86)\.b\relay.py)", &path(r"C:\a (x86)\.b\relay.py")),
        ("[relay.py](app/[id]/__a__/relay.py)", &path("app/[id]/__a__/relay.py")),
        ("[x](see the manual)", "[x](see the manual)"),
    ]);
}

#[test]
fn a_block_runs_in_the_direction_of_its_words() {
    let blocks = html(include_str!("replies/rtl.md"));
    assert!(blocks[0].starts_with(r#"<p dir="rtl">"#), "{blocks:?}");
    assert!(blocks[1].starts_with(r#"<ul dir="rtl"><li dir="rtl">"#), "{blocks:?}");
    for (text, start) in [
        ("`a b c d` נעצרה", r#"<p dir="rtl">"#),
        ("React هي مكتبة", r#"<p dir="rtl">"#),
        ("שלום is the word for peace", r#"<p dir="ltr">"#),
        ("|שם|גיל|\n|-|-|", r#"<div dir="rtl" class="table">"#),
    ] {
        assert!(whole(text).starts_with(start), "{}", whole(text));
    }
}

#[test]
fn a_markdown_fence_holds_labelled_fences() {
    let blocks = html(include_str!("replies/nested-fence.md"));
    assert_eq!(shown(&blocks[0]), "# Pump\n\n```sh\nmake run\n```\n\nThen wait.\n");
    assert_eq!(blocks[1], "<p>That is the <strong>whole</strong> file.</p>");
    assert_eq!(html("```sh\n```js\n```\nAfter")[1], "<p>After</p>");
    assert_eq!(html("````md\n```js\n````\nAfter")[1], "<p>After</p>");
}

#[test]
fn html_stays_as_typed_and_hides_no_fence() {
    assert_paragraphs(&[
        ("</details>\nAfter **bold**", "&lt;/details&gt;<br>After <strong>bold</strong>"),
        ("<!-- a -->\n**Next**", "&lt;!-- a --&gt;<br><strong>Next</strong>"),
    ]);
    assert_eq!(
        html("<script>\n\"a\\\"*b*\"\n```\nc\n```"),
        [
            "<p>&lt;script&gt;<br>&quot;a\\&quot;*b*&quot;</p>",
            "<pre class=\"code\"><code>c\n</code></pre>"
        ]
    );
}

#[test]
fn numbers_of_items_and_labels_of_code_are_kept() {
    assert_eq!(
        whole("2. a\n3. b\n7. c"),
        r#"<ol start="2"><li>a</li><li>b</li><li value="7">c</li></ol>"#
    );
    assert!(whole("```py src/Relay.py\n```").contains(r#"data-label="py src/Relay.py""#));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_character_vanishes_in_any_company(
        words in prop::collection::vec(select(LITERAL), 1..6),
        separator in select(&[" ", ", ", " and ", "\n"][..]),
        (before, after) in select(&[("", ""), ("- ", ""), ("> ", ""), ("**Edit ", " now**")][..]),
    ) {
        let text = words.join(separator);
        // Within bold, `dist/**` may as well be the end of it.
        prop_assume!(after.is_empty() || words.iter().all(|word| !word.ends_with("/**")));
        prop_assert_eq!(shown(&whole(&format!("{before}{text}{after}"))),
            if after.is_empty() { text } else { format!("Edit {text} now") });
    }
}
