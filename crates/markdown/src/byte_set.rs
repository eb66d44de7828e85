//! A quick search for any of more bytes than `memchr` takes.

pub(crate) struct ByteSet([bool; 256]);

impl ByteSet {
    pub(crate) const fn of(mut bytes: &[u8]) -> Self {
        let mut members = [false; 256];
        while let [first, rest @ ..] = bytes {
            members[*first as usize] = true;
            bytes = rest;
        }
        Self(members)
    }

    /// Where the first member is in `bytes`.
    #[inline]
    pub(crate) fn find(&self, bytes: &[u8]) -> Option<usize> {
        let is_member = |&byte: &u8| self.0[usize::from(byte)];
        // The compiler unrolls the search of a chunk, which halves its cost.
        let chunks = bytes.as_chunks::<8>().0.iter();
        let skipped = 8 * chunks.take_while(|chunk| !chunk.iter().any(is_member)).count();
        Some(skipped + bytes[skipped..].iter().position(is_member)?)
    }
}
