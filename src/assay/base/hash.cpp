#include "assay/base/hash.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <xxhash.h>

#include <array>
#include <span>

#include "assay/base/error.h"

namespace assay {

Hasher::Hasher(Kind kind) : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  const EVP_MD* digest = kind == Kind::sha1 ? EVP_sha1() : EVP_sha256();
  if (EVP_DigestInit_ex(context_.get(), digest, nullptr) != 1) {
    throw Error("OpenSSL refuses to compute a hash; check OPENSSL_CONF");
  }
}

Hasher& Hasher::add(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
  return *this;
}

std::string Hasher::finish() {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  EVP_DigestFinal_ex(context_.get(), digest.data(), &size);
  return fmt::format("{:02x}", fmt::join(std::span(digest).first(size), ""));
}

std::string sha256(std::string_view bytes) {
  return Hasher(Hasher::Kind::sha256).add(bytes).finish();
}

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace assay
