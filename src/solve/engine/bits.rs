//! The bits of a number, one by one.

/// An iterator over the positions of the bits that are set, lowest first.
pub struct SetBits(pub u32);

impl Iterator for SetBits {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros())?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
