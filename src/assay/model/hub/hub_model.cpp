#include "assay/model/hub/hub_model.h"

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/model/hub/file_lock.h"

namespace assay {

namespace fs = std::filesystem;

HubModel::HubModel(const ModelId& id, const HubSettings& settings)
    : id_(id),
      offline_(settings.offline),
      cache_(settings.cache, id.repo),
      remote_(id, settings),
      commit_(cache_.commit_of(id.revision).value_or("")) {}

std::optional<fs::path> HubModel::find(const std::string& name) {
  if (!stays_inside(name)) {
    throw Error("{}: the file name \"{}\" leads out of the model; use a model that you trust",
                id_.text(), name);
  }
  if (is_cached(name)) return cache_.snapshot(commit_) / name;
  if (!commit_.empty() && cache_.is_known_absent(commit_, name)) return std::nullopt;
  if ((offline_ || hub_unavailable_) && is_usable_without(name)) return std::nullopt;
  if (offline_) {
    throw Error(
        "{}: {} is not in the cache and offline mode is on; run once without --offline and "
        "HF_HUB_OFFLINE, or give a folder that holds the model",
        id_.text(), name);
  }
  try {
    return fetch(name);
  } catch (const HubUnavailable&) {
    if (!is_usable_without(name)) throw;
    hub_unavailable_ = true;
    log_warning(fmt::format("{}: cannot ask the Hub for {}, so only the cached files are used",
                            id_.text(), name));
    return std::nullopt;
  }
}

bool HubModel::is_cached(const std::string& name) const {
  std::error_code ignored;
  return !commit_.empty() && fs::is_regular_file(cache_.snapshot(commit_) / name, ignored);
}

// Another program caches only the files that it needs, and leaves no word on the rest. When the Hub
// cannot be asked, such a file counts as absent, unless the model is plainly incomplete without it.
bool HubModel::is_usable_without(const std::string& name) const {
  if (!is_cached("model.safetensors") && !is_cached("model.safetensors.index.json")) return false;
  if (name == "tokenizer.json") {
    return is_cached("vocab.txt") || is_cached("vocab.json") || is_cached("spm.model");
  }
  const bool is_shard = name.ends_with(".safetensors") && name != "model.safetensors";
  return name != "config.json" && !is_shard;
}

std::optional<fs::path> HubModel::fetch(const std::string& name) {
  const RemoteFile file = remote_.look_up(commit_.empty() ? id_.revision : commit_, name);
  if (commit_.empty()) {
    cache_.remember_commit(id_.revision, file.commit);
    commit_ = file.commit;
  }
  if (!file.exists) {
    cache_.remember_absent(commit_, name);
    return std::nullopt;
  }
  const FileLock lock(cache_.lock(file.etag),
                      fmt::format("Waiting for another program that is downloading {}", name));
  if (is_cached(name)) return cache_.snapshot(commit_) / name;
  std::error_code ignored;
  if (!fs::exists(cache_.blob(file.etag), ignored)) remote_.download(file, cache_.blob(file.etag));
  return cache_.publish(file.etag, commit_, name);
}

}  // namespace assay
