#![cfg(test)]

mod as_written;
mod rendering;
mod streaming;

fn html(text: &str) -> Vec<String> {
    markdown::render(text).into_iter().map(|block| block.html).collect()
}

/// `count` copies of `line`, with `@` replaced by 1, 2, 3…
fn lines(line: &str, count: usize) -> String {
    (1..=count).map(|number| line.replace('@', &number.to_string())).collect()
}

/// The text that a reader sees.
fn shown(html: &str) -> String {
    let html = html.replace("<br>", "\n");
    let text: String = html.split('<').map(|it| it.split_once('>').map_or(it, |it| it.1)).collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}
