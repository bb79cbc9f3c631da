#include "assay/io/sqlite.h"

#include <sqlite3.h>

#include <utility>

#include "assay/base/error.h"

namespace assay {

Database::Database(std::filesystem::path path, Access access)
    : path_(std::move(path)), handle_(nullptr, sqlite3_close_v2) {
  constexpr int patience_ms = 5000;
  const int flags =
      access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* handle = nullptr;
  // Absolute, since a name that starts with "file:" would be read as an address.
  const int status =
      sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &handle, flags, nullptr);
  handle_.reset(handle);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(handle, patience_ms);
}

void Database::fail() const {
  throw Error("{}: cannot use the database ({})", path_.string(), sqlite3_errmsg(handle_.get()));
}

Database::Rows Database::query(const char* sql,
                               std::initializer_list<std::string_view> values) const {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) fail();
  Rows rows(*this, statement);
  int index = 0;
  for (const std::string_view value : values) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast
    if (sqlite3_bind_text64(statement, ++index, value.data(), value.size(), SQLITE_TRANSIENT,
                            SQLITE_UTF8) != SQLITE_OK) {
      fail();
    }
  }
  return rows;
}

void Database::run(const char* sql, std::initializer_list<std::string_view> values) const {
  query(sql, values).next();
}

Database::Rows::Rows(const Database& database, sqlite3_stmt* statement)
    : database_(&database), statement_(statement, sqlite3_finalize) {}

std::optional<std::vector<std::string>> Database::Rows::next() {
  const int status = sqlite3_step(statement_.get());
  if (status == SQLITE_DONE) return std::nullopt;
  if (status != SQLITE_ROW) database_->fail();
  std::vector<std::string> values(sqlite3_column_count(statement_.get()));
  for (int i = 0; i < std::ssize(values); ++i) {
    if (const void* bytes = sqlite3_column_blob(statement_.get(), i)) {
      values[i].assign(static_cast<const char*>(bytes), sqlite3_column_bytes(statement_.get(), i));
    }
  }
  return values;
}

}  // namespace assay
