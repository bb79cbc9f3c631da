#include "assay/evidence/index/vectors.h"

#include <faiss/IndexFlat.h>
#include <faiss/IndexIDMap.h>
#include <faiss/IndexScalarQuantizer.h>
#include <faiss/impl/IDSelector.h>
#include <faiss/impl/io.h>
#include <faiss/index_io.h>

#include <algorithm>
#include <set>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/io/ascii.h"

namespace assay {
namespace {

namespace fs = std::filesystem;
using faiss::idx_t;
using Shard = std::unique_ptr<faiss::Index>;

constexpr std::size_t vectors_per_cluster = 128;
constexpr std::size_t searched_one_cluster_in = 8;
constexpr std::size_t save_every = 4096;

fs::path shard_path(const fs::path& folder, std::size_t number) {
  return folder / fmt::format("{:06}.faiss", number);
}

std::set<fs::path> shard_paths(const fs::path& folder) {
  std::error_code none_yet;
  std::set<fs::path> paths(fs::directory_iterator(folder, none_yet), {});
  std::erase_if(paths, [](const fs::path& path) { return path.extension() != ".faiss"; });
  return paths;
}

Shard read_shard(const fs::path& path, std::size_t dimensions, bool mapped) {
  Shard shard;
  try {
    shard.reset(faiss::read_index(path.c_str(),
                                  mapped ? faiss::IO_FLAG_MMAP | faiss::IO_FLAG_READ_ONLY : 0));
  } catch (const std::exception&) {
    shard.reset();  // its message names only FAISS's source lines
  }
  if (shard && std::cmp_equal(shard->d, dimensions)) return shard;
  throw Error("{} is damaged; delete it, and run `assay index add` again to embed what it held",
              path.string());
}

void write_shard(const fs::path& path, const faiss::Index& shard) {
  faiss::VectorIOWriter writer;
  faiss::write_index(&shard, &writer);
  write_atomically(path, {reinterpret_cast<const char*>(writer.data.data()), writer.data.size()});
}

std::vector<std::uint64_t> ids_in(const faiss::Index& shard) {
  if (const auto* exact = dynamic_cast<const faiss::IndexIDMap*>(&shard))
    return {exact->id_map.begin(), exact->id_map.end()};
  const faiss::InvertedLists& lists = *dynamic_cast<const faiss::IndexIVF&>(shard).invlists;
  std::vector<std::uint64_t> ids;
  for (std::size_t list = 0; list < lists.nlist; ++list) {
    faiss::InvertedLists::ScopedIds members(&lists, list);
    std::copy_n(members.get(), lists.list_size(list), std::back_inserter(ids));
  }
  return ids;
}

faiss::IDSelectorBatch selector_of(std::span<const std::uint64_t> ids) {
  const std::vector<idx_t> signed_ids(ids.begin(), ids.end());
  return {signed_ids.size(), signed_ids.data()};
}

}  // namespace

VectorWriter::VectorWriter(fs::path folder, std::size_t dimensions, std::size_t shard_size)
    : folder_(std::move(folder)), dimensions_(dimensions), shard_size_(shard_size) {
  for (const fs::path& path : shard_paths(folder_)) {
    open_shard_ = read_shard(path, dimensions_, /*mapped=*/true);
    open_number_ = ascii::parse<std::size_t>(path.stem().string()).value_or(open_number_);
    std::ranges::copy(ids_in(*open_shard_), std::back_inserter(ids_));
  }
  std::ranges::sort(ids_);
  if (dynamic_cast<faiss::IndexIDMap*>(open_shard_.get()) == nullptr) start_shard();
}

VectorWriter::~VectorWriter() = default;

void VectorWriter::start_shard() {
  auto shard =
      std::make_unique<faiss::IndexIDMap>(new faiss::IndexFlatIP(static_cast<idx_t>(dimensions_)));
  shard->own_fields = true;
  open_shard_ = std::move(shard);
  ++open_number_;
}

void VectorWriter::seal_shard() {
  const auto& exact = dynamic_cast<const faiss::IndexIDMap&>(*open_shard_);
  const float* values = dynamic_cast<const faiss::IndexFlat&>(*exact.index).get_xb();
  faiss::IndexFlatIP centres(exact.d);
  faiss::IndexIVFScalarQuantizer sealed(
      &centres, dimensions_, std::max<std::size_t>(shard_size_ / vectors_per_cluster, 1),
      faiss::ScalarQuantizer::QT_8bit, faiss::METRIC_INNER_PRODUCT);
  sealed.train(exact.ntotal, values);
  sealed.add_with_ids(exact.ntotal, values, exact.id_map.data());
  write_shard(shard_path(folder_, open_number_), sealed);
  unsaved_ = 0;
  start_shard();
}

bool VectorWriter::has(std::uint64_t id) const { return std::ranges::binary_search(ids_, id); }

void VectorWriter::add(std::span<const std::uint64_t> ids,
                       std::span<const std::vector<float>> vectors) {
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto id = static_cast<idx_t>(ids[i]);
    open_shard_->add_with_ids(1, vectors[i].data(), &id);
    ++unsaved_;
    if (std::cmp_greater_equal(open_shard_->ntotal, shard_size_)) seal_shard();
  }
  const auto fresh = ids_.insert(ids_.end(), ids.begin(), ids.end());
  std::sort(fresh, ids_.end());
  std::ranges::inplace_merge(ids_, fresh);
  if (unsaved_ >= save_every) save();
}

