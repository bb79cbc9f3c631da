#include "assay/model/generator/transcript.h"

#include <algorithm>

#include "assay/text/scan.h"

namespace assay {
namespace {

constexpr std::string_view thought = "<think>";

// The text of a transcript, with its seams.
class Rendering {
 public:
  Rendering(const ChatTokenizer& tokenizer, std::span<const std::int64_t> end_tokens,
            const Transcript& transcript)
      : tokenizer_(&tokenizer), chat_(transcript.prompt) {
    for (const std::int64_t& id : end_tokens)
      ends_.push_back(tokenizer.decode({&id, 1}, /*with_specials=*/true));
    std::erase(ends_, "");
    for (const Message& turn : transcript.completion)
      chat_.messages.push_back({turn.role, without_end(turn.content)});
    chat_ = tokenizer.with_seams(std::move(chat_));
    render_last_turn();
    find_earlier_turns(transcript.prompt.messages.size());
  }

  std::string text;
  bool has_end = false;
  Span last_turn;
  std::vector<Span> earlier_turns;

 private:
  std::string without_end(const std::string& content) const {
    const std::string_view trimmed = std::string_view(content).substr(
        0, scan::skip_back(content, content.size(), scan::is_space));
    for (const std::string& end : ends_) {
      if (trimmed.ends_with(end)) return content.substr(0, trimmed.size() - end.size());
    }
    return content;
  }

  std::string prompt_of(std::size_t turn) const {
    Conversation before = chat_;
    before.messages.resize(turn);
    return tokenizer_->prompt_text(before);
  }

  // Past the end token that follows `at`, and the white space around it.
  std::optional<std::size_t> past_end(std::string_view whole, std::size_t at) const {
    at = scan::skip(whole, at, scan::is_space);
    for (const std::string& end : ends_) {
      if (whole.substr(at).starts_with(end))
        return scan::skip(whole, at + end.size(), scan::is_space);
    }
    return std::nullopt;
  }

  // Of the first place from `at` where `said` is followed by an end token.
  std::optional<std::size_t> end_of_turn(std::string_view whole, std::string_view said,
                                         std::size_t at) const {
    for (at = whole.find(said, at); at != std::string::npos; at = whole.find(said, at + 1)) {
      if (const auto end = past_end(whole, at + said.size())) return end;
    }
    return std::nullopt;
  }

  void render_last_turn() {
    const std::string prompt = prompt_of(chat_.messages.size() - 1);
    std::string_view said = chat_.messages.back().content;
    if (tokenizer_->is_chat(chat_)) {
      text =
          tokenizer_->chat_template().render(chat_.messages, chat_.thinking, /*opens_turn=*/false);
      const auto end = text.starts_with(prompt) ? end_of_turn(text, scan::trim(said), prompt.size())
                                                : std::nullopt;
      has_end = end.has_value();
      text.resize(end.value_or(0));
    }
    // Some templates drop a turn's thinking, or close it with a token that does not end generation.
    if (!has_end) {
      if (scan::trim(prompt).ends_with(thought) && scan::trim(said).starts_with(thought))
        said = scan::trim(scan::trim(said).substr(thought.size()));
      text = prompt + std::string(said);
    }
    last_turn = {prompt.size(), text.size()};
  }

  void find_earlier_turns(std::size_t first) {
    constexpr std::string_view thought_end = "</think>";
    std::size_t at = 0;
    for (std::size_t i = first; i + 1 < chat_.messages.size(); ++i) {
      std::string_view said = scan::trim(chat_.messages[i].content);
      if (chat_.messages[i].role != "assistant") continue;
      if (!tokenizer_->is_chat(chat_))
        throw Error("without a chat template there can be only one answer; give each its own row");
      if (text.find(said, at) == std::string::npos && said.rfind(thought_end) != std::string::npos)
        said = scan::trim(said.substr(said.rfind(thought_end) + thought_end.size()));
      const std::string prompt = prompt_of(i);
      const bool is_exact = text.starts_with(prompt);
      const std::string_view asked = i > 0 ? scan::trim(chat_.messages[i - 1].content) : "";
      const std::size_t asking = text.find(asked, at);
      const std::size_t from = asking == std::string::npos ? at : asking + asked.size();
      const std::size_t found = text.find(said, is_exact ? prompt.size() : from);
      if (found >= last_turn.begin)
        throw Error("the chat template leaves out turn {}; give each answer its own row", i + 1);
      at = past_end(text, found + said.size()).value_or(found + said.size());
      earlier_turns.push_back({is_exact ? prompt.size() : found, at});
    }
  }

  const ChatTokenizer* tokenizer_;
  Conversation chat_;
  std::vector<std::string> ends_;
};

// A token belongs to the sentence that holds its first byte that is not a space.
Span tokens_within(Span bytes, std::span<const Span> places, std::string_view text) {
  std::optional<Span> tokens;
  for (std::size_t i = 1; i < places.size(); ++i) {
    if (places[i].end <= bytes.begin || places[i].begin >= bytes.end) continue;
    const std::size_t first = scan::skip(text, places[i].begin, scan::is_space);
    if (first >= bytes.begin && first < places[i].end) tokens = {tokens ? tokens->begin : i, i + 1};
  }
  return tokens.value_or(Span());
}

}  // namespace

EncodedTranscript encode_transcript(const ChatTokenizer& tokenizer,
                                    std::span<const std::int64_t> end_tokens,
                                    const Transcript& transcript) {
  if (end_tokens.empty())
    throw Error("the model has no end token; name one as eos_token in its tokenizer_config.json");
  const Rendering rendering(tokenizer, end_tokens, transcript);
  std::vector<Span> places;
  EncodedTranscript encoded{
      tokenizer.encode_seamed(rendering.text, !tokenizer.is_chat(transcript.prompt), &places)};
  for (const Span place : places) {
    const auto holds = [&](Span turn) { return place.end > turn.begin && place.begin < turn.end; };
    encoded.is_target.push_back(place.end > rendering.last_turn.begin ||
                                std::ranges::any_of(rendering.earlier_turns, holds));
  }
  if (!rendering.has_end) {
    encoded.ids.push_back(end_tokens[0]);
    encoded.is_target.push_back(true);
  }
  encoded.is_target[0] = false;

  std::size_t at = rendering.last_turn.begin;
  for (const std::string& given : transcript.sentences) {
    const std::string bare(scan::trim(given));
    const std::string sentence = transcript.prompt.raw ? bare : tokenizer.with_seams(bare);
    at = rendering.text.find(sentence, at);
    if (at == std::string::npos || bare.empty()) {
      throw Error("sentence {} is not in the completion; copy each from it exactly, and in order",
                  encoded.sentences.size() + 1);
    }
    encoded.sentences.push_back(tokens_within({at, at + sentence.size()}, places, rendering.text));
    at += sentence.size();
  }
  return encoded;
}

std::size_t scored_token(std::span<const std::int64_t> ids, const Config& config) {
  const std::int64_t padding = config.integer("pad_token_id", -1);
  std::size_t last = ids.size() - 1;
  while (last > 0 && ids[last] == padding) --last;
  return last;
}

}  // namespace assay
