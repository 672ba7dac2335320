//! Asks the processor to load memory ahead of its use. A large search mostly waits for memory otherwise.

/// `index` need not be within `items`.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code)]
    // SAFETY: a prefetch is a hint that reads nothing and cannot fault, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// A cell of a grid, and those above and below it.
#[inline(always)]
pub fn prefetch_around<T>(cells: &[T], cell: usize, width: usize) {
    [cell.wrapping_sub(width), cell, cell + width].into_iter().for_each(|cell| prefetch(cells, cell));
}
