#include "assay/model/hub/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "assay/base/log.h"
#include "assay/model/hub/cache.h"

namespace assay {
namespace {

// Where the file system has no locks this does nothing, and the download's checksum is the guard.
void lock(int descriptor, std::string_view waiting_note) {
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  log_note(waiting_note);
  while (flock(descriptor, LOCK_EX) != 0 && errno == EINTR) {
  }
}

bool was_deleted(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && status.st_nlink == 0;
}

}  // namespace

FileLock::FileLock(const std::filesystem::path& path, std::string_view waiting_note) {
  constexpr mode_t shared_with_group = 0664;
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (error) fail_to_write_cache(path.parent_path(), error.value());
  while (true) {
    descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, shared_with_group);
    if (descriptor_ < 0) fail_to_write_cache(path, errno);
    fchmod(descriptor_, shared_with_group);
    lock(descriptor_, waiting_note);
    // Python's lock may delete the file as it lets go, and a deleted file locks nobody out.
    if (!was_deleted(descriptor_)) return;
    close(descriptor_);
  }
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace assay
