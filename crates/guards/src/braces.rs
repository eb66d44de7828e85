//! Lists in braces, such as `*.{ts,tsx}`.

const MOST_RESULTS: usize = 64;
const LONGEST_TEXT: usize = 1000;

/// Every text that `text` stands for, in order. Past the limits, lists are left as they are.
pub(crate) fn expand(text: &str) -> Vec<String> {
    let (mut done, mut pending) = (Vec::new(), vec![text.to_owned()]);
    while let Some(text) = pending.pop() {
        let room = MOST_RESULTS.saturating_sub(done.len() + pending.len());
        match innermost_list(&text).filter(|(_, list, _)| list.split(',').count() <= room) {
            Some((before, list, after)) => {
                pending.extend(list.rsplit(',').map(|item| [before, item, after].concat()));
            }
            None => done.push(text),
        }
    }
    done
}

fn innermost_list(text: &str) -> Option<(&str, &str, &str)> {
    if text.len() > LONGEST_TEXT {
        return None;
    }
    text.match_indices('{').find_map(|(open, _)| {
        let (before, rest) = (&text[..open], &text[open + 1..]);
        let (list, after) = rest.split_at(rest.find(['{', '}'])?);
        let is_list = list.contains(',') && !before.ends_with(['\\', '$']);
        after.strip_prefix('}').filter(|_| is_list).map(|after| (before, list, after))
    })
}
