//! A merge reads its segments once, from end to end. Without this their pages would all stay in
//! the process, whose memory would then grow with the index.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, Weak};
use tantivy::directory::{AntiCallToken, FileHandle, TerminatingWrite, WritePtr};

const RELEASE_EVERY: usize = 4 << 20;

#[derive(Clone, Debug, Default)]
pub struct MappedFiles(Arc<Mutex<Vec<Weak<dyn FileHandle>>>>);

impl MappedFiles {
    /// `file` is a read-only map of a whole file.
    pub fn watch(&self, file: &Arc<dyn FileHandle>) {
        if let Ok(mut files) = self.0.lock() {
            files.retain(|file| file.strong_count() > 0);
            files.push(Arc::downgrade(file));
        }
    }

    fn release(&self) {
        let Ok(files) = self.0.lock() else { return };
        for file in files.iter().filter_map(Weak::upgrade) {
            if let Ok(bytes) = file.read_bytes(0..file.len()) {
                // The pages stay in the system's cache, and come back if they are read again.
                unsafe {
                    libc::madvise(
                        bytes.as_ptr().cast_mut().cast(),
                        bytes.len(),
                        libc::MADV_DONTNEED,
                    )
                };
            }
        }
    }

    /// `writer`, made to release the pages as it goes.
    pub fn releasing(&self, writer: WritePtr) -> WritePtr {
        WritePtr::new(Box::new(Releasing {
            inner: writer,
            files: self.clone(),
            written: 0,
        }))
    }
}

struct Releasing {
    inner: WritePtr,
    files: MappedFiles,
    written: usize,
}

impl Write for Releasing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.inner.write(&bytes[..bytes.len().min(RELEASE_EVERY)])?;
        self.written += count;
        if self.written >= RELEASE_EVERY {
            self.written = 0;
            self.files.release();
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl TerminatingWrite for Releasing {
    fn terminate_ref(&mut self, token: AntiCallToken) -> io::Result<()> {
        self.inner.terminate_ref(token)
    }
}
