#include "assay/tensor/nn/converted_cache.h"

#include <utility>

#include "assay/base/error.h"
#include "assay/base/log.h"

namespace assay {
namespace {

// Raise it with any change to the quantisation, the tiles or the position tables.
constexpr const char* format_version = "2";

}  // namespace

ConvertedCache::ConvertedCache(std::filesystem::path path, std::string key)
    : path_(std::move(path)), key_(std::move(key)) {
  std::error_code counts_as_absent;
  if (!std::filesystem::exists(path_, counts_as_absent)) return;
  try {
    load();
  } catch (const Error&) {
    log_warning(fmt::format("{} is damaged, so the weights are converted again", path_.string()));
  }
}

Metadata ConvertedCache::metadata() const {
  return {{"format", "assay-converted-weights"}, {"version", format_version}, {"key", key_}};
}

void ConvertedCache::load() {
  const Safetensors file = open_safetensors(path_);
  if (file.metadata != metadata()) return;
  for (const auto& [name, stored] : file.tensors) tensors_[name] = stored.map();
}

std::vector<at::Tensor> ConvertedCache::get(
    const std::string& name, const std::function<std::vector<at::Tensor>()>& convert) {
  const auto part_name = [&](std::size_t part) { return fmt::format("{}.{}", name, part); };
  std::vector<at::Tensor> parts;
  while (tensors_.contains(part_name(parts.size()))) {
    parts.push_back(tensors_.at(part_name(parts.size())));
  }
  if (parts.empty()) {
    parts = convert();
    for (std::size_t part = 0; part < parts.size(); ++part) tensors_[part_name(part)] = parts[part];
  }
  return parts;
}

void ConvertedCache::save() {
  try {
    write_safetensors(path_, tensors_, metadata());
    load();
  } catch (const Error& error) {
    log_warning(fmt::format("{}, or set ASSAY_CACHE; until then every run converts the weights",
                            error.what()));
  }
}

}  // namespace assay
