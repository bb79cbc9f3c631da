//! Tantivy, as a store of entries that are found by their words or their tags.

use crate::shared_folder::SharedFolder;
use crate::top_hits::Ranker;
use crate::{Outcome, Text, TextSink, slice_at};
use std::ffi::{OsStr, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;
use tantivy::collector::Count;
use tantivy::indexer::IndexWriterOptions;
use tantivy::merge_policy::LogMergePolicy;
use tantivy::query::{AllQuery, BooleanQuery, EnableScoring, Query, TermQuery};
use tantivy::schema::{
    FAST, Field, IndexRecordOption, NumericOptions, STORED, Schema, TextFieldIndexing, TextOptions,
    Value,
};
use tantivy::tokenizer::{Language, RemoveLongFilter, Stemmer, TextAnalyzer, WhitespaceTokenizer};
use tantivy::{
    DocAddress, Index, IndexSettings, IndexWriter, ReloadPolicy, Searcher, TERMINATED,
    TantivyDocument, Term,
};

// In the order of `schema`.
const WORDS: Field = Field::from_field_id(0);
const TAGS: Field = Field::from_field_id(1);
const KEYS: [Field; 2] = [Field::from_field_id(2), Field::from_field_id(3)];
const PAYLOAD: Field = Field::from_field_id(4);
const KEY_NAMES: [&str; 2] = ["key0", "key1"];
const ANALYZER: &str = "stemmed";

fn schema() -> Schema {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer(ANALYZER)
        .set_index_option(IndexRecordOption::WithFreqs);
    let mut builder = Schema::builder();
    builder.add_text_field(
        "words",
        TextOptions::default().set_indexing_options(indexing),
    );
    builder.add_u64_field("tags", NumericOptions::default().set_indexed());
    for name in KEY_NAMES {
        builder.add_u64_field(name, FAST);
    }
    builder.add_bytes_field("payload", STORED);
    builder.build()
}

fn analyzer() -> TextAnalyzer {
    const LONGEST_WORD: usize = 255;
    TextAnalyzer::builder(WhitespaceTokenizer::default())
        .filter(RemoveLongFilter::limit(LONGEST_WORD))
        .filter(Stemmer::new(Language::English))
        .build()
}

unsafe fn directory(folder: Text) -> Outcome<SharedFolder> {
    Ok(SharedFolder::open(Path::new(OsStr::from_bytes(unsafe {
        folder.as_bytes()
    })))?)
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Tags {
    data: *const u64,
    count: usize,
}

impl Tags {
    unsafe fn values<'a>(self) -> &'a [u64] {
        unsafe { slice_at(self.data, self.count) }
    }

    /// Any of them, without a score; or all entries if there are none.
    unsafe fn query(self) -> Box<dyn Query> {
        let tagged = |&tag| -> Box<dyn Query> {
            Box::new(TermQuery::new(
                Term::from_field_u64(TAGS, tag),
                IndexRecordOption::Basic,
            ))
        };
        match unsafe { self.values() } {
            [] => Box::new(AllQuery),
            [tag] => tagged(tag),
            tags => Box::new(BooleanQuery::union(tags.iter().map(tagged).collect())),
        }
    }
}

#[repr(C)]
struct Entry {
    words: Text,
    tags: Tags,
    keys: [u64; 2],
    payload: Text,
}

#[repr(C)]
struct Found {
    address: u64,
    keys: [u64; 2],
    score: f32,
}

struct Reader {
    searcher: Searcher,
    /// Made for the first search, since it reads a byte of every entry.
    ranker: OnceLock<Ranker>,
}

type FoundSink = extern "C" fn(*mut c_void, Found);

#[repr(C)]
struct WriterOptions {
    threads: usize,
    bytes_per_thread: usize,
    merged_at_once: usize,
    largest_merged: usize,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_writer_open(
    folder: Text,
    options: WriterOptions,
    on_error: TextSink,
) -> *mut IndexWriter {
    on_error.boxing(|| {
        // Small blocks, since a hit unpacks a whole one; and no thread beyond those asked for.
        let settings = IndexSettings {
            docstore_blocksize: 4096,
            docstore_compress_dedicated_thread: false,
            ..IndexSettings::default()
        };
        let mut index = Index::builder()
            .schema(schema())
            .settings(settings.clone())
            .open_or_create(unsafe { directory(folder) }?)?;
        *index.settings_mut() = settings;
        index.tokenizers().register(ANALYZER, analyzer());
        let writer = index.writer_with_options(
            IndexWriterOptions::builder()
                .num_worker_threads(options.threads)
                .num_merge_threads(1)
                .memory_budget_per_thread(options.bytes_per_thread)
                .build(),
        )?;
        let mut policy = LogMergePolicy::default();
        policy.set_min_num_segments(options.merged_at_once);
        policy.set_max_docs_before_merge(options.largest_merged);
        policy.set_del_docs_ratio_before_merge(0.2);
        writer.set_merge_policy(Box::new(policy));
        // What an interrupted writer left may be why the disk is full.
        writer.garbage_collect_files().wait()?;
        Ok(writer)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_writer_free(writer: *mut IndexWriter) {
    drop(unsafe { Box::from_raw(writer) });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_writer_add(
    writer: &IndexWriter,
    entry: &Entry,
    on_error: TextSink,
) -> bool {
    on_error.succeeds(|| {
        let mut document =
            TantivyDocument::with_capacity(entry.words.size + entry.payload.size + 128);
        document.add_text(WORDS, unsafe { entry.words.as_str() }?);
        for &tag in unsafe { entry.tags.values() } {
            document.add_u64(TAGS, tag);
        }
        for (field, key) in KEYS.into_iter().zip(entry.keys) {
            document.add_u64(field, key);
        }
        document.add_bytes(PAYLOAD, unsafe { entry.payload.as_bytes() });
        Ok(writer.add_document(document)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn bridge_writer_delete(writer: &IndexWriter, tag: u64) {
    writer.delete_term(Term::from_field_u64(TAGS, tag));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_writer_commit(
    writer: *mut IndexWriter,
    note: Text,
    on_error: TextSink,
) -> bool {
    on_error.succeeds(|| {
        let mut writer = unsafe { Box::from_raw(writer) };
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(unsafe { note.as_str() }?);
        commit.commit()?;
        Ok(writer.wait_merging_threads()?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_reader_open(
    folder: Text,
    on_note: TextSink,
    on_error: TextSink,
) -> *mut Reader {
    on_error.boxing(|| {
        let index = Index::open(unsafe { directory(folder) }?)?;
        // A commit may fall between reading the note and opening the segments.
        loop {
            let before = index.load_metas()?;
            let reader = index
                .reader_builder()
                .reload_policy(ReloadPolicy::Manual)
                .doc_store_cache_num_blocks(1)
                .try_into()?;
            if index.load_metas()?.payload == before.payload {
                on_note.send(&before.payload.unwrap_or_default());
                let searcher = tantivy::IndexReader::searcher(&reader);
                return Ok(Reader {
                    searcher,
                    ranker: OnceLock::new(),
                });
            }
        }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_reader_free(reader: *mut Reader) {
    drop(unsafe { Box::from_raw(reader) });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_reader_count(
    Reader { searcher, .. }: &Reader,
    tags: Tags,
    count: &mut usize,
    on_error: TextSink,
) -> bool {
    on_error
        .reporting(|| Ok(searcher.search(&unsafe { tags.query() }, &Count)?))
        .map(|found| *count = found)
        .is_some()
}

fn packed(address: DocAddress) -> u64 {
    u64::from(address.segment_ord) << 32 | u64::from(address.doc_id)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_reader_list(
    Reader { searcher, .. }: &Reader,
    tags: Tags,
    context: *mut c_void,
    on_found: FoundSink,
    on_error: TextSink,
) -> bool {
    on_error.succeeds(|| {
        let weight =
            unsafe { tags.query() }.weight(EnableScoring::disabled_from_searcher(searcher))?;
        for (ordinal, segment) in (0..).zip(searcher.segment_readers()) {
            let mut entries = weight.scorer(segment, 1.0)?;
            if entries.doc() == TERMINATED {
                continue;
            }
            let columns = [
                segment.fast_fields().u64(KEY_NAMES[0])?,
                segment.fast_fields().u64(KEY_NAMES[1])?,
            ];
            while entries.doc() != TERMINATED {
                let doc = entries.doc();
                if !segment.is_deleted(doc) {
                    let keys = columns
                        .each_ref()
                        .map(|column| column.first(doc).unwrap_or_default());
                    on_found(
                        context,
                        Found {
                            address: packed(DocAddress::new(ordinal, doc)),
                            keys,
                            score: 0.0,
                        },
                    );
                }
                entries.advance();
            }
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_reader_search(
    Reader { searcher, ranker }: &Reader,
    words: Text,
    tags: Tags,
    limit: usize,
    context: *mut c_void,
    on_found: FoundSink,
    on_error: TextSink,
) -> bool {
    on_error.succeeds(|| {
        // Terms go in as they are, so no text can be read as a query's syntax.
        let mut terms = Vec::new();
        analyzer()
            .token_stream(unsafe { words.as_str() }?)
            .process(&mut |token| terms.push(Term::from_field_text(WORDS, &token.text)));
        terms.sort();
        terms.dedup();
        let ranker = match ranker.get() {
            Some(made) => made,
            None => {
                let made = Ranker::new(searcher, WORDS)?;
                ranker.get_or_init(|| made)
            }
        };
        let filter =
            unsafe { tags.query() }.weight(EnableScoring::disabled_from_searcher(searcher))?;
        let filter = (tags.count > 0).then_some(filter.as_ref());
        for (score, address) in ranker.top_hits(searcher, &terms, filter, limit)? {
            on_found(
                context,
                Found {
                    address: packed(address),
                    keys: [0; 2],
                    score,
                },
            );
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn bridge_reader_payload(
    Reader { searcher, .. }: &Reader,
    address: u64,
    on_payload: TextSink,
    on_error: TextSink,
) -> bool {
    on_error.succeeds(|| {
        let document: TantivyDocument =
            searcher.doc(DocAddress::new((address >> 32) as u32, address as u32))?;
        let payload = document
            .get_first(PAYLOAD)
            .and_then(|value| value.as_bytes());
        on_payload.send(payload.ok_or("an entry has no text")?);
        Ok(())
    })
}
