//! Bytes to text, and back.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};

/// The guess looks at so many bytes from the first that is not ASCII. It is slow, and more would not change it.
const SAMPLE: usize = 1 << 16;

/// An encoding says how a file's text is stored, so that it can be written back the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    codec: &'static encoding_rs::Encoding,
    has_byte_order_mark: bool,
}

impl Encoding {
    /// The text of a file, with its line ends as they are and without a byte-order mark.
    pub fn decode(bytes: Vec<u8>) -> Result<(String, Self), String> {
        let sample = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(&bytes) + SAMPLE);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..sample], sample == bytes.len());
        // With a Western hint, a short text in Windows-1252 stays that.
        let (text, codec, is_malformed) = detector.guess(Some(b"us"), Utf8Detection::Allow).decode(&bytes);
        if text.contains('\0') {
            return Err(
                "it is a binary file, such as an image or a workbook, or UTF-16 without its mark; save it as text"
                    .into(),
            );
        } else if is_malformed {
            return Err(format!("it begins as {} but does not go on so; save it again as UTF-8", codec.name()));
        }
        Ok((text.into_owned(), Self { codec, has_byte_order_mark: encoding_rs::Encoding::for_bom(&bytes).is_some() }))
    }

    /// The bytes of `text`, unless it has a character that this encoding lacks.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = format!("{}{text}", if self.has_byte_order_mark { "\u{feff}" } else { "" });
        // The library reads UTF-16, but does not write it.
        if self.codec == UTF_16LE || self.codec == UTF_16BE {
            let bytes = if self.codec == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
            return Some(text.encode_utf16().flat_map(bytes).collect());
        }
        let (bytes, _, is_lossy) = self.codec.encode(&text);
        (!is_lossy).then(|| bytes.into_owned())
    }
}
