//! An array with an item for every index, most of which are never written.

const PAGE: usize = 128;

/// An array whose pages are made when they are first written to. Every other item reads as the blank one.
pub struct PagedArray<T> {
    pages: Vec<Option<Box<[T; PAGE]>>>,
    /// It is read in place of the pages that are not made yet, which saves a branch.
    blank: Box<[T; PAGE]>,
    /// How many pages there are.
    made: usize,
}

impl<T: Copy> PagedArray<T> {
    pub fn new(blank: T) -> Self {
        Self { pages: Vec::new(), blank: Box::new([blank; PAGE]), made: 0 }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        let page = self.pages.get(index / PAGE).and_then(Option::as_deref);
        page.unwrap_or(&self.blank)[index % PAGE]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> &mut T {
        if self.pages.len() <= index / PAGE {
            self.pages.resize(index / PAGE + 1, None);
        }
        let page = self.pages[index / PAGE].get_or_insert_with(|| {
            self.made += 1;
            self.blank.clone()
        });
        &mut page[index % PAGE]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pages[..]) + self.made * size_of::<[T; PAGE]>()
    }
}
