mod rendering;
mod streaming;

fn html(text: &str) -> Vec<String> {
    markdown::render(text).into_iter().map(|block| block.html).collect()
}

/// `count` copies of `line`, with `@` replaced by 1, 2, 3…
fn lines(line: &str, count: usize) -> String {
    (1..=count).map(|number| line.replace('@', &number.to_string())).collect()
}
