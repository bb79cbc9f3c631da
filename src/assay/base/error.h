#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace assay {

// A failure that the user can mend. The message is one sentence: the place, the cause, the remedy.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The same, where it would fail every record, such as a wrong key. It ends the run.
class FatalError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit FatalError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace assay
