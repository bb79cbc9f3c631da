//! The best entries by BM25, exactly, with MaxScore over windows of Tantivy's postings.
//! On questions and claims of many words this is several times faster than its block-max WAND.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use tantivy::fieldnorm::FieldNormReader;
use tantivy::postings::BlockSegmentPostings;
use tantivy::query::{Bm25StatisticsProvider, Weight};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocAddress, DocId, Searcher, SegmentReader, TERMINATED, Term};

/// Its sums fit in the first-level cache.
const WINDOW: usize = 8192;
/// Scores are whole numbers, so that the order of the terms cannot change a sum. An entry that had
/// all of a query's terms, without end, would get about this.
const FULL_SCORE: f32 = 65000.0;
/// The rarest so many count, which takes a query of several pages.
const MOST_TERMS: usize = 4096;
/// Chosen on qa/squad.train. Passages are short, so a repeat says less than Tantivy assumes.
const K1: f32 = 0.7;
const B: f32 = 0.6;
const STRIDE: usize = 64;
const TABLED_COUNTS: usize = 8;

/// What all queries of one commit share.
pub struct Ranker {
    field: Field,
    entries: u64,
    mean_length: f32,
    /// For each segment, the code of each entry's length.
    lengths: Vec<Vec<u8>>,
    /// `share_of` for the usual counts.
    shares: [[u16; 256]; TABLED_COUNTS],
}

/// The part of a term's highest score that so many occurrences in an entry of that length give,
/// in units of 2^-16.
fn share_of(mean_length: f32, length_code: u8, count: u32) -> u16 {
    let length = FieldNormReader::id_to_fieldnorm(length_code) as f32;
    let damping = K1 * (1.0 - B + B * length / mean_length);
    (count as f32 / (count as f32 + damping) * 65536.0) as u16
}

fn highest_score(having: u64, entries: u64) -> f32 {
    (K1 + 1.0) * (((entries - having) as f32 + 0.5) / (having as f32 + 0.5)).ln_1p()
}

/// Bit i is set if `sums[i]` is above `least`. Written so that it compiles to vector instructions.
fn above(sums: &[u16; STRIDE], least: u16) -> u64 {
    const GATHER_LOW_BITS: u64 = 0x0102_0408_1020_4080;
    if sums
        .iter()
        .fold(0, |over, &sum| over | sum.saturating_sub(least))
        == 0
    {
        return 0;
    }
    let flags = sums.map(|sum| u8::from(sum > least));
    let bytes = flags.as_chunks().0.iter().rev();
    bytes.fold(0, |bits, &eight| {
        bits << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER_LOW_BITS) >> 56
    })
}

struct Cursor {
    postings: BlockSegmentPostings,
    at: usize,
    highest: u16,
    /// The most that this term and all lighter ones can add together.
    reach: u16,
}

impl Cursor {
    fn doc(&self) -> DocId {
        self.postings
            .docs()
            .get(self.at)
            .copied()
            .unwrap_or(TERMINATED)
    }
}

struct Best {
    limit: usize,
    heap: BinaryHeap<(Reverse<u16>, DocAddress)>,
}

impl Best {
    /// What an entry must exceed.
    fn floor(&self) -> u16 {
        match self.heap.peek() {
            Some((Reverse(score), _)) if self.heap.len() == self.limit => *score,
            _ => 0,
        }
    }

    fn offer(&mut self, score: u16, address: DocAddress) {
        if self.heap.len() == self.limit {
            self.heap.pop();
        }
        self.heap.push((Reverse(score), address));
    }
}

struct SegmentSearch<'a> {
    ranker: &'a Ranker,
    segment: &'a SegmentReader,
    ordinal: u32,
    lengths: &'a [u8],
}

