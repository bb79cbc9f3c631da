#pragma once

#include <string>

namespace assay {

// Where the trusted certificate authorities are. Either may be empty.
struct CertificateStore {
  std::string file;
  std::string folder;
};

// What the environment names, else the system's bundle, else the one shipped with the program.
// The path compiled into libcurl is of no use, since it is that of the machine that built it.
CertificateStore find_certificates();

}  // namespace assay
