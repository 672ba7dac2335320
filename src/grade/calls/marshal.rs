//! Writes values as Python's `marshal.loads` reads them.
//!
//! That needs no import, is many times quicker than parsing text, and has tuples and frozensets. Only the types of the
//! format's version 2 are used, which every Python 3 reads.

/// A value for Python.
pub enum Python {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Tuple(Vec<Python>),
    List(Vec<Python>),
    FrozenSet(Vec<Python>),
}

impl From<&str> for Python {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<usize> for Python {
    fn from(index: usize) -> Self {
        Self::Int(index as i64)
    }
}

impl Python {
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect())
    }

    /// Its bytes, after four that give their number.
    pub fn framed(&self) -> Vec<u8> {
        let mut bytes = vec![0; 4];
        self.write(&mut bytes);
        let length = (bytes.len() as u32 - 4).to_le_bytes();
        bytes[..4].copy_from_slice(&length);
        bytes
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        let mut begin = |kind: u8, number: i32| {
            bytes.push(kind);
            bytes.extend(number.to_le_bytes());
        };
        match self {
            Self::None => bytes.push(b'N'),
            Self::Bool(truth) => bytes.push(if *truth { b'T' } else { b'F' }),
            &Self::Int(whole) if i32::try_from(whole).is_ok() => begin(b'i', whole as i32),
            &Self::Int(whole) => {
                // Digits of 15 bits, the lowest first. Their number has the sign.
                let rests = std::iter::successors(Some(whole.unsigned_abs()), |rest| Some(rest >> 15));
                let digits: Vec<u16> = rests.take_while(|&rest| rest > 0).map(|rest| rest as u16 & 0x7fff).collect();
                begin(b'l', digits.len() as i32 * whole.signum() as i32);
                bytes.extend(digits.iter().flat_map(|digit| digit.to_le_bytes()));
            }
            Self::Float(number) => {
                bytes.push(b'g');
                bytes.extend(number.to_le_bytes());
            }
            Self::Text(text) => {
                begin(b'u', text.len() as i32);
                bytes.extend(text.as_bytes());
            }
            Self::Tuple(items) => Self::write_items(b'(', items, bytes),
            Self::List(items) => Self::write_items(b'[', items, bytes),
            Self::FrozenSet(items) => Self::write_items(b'>', items, bytes),
        }
    }

    fn write_items(kind: u8, items: &[Self], bytes: &mut Vec<u8>) {
        bytes.push(kind);
        bytes.extend((items.len() as i32).to_le_bytes());
        items.iter().for_each(|item| item.write(bytes));
    }
}
