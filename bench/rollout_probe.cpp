// Gives the benchmarks a decoder on token ids. It reads one JSON request a line and answers each
// with one line, so that a model stays loaded while peers take their turns.
//
//   assay-rollout-probe MODEL f32|bf16|int8 THREADS
//   {"prompts": [ids, ...], "samples", "tokens", "temperature", "top_k"}  ->  the ids of each
//   sample
//   {"logits": ids, "file": path}  ->  writes each token's logits to the file, as f32
//   {"render": folder, "messages", "thinking"}  ->  the text that its chat template gives
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "assay/model/generator/local_generator.h"

namespace {

using assay::Precision;
using nlohmann::json;

// With a new engine, so that no prompt is cached, and with no end token.
json roll_out(assay::LanguageModel& model, const json& request) {
  assay::RolloutEngine engine(model, assay::RolloutEngine::limits_for(model, assay::Device::cpu));
  json samples = json::array();
  for (const json& prompt : request.at("prompts")) {
    std::vector<assay::Draw> draws(request.at("samples").get<std::size_t>());
    for (std::size_t i = 0; i < draws.size(); ++i) draws[i].seed = i;
    engine.submit(
        {prompt, draws, request.at("tokens"), {request.at("temperature"), request.at("top_k")}},
        [&](const std::vector<assay::Rollout>& rollouts) {
          for (const assay::Rollout& rollout : rollouts) samples.push_back(rollout.tokens);
        });
  }
  while (!engine.is_idle()) engine.step();
  return {{"samples", samples}};
}

json write_logits(assay::LanguageModel& model, const json& request) {
  const std::vector<std::int64_t> ids = request.at("logits");
  std::vector<std::int64_t> blocks(ids.size() / assay::kv_block + 1);
  std::iota(blocks.begin(), blocks.end(), 0);
  assay::DecoderBatch batch;
  batch.add_whole(ids);
  batch.layout.sequences[0].blocks = blocks;
  batch.layout.blocks = std::ssize(blocks);
  const auto logits = model.step(batch);
  std::ofstream(request.at("file").get<std::string>(), std::ios::binary)
      .write(reinterpret_cast<const char*>(logits.data()),
             static_cast<std::streamsize>(logits.size_bytes()));
  return logits.size();
}

json render(const json& request) {
  const std::string folder = request.at("render");
  std::vector<assay::Message> messages;
  for (const json& turn : request.at("messages"))
    messages.push_back({turn.at("role"), turn.at("content")});
  return assay::ChatTemplate(folder, *assay::open_model(folder))
      .render(messages, request.at("thinking").get<bool>());
}

json answer(assay::LanguageModel& model, const json& request) {
  if (request.contains("render")) return render(request);
  return request.contains("logits") ? write_logits(model, request) : roll_out(model, request);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  assay::ComputeOptions compute;
  for (const Precision precision : {Precision::f32, Precision::bf16, Precision::int8}) {
    if (arguments.at(1) == assay::name_of(precision)) compute.precision = precision;
  }
  assay::set_compute_threads(std::stoi(arguments.at(2)));
  const assay::DecoderSource source(arguments.at(0), {.compute = compute});
  const assay::ChatTokenizer tokenizer(arguments.at(0), source.tokenizer_files());
  assay::LanguageModel model(source.checkpoint(), compute,
                             assay::LocalGenerator::typical_text(tokenizer));
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << answer(model, json::parse(line)) << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "assay-rollout-probe: " << error.what() << '\n';
  return 2;
}
