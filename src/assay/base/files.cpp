#include "assay/base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <random>
#include <utility>

#include "assay/base/error.h"

namespace assay {
namespace {

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail_to_read(const std::filesystem::path& path) {
  throw Error("{}: cannot read it ({}); check the path and its permissions", path.string(),
              std::strerror(errno));
}

Stream open_to_read(const std::filesystem::path& path) {
  Stream stream(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!stream) fail_to_read(path);
  return stream;
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  const Stream stream = open_to_read(path);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream.get())) {
    bytes.append(block.data(), count);
  }
  if (std::ferror(stream.get()) != 0) fail_to_read(path);
  return bytes;
}

std::vector<std::filesystem::path> content_files(const std::filesystem::path& path) {
  std::error_code ignored;
  std::vector<std::filesystem::path> files = {path};
  for (std::filesystem::recursive_directory_iterator next(path, ignored), end; next != end;
       next.increment(ignored))
    files.push_back(next->path());
  std::erase_if(files, [&](const std::filesystem::path& file) {
    return !std::filesystem::is_regular_file(file, ignored) || file.extension() == ".lock";
  });
  std::ranges::sort(files);
  return files;
}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)),
      partial_(fmt::format("{}.{:08x}.partial", path_.string(), std::random_device()())) {
  std::error_code reported_by_fopen;
  std::filesystem::create_directories(path_.parent_path(), reported_by_fopen);
  stream_ = std::fopen(partial_.c_str(), "wbxe");
  if (stream_ == nullptr) fail();
}

AtomicFile::~AtomicFile() {
  std::fclose(stream_);
  std::remove(partial_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail();
}

void AtomicFile::commit() {
  if (std::fflush(stream_) != 0 || fsync(fileno(stream_)) != 0 ||
      std::rename(partial_.c_str(), path_.c_str()) != 0) {
    fail();
  }
}

void AtomicFile::fail() const {
  throw Error("{}: cannot write it ({}); check the folder's permissions and free space",
              path_.string(), std::strerror(errno));
}

void write_atomically(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

MappedFile::MappedFile(const std::filesystem::path& path)
    : path_(path), stream_(open_to_read(path)) {
  const off_t size = lseek(fileno(stream_.get()), 0, SEEK_END);
  if (size < 0) fail_to_read(path);
  if (size == 0) return;
  void* address = mmap(nullptr, size, PROT_READ, MAP_SHARED, fileno(stream_.get()), 0);
  if (address == MAP_FAILED) fail_to_read(path);
  data_ = static_cast<char*>(address);
  size_ = size;
}

MappedFile::~MappedFile() {
  if (data_) munmap(data_, size_);
}

void MappedFile::copy(std::string_view part, void* destination) const {
  for (std::size_t done = 0; done < part.size();) {
    const ssize_t count = pread(fileno(stream_.get()), static_cast<char*>(destination) + done,
                                part.size() - done, &part[done] - data_);
    if (count <= 0) fail_to_read(path_);
    done += count;
  }
}

}  // namespace assay
