#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "assay/base/error.h"
#include "assay/io/http.h"
#include "assay/model/hub/names.h"
#include "assay/model/hub/partial_blob.h"
#include "assay/model/hub/settings.h"

namespace assay {

// What the Hub says about one file.
struct RemoteFile {
  std::string name;
  std::string commit;
  bool exists = false;
  std::string etag;  // safe to use as a file name
  std::uint64_t size = 0;
};

// The Hub gave no answer, as opposed to a refusal.
class HubUnavailable : public Error {
 public:
  using Error::Error;
};

// Talks to the Hub about one repository, and tries again where that can help.
class RemoteRepo {
 public:
  RemoteRepo(ModelId id, HubSettings settings);

  // `revision` is the id's own, or the commit that it stands for.
  RemoteFile look_up(const std::string& revision, const std::string& name);
  // The blob appears only once it is whole and its checksum is right.
  void download(const RemoteFile& file, const std::filesystem::path& blob);

 private:
  HttpRequest request_for(const std::string& revision, const std::string& name) const;
  HttpReply head(const std::string& revision, const std::string& name);
  RemoteFile describe(const HttpReply& reply, const std::string& revision,
                      const std::string& name) const;
  void fetch_rest(const RemoteFile& file, PartialBlob& partial);
  bool wait_to_retry(const HttpReply& reply, int failures);
  [[noreturn]] void fail(const HttpReply& reply) const;

  ModelId id_;
  HubSettings settings_;
  std::string host_;
  HttpClient http_;
  bool has_answered_ = false;
  std::string served_commit_;  // the last commit that the server has shown it knows
};

}  // namespace assay
