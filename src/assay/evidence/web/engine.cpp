#include "assay/evidence/web/engine.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "assay/base/env.h"
#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/io/input/fields.h"
#include "assay/text/replaced.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

std::string text_in(const Json& object, std::string_view name) {
  return as_text(field(object, name));
}

const Json& part_of(const Json& object, std::string_view name) {
  static const Json none;
  const Json* value = field(object, name);
  return value ? *value : none;
}

void add_result(std::vector<Document>& results, std::string link, std::string title,
                std::string text) {
  if (!scan::has_words(text)) return;
  if (link.empty()) link = fmt::format("web[{}]", results.size());
  results.push_back(
      {.source = std::move(link), .title = std::move(title), .text = std::move(text)});
}

// The path that follows the host, without a query.
std::string path_of(std::string_view url) {
  url.remove_prefix(url.find(host_of(url), url.rfind('@') + 1) + host_of(url).size());
  return std::string(url.substr(0, url.find_first_of("?#")));
}

std::string search_address(std::string url) {
  if (!url.starts_with("http://") && !url.starts_with("https://")) {
    throw Error("the search service's address must start with http:// or https://; mend --web-url");
  }
  while (url.ends_with('/')) url.pop_back();
  return url.ends_with("/search") || url.find('?') != std::string::npos ? url : url + "/search";
}

class Serper : public Engine {
 public:
  Serper(std::string url, std::string key)
      : url_(search_address(std::move(url))), key_(std::move(key)) {}

  std::string label() const override { return "Serper at " + host_of(url_) + path_of(url_); }
  double default_rate() const override { return 50; }

  HttpRequest request(const std::string& query) const override {
    return {.method = HttpRequest::Method::post,
            .url = url_,
            .headers = {"X-API-KEY: " + key_, "Content-Type: application/json"},
            .body = Json{{"q", query}}.dump(),
            .follows_redirects = false};
  }

  std::vector<Document> results_in(const Json& reply) const override {
    if (field(reply, "statusCode") || field(reply, "error"))
      throw Error("it answered {}", reply.dump());
    std::vector<Document> results;
    const Json& box = part_of(reply, "answerBox");
    add_result(results, text_in(box, "link"), text_in(box, "title"),
               text_in(box, field(box, "snippet") ? "snippet" : "answer"));
    const Json& graph = part_of(reply, "knowledgeGraph");
    std::string facts = text_in(graph, "description");
    for (const auto& [name, value] : part_of(graph, "attributes").items()) {
      facts += fmt::format("\n\n{}: {}", name, as_text(&value));
    }
    add_result(results, text_in(graph, "descriptionLink"), text_in(graph, "title"),
               std::move(facts));
    for (const Json& page : part_of(reply, "organic")) {
      add_result(results, text_in(page, "link"), text_in(page, "title"), text_in(page, "snippet"));
    }
    return results;
  }

  std::optional<std::string> remedy_for(const HttpReply& reply) const override {
    if (reply.status == 401 || reply.status == 403) return "check the key in SERPER_API_KEY";
    if (reply.status == 400 && reply.error_body.find("credits") != std::string::npos)
      return "buy more credits";
    return std::nullopt;
  }

  std::string without_secrets(std::string text) const override { return without_key(text, key_); }

 private:
  std::string url_;
  std::string key_;
};

class Searxng : public Engine {
 public:
  explicit Searxng(std::string url) : url_(search_address(std::move(url))) {}

  std::string label() const override { return "SearXNG at " + host_of(url_) + path_of(url_); }
  double default_rate() const override { return 20; }

  HttpRequest request(const std::string& query) const override {
    const char joint = url_.find('?') == std::string::npos ? '?' : '&';
    return {.url = fmt::format("{}{}q={}&format=json", url_, joint, percent_encode(query)),
            .headers = {"Accept: application/json"}};
  }

  std::vector<Document> results_in(const Json& reply) const override {
    if (!field(reply, "results")) throw Error("its reply has no \"results\"");
    std::vector<Document> results;
    for (const Json& box : part_of(reply, "infoboxes")) {
      add_result(results, text_in(box, "id"), text_in(box, "infobox"), text_in(box, "content"));
    }
    for (const Json& page : part_of(reply, "results")) {
      add_result(results, text_in(page, "url"), text_in(page, "title"), text_in(page, "content"));
    }
    const Json& silent = part_of(reply, "unresponsive_engines");
    if (results.empty() && !silent.empty())
      throw Error("its engines did not answer: {}", silent.dump());
    return results;
  }

  std::optional<std::string> remedy_for(const HttpReply& reply) const override {
    if (reply.status == 403) return "add json to search.formats in its settings.yml";
    if (reply.status == 401) return "put the user and password into its address";
    return std::nullopt;
  }

 private:
  std::string url_;
};

// Quotes, "site:", "-word", and SearXNG's "!engine", ":language" and "<timeout".
std::string plain_word(std::string_view word) {
  static const scan::WordSet operators("and around not or");
  word.remove_prefix(std::min(word.find_first_not_of("!:<-+~?@#("), word.size()));
  std::string plain;
  for (std::size_t at = 0; at < word.size();) {
    const auto [code, size] = scan::char_at(word, at);
    const bool is_in_time = scan::is_digit(scan::char_before(word, at).code) &&
                            scan::is_digit(scan::char_at(word, at + 1).code);
    const bool is_syntax = scan::is_one_of(code, U"\"“”*|()<!") || (code == ':' && !is_in_time);
    plain += is_syntax ? " " : word.substr(at, size);
    at += size;
  }
  if (plain.find(' ') != std::string::npos) return plain_query(plain);
  return operators.has(plain) ? scan::ascii_lower(plain) : plain;
}

}  // namespace

std::unique_ptr<Engine> make_engine(const std::string& name, std::string url) {
  if (name == "searxng") {
    if (url.empty()) url = env("SEARXNG_URL").value_or("");
    if (url.empty())
      throw Error(
          "--web searxng needs your instance's address; give --web-url URL, or set SEARXNG_URL");
    return std::make_unique<Searxng>(std::move(url));
  }
  if (name != "serper") throw Error("--web {}: the engine is unknown; use serper or searxng", name);
  const std::string given = env("SERPER_API_KEY").value_or(env("SERPER_KEY_PRIVATE").value_or(""));
  const std::string key(ascii::trim(given));
  if (key.empty() || key.find_first_of("\r\n") != std::string::npos) {
    throw Error("--web serper needs a key; put it, on one line, in SERPER_API_KEY");
  }
  if (url.empty()) url = env("SERPER_URL").value_or("https://google.serper.dev");
  return std::make_unique<Serper>(std::move(url), key);
}

std::string plain_query(std::string_view claim) {
  const std::string line = scan::on_one_line(claim);
  std::string query;
  for (const auto word : std::views::split(line, ' '))
    query += plain_word({word.begin(), word.end()}) + " ";
  return scan::on_one_line(query);
}

}  // namespace assay
