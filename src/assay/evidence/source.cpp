#include "assay/evidence/source.h"

#include <algorithm>
#include <ranges>

#include "assay/text/terms.h"

namespace assay {
namespace {

void add_key(std::string_view title, std::vector<std::string>& keys) {
  std::string key = title_key(title);
  if (!key.empty() && std::ranges::count(keys, key) == 0) keys.push_back(std::move(key));
}

}  // namespace

Task<Found> BatchSource::find(Query query, std::size_t count) {
  const auto work = [this, count](std::span<const Query> queries) {
    return search(queries, count);
  };
  Task<std::vector<Found>> searching =
      by_count_.try_emplace(count, work).first->second.submit({std::move(query)});
  std::vector<Found> results = co_await searching;
  co_return std::move(results.at(0));
}

std::vector<std::string> wanted_titles(std::span<const std::string> titles) {
  std::vector<std::string> keys;
  for (const std::string& title : titles) {
    add_key(title, keys);
    for (const auto part : std::views::split(title, ';')) add_key({part.begin(), part.end()}, keys);
  }
  return keys;
}

std::vector<std::string> titles_of(const Document& document) {
  std::vector<std::string> keys;
  add_key(document.title, keys);
  for (const std::string& alias : document.aliases) add_key(alias, keys);
  return keys;
}

}  // namespace assay
