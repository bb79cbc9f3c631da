#include "assay/tensor/kernels/tile_product.h"

#include <hwy/aligned_allocator.h>
#include <omp.h>

#include <map>
#include <mutex>
#include <oneapi/dnnl/dnnl.hpp>
#include <tuple>

namespace assay {
namespace {

using Type = dnnl::memory::data_type;
using Layout = dnnl::memory::format_tag;

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

dnnl::stream& thread_stream() {
  thread_local dnnl::stream stream(engine());
  return stream;
}

dnnl::memory view(const dnnl::memory::desc& layout, const void* data) {
  return {layout, engine(), const_cast<void*>(data)};
}

// oneDNN plans a kernel for the threads on offer while it is made.
class OneThread {
 public:
  OneThread() { omp_set_num_threads(1); }
  ~OneThread() { omp_set_num_threads(before_); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;

 private:
  int before_ = omp_get_max_threads();
};

bool uses_packed_weights(std::string_view kernel_name) {
  return !kernel_name.starts_with("gemm") && !kernel_name.starts_with("ref");
}

}  // namespace

struct TileProduct::Kernel {
  template <typename Description>
  void adopt(const Description& description, const dnnl::memory::desc& unpacked_weights) {
    primitive = dnnl::primitive(description);
    name = description.impl_info_str();
    input = description.src_desc();
    packed = description.weights_desc();
    sums = description.dst_desc();
    scratch = description.scratchpad_desc();
    unpacked = unpacked_weights;
  }

  dnnl::primitive primitive;
  std::string name;
  dnnl::memory::desc input, unpacked, packed, sums, scratch;
};

const TileProduct& TileProduct::of(Precision precision, std::int64_t depth, std::int64_t columns) {
  static std::mutex mutex;
  static std::map<std::tuple<Precision, std::int64_t, std::int64_t>, TileProduct> products;
  const std::scoped_lock lock(mutex);
  return products.try_emplace({precision, depth, columns}, precision, depth, columns).first->second;
}

TileProduct::TileProduct(Precision precision, std::int64_t depth, std::int64_t columns)
    : kernel_(std::make_unique<Kernel>()) {
  const Type floating = precision == Precision::bf16 ? Type::bf16 : Type::f32;
  const Type input = precision == Precision::int8 ? Type::u8 : floating;
  const Type weights = precision == Precision::int8 ? Type::s8 : floating;
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  const OneThread one_thread;

  const dnnl::matmul::primitive_desc product(engine(), {{rows, depth}, input, Layout::ab},
                                             {{depth, columns}, weights, Layout::any},
                                             {{rows, columns}, Type::f32, Layout::ab}, attributes);
  kernel_->adopt(product, {{depth, columns}, weights, Layout::ba});
  if (uses_packed_weights(kernel_->name)) return;

  // Without VNNI, oneDNN's int8 matmul packs the weights again on every call. Its 1×1 convolution
  // computes the same product and does not.
  const dnnl::convolution_forward::primitive_desc convolution(
      engine(), dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct,
      {{1, depth, 1, rows}, input, Layout::nhwc}, {{columns, depth, 1, 1}, weights, Layout::any},
      {{1, columns, 1, rows}, Type::f32, Layout::nhwc}, {1, 1}, {0, 0}, {0, 0}, attributes,
      /*allow_empty=*/true);
  if (convolution && uses_packed_weights(convolution.impl_info_str())) {
    kernel_->adopt(convolution, {{columns, depth, 1, 1}, weights, Layout::oihw});
  }
}

TileProduct::~TileProduct() = default;

std::size_t TileProduct::packed_bytes() const { return kernel_->packed.get_size(); }

std::string TileProduct::kernel_name() const { return kernel_->name; }

void TileProduct::pack(const void* weights, void* packed) const {
  dnnl::memory from = view(kernel_->unpacked, weights);
  dnnl::memory to = view(kernel_->packed, packed);
  dnnl::reorder(from, to).execute(thread_stream(), from, to);
  thread_stream().wait();
}

void TileProduct::run(const void* input, const void* packed, float* sums) const {
  thread_local hwy::AlignedVector<char> scratch;
  if (scratch.size() < kernel_->scratch.get_size()) scratch.resize(kernel_->scratch.get_size());
  const OneThread one_thread;
  kernel_->primitive.execute(thread_stream(),
                             {{DNNL_ARG_SRC, view(kernel_->input, input)},
                              {DNNL_ARG_WEIGHTS, view(kernel_->packed, packed)},
                              {DNNL_ARG_DST, view(kernel_->sums, sums)},
                              {DNNL_ARG_SCRATCHPAD, view(kernel_->scratch, scratch.data())}});
  thread_stream().wait();
}

}  // namespace assay
