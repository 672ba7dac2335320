//! Paths whose steps leave out one end.

/// The end of a path that its steps do not print, if they have only `{from}` or only `{to}`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Omitted {
    #[default]
    Neither,
    First,
    Last,
}

impl Omitted {
    /// The states of `path` that are printed.
    pub fn printed_of<T>(self, path: &[T]) -> &[T] {
        match (self, path) {
            (Self::First, [_, rest @ ..]) | (Self::Last, [rest @ .., _]) => rest,
            _ => path,
        }
    }
}
