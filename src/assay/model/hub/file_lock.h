#pragma once

#include <filesystem>
#include <string_view>

namespace assay {

// Keeps two programs from downloading the same file. The system frees it if its holder dies.
class FileLock {
 public:
  // Shows `waiting_note` if it has to wait.
  FileLock(const std::filesystem::path& path, std::string_view waiting_note);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  int descriptor_ = -1;
};

}  // namespace assay
