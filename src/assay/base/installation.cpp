#include "assay/base/installation.h"

#include <dlfcn.h>
#include <link.h>

namespace assay {

std::filesystem::path installation_folder() {
  static const std::filesystem::path folder = [] {
    static const char in_this_binary = 0;
    Dl_info info;
    void* found = nullptr;
    dladdr1(&in_this_binary, &info, &found, RTLD_DL_LINKMAP);
    // The loader has a name for libassay, and none for a program.
    const auto* binary = static_cast<const link_map*>(found);
    const bool is_library = binary != nullptr && *binary->l_name != '\0';
    std::error_code ignored;
    return std::filesystem::canonical(is_library ? binary->l_name : "/proc/self/exe", ignored)
        .parent_path()
        .parent_path();
  }();
  return folder;
}

}  // namespace assay
