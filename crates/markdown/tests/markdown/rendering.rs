use crate::{html, lines};

#[test]
fn each_top_level_block_is_one_block() {
    let text = "# Title\n\n*a* **b** ~~c~~ `<d>`\\\ne\n\n---\n\n> q\n\n3. [x] done\n4. [ ] open\n\n|a|b|c|\n|:-|:-:|-|\n|1|2|3|\n\n    x < y\n";
    assert_eq!(
        html(text),
        [
            "<h1>Title</h1>",
            "<p><em>a</em> <strong>b</strong> <del>c</del> <code>&lt;d&gt;</code><br>e</p>",
            "<hr>",
            "<blockquote><p>q</p></blockquote>",
            r#"<ol start="3"><li><input type="checkbox" disabled checked>done</li><li><input type="checkbox" disabled>open</li></ol>"#,
            concat!(
                r#"<div class="table"><table><thead><tr><th class="left">a</th><th class="center">b</th><th>c</th></tr></thead>"#,
                r#"<tbody><tr><td class="left">1</td><td class="center">2</td><td>3</td></tr></tbody></table></div>"#
            ),
            "<pre class=\"code\"><code>x &lt; y\n</code></pre>",
        ]
    );
}

#[test]
fn code_is_coloured_with_merged_spans() {
    assert_eq!(
        html("```Rust,no_run\nfn go() { let a = (\"<b>\", 1); } // c\n```"),
        [concat!(
            r#"<pre class="code" data-language="rust"><code><span class="k">fn</span> <span class="f">go</span>() { "#,
            r#"<span class="k">let</span> a = (<span class="s">&quot;&lt;b&gt;&quot;</span>, <span class="n">1</span>); } "#,
            "<span class=\"c\">// c\n</span></code></pre>"
        )]
    );
    for (language, code, span) in [
        ("diff", "+new", r#"<span class="ins">+new"#),
        ("diff", "-old", r#"<span class="del">-old"#),
        ("html", "<p>", r#"<span class="a">p</span>"#),
        ("typescript", "class Pump {}", r#"<span class="t">Pump</span>"#),
        ("jsx", "const a = <p/>", r#"<span class="a">p</span>"#),
        ("shell", "# note", r#"<span class="c"># note"#),
        ("toml", "a = 1", r#"a = <span class="n">1"#),
    ] {
        let block = &html(&format!("```{language}\n{code}\n```"))[0];
        assert!(block.contains(span), "{block}");
    }
}

#[test]
fn unknown_languages_and_huge_lines_stay_plain() {
    for text in
        ["```nonesuch\nlet a = 1;\n".to_owned(), format!("```js\n{}\n", "let a = 1;".repeat(300))]
    {
        let block = &markdown::render(&text)[0];
        assert!(
            block.html.contains("let a = 1;")
                && !block.html.contains("<span")
                && !block.needs_highlight
        );
    }
}

#[test]
fn nothing_in_the_source_becomes_markup() {
    for (text, expected) in [
        ("<script>\nalert(1)\n</script>", "<p>&lt;script&gt;<br>alert(1)<br>&lt;/script&gt;</p>"),
        ("a <img src=x onerror=y>", "<p>a &lt;img src=x onerror=y&gt;</p>"),
        (
            "[a](javascript:alert(1))",
            r#"<p><span class="path" title="javascript:alert(1)">a</span></p>"#,
        ),
        ("[a](&#106;avascript:b)", r#"<p><span class="path" title="javascript:b">a</span></p>"#),
        ("[a](//host.test)", r#"<p><span class="path" title="//host.test">a</span></p>"#),
        ("[a](<src/\"b.rs>)", r#"<p><span class="path" title="src/&quot;b.rs">a</span></p>"#),
        (
            "[a](HTTPS://a.test/\"b '\"c')",
            r#"<p><a href="HTTPS://a.test/&quot;b" title="&quot;c">a</a></p>"#,
        ),
        ("<me@a.test>", r#"<p><a href="mailto:me@a.test">me@a.test</a></p>"#),
        ("![a](https://a.test/b.png)", r#"<p><a href="https://a.test/b.png">a</a></p>"#),
        ("![](b.png)", r#"<p><span class="path" title="b.png">b.png</span></p>"#),
        ("[![a](http://a.test/b)](http://a.test)", r#"<p><a href="http://a.test">a</a></p>"#),
        (
            "```\"><b>\n```",
            r#"<pre class="code" data-language="&quot;&gt;&lt;b&gt;"><code></code></pre>"#,
        ),
    ] {
        assert_eq!(html(text), [expected]);
    }
}

#[test]
fn footnotes_and_alerts_hide_no_text() {
    assert_eq!(
        html("Claim[^1] on [^a-z]\n\n[^1]: Important\n\n> [!WARNING]\n> Hot"),
        [
            r#"<p>Claim<sup title="Important">1</sup> on [^a-z]</p>"#,
            r#"<p class="footnote"><sup>1</sup> Important</p>"#,
            r#"<blockquote class="warning"><p>Hot</p></blockquote>"#,
        ]
    );
}

#[test]
fn deep_nesting_is_flattened() {
    for (before, after, tag, count) in
        [("> ", "", "blockquote>", 32), ("- ", "", "li>", 16), ("**", "**", "strong>", 31)]
    {
        let block =
            html(&format!("{}core{}", before.repeat(20_000), after.repeat(20_000))).concat();
        assert!(block.contains("core"));
        assert_eq!(block.matches(&format!("<{tag}")).count(), count);
        assert_eq!(block.matches(&format!("</{tag}")).count(), count);
    }
}

#[test]
fn long_code_is_cut_and_coloured_across_the_cuts() {
    let run = |class: &str, code: String| {
        format!(
            r#"<pre class="code {class}" data-language="c"><code><span class="c">{code}</span></code></pre>"#
        )
    };
    assert_eq!(
        html(&format!("```c\n/*\n{}```", lines("a\n", 50))),
        [
            run("continues", format!("/*\n{}", lines("a\n", 24))),
            run("continued continues", lines("a\n", 25)),
            run("continued", lines("a\n", 1))
        ]
    );
}

#[test]
fn a_huge_line_is_cut_in_prose_and_in_code() {
    let line = "QUJD+/".repeat(50_000);
    for text in [line.clone(), format!("- **`{line}`**"), format!("```\n{line}\n```")] {
        let blocks = html(&text);
        assert!(blocks.iter().all(|block| block.len() < 5 * 1024));
        assert_eq!(crate::shown(&blocks.concat()).trim_end(), line);
    }
    let image = crate::shown(&html(&format!("![](data:image/png;base64,{line})"))[0]);
    assert!(image.starts_with("data:image/png") && image.ends_with('…') && image.len() < 600);
}

#[test]
fn a_table_of_more_than_100_columns_is_text() {
    let table = |columns| {
        html(&["|a", "|-", "|b"].map(|cell| cell.repeat(columns) + "|\n").concat()).concat()
    };
    assert_eq!(table(100).matches("<td>b</td>").count(), 100);
    assert!(table(101).ends_with(&format!("|-|<br>{}|</p>", "|b".repeat(101))));
}

#[test]
fn a_long_table_of_many_columns_is_wider_than_the_view() {
    let row = |cell: &str| cell.repeat(20) + "|\n";
    let runs = html(&[row("|a"), row("|-"), row("|b").repeat(101)].concat());
    assert_eq!(runs.iter().filter(|run| run.contains(r#"<table width="1440">"#)).count(), 2);
}

#[test]
fn cut_lists_keep_their_numbers() {
    assert_eq!(
        html(&lines("1. a\n", 101)),
        [
            format!(r#"<ol class="continues">{}</ol>"#, lines("<li>a</li>", 100)),
            r#"<ol class="continued" start="101"><li>a</li></ol>"#.into()
        ]
    );
    assert_eq!(
        html(&format!("1. a\n1. b\n{}1. d", lines("   - c\n", 101)))[1],
        r#"<ol class="continued" start="2"><li class="continued"><ul class="continued"><li>c</li></ul></li><li>d</li></ol>"#
    );
}

#[test]
fn cut_tables_share_their_column_widths() {
    let runs = html(&format!(
        "|a|{}|\n|-|-:|\n{}|{}|last|",
        "b".repeat(24),
        lines("|@|x|\n", 100),
        "c".repeat(30)
    ));
    let table =
        r#"<table width="100%"><colgroup><col width="25.0%"><col width="75.0%"></colgroup>"#;
    assert!(
        runs[0].starts_with(&format!(r#"<div class="table continues">{table}<thead>"#)),
        "{}",
        runs[0]
    );
    let row = format!(r#"<tr><td>{}</td><td class="right">last</td></tr>"#, "c".repeat(30));
    assert_eq!(
        runs[1..],
        [format!(r#"<div class="table continued">{table}<tbody>{row}</tbody></table></div>"#)]
    );
}
