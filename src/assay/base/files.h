#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// Everything here throws an Error that names the file.

std::string read_file(const std::filesystem::path& path);

// The file at `path`, or those below it in order, less the lock files. None if it cannot be read.
std::vector<std::filesystem::path> content_files(const std::filesystem::path& path);

// Closes the descriptor that it is given, unless that is negative.
class Descriptor {
 public:
  explicit Descriptor(int descriptor) : descriptor_(descriptor) {}
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

// A file that appears whole under its name at commit(), or not at all.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path partial_;
  std::FILE* stream_ = nullptr;
};

void write_atomically(const std::filesystem::path& path, std::string_view bytes);

// A read-only memory map of a whole file.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return {data_, size_}; }
  // Copies a part of bytes() without making its pages count as this process's memory.
  void copy(std::string_view part, void* destination) const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
  char* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace assay
