#include "assay/model/hub/hub.h"

#include <utility>

#include "assay/base/error.h"
#include "assay/base/installation.h"
#include "assay/io/json_file.h"
#include "assay/model/hub/hub_model.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

class FolderModel : public ModelFiles {
 public:
  explicit FolderModel(fs::path folder) : folder_(std::move(folder)) {}

  std::optional<fs::path> find(const std::string& name) override {
    if (!stays_inside(name)) {
      throw Error("{}: the file name \"{}\" leads out of the model; use a model that you trust",
                  folder_.string(), name);
    }
    fs::path path = folder_ / name;
    std::error_code error;
    if (fs::is_regular_file(path, error)) return path;
    std::error_code ignored;
    if (error && fs::symlink_status(path, ignored).type() != fs::file_type::not_found) {
      throw Error("{}: cannot read it ({}); check its permissions and, for a link, its target",
                  path.string(), error.message());
    }
    return std::nullopt;
  }

 private:
  fs::path folder_;
};

constexpr const char* adapter_config = "adapter_config.json";

// assay's own adapters lie beside the program, as do all models of the bundle for machines without
// a network.
std::optional<fs::path> bundled_folder(const ModelId& id) {
  const fs::path folder = installation_folder() / "models" / id.text();
  std::error_code ignored;
  const auto has = [&](const char* name) { return fs::exists(folder / name, ignored); };
  return has("config.json") || has(adapter_config) ? std::optional(folder) : std::nullopt;
}

fs::path folder_on_disk(const std::string& model) {
  std::error_code ignored;
  const auto id = ModelId::parse(model);
  if (!id || fs::is_directory(model, ignored)) return model;
  const RepoCache cache(HubSettings::from_environment().cache, id->repo);
  return bundled_folder(*id).value_or(
      cache.snapshot(cache.commit_of(id->revision).value_or(id->revision)));
}

std::uintmax_t bytes_of_weights(const fs::path& folder) {
  std::error_code ignored;
  std::uintmax_t bytes = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
    const fs::path extension = file.path().extension();
    if ((extension == ".safetensors" || extension == ".bin") && file.is_regular_file(ignored))
      bytes += file.file_size();
  }
  return bytes;
}

}  // namespace

std::unique_ptr<ModelFiles> open_model(const std::string& model, const HubOptions& options) {
  std::error_code ignored;
  if (fs::is_directory(model, ignored)) return std::make_unique<FolderModel>(model);
  if (fs::exists(model, ignored)) {
    throw Error("{} is a file; give the folder that holds the model's config.json", model);
  }
  const auto id = ModelId::parse(model);
  if (!id) {
    throw Error("{}: there is no such folder; give a model's folder, or its id as owner/name",
                model);
  }
  if (const auto folder = bundled_folder(*id)) return std::make_unique<FolderModel>(*folder);
  // Whoever has this name on the Hub is not to stand in.
  if (id->repo.starts_with("assay/")) {
    throw Error("{} is not in {}; choose one that `assay models` lists, or install assay again",
                model, (installation_folder() / "models").string());
  }
  HubSettings settings = HubSettings::from_environment();
  settings.offline = settings.offline || options.offline;
  return std::make_unique<HubModel>(*id, settings);
}

std::string base_of_adapter(const fs::path& config, const std::string& base,
                            const std::string& revision) {
  std::error_code ignored;
  if (fs::exists(base, ignored)) return base;
  // PEFT reads a relative path from the working folder, which is seldom where it was written.
  if (const auto beside = config.parent_path() / base; fs::is_directory(beside, ignored))
    return beside;
  return revision.empty() ? base : base + "@" + revision;
}

std::optional<std::uintmax_t> cached_bytes(const std::string& model) {
  const fs::path folder = folder_on_disk(model);
  const std::uintmax_t own = bytes_of_weights(folder);
  if (own == 0) return std::nullopt;
  std::error_code ignored;
  if (!fs::exists(folder / adapter_config, ignored)) return own;
  const Json config = read_json_file(folder / adapter_config);
  const auto text = [&](const char* key) {
    return config.contains(key) && config[key].is_string() ? config[key].get<std::string>() : "";
  };
  const std::string base = text("base_model_name_or_path");
  if (base.empty()) return std::nullopt;
  const std::uintmax_t of_base = bytes_of_weights(
      folder_on_disk(base_of_adapter(folder / adapter_config, base, text("revision"))));
  return of_base > 0 ? std::optional(own + of_base) : std::nullopt;
}

}  // namespace assay
