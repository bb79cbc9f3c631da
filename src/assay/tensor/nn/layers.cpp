#include "assay/tensor/nn/layers.h"

#include <ATen/ops/tensor.h>

#include <utility>

namespace assay {

Linear::Linear(Weights& weights, std::string name, std::int64_t in, std::int64_t out)
    : weights_(&weights),
      name_(std::move(name)),
      in_(in),
      out_(out),
      precision_(weights.backend().precision) {
  const auto require = [&](const char* suffix, at::IntArrayRef shape) {
    weights.stored(name_ + suffix, shape);
    if (!weights.tuned()) weights.parameter(name_ + suffix, shape);
  };
  require(".weight", {out, in});
  require(".bias", {out});
}

Linear Linear::exact(Weights& weights, std::string name, std::int64_t in, std::int64_t out) {
  Linear layer(weights, std::move(name), in, out);
  layer.precision_ = Precision::f32;
  return layer;
}

at::Tensor Linear::tensor(const char* suffix, at::IntArrayRef shape) const {
  // The tuned back end keeps no unpacked copy.
  if (weights_->tuned()) return weights_->stored(name_ + suffix, shape).read().to(at::kFloat);
  return weights_->parameter(name_ + suffix, shape);
}

at::Tensor Linear::forward(const at::Tensor& x, Activation activation) const {
  if (!weights_->tuned()) return forward_plain(x, activation);
  if (!packed_) {
    packed_.emplace(precision_, in_, out_, weights_->backend().converted->get(name_, [&] {
      return PackedLinear::pack(precision_, tensor(".weight", {out_, in_}), tensor(".bias", {out_}),
                                x);
    }));
  }
  return packed_->forward(x, activation);
}

at::Tensor Linear::forward_plain(const at::Tensor& x, Activation activation) const {
  return plain::linear(x, tensor(".weight", {out_, in_}), tensor(".bias", {out_}), activation);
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
