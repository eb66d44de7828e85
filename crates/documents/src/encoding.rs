//! Bytes to text and back, without loss.
//!
//! A legacy code page cannot be told from its bytes, so none is guessed. Each byte that is not
//! Unicode becomes a private-use character, which turns back into that byte on saving.

const BOM: char = '\u{feff}';
const FIRST_STAND_IN: u32 = 0x10_ff00;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Utf8,
    Utf16Little,
    Utf16Big,
}

#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    form: Form,
    bom: bool,
    /// The text holds stand-ins for bytes that are not Unicode.
    damaged: bool,
}

impl Encoding {
    pub(crate) fn decode(bytes: &[u8]) -> (Self, String) {
        let form = Form::detect(bytes);
        let pieces = form.split(bytes);
        let damaged = pieces.iter().any(Result::is_err);
        let mut text = String::with_capacity(bytes.len());
        for piece in pieces {
            match piece {
                // A real character from the stand-ins' range must not be saved as one byte.
                Ok(character) if damaged && byte_of(character).is_some() => {
                    let mut bytes = Vec::new();
                    form.push(character, &mut bytes);
                    text.extend(bytes.into_iter().filter_map(stand_in));
                }
                Ok(character) => text.push(character),
                Err(byte) => text.extend(stand_in(byte)),
            }
        }
        let bom = text.starts_with(BOM);
        if bom {
            text.remove(0);
        }
        (Self { form, bom, damaged }, text)
    }

    /// `None` if a stray byte would shift the UTF-16 text after it.
    pub(crate) fn encode(self, text: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(text.len());
        for character in self.bom.then_some(BOM).into_iter().chain(text.chars()) {
            match self.stray_byte(character) {
                Some(byte) => bytes.push(byte),
                None if self.form != Form::Utf8 && bytes.len() % 2 == 1 => return None,
                None => self.form.push(character, &mut bytes),
            }
        }
        Some(bytes)
    }

    /// The byte that `character` stands in for, if it is a stand-in.
    pub(crate) fn stray_byte(self, character: char) -> Option<u8> {
        byte_of(character).filter(|_| self.damaged)
    }
}

impl Form {
    fn detect(bytes: &[u8]) -> Self {
        // Without a BOM, UTF-16 shows in the zero that is half of each ASCII character.
        let zeros = |start| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
        let mostly = |these: usize, those: usize| these > 2 * those && 8 * these >= bytes.len();
        match bytes {
            [0xff, 0xfe, ..] => Self::Utf16Little,
            [0xfe, 0xff, ..] => Self::Utf16Big,
            _ if !bytes.contains(&0) => Self::Utf8,
            _ if mostly(zeros(1), zeros(0)) => Self::Utf16Little,
            _ if mostly(zeros(0), zeros(1)) => Self::Utf16Big,
            _ => Self::Utf8,
        }
    }

    /// The characters, and the bytes that belong to none.
    fn split(self, bytes: &[u8]) -> Vec<Result<char, u8>> {
        let mut pieces = Vec::with_capacity(bytes.len());
        if self == Self::Utf8 {
            for chunk in bytes.utf8_chunks() {
                pieces.extend(chunk.valid().chars().map(Ok));
                pieces.extend(chunk.invalid().iter().copied().map(Err));
            }
            return pieces;
        }
        let (pairs, odd) = bytes.as_chunks::<2>();
        let units = pairs.iter().map(|&pair| u16::from_le_bytes(self.order(pair)));
        for decoded in char::decode_utf16(units) {
            match decoded {
                Ok(character) => pieces.push(Ok(character)),
                Err(lone) => {
                    pieces.extend(self.order(lone.unpaired_surrogate().to_le_bytes()).map(Err));
                }
            }
        }
        pieces.extend(odd.iter().copied().map(Err));
        pieces
    }

    fn push(self, character: char, bytes: &mut Vec<u8>) {
        if self == Self::Utf8 {
            bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
        } else {
            for unit in character.encode_utf16(&mut [0; 2]) {
                bytes.extend(self.order(unit.to_le_bytes()));
            }
        }
    }

    /// Swaps a UTF-16 unit between little-endian and this form's order.
    fn order(self, [first, second]: [u8; 2]) -> [u8; 2] {
        if self == Self::Utf16Big { [second, first] } else { [first, second] }
    }
}

fn stand_in(byte: u8) -> Option<char> {
    char::from_u32(FIRST_STAND_IN + u32::from(byte))
}

fn byte_of(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(FIRST_STAND_IN)?).ok()
}
