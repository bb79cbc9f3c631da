#include "assay/model/hub/hub.h"

#include <utility>

#include "assay/base/error.h"
#include "assay/base/installation.h"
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

// The bundle for machines without a network has its models beside the program.
std::optional<fs::path> bundled_folder(const ModelId& id) {
  const fs::path folder = installation_folder() / "models" / id.text();
  std::error_code ignored;
  return fs::exists(folder / "config.json", ignored) ? std::optional(folder) : std::nullopt;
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
  HubSettings settings = HubSettings::from_environment();
  settings.offline = settings.offline || options.offline;
  return std::make_unique<HubModel>(*id, settings);
}

std::optional<std::uintmax_t> cached_bytes(const std::string& model) {
  std::error_code ignored;
  fs::path folder = model;
  if (const auto id = ModelId::parse(model); id && !fs::is_directory(folder, ignored)) {
    const RepoCache cache(HubSettings::from_environment().cache, id->repo);
    folder = bundled_folder(*id).value_or(
        cache.snapshot(cache.commit_of(id->revision).value_or(id->revision)));
  }
  std::uintmax_t bytes = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
    const fs::path extension = file.path().extension();
    if ((extension == ".safetensors" || extension == ".bin") && file.is_regular_file(ignored))
      bytes += file.file_size();
  }
  return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

}  // namespace assay
