#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "assay/model/hub/cache.h"
#include "assay/model/hub/hub.h"
#include "assay/model/hub/remote.h"

namespace assay {

// One commit of a repository on the Hub. The cache is trusted: the network is used only for a file
// that it knows nothing about, so a revision stays at the commit that was first downloaded.
class HubModel : public ModelFiles {
 public:
  HubModel(const ModelId& id, const HubSettings& settings);

  std::optional<std::filesystem::path> find(const std::string& name) override;

 private:
  bool is_cached(const std::string& name) const;
  bool is_usable_without(const std::string& name) const;
  std::optional<std::filesystem::path> fetch(const std::string& name);

  ModelId id_;
  bool offline_;
  bool hub_unavailable_ = false;
  RepoCache cache_;
  RemoteRepo remote_;
  std::string commit_;  // empty until it is known
};

}  // namespace assay
