use crate::{Text, TextSink};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::reader::RowIter;
use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;

/// A row may be a whole article, so few are decoded ahead.
const BATCH_ROWS: usize = 64;

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_parquet_open(
    source: Text,
    is_path: bool,
    count: &mut u64,
    on_error: TextSink,
) -> *mut RowIter<'static> {
    on_error.boxing(|| {
        let source = unsafe { source.as_bytes() };
        let reader: Box<dyn FileReader> = if is_path {
            Box::new(SerializedFileReader::new(File::open(OsStr::from_bytes(
                source,
            ))?)?)
        } else {
            Box::new(SerializedFileReader::new(bytes::Bytes::copy_from_slice(
                source,
            ))?)
        };
        *count = reader.metadata().file_metadata().num_rows().try_into()?;
        Ok(RowIter::from_file_into(reader).with_batch_size(BATCH_ROWS))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_parquet_free(rows: *mut RowIter<'static>) {
    drop(unsafe { Box::from_raw(rows) });
}

#[unsafe(no_mangle)]
extern "C" fn bridge_parquet_next(
    rows: &mut RowIter<'static>,
    on_row: TextSink,
    on_error: TextSink,
) -> bool {
    on_error.succeeds(|| {
        if let Some(row) = rows.next() {
            on_row.send(&serde_json::to_string(&row?.to_json_value())?);
        }
        Ok(())
    })
}
