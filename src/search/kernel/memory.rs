//! Large buffers: charged to the meter before they grow, and laid out for random access.

use crate::search::meter::{Limit, Meter};

/// A search's growing list of nodes.
pub trait Buffer<T> {
    /// Makes room for `more` items, if the meter allows it.
    fn make_room(&mut self, more: usize, meter: &mut Meter) -> Result<(), Limit>;
}

impl<T: Copy> Buffer<T> for Vec<T> {
    #[inline(always)]
    fn make_room(&mut self, more: usize, meter: &mut Meter) -> Result<(), Limit> {
        if self.capacity() - self.len() < more { grow(self, more, meter) } else { Ok(()) }
    }
}

/// Nodes point to each other with 32 bits, of which some lists use two for a move.
const MOST_ITEMS: usize = 1 << 30;

#[cold]
fn grow<T: Copy>(buffer: &mut Vec<T>, more: usize, meter: &mut Meter) -> Result<(), Limit> {
    let capacity = (buffer.len() + more).next_power_of_two();
    if capacity > MOST_ITEMS {
        return Err(Limit::Memory);
    }
    meter.claim((capacity - buffer.capacity()) * size_of::<T>())?;
    buffer.try_reserve_exact(capacity - buffer.len()).map_err(|_| Limit::Memory)?;
    prefer_huge_pages(buffer);
    Ok(())
}

/// A table of zeros.
pub fn zeroed<T: Copy + Default>(len: usize) -> Box<[T]> {
    let mut table = vec![T::default(); len];
    prefer_huge_pages(&mut table);
    table.into_boxed_slice()
}

/// An array that is never on the stack.
pub fn boxed<T: Clone, const LEN: usize>(item: T) -> Box<[T; LEN]> {
    vec![item; LEN].try_into().unwrap_or_else(|_| unreachable!("it has that length"))
}

/// With ordinary pages, a large table costs a fault for every 4 KiB and a page walk for every look-up.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "docs/performance.md measures what it gains")]
fn prefer_huge_pages<T>(memory: &mut Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let (start, bytes) = (memory.as_mut_ptr().cast::<u8>(), memory.capacity() * size_of::<T>());
    if bytes >= HUGE_PAGE {
        // Advice on a part of a mapping splits it, and the allocator could then grow it only by copying.
        let before = start.addr() % rustix::param::page_size();
        let advice = rustix::mm::Advice::LinuxHugepage;
        // SAFETY: the range is the pages that `memory` lies in, and this advice changes neither their
        // contents nor their protection. If the kernel refuses it, the table is only slower.
        let _ = unsafe { rustix::mm::madvise(start.wrapping_sub(before).cast(), before + bytes, advice) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_memory: &mut Vec<T>) {}

/// Starts to fetch `item` from memory, so that reading it later need not wait.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    prefetch_at(std::slice::from_ref(item), 0);
}

/// The same by an index, which is not checked: a wrong address does no harm.
#[inline(always)]
#[cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "docs/performance.md measures what it gains")
)]
pub fn prefetch_at<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect but on the cache, and every x86-64 processor has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    let _ = address;
}
