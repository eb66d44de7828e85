//! Renders a text whose fences or bullets are out of place from a copy that has the missing white space.

use super::{Written, write_source};
use crate::{literal::Literals, resume::Resume};

/// Each of `insertions` is an offset in `source`, and what belongs there.
pub(super) fn write(source: &str, insertions: &[(usize, String)], start: &Resume) -> Written {
    let (mut mended, mut copied) = (String::new(), 0);
    for (offset, space) in insertions {
        mended.extend([&source[copied..*offset], space]);
        copied = *offset;
    }
    let (last_change, added) = (mended.len(), mended.len() - copied);
    mended.push_str(&source[copied..]);

    let Written { runs, resume, .. } = write_source(&mended, &Literals::find(&mended), start);
    // Only a top-level block after the last change starts the same in the text as in the copy.
    let resume = resume.filter(|it| {
        it.context.is_empty() && it.offset - start.offset + start.context.len() > last_change
    });
    let resume = resume.map(|it| Resume { offset: it.offset - added, ..it });
    Written { runs, resume, open_end: None }
}
