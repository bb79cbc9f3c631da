#include "assay/model/hub/hub.h"

#include <utility>

#include "assay/base/error.h"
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
  HubSettings settings = HubSettings::from_environment();
  settings.offline = settings.offline || options.offline;
  return std::make_unique<HubModel>(*id, settings);
}

}  // namespace assay
