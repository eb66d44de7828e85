//! Plays the edits that an agent reported, to see whether they are all that happened to a file.

#[derive(Clone, Copy)]
pub(super) struct Edit<'a> {
    /// `None` if the call wrote the whole file.
    pub old: Option<&'a str>,
    pub new: &'a str,
}

/// Which match of the old text an edit replaced. A call does not say.
#[derive(Clone, Copy)]
enum Match {
    First,
    /// The first that reaches the place where the text starts to differ from the goal.
    AtDifference,
    All,
}

/// Whether the edits turn `before` into `after`. Line ends are ignored. So is other white space if
/// the old text cannot be found as it is, because agents trim or indent what they report.
pub(super) fn leads_to(before: &str, edits: &[Edit], after: &str) -> bool {
    let exact = |text: &str| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let loose = |text: &str| exact(text).split_whitespace().collect::<String>();
    let outcome = |normalize: &dyn Fn(&str) -> String| {
        let goal = normalize(after);
        let results = [Match::First, Match::AtDifference, Match::All].map(|which| {
            let step = |text: String, edit: &Edit| match edit.old {
                Some(old) => replace(&text, &normalize(old), &normalize(edit.new), which, &goal),
                None => Some(normalize(edit.new)),
            };
            edits
                .iter()
                .try_fold(normalize(before), step)
                .map(|text| text.trim_end() == goal.trim_end())
        });
        results.into_iter().max().flatten()
    };
    outcome(&exact).or_else(|| outcome(&loose)).unwrap_or(false)
}

/// Returns `None` if `old` is not in the text.
fn replace(text: &str, old: &str, new: &str, which: Match, goal: &str) -> Option<String> {
    let first = text.find(old)?;
    let start = match which {
        Match::First => first,
        Match::AtDifference => {
            let same = text.bytes().zip(goal.bytes()).take_while(|(a, b)| a == b).count();
            let mut starts = text.match_indices(old).map(|(start, _)| start);
            starts.find(|start| start + old.len() >= same).unwrap_or(first)
        }
        Match::All if old.is_empty() => return None,
        Match::All => return Some(text.replace(old, new)),
    };
    Some([&text[..start], new, &text[start + old.len()..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_are_played_as_agents_report_them_and_anything_more_shows() {
        let twice = "a\n  x = 1\nb\n  x = 1\n";
        for (before, old, new, after, expected) in [
            (twice, "x = 1", "x = 2", "a\n  x = 1\nb\n  x = 2\n", true),
            (twice, "x = 1", "x = 2", "a\n  x = 2\nb\n  x = 2\n", true),
            ("a\r\nb\r\n", "a\nb", "a\nc", "a\r\nc\r\n", true),
            ("if:\n\ta\n", "if:\n  a", "if:\n  b", "if:\n\tb\n", true),
            (twice, "a", "c", "c\n    x = 1\nb\n  x = 1\n", false),
            (twice, "a", "c", "c\n  x = 1\nb\n  x = 1\nmine\n", false),
            ("other\n", "a", "c", "other\n", false),
        ] {
            assert_eq!(
                leads_to(before, &[Edit { old: Some(old), new }], after),
                expected,
                "{after:?}"
            );
        }
    }
}
