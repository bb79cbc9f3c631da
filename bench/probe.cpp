// Gives the benchmarks what `assay` does not print. It reads one JSON request a line and answers
// each with one line, so that a model stays loaded while peers take their turns.
//
//   assay-probe MODEL f32|bf16|int8 THREADS
//   {"tokens": [[first, second], ...]}  ->  the token ids of each pair
//   {"logits": [[first, second], ...]}  ->  the logits of each pair
//   {"bare_rate": [rows, in, out]}      ->  oneDNN's operations a second for that product
#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include "assay/model/classifier.h"
#include "assay/tensor/kernels/tile_product.h"

namespace {

using assay::Precision;
using nlohmann::json;

template <typename Work>
double best_seconds(const Work& work) {
  double best = 1e9;
  for (int round = 0; round < 30; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

// The better of oneDNN's own threaded int8 matmul and of its kernel that assay calls on each tile,
// with nothing around either.
double bare_rate(std::int64_t rows, std::int64_t in, std::int64_t out) {
  using Type = dnnl::memory::data_type;
  using Layout = dnnl::memory::format_tag;
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  const dnnl::stream stream(engine);
  const dnnl::matmul::primitive_desc whole(engine, {{rows, in}, Type::u8, Layout::ab},
                                           {{in, out}, Type::s8, Layout::any},
                                           {{rows, out}, Type::s32, Layout::ab});
  const auto filled = [&](const dnnl::memory::desc& layout) {
    dnnl::memory memory(layout, engine);
    std::fill_n(static_cast<char*>(memory.get_data_handle()), layout.get_size(), 1);
    return memory;
  };
  const std::unordered_map<int, dnnl::memory> arguments = {
      {DNNL_ARG_SRC, filled(whole.src_desc())},
      {DNNL_ARG_WEIGHTS, filled(whole.weights_desc())},
      {DNNL_ARG_DST, filled(whole.dst_desc())}};
  const dnnl::matmul matmul(whole);
  const double whole_seconds = best_seconds([&] { matmul.execute(stream, arguments); });

  constexpr std::int64_t columns = 256;
  constexpr std::int64_t tile_rows = assay::TileProduct::rows;
  const auto& tile = assay::TileProduct::of(Precision::int8, in, columns);
  const void* input = arguments.at(DNNL_ARG_SRC).get_data_handle();
  const void* weights = arguments.at(DNNL_ARG_WEIGHTS).get_data_handle();
  const double tiled_seconds = best_seconds([&] {
    assay::parallel_tasks(rows / tile_rows * (out / columns), [&](std::int64_t) {
      thread_local std::vector<float> sums(tile_rows * columns);
      tile.run(input, weights, sums.data());
    });
  });
  return 2 * static_cast<double>(rows * in * out) / std::min(whole_seconds, tiled_seconds);
}

json answer(const assay::Classifier& classifier, const json& request) {
  if (request.contains("bare_rate")) {
    const json& shape = request.at("bare_rate");
    return bare_rate(shape.at(0), shape.at(1), shape.at(2));
  }
  std::vector<assay::TextPair> pairs;
  for (const json& pair : request.front()) pairs.push_back({pair.at(0), pair.at(1)});
  if (request.contains("logits")) return classifier.logits(pairs);
  json ids = json::array();
  for (const auto& pair : pairs) {
    ids.push_back(classifier.tokenizer().encode_pair(pair.first, pair.second).ids);
  }
  return ids;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  assay::ComputeOptions compute;
  for (const Precision precision : {Precision::f32, Precision::bf16, Precision::int8}) {
    if (arguments.at(1) == assay::name_of(precision)) compute.precision = precision;
  }
  assay::set_compute_threads(std::stoi(arguments.at(2)));
  const assay::Classifier classifier(assay::ModelSource::open(arguments.at(0), {}, compute));
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << answer(classifier, json::parse(line)) << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "assay-probe: " << error.what() << '\n';
  return 2;
}
