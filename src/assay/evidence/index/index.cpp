#include "assay/evidence/index/index.h"

#include <algorithm>
#include <map>
#include <set>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/evidence/index/excerpts.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

// Chosen on qa/squad.train.
constexpr std::size_t fused_depth = 50;
constexpr float share_of_words = 0.5F;
constexpr std::size_t reranked_depth = 20;

StoreReader finished_store(const IndexFolder& folder) {
  std::error_code ignored;
  if (std::filesystem::exists(folder.store() / "meta.json", ignored)) {
    if (StoreReader store(folder.store()); !store.note().empty()) return store;
  }
  throw Error(
      "{} is empty, since no `assay index add` has finished there; wait for it, or run it again",
      folder.path().string());
}

// Each list's scores are stretched from 0 to 1, and then mixed.
std::vector<StoredEntry> fused(const std::vector<StoredEntry>& by_words,
                               const std::vector<StoredEntry>& by_meaning) {
  std::map<std::uint64_t, float> scores;
  for (const auto& [list, share] :
       {std::pair{&by_words, share_of_words}, {&by_meaning, 1 - share_of_words}}) {
    if (list->empty()) continue;
    const float lowest = list == &by_words && list->size() < fused_depth ? 0 : list->back().score;
    const float range = list->front().score - lowest;
    for (const StoredEntry& entry : *list)
      scores[entry.address] += range > 0 ? share * (entry.score - lowest) / range : 0;
  }
  std::vector<StoredEntry> entries;
  entries.reserve(scores.size());
  for (const auto& [address, score] : scores)
    entries.push_back({.address = address, .score = score});
  std::ranges::stable_sort(entries, std::greater(), &StoredEntry::score);
  return entries;
}

// Ties go by place, since the order in the store depends on the threads that wrote it.
void sort_hits(std::vector<Hit>& hits) {
  std::ranges::sort(hits, {}, [](const Hit& hit) {
    return std::tuple<double, std::string_view, std::size_t>(-hit.score, hit.excerpt.source,
                                                             hit.excerpt.start.code_point);
  });
}

}  // namespace

IndexInfo describe_index(const std::filesystem::path& path) {
  const IndexFolder folder = IndexFolder::open(path);
  const StoreReader store = finished_store(folder);
  const Manifest manifest = folder.manifest_in(store.note());
  return {.files = folder.read_catalog(manifest).size(),
          .documents = store.count({&tag::opening, 1}),
          .passages = store.count(),
          .embedder = manifest.embedder,
          .dimensions = manifest.dimensions,
          .bytes = folder.bytes()};
}

Index::Index(const std::filesystem::path& path, const SearchOptions& options,
             const ModelOptions& models)
    : folder_(IndexFolder::open(path)), store_(finished_store(folder_)), passages_(store_.count()) {
  Manifest manifest = folder_.manifest_in(store_.note());
  if (passages_ == 0) log_warning(path.string() + " holds no documents");
  if (options.dense.value_or(!manifest.embedder.empty())) {
    if (manifest.embedder.empty()) {
      throw Error(
          "{0} has no vectors; run `assay index add {0} PATH --dense`, or leave out --dense",
          path.string());
    }
    vectors_ = std::make_unique<VectorReader>(folder_.vectors(manifest), manifest.dimensions);
    embedder_ = load_embedder(folder_, manifest, models);
  }
  if (!options.reranker.empty()) {
    reranker_ =
        std::make_unique<Reranker>(ModelSource::open(options.reranker, models.hub, models.compute));
  }
}

std::vector<StoredEntry> Index::nearest(std::span<const float> vector, Tags titles,
                                        std::size_t count) const {
  std::vector<std::uint64_t> among;
  std::set<std::uint64_t> allowed;
  if (!titles.empty()) {
    for (const StoredEntry& entry : store_.list(titles)) {
      among.push_back(entry.content);
      allowed.insert(entry.address);
    }
  }
  // An unfinished `add` has vectors whose passages are not there yet.
  for (std::size_t asked = count;; asked *= 4) {
    std::vector<StoredEntry> entries;
    const auto neighbours = vectors_->nearest(vector, asked, among);
    for (const auto& [id, similarity] : neighbours) {
      for (const StoredEntry& entry : store_.list({&id, 1})) {
        if (titles.empty() || allowed.contains(entry.address))
          entries.push_back({.address = entry.address, .score = similarity});
      }
      if (entries.size() >= count) return entries;
    }
    if (neighbours.size() < asked) return entries;
  }
}

Found Index::search_one(const Query& query, std::span<const float> vector,
                        std::size_t count) const {
  std::vector<std::uint64_t> titles;
  for (const std::string& key : wanted_titles(query.titles)) titles.push_back(tag::title(key));
  Found found{.has_title = !titles.empty() && store_.count(titles) > 0};
  if (!found.has_title) titles.clear();

  const std::size_t depth = vectors_ ? std::max(count, fused_depth) : count;
  std::vector<StoredEntry> entries = store_.search(search_words(query.text), titles, depth);
  if (vectors_) entries = fused(entries, nearest(vector, titles, depth));
  entries.resize(std::min(entries.size(), count));
  for (const StoredEntry& entry : entries)
    found.hits.push_back({unpack_excerpt(store_.payload(entry.address)), entry.score});
  sort_hits(found.hits);
  return found;
}

void Index::rerank(std::span<const Query> queries, std::vector<Found>& results) const {
  std::vector<TextPair> pairs;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    for (const Hit& hit : results[i].hits)
      pairs.push_back({queries[i].text, readable_text(hit.excerpt)});
  }
  const std::vector<float> scores = reranker_->scores(pairs);
  auto score = scores.begin();
  for (Found& found : results) {
    for (Hit& hit : found.hits) hit.score = *score++;
    sort_hits(found.hits);
  }
}

std::vector<Found> Index::search(std::span<const Query> queries, std::size_t count) {
  std::vector<Found> results(queries.size());
  if (passages_ == 0 || count == 0) return results;
  std::vector<std::vector<float>> vectors(queries.size());
  if (embedder_) {
    std::vector<std::string> texts;
    std::ranges::transform(queries, std::back_inserter(texts), &Query::text);
    vectors = embedder_->embed(texts, Embedder::Role::query);
  }
  const std::size_t depth =
      std::min(reranker_ ? std::max(count, reranked_depth) : count, passages_);
  parallel_tasks(std::ssize(queries), [&](std::int64_t i) {
    try {
      results[i] = search_one(queries[i], vectors[i], depth);
    } catch (const Error& error) {
      results[i].error = error.what();
    }
  });
  if (reranker_) rerank(queries, results);
  for (Found& found : results) found.hits.resize(std::min(found.hits.size(), count));
  return results;
}

}  // namespace assay
