#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>

#include "assay/tensor/kernels/compute.h"

namespace assay {

// oneDNN's product of one tile, [rows, depth] by prepacked [depth, columns], on the calling thread.
// Every tile of a layer has the same shape, so there is one compiled kernel and one packed layout
// for it, and a row's result cannot depend on the size of its batch.
class TileProduct {
 public:
  static constexpr std::int64_t rows = 64;

  // The one instance for this shape. Thread-safe, but call it outside parallel work.
  static const TileProduct& of(Precision precision, std::int64_t depth, std::int64_t columns);

  TileProduct(Precision precision, std::int64_t depth, std::int64_t columns);
  ~TileProduct();
  TileProduct(const TileProduct&) = delete;
  TileProduct& operator=(const TileProduct&) = delete;

  // A product of the same packed weights with `needed` rows or a few more, which gives each row the
  // same bits as this one. If oneDNN has none, it is this one. Call it from one thread.
  const TileProduct& shortened(std::int64_t needed) const;

  std::int64_t height() const;
  std::size_t packed_bytes() const;
  // `weights` is [columns, depth] in f32, bf16 or signed int8.
  void pack(const void* weights, void* packed) const;
  // `input` is f32, bf16 or unsigned int8. Thread-safe.
  void run(const void* input, const void* packed, float* sums) const;

 private:
  struct Kernel;

  explicit TileProduct(std::unique_ptr<Kernel> kernel);
  bool agrees_with(const TileProduct& shorter) const;

  std::unique_ptr<Kernel> kernel_;
  mutable std::map<std::int64_t, std::unique_ptr<TileProduct>> shortened_;  // null for this one
};

}  // namespace assay
