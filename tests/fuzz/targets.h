// Each target hands any bytes to some of the project's parsers, and checks what they promise.
#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

#include "assay/base/error.h"
#include "support/scratch.h"

namespace assay::fuzz {

using Targets = std::map<std::string, void (*)(std::string_view)>;

Targets file_targets();
Targets text_targets();

inline Targets all_targets() {
  Targets targets = file_targets();
  targets.merge(text_targets());
  return targets;
}

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

// An Error is the right answer to bad input. Any other exception is a fault.
template <typename Parse>
void allowing_refusal(const Parse& parse) {
  try {
    parse();
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal says why");
  }
}

inline std::filesystem::path saved_as(const std::string& name, std::string_view bytes) {
  static const test::ScratchFolder folder;
  return folder.write(name, bytes);
}

}  // namespace assay::fuzz
