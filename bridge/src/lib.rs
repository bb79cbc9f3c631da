//! C entry points for the crates that assay uses. `include/assay_bridge.h` states the contract.

mod chat_template;
mod language;
mod markdown;
mod parquet;
mod resident_pages;
mod search;
mod shared_folder;
mod tokenizer;
mod top_hits;

use std::error::Error;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::str::Utf8Error;
use std::sync::Once;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[repr(C)]
#[derive(Clone, Copy)]
struct Text {
    data: *const u8,
    size: usize,
}

impl Text {
    fn of(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        Self {
            data: bytes.as_ref().as_ptr(),
            size: bytes.as_ref().len(),
        }
    }

    /// # Safety
    /// `data` must point to `size` bytes that outlive the result.
    unsafe fn as_bytes<'a>(self) -> &'a [u8] {
        unsafe { slice_at(self.data, self.size) }
    }

    /// # Safety
    /// As for `as_bytes`.
    unsafe fn as_str<'a>(self) -> Result<&'a str, Utf8Error> {
        std::str::from_utf8(unsafe { self.as_bytes() })
    }
}

/// # Safety
/// Unless `count` is 0, `data` must point to so many values that outlive the result.
unsafe fn slice_at<'a, T>(data: *const T, count: usize) -> &'a [T] {
    if count == 0 {
        return &[];
    }
    unsafe { std::slice::from_raw_parts(data, count) }
}

#[repr(C)]
#[derive(Clone, Copy)]
struct TextSink {
    context: *mut c_void,
    take: extern "C" fn(*mut c_void, Text),
}

impl TextSink {
    fn send(self, bytes: &(impl AsRef<[u8]> + ?Sized)) {
        (self.take)(self.context, Text::of(bytes));
    }

    /// Runs `work`, and sends its error or its panic: the crates panic on some damaged files.
    fn reporting<T>(self, work: impl FnOnce() -> Outcome<T>) -> Option<T> {
        static QUIET: Once = Once::new();
        QUIET.call_once(|| panic::set_hook(Box::new(|_| {})));
        panic::catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|cause| {
                let message = cause.downcast_ref::<String>().map(String::as_str);
                Err(message.unwrap_or("the library gave up").into())
            })
            .inspect_err(|error| self.send(&error.to_string()))
            .ok()
    }

    /// The same, for work whose result nobody needs.
    fn succeeds<T>(self, work: impl FnOnce() -> Outcome<T>) -> bool {
        self.reporting(work).is_some()
    }

    /// The same, for a value that the caller frees. Null stands for a failure.
    fn boxing<T>(self, work: impl FnOnce() -> Outcome<T>) -> *mut T {
        self.reporting(work)
            .map_or(std::ptr::null_mut(), |value| Box::into_raw(Box::new(value)))
    }
}
