#pragma once

#include <cstdint>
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

// XXH3, which is quick and the same everywhere, so it may be stored. A hash as `seed` chains two.
std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace assay
