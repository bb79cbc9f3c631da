#include "assay/io/certificates.h"

#include <filesystem>

#include "assay/base/env.h"
#include "assay/base/installation.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

std::string installed_bundle() {
  std::error_code ignored;
  const std::initializer_list<fs::path> bundles = {
      "/etc/ssl/certs/ca-certificates.crt",  // Debian, Arch, Alpine
      "/etc/pki/tls/certs/ca-bundle.crt",    // Red Hat
      "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
      "/etc/ssl/ca-bundle.pem",  // SUSE
      "/etc/ssl/cert.pem",
      installation_folder() / "ssl/cacert.pem"};
  for (const fs::path& bundle : bundles) {
    if (fs::is_regular_file(bundle, ignored)) return bundle;
  }
  return "";
}

}  // namespace

CertificateStore find_certificates() {
  const std::string folder = env("SSL_CERT_DIR").value_or("");
  for (const char* variable : {"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}) {
    if (const auto path = env(variable)) {
      std::error_code ignored;
      if (fs::is_directory(*path, ignored)) return {.file = installed_bundle(), .folder = *path};
      return {.file = *path, .folder = folder};
    }
  }
  return {.file = installed_bundle(), .folder = folder};
}

}  // namespace assay
