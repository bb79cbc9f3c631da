#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace assay {

class Hasher {
 public:
  enum class Kind { sha1, sha256 };

  explicit Hasher(Kind kind);
  Hasher& add(std::string_view bytes);
  // The digest in lower-case hexadecimal. Call it once.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string sha256(std::string_view bytes);

}  // namespace assay
