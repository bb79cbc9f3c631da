#include "assay/tensor/nn/rope.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace assay {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr const char* trained_window = "original_max_position_embeddings";

double theta_of(const Config& config, const Config& rope) {
  // Llama's first configs lack the key, and transformers then takes this.
  const double fallback = config.text("model_type", "") == "llama" ? 10'000 : 0;
  const double theta = rope.number("rope_theta", config.number("rope_theta", fallback));
  if (theta <= 1) config.refuse("rope_theta");
  return theta;
}

}  // namespace

Rope::Rope(const Config& config, std::int64_t head_size)
    : window_(config.size("max_position_embeddings")) {
  const Config rope =
      config.section(config.has("rope_scaling") ? "rope_scaling" : "rope_parameters");
  for (const Config* part : {&config, &rope}) {
    if (part->number("partial_rotary_factor", 1) != 1) part->refuse("partial_rotary_factor");
  }
  const double theta = theta_of(config, rope);
  for (std::int64_t i = 0; i < head_size; i += 2)
    frequencies_.push_back(
        std::pow(theta, -static_cast<double>(i) / static_cast<double>(head_size)));

  const char* type_key = rope.has("rope_type") ? "rope_type" : "type";
  const std::string type = rope.text(type_key, "default");
  // Dynamic scaling starts only beyond the window, where it would change the keys already cached.
  if (type == "default" || type == "dynamic") return;
  if (type != "linear" && type != "llama3" && type != "yarn") rope.refuse(type_key);
  const double factor = rope.number("factor", 0);
  if (factor < 1) rope.refuse("factor");
  if (type == "linear") {
    for (double& frequency : frequencies_) frequency /= factor;
    window_ = std::llround(static_cast<double>(window_) * factor);
  } else if (type == "llama3") {
    scale_as_llama3(rope, factor);
  } else {
    scale_as_yarn(rope, factor, theta);
  }
}

void Rope::scale_as_llama3(const Config& scaling, double factor) {
  const auto trained = static_cast<double>(scaling.size(trained_window));
  const double low = scaling.number("low_freq_factor", 1);
  const double high = scaling.number("high_freq_factor", 4);
  for (double& frequency : frequencies_) {
    const double turns = trained * frequency / full_turn;
    const double kept = std::clamp((turns - low) / std::max(high - low, 1e-9), 0.0, 1.0);
    frequency = std::lerp(frequency / factor, frequency, kept);
  }
}

void Rope::scale_as_yarn(const Config& scaling, double factor, double theta) {
  const auto trained = static_cast<double>(scaling.integer(trained_window, window_));
  const auto pairs = static_cast<double>(frequencies_.size());
  const auto pair_that_turns = [&](double turns) {
    return pairs * std::log(trained / (turns * full_turn)) / std::log(theta);
  };
  double low = pair_that_turns(scaling.number("beta_fast", 32));
  double high = pair_that_turns(scaling.number("beta_slow", 1));
  if (scaling.flag("truncate", true)) {
    low = std::floor(low);
    high = std::ceil(high);
  }
  low = std::max(low, 0.0);
  high = std::min(high, 2 * pairs - 1);
  for (std::size_t i = 0; i < frequencies_.size(); ++i) {
    const double slowed = (static_cast<double>(i) - low) / std::max(high - low, 1e-3);
    frequencies_[i] =
        std::lerp(frequencies_[i], frequencies_[i] / factor, std::clamp(slowed, 0.0, 1.0));
  }
  const auto gain_at = [&](double scale) { return 0.1 * scale * std::log(factor) + 1; };
  const double above = scaling.number("mscale", 0);
  const double below = scaling.number("mscale_all_dim", 0);
  gain_ = scaling.number("attention_factor",
                         above != 0 && below != 0 ? gain_at(above) / gain_at(below) : gain_at(1));
  window_ = std::max<std::int64_t>(window_, std::llround(trained * factor));
}

void Rope::turn(std::int64_t position, float* out) const {
  for (std::size_t i = 0; i < frequencies_.size(); ++i) {
    const double angle = static_cast<double>(position) * frequencies_[i];
    out[i] = static_cast<float>(gain_ * std::cos(angle));
    out[frequencies_.size() + i] = static_cast<float>(gain_ * std::sin(angle));
  }
}

}  // namespace assay
