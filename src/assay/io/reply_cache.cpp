#include "assay/io/reply_cache.h"

#include "assay/base/env.h"
#include "assay/base/error.h"
#include "assay/base/hash.h"
#include "assay/base/log.h"

namespace assay {
namespace {

// The format's version is in the name, so that two versions of assay can share the folder.
constexpr const char* file_name = "replies-v1.sqlite";

}  // namespace

template <typename Work>
void ReplyCache::guarded(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    database_.reset();
    log_warning(fmt::format("{}; replies are not cached until you delete it or set ASSAY_CACHE",
                            error.what()));
  }
}

ReplyCache::ReplyCache(bool enabled) {
  if (!enabled) return;
  std::error_code reported_by_sqlite;
  std::filesystem::create_directories(assay_cache_folder(), reported_by_sqlite);
  guarded([&] {
    database_ =
        std::make_unique<Database>(assay_cache_folder() / file_name, Database::Access::write);
    database_->run("PRAGMA journal_mode = WAL");
    database_->run("PRAGMA synchronous = NORMAL");
    database_->run(
        "CREATE TABLE IF NOT EXISTS replies(key TEXT PRIMARY KEY, stored INTEGER, reply TEXT)");
    database_->run("CREATE INDEX IF NOT EXISTS by_age ON replies(stored)");
    database_->run("DELETE FROM replies WHERE stored < unixepoch('now', '-30 days')");
  });
}

std::optional<std::string> ReplyCache::find(std::string_view key) {
  std::optional<std::string> reply;
  if (!database_) return reply;
  guarded([&] {
    if (auto row =
            database_->query("SELECT reply FROM replies WHERE key = ?", {sha256(key)}).next()) {
      reply = std::move(row->front());
    }
  });
  return reply;
}

void ReplyCache::store(std::string_view key, std::string_view reply) {
  if (!database_) return;
  guarded([&] {
    database_->run("INSERT OR REPLACE INTO replies VALUES(?, unixepoch(), ?)",
                   {sha256(key), reply});
  });
}

}  // namespace assay
