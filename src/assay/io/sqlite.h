#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace assay {

// An SQLite file, for one thread at a time. Faults are Errors that name it.
class Database {
 public:
  enum class Access { read, write };

  // It must not outlive its database.
  class Rows {
   public:
    // Each value as text, and NULL as "".
    std::optional<std::vector<std::string>> next();

   private:
    friend class Database;
    Rows(const Database& database, sqlite3_stmt* statement);

    const Database* database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  };

  Database(std::filesystem::path path, Access access);

  // The statement runs as its rows are asked for.
  Rows query(const char* sql, std::initializer_list<std::string_view> values = {}) const;
  void run(const char* sql, std::initializer_list<std::string_view> values = {}) const;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace assay
