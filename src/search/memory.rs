//! Hints to the processor and the kernel. Without them, a large search mostly waits for memory.

/// An empty vector that gets huge pages if it is large and they can be had. Each row of a wide map
/// is otherwise on a page of its own, and a frontier touches more pages than the processor can track.
pub fn large_vec<T>(capacity: usize) -> Vec<T> {
    #[cfg_attr(not(target_os = "linux"), expect(unused_mut))]
    let mut items = Vec::<T>::with_capacity(capacity);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = items.as_mut_ptr().cast::<u8>();
        let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let length = (capacity * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            #[expect(unsafe_code)]
            // SAFETY: the range lies within the vector, and this advice changes no byte of it.
            let _ =
                unsafe { rustix::mm::madvise(start.add(skipped).cast(), length, rustix::mm::Advice::LinuxHugepage) };
        }
    }
    items
}

/// Starts to load an item. `index` need not be within `items`.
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
