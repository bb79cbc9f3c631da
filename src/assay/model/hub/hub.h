#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace assay {

// The files of one model: a folder, or one commit of a repository on the Hugging Face Hub.
class ModelFiles {
 public:
  virtual ~ModelFiles() = default;

  // The local path of the file `name`, downloaded first if need be, or nothing if the model has
  // no such file. Throws an Error if that cannot be told, or if the download fails.
  virtual std::optional<std::filesystem::path> find(const std::string& name) = 0;
};

struct HubOptions {
  bool offline = false;  // HF_HUB_OFFLINE turns this on too
};

// The bytes of its weights, and of an adapter's base, if they are on this machine. It never uses
// the network.
std::optional<std::uintmax_t> cached_bytes(const std::string& model);

// The folder or id that an adapter's config names as `base`, at `revision` if that is not empty.
std::string base_of_adapter(const std::filesystem::path& config, const std::string& base,
                            const std::string& revision);

// `model` is a folder, or a Hugging Face id with an optional "@revision".
std::unique_ptr<ModelFiles> open_model(const std::string& model, const HubOptions& options = {});

}  // namespace assay
