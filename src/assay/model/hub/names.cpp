#include "assay/model/hub/names.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace assay {
namespace {

constexpr auto nowhere = std::string_view::npos;

bool is_hex(std::string_view text) { return text.find_first_not_of("0123456789abcdef") == nowhere; }

bool is_repo_word(std::string_view word) {
  const auto is_inner_mark = [](char c) { return c == '-' || c == '.'; };
  const auto is_allowed = [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || is_inner_mark(c);
  };
  // "--" stands for the slash in the cache's folder names.
  return !word.empty() && word.size() <= 96 && std::ranges::all_of(word, is_allowed) &&
         !is_inner_mark(word.front()) && !is_inner_mark(word.back()) && word.find("--") == nowhere;
}

}  // namespace

std::optional<ModelId> ModelId::parse(std::string_view text) {
  const auto at = text.find('@');
  const std::string_view repo = text.substr(0, at);
  const std::string_view revision = at == nowhere ? "main" : text.substr(at + 1);
  const auto slash = repo.find('/');
  const bool valid = is_repo_word(repo.substr(0, slash)) &&
                     (slash == nowhere || is_repo_word(repo.substr(slash + 1))) &&
                     stays_inside(revision);
  if (!valid) return std::nullopt;
  return ModelId{.repo = std::string(repo), .revision = std::string(revision)};
}

bool is_sha1(std::string_view text) { return text.size() == 40 && is_hex(text); }

bool is_sha256(std::string_view text) { return text.size() == 64 && is_hex(text); }

bool stays_inside(std::string_view path) {
  const auto is_plain = [](const auto& part) { return part != ".." && part != "." && part != ""; };
  return !path.empty() && !path.starts_with('/') && path.find('\0') == nowhere &&
         std::ranges::all_of(std::filesystem::path(path), is_plain);
}

}  // namespace assay
