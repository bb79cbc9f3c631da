#include "assay/io/archives.h"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <utility>

#include "assay/base/error.h"
#include "assay/io/limits.h"

namespace assay {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void fail_to_unpack(const std::string& name, archive* reader) {
  const char* cause = archive_error_string(reader);
  throw Error("{}: cannot unpack it ({}); it is damaged or cut short, so copy or download it again",
              name, cause ? cause : "bad data");
}

std::string read_member(const std::string& name, archive* reader, archive_entry* entry) {
  std::string bytes;
  std::array<char, 1 << 16> block;
  const auto declared = static_cast<std::size_t>(archive_entry_size(entry));
  while (std::max(declared, bytes.size()) <= limits::text_bytes) {
    const la_ssize_t count = archive_read_data(reader, block.data(), block.size());
    if (count < 0) fail_to_unpack(name, reader);
    if (count == 0) return bytes;
    bytes.append(block.data(), count);
  }
  throw Error("{} unpacks to more than the limit of {} MB; split it", name,
              limits::text_bytes / 1'000'000);
}

}  // namespace

bool Decompressor::recognises(std::string_view start) {
  const bool is_bzip2 = start.starts_with("BZh") && start.size() >= telling_bytes &&
                        (start.substr(4, 2) == "1A" || start.substr(4, 2) == "\x17\x72");
  const bool is_zstd = start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("P*M\x18");
  return is_bzip2 || is_zstd || start.starts_with("\x1F\x8B") || start.starts_with("\3757zXZ\0"sv);
}

Decompressor::Decompressor(std::string name, std::function<std::string_view()> supply)
    : name_(std::move(name)),
      supply_(std::move(supply)),
      archive_(archive_read_new(), archive_read_free) {
  archive* reader = archive_.get();
  archive_read_support_filter_gzip(reader);
  archive_read_support_filter_bzip2(reader);
  archive_read_support_filter_zstd(reader);
  archive_read_support_filter_xz(reader);
  archive_read_support_format_raw(reader);
  archive_read_support_format_empty(reader);
  const auto on_read = [](archive*, void* context, const void** data) -> la_ssize_t {
    auto& self = *static_cast<Decompressor*>(context);
    try {
      const std::string_view bytes = self.supply_();
      *data = bytes.data();
      self.supplied_ += bytes.size();
      return std::ssize(bytes);
    } catch (...) {
      self.supply_fault_ = std::current_exception();
      return -1;
    }
  };
  if (archive_read_open(reader, this, nullptr, on_read, nullptr) != ARCHIVE_OK) fail();
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(reader, &entry);
  if (status < ARCHIVE_WARN) fail();
  if (status == ARCHIVE_EOF) archive_.reset();
}

void Decompressor::fail() const {
  if (supply_fault_) std::rethrow_exception(supply_fault_);
  fail_to_unpack(name_, archive_.get());
}

std::size_t Decompressor::read(std::span<char> block) {
  const la_ssize_t count =
      archive_ ? archive_read_data(archive_.get(), block.data(), block.size()) : 0;
  if (count < 0) fail();
  given_ += count;
  if (given_ > limits::free_expansion_bytes && given_ / limits::expansion > supplied_) {
    throw Error("{} expands more than the limit of {} times; if you trust it, unpack it first",
                name_, limits::expansion);
  }
  return count;
}

std::optional<std::string> zip_member(const std::string& name, std::string_view bytes,
                                      std::string_view member) {
  const ArchiveHandle reader(archive_read_new(), archive_read_free);
  archive_read_support_format_zip_seekable(reader.get());
  if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
    fail_to_unpack(name, reader.get());
  }
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status < ARCHIVE_WARN) fail_to_unpack(name, reader.get());
    const char* path = archive_entry_pathname(entry);
    if (path && path == member) return read_member(name, reader.get(), entry);
  }
}

}  // namespace assay
