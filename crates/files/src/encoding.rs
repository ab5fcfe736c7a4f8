//! Turns bytes into UTF-8.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub(crate) const BUFFER_SIZE: usize = 1 << 16;
/// Enough for any XML declaration.
const HEAD_BYTES: u64 = 256;

/// The text of `bytes`, without a byte-order mark.
///
/// That mark or an XML declaration gives the encoding. Otherwise it is UTF-8, in which any byte
/// that does not fit is taken for Windows-1252, as Excel and older tools write it.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = encoding_of(bytes);
    let bytes = &bytes[mark..];
    match encoding {
        Some(encoding) => encoding.decode_without_bom_handling(bytes).0,
        None => str::from_utf8(bytes).map_or_else(|_| mend(bytes).into(), Cow::Borrowed),
    }
}

/// Does what [`decode`] does, to a stream. All that it gives is valid UTF-8.
pub fn decoder<'a>(mut input: impl Read + Send + 'a) -> io::Result<Box<dyn BufRead + Send + 'a>> {
    let mut head = Vec::new();
    input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let (encoding, mark) = encoding_of(&head);
    let input = Cursor::new(head.split_off(mark)).chain(input);
    let text: Box<dyn Read + Send> = match encoding {
        Some(_) => Box::new(
            DecodeReaderBytesBuilder::new()
                .encoding(encoding)
                .build(input),
        ),
        None => Box::new(Mender {
            input,
            mended: VecDeque::new(),
        }),
    };
    Ok(Box::new(BufReader::with_capacity(BUFFER_SIZE, text)))
}

/// The encoding, where [`mend`] does not serve, and the length of the byte-order mark.
fn encoding_of(head: &[u8]) -> (Option<&'static Encoding>, usize) {
    let (encoding, mark) = Encoding::for_bom(head).unwrap_or_else(|| match head {
        [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (declared_by_xml(head).unwrap_or(UTF_8), 0),
    });
    // Editors save as UTF-8 without changing a declaration of Latin-1, and mending reads both.
    let is_other = ![UTF_8, WINDOWS_1252].contains(&encoding);
    (is_other.then_some(encoding), mark)
}

fn declared_by_xml(head: &[u8]) -> Option<&'static Encoding> {
    let declaration = head.strip_prefix(b"<?xml")?.split(|&b| b == b'>').next()?;
    let rest = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    let label = rest.split(|byte| b"\"'".contains(byte)).nth(1)?;
    // A declaration that reads as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(label).map(Encoding::output_encoding)
}

fn mend(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text
}

/// Applies [`mend`] to a stream. Valid text is checked where it lands, and not copied.
struct Mender<R> {
    input: R,
    mended: VecDeque<u8>,
}

impl<R: Read> Read for Mender<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.mended.is_empty() {
            let length = self.input.read(buffer)?;
            let valid = Encoding::utf8_valid_up_to(&buffer[..length]);
            if valid == length {
                return Ok(length);
            }
            let mut rest = buffer[valid..length].to_vec();
            while ends_inside_a_character(&rest)
                && self.input.by_ref().take(1).read_to_end(&mut rest)? > 0
                && rest.len() < length + BUFFER_SIZE
            {}
            self.mended.extend(mend(&rest).bytes());
            if valid > 0 {
                return Ok(valid);
            }
        }
        self.mended.read(buffer)
    }
}

fn ends_inside_a_character(bytes: &[u8]) -> bool {
    (1..=bytes.len().min(3)).any(|length| {
        let end = str::from_utf8(&bytes[bytes.len() - length..]);
        end.is_err_and(|error| error.error_len().is_none())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands out one byte at a time, so that every character is split.
    struct Drip<'a>(&'a [u8]);

    impl Read for Drip<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let length = buffer.len().min(1);
            self.0.read(&mut buffer[..length])
        }
    }

    fn check(bytes: &[u8], text: &str) {
        assert_eq!(decode(bytes), text);
        for stream in [decoder(bytes), decoder(Drip(bytes))] {
            assert_eq!(io::read_to_string(stream.unwrap()).unwrap(), text);
        }
    }

    #[test]
    fn reads_unicode_with_and_without_a_mark() {
        let text = "café 😀 ".repeat(50);
        for marked in [text.clone(), format!("\u{feff}{text}")] {
            check(marked.as_bytes(), &text);
            for spell in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = marked.encode_utf16().flat_map(spell).collect();
                check(&bytes, &text);
            }
        }
        check(b"", "");
    }

    #[test]
    fn takes_other_bytes_for_windows_1252() {
        let bytes = b"\x80 d\xe9j\xe0 \xc3\xa9 caf\xe9".repeat(50);
        check(&bytes, &"€ déjà é café".repeat(50));
    }

    #[test]
    fn follows_an_xml_declaration() {
        for (label, bytes, text) in [
            ("ISO-8859-1", &b"caf\xe9"[..], "café"),
            ("ISO-8859-1", "café".as_bytes(), "café"),
            ("UTF-16", "café".as_bytes(), "café"),
            ("Shift_JIS", b"\x93\xfa\x96\x7b", "日本"),
            ("windows-1251", b"\xe4\xe0", "да"),
        ] {
            let declaration = format!("<?xml version='1.0' encoding = \"{label}\"?>");
            let document = [declaration.as_bytes(), bytes].concat();
            check(&document, &(declaration + text));
        }
    }
}
