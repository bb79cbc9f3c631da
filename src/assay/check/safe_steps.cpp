#include "assay/check/safe_steps.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "assay/check/claims/prompted_extractor.h"
#include "assay/check/claims/statement.h"
#include "assay/text/pieces.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

constexpr std::size_t hits_per_step = 3;
constexpr std::size_t longest_reminder = 300;
constexpr std::size_t shortest_reach = 100;
constexpr std::size_t tokens_for_a_query = 64;

std::string text_around(std::string_view text, Span span, std::size_t reach) {
  const auto start_of_character = [&](std::size_t at) {
    while (at > 0 && at < text.size() && (text[at] & 0xc0) == 0x80) --at;
    return at;
  };
  return std::string(Span{start_of_character(span.begin - std::min(span.begin, reach)),
                          start_of_character(std::min(text.size(), span.end + reach))}
                         .of(text));
}

// Calls `ask` with less and less of the text around `span`, until it fits.
template <typename Value>
Task<Value> with_text_that_fits(std::string_view text, Span span,
                                std::function<Task<Value>(std::string)> ask) {
  for (std::size_t reach = text.size();; reach /= 2) {
    try {
      Task<Value> asking = ask(text_around(text, span, reach));
      co_return co_await asking;
    } catch (const TooLong&) {
      if (reach < shortest_reach) throw;
    }
  }
}

bool is_one_line(const std::vector<std::string>& items) {
  return items.size() == 1 && !read_statement(items[0]).declines;
}

std::string reminders_of(const std::vector<Document>& excerpts) {
  std::string text;
  for (const Document& excerpt : excerpts) {
    const std::vector<Span> pieces = cut_into_pieces(excerpt.text, longest_reminder);
    if (!pieces.empty())
      text += (text.empty() ? "" : " | ") + scan::on_one_line(pieces[0].of(excerpt.text));
  }
  return text;
}

}  // namespace

Task<std::string> revised(const PromptedModel& model, const Response& response,
                          const Claim& claim) {
  using Items = std::vector<std::string>;
  Task<Items> asking =
      with_text_that_fits<Items>(response.text, claim.span, [&](const std::string& text) {
        return model.list("revise", {{"text", text}, {"claim", claim.text}}, 64 + claim.text.size(),
                          is_one_line);
      });
  co_return (co_await asking).at(0);
}

Task<bool> is_relevant(const PromptedModel& model, const Response& response, const Claim& claim) {
  const std::string question = question_of(response);
  if (question.empty()) co_return true;
  Task<Choice> choosing =
      with_text_that_fits<Choice>(response.text, claim.span, [&](const std::string& text) {
        return model.choose("relevance",
                            {{"question", question}, {"text", text}, {"claim", claim.text}},
                            {"yes", "no"});
      });
  co_return (co_await choosing).likeliest() == 0;
}

Task<Retrieved> retrieve_in_steps(const SafeOptions& options, Sources sources, Query claim) {
  using Items = std::vector<std::string>;
  Retrieved retrieved;
  for (std::size_t step = 0; step < options.search_steps; ++step) {
    const std::string searches = fmt::format("{}", fmt::join(retrieved.queries, " | "));
    const std::string found = reminders_of(retrieved.excerpts);
    Task<Items> asking = with_text_that_fits<Items>(
        found, {found.size(), found.size()}, [&](const std::string& text) {
          return options.model.list(
              "query", {{"searches", searches}, {"found", text}, {"claim", claim.text}},
              tokens_for_a_query, is_one_line);
        });
    const Query query{(co_await asking).at(0), claim.titles};
    // The next prompt would be this one again.
    if (std::ranges::count(retrieved.queries, query.text) > 0) break;
    retrieved.queries.push_back(query.text);
    co_await search_all(sources, query, hits_per_step, retrieved);
  }
  co_return retrieved;
}

}  // namespace assay
