#include "assay/tensor/nn/layers.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include <utility>

namespace assay {
namespace {

at::Tensor side_by_side(const std::vector<at::Tensor>& parts, std::int64_t dimension) {
  return parts.size() == 1 ? parts[0] : at::cat(parts, dimension);
}

}  // namespace

Linear::Linear(Weights& weights, std::vector<Part> parts, std::int64_t in, bool has_bias)
    : weights_(&weights),
      parts_(std::move(parts)),
      in_(in),
      has_bias_(has_bias),
      precision_(weights.backend().precision) {
  const auto require = [&](const std::string& name, at::IntArrayRef shape) {
    weights.stored(name, shape);
    if (!weights.tuned()) weights.parameter(name, shape);
  };
  for (const auto& [name, out] : parts_) {
    weights.adapt(name + ".weight", {out, in});
    require(name + ".weight", {out, in});
    if (has_bias) require(name + ".bias", {out});
  }
}

Linear::Linear(Weights& weights, std::string name, std::int64_t in, std::int64_t out)
    : Linear(weights, {{std::move(name), out}}, in, /*has_bias=*/true) {}

Linear Linear::exact(Weights& weights, std::string name, std::int64_t in, std::int64_t out) {
  Linear layer(weights, std::move(name), in, out);
  layer.precision_ = Precision::f32;
  return layer;
}

at::Tensor Linear::tensor(const std::string& name, at::IntArrayRef shape) const {
  // The tuned back end keeps no unpacked copy.
  return weights_->tuned() ? weights_->read(name, shape) : weights_->parameter(name, shape);
}

at::Tensor Linear::weight_of(const Part& part) const {
  return tensor(part.name + ".weight", {part.out, in_});
}

at::Tensor Linear::bias_of(const Part& part) const {
  return has_bias_ ? tensor(part.name + ".bias", {part.out}) : at::Tensor();
}

const PackedLinear& Linear::packed(const at::Tensor& typical_input) const {
  if (packed_) return *packed_;
  const Backend& backend = weights_->backend();
  const auto tensors = backend.converted->get(parts_.front().name, [&] {
    std::vector<at::Tensor> weights;
    std::vector<at::Tensor> biases;
    for (const Part& part : parts_) {
      weights.push_back(weight_of(part));
      biases.push_back(has_bias_ ? bias_of(part) : at::zeros({part.out}));
    }
    return PackedLinear::pack(precision_, backend.workload, side_by_side(weights, 0),
                              side_by_side(biases, 0), typical_input);
  });
  std::int64_t out = 0;
  for (const Part& part : parts_) out += part.out;
  return packed_.emplace(precision_, backend.workload, in_, out, tensors);
}

at::Tensor Linear::forward(const at::Tensor& x, Activation activation) const {
  return weights_->tuned() ? packed(x).forward(x, activation) : forward_plain(x, activation);
}

at::Tensor Linear::forward_onto(const at::Tensor& residual, const at::Tensor& x) const {
  return weights_->tuned() ? packed(x).forward(x, Activation::none, residual)
                           : residual.add(forward_plain(x));
}

at::Tensor Linear::forward_plain(const at::Tensor& x, Activation activation) const {
  std::vector<at::Tensor> outputs;
  outputs.reserve(parts_.size());
  for (const Part& part : parts_)
    outputs.push_back(plain::linear(x, weight_of(part), bias_of(part), activation));
  return side_by_side(outputs, 1);
}

LayerNorm::LayerNorm(Weights& weights, const std::string& name, std::int64_t width, double epsilon)
    : tuned_(weights.tuned()),
      gain_(weights.parameter(name + ".weight", {width})),
      bias_(weights.parameter(name + ".bias", {width})),
      epsilon_(epsilon) {}

at::Tensor LayerNorm::forward(const at::Tensor& x, const at::Tensor& residual) const {
  return (tuned_ ? tuned::add_norm : plain::add_norm)(x, residual, gain_, bias_, epsilon_);
}

Embedding::Embedding(Weights& weights, const std::string& name, std::int64_t rows,
                     std::int64_t width)
    : stored_(&weights.stored(name + ".weight", {rows, width})) {
  if (!weights.tuned()) table_ = weights.parameter(name + ".weight", {rows, width});
}

at::Tensor Embedding::forward(std::span<const std::int64_t> ids) const {
  return table_.defined() ? select_rows(table_, ids) : stored_->read_rows(ids).to(at::kFloat);
}

at::Tensor select_rows(const at::Tensor& x, std::span<const std::int64_t> indices) {
  const at::IntArrayRef values(indices.data(), indices.size());
  return x.index_select(0, at::tensor(values, at::kLong).to(x.device()));
}

}  // namespace assay