void VectorWriter::save() {
  if (unsaved_ > 0) write_shard(shard_path(folder_, open_number_), *open_shard_);
  unsaved_ = 0;
}

void VectorWriter::keep_only(std::span<const std::uint64_t> wanted) {
  const auto is_wanted = [&](std::uint64_t id) { return std::ranges::binary_search(wanted, id); };
  if (std::erase_if(ids_, std::not_fn(is_wanted)) == 0) return;
  save();
  for (const fs::path& path : shard_paths(folder_)) {
    std::vector<std::uint64_t> unwanted = ids_in(*read_shard(path, dimensions_, /*mapped=*/true));
    std::erase_if(unwanted, is_wanted);
    if (unwanted.empty()) continue;
    Shard shard = read_shard(path, dimensions_, /*mapped=*/false);
    shard->remove_ids(selector_of(unwanted));
    write_shard(path, *shard);
    if (path == shard_path(folder_, open_number_)) open_shard_ = std::move(shard);
  }
}

VectorReader::VectorReader(const fs::path& folder, std::size_t dimensions) {
  for (const fs::path& path : shard_paths(folder))
    shards_.push_back(read_shard(path, dimensions, /*mapped=*/true));
}

VectorReader::~VectorReader() = default;

std::vector<VectorReader::Neighbour> VectorReader::nearest(
    std::span<const float> query, std::size_t count, std::span<const std::uint64_t> among) const {
  faiss::IDSelectorBatch selector = selector_of(among);
  std::vector<Neighbour> neighbours;
  std::vector<float> similarities(count);
  std::vector<idx_t> ids(count);
  for (const Shard& shard : shards_) {
    if (shard->ntotal == 0) continue;
    faiss::SearchParametersIVF parameters;
    if (!among.empty()) parameters.sel = &selector;
    if (const auto* clustered = dynamic_cast<const faiss::IndexIVF*>(shard.get())) {
      parameters.nprobe =
          among.empty() ? 1 + clustered->nlist / searched_one_cluster_in : clustered->nlist;
    }
    // One query at a time: FAISS rounds a batch differently.
    shard->search(1, query.data(), static_cast<idx_t>(count), similarities.data(), ids.data(),
                  &parameters);
    for (std::size_t i = 0; i < count && ids[i] >= 0; ++i) {
      neighbours.push_back({static_cast<std::uint64_t>(ids[i]), similarities[i]});
    }
  }
  std::ranges::stable_sort(neighbours, std::greater(), &Neighbour::similarity);
  neighbours.resize(std::min(neighbours.size(), count));
  return neighbours;
}

}  // namespace assay
