#include "assay/model/generator/attempts.h"

#include "assay/model/generator/reply_text.h"
#include "assay/text/pieces.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

constexpr int most_attempts = 3;
constexpr double later_temperature = 0.5;
constexpr std::size_t room_to_reason = 4096;
constexpr std::size_t longest_quote = 160;

std::string fault_of(const Reply& reply) {
  if (reply.is_cut_off()) return "was cut off";
  if (reply.finish_reason == "content_filter" || reply.finish_reason == "abort")
    return "was ended by the server (" + reply.finish_reason + ")";
  return scan::trim(answer_in(reply.text)).empty() ? "was empty" : "";
}

}  // namespace

Task<Reply> usable_reply(std::string model, GenerateRequest request, Attempt attempt) {
  request.is_usable = [parses = request.is_usable](const Reply& reply) {
    return fault_of(reply).empty() && (!parses || parses(reply));
  };
  Reply reply;
  for (int number = 0; number < most_attempts; ++number) {
    reply = (co_await attempt(request, number)).at(0);
    if (request.is_usable(reply)) co_return reply;
    ++request.seeds.at(0);
    request.sampling.temperature = std::max(request.sampling.temperature, later_temperature);
    if (!reply.is_cut_off()) continue;
    request.max_tokens *= 2;
    if (scan::trim(answer_in(reply.text)).empty())
      request.max_tokens = std::max(request.max_tokens, room_to_reason);
  }
  const std::string text = scan::on_one_line(reply.text);
  const std::vector<Span> pieces = cut_into_pieces(text, longest_quote);
  throw Error(
      "{} gave no usable reply in {} tries, and the last {}{}; try a more capable model", model,
      most_attempts, fault_of(reply).empty() ? "was not in the form asked for" : fault_of(reply),
      pieces.empty() ? ""
                     : fmt::format(": “{}{}”", pieces[0].of(text), pieces.size() > 1 ? "…" : ""));
}

Task<Reply> usable_reply(Generator& generator, GenerateRequest request) {
  return usable_reply(
      generator.name(), std::move(request),
      [&generator](GenerateRequest next, int) { return generator.generate(std::move(next)); });
}

}  // namespace assay
