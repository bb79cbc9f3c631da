//! C entry points for the crates that assay uses. `include/assay_bridge.h` states the contract.

mod markdown;
mod tokenizer;

use std::str::Utf8Error;

#[repr(C)]
#[derive(Clone, Copy)]
struct Text {
    data: *const u8,
    size: usize,
}

impl Text {
    fn of(text: &str) -> Self {
        Self {
            data: text.as_ptr(),
            size: text.len(),
        }
    }

    /// # Safety
    /// `data` must point to `size` bytes that outlive the result.
    unsafe fn as_str<'a>(self) -> Result<&'a str, Utf8Error> {
        if self.size == 0 {
            return Ok("");
        }
        std::str::from_utf8(unsafe { std::slice::from_raw_parts(self.data, self.size) })
    }
}