impl SegmentSearch<'_> {
    fn score(&self, highest: u16, doc: DocId, count: u32) -> u16 {
        let length = self.lengths[doc as usize];
        let share = match self.ranker.shares.get(count as usize) {
            Some(by_length) => by_length[usize::from(length)],
            None => share_of(self.ranker.mean_length, length, count),
        };
        ((u32::from(highest) * u32::from(share)) >> 16) as u16 + 1
    }

    #[inline(never)]
    fn add_window(&self, cursor: &mut Cursor, start: DocId, sums: &mut [u16; WINDOW]) {
        let end = start.saturating_add(WINDOW as u32).min(TERMINATED);
        let highest = cursor.highest;
        while cursor.doc() < end {
            let docs = &cursor.postings.docs()[cursor.at..];
            let mut taken = 0;
            for (&doc, &count) in docs.iter().zip(&cursor.postings.freqs()[cursor.at..]) {
                let Some(sum) = sums.get_mut((doc - start) as usize) else {
                    break;
                };
                *sum += self.score(highest, doc, count);
                taken += 1;
            }
            cursor.at += taken;
            if cursor.at == cursor.postings.block_len() {
                cursor.postings.advance();
                cursor.at = 0;
            }
        }
    }

    fn complete(&self, doc: DocId, mut sum: u16, light: &mut [Cursor], best: &mut Best) {
        for cursor in light.iter_mut().rev() {
            if sum + cursor.reach <= best.floor() {
                return;
            }
            if cursor.doc() < doc {
                cursor.at = cursor.postings.seek(doc);
            }
            if cursor.doc() == doc {
                sum += self.score(cursor.highest, doc, cursor.postings.freq(cursor.at));
            }
        }
        if sum > best.floor() && !self.segment.is_deleted(doc) {
            best.offer(sum, DocAddress::new(self.ordinal, doc));
        }
    }

    /// `cursors` run from the lightest term to the heaviest.
    fn run(&self, cursors: &mut [Cursor], best: &mut Best) {
        let mut sums = [0; WINDOW];
        loop {
            // Light terms alone cannot lift an entry over the floor, so they are only looked up.
            // A look-up costs many additions, so it pays only if they leave few entries a chance.
            let floor = best.floor();
            let (light, heavy) =
                cursors.split_at_mut(cursors.partition_point(|cursor| cursor.reach <= floor / 2));
            let start = heavy.iter().map(Cursor::doc).min().unwrap_or(TERMINATED);
            if start == TERMINATED {
                return;
            }
            for cursor in heavy {
                self.add_window(cursor, start, &mut sums);
            }
            let least = floor - light.last().map_or(0, |cursor| cursor.reach);
            for (first, stride) in (start..).step_by(STRIDE).zip(sums.as_chunks().0) {
                let mut passing = above(stride, least);
                while passing != 0 {
                    let at = passing.trailing_zeros();
                    passing &= passing - 1;
                    self.complete(first + at, stride[at as usize], light, best);
                }
            }
            sums.fill(0);
        }
    }
}

impl Ranker {
    pub fn new(searcher: &Searcher, field: Field) -> tantivy::Result<Self> {
        let entries = searcher.total_num_docs()?;
        let mean_length = searcher.total_num_tokens(field)?.max(1) as f32 / entries.max(1) as f32;
        let codes_of = |lengths: FieldNormReader| {
            (0..lengths.num_docs())
                .map(|doc| lengths.fieldnorm_id(doc))
                .collect()
        };
        let lengths = searcher
            .segment_readers()
            .iter()
            .map(|segment| segment.get_fieldnorms_reader(field).map(codes_of));
        Ok(Self {
            field,
            entries,
            mean_length,
            lengths: lengths.collect::<Result<_, _>>()?,
            shares: std::array::from_fn(|count| {
                std::array::from_fn(|length| share_of(mean_length, length as u8, count as u32))
            }),
        })
    }

    /// Best first. With a filter, all of its entries count, also those without a term.
    /// `searcher` is the one that this was made from.
    pub fn top_hits(
        &self,
        searcher: &Searcher,
        terms: &[Term],
        filter: Option<&dyn Weight>,
        limit: usize,
    ) -> tantivy::Result<Vec<(f32, DocAddress)>> {
        let segments = searcher.segment_readers();
        let mut weighed = Vec::new();
        for term in terms {
            let mut lists = Vec::new();
            for segment in segments {
                lists.push(
                    segment
                        .inverted_index(self.field)?
                        .read_block_postings(term, IndexRecordOption::WithFreqs)?,
                );
            }
            let having = lists
                .iter()
                .flatten()
                .map(|postings| u64::from(postings.doc_freq()))
                .sum();
            if having > 0 {
                weighed.push((highest_score(having, self.entries), lists));
            }
        }
        // Rounding up adds at most 1 a term, and no sum may overflow.
        weighed.sort_by(|one, other| other.0.total_cmp(&one.0));
        weighed.truncate(MOST_TERMS);
        let unit = weighed.iter().map(|(highest, _)| highest).sum::<f32>()
            / (FULL_SCORE - weighed.len() as f32);
        let mut cursors: Vec<Vec<Cursor>> = segments.iter().map(|_| Vec::new()).collect();
        for (highest, lists) in weighed.into_iter().rev() {
            let highest = (highest / unit) as u16 + 1;
            for (own, postings) in cursors.iter_mut().zip(lists) {
                let reach = highest + own.last().map_or(0, |cursor: &Cursor| cursor.reach);
                own.extend(postings.map(|postings| Cursor {
                    postings,
                    at: 0,
                    highest,
                    reach,
                }));
            }
        }

        let mut best = Best {
            limit,
            heap: BinaryHeap::new(),
        };
        for (ordinal, mut own) in cursors.into_iter().enumerate() {
            let search = SegmentSearch {
                ranker: self,
                segment: &segments[ordinal],
                ordinal: ordinal as u32,
                lengths: &self.lengths[ordinal],
            };
            match filter {
                Some(filter) => filter.for_each_no_score(search.segment, &mut |docs| {
                    for &doc in docs {
                        search.complete(doc, 1, &mut own, &mut best);
                    }
                })?,
                None => search.run(&mut own, &mut best),
            }
        }
        let hits = best.heap.into_sorted_vec().into_iter();
        Ok(hits
            .map(|(Reverse(score), address)| {
                (
                    f32::from(score - u16::from(filter.is_some())) * unit,
                    address,
                )
            })
            .collect())
    }
}
