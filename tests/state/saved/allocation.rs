//! Measures a thread's peak heap usage.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// The current and the peak bytes, relative to the start of the measurement.
    static USAGE: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn record_change(bytes: isize) {
    let (current, peak) = USAGE.get();
    USAGE.set((current + bytes, peak.max(current + bytes)));
}

// SAFETY: every call is forwarded unchanged to `System`.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record_change(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record_change(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        record_change(new_size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, new_size) }
    }
}

/// Returns the result of `run`, and the peak number of bytes that it allocated.
pub fn measure_peak_bytes<T>(run: impl FnOnce() -> T) -> (T, usize) {
    USAGE.set((0, 0));
    let result = run();
    (result, USAGE.get().1 as usize)
}
