#include "assay/tensor/kernels/tile_product.h"

#include <hwy/aligned_allocator.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <random>
#include <string>
#include <tuple>

#include "assay/tensor/kernels/onednn.h"

namespace assay {
namespace {

using Type = dnnl::memory::data_type;
using Layout = dnnl::memory::format_tag;
using onednn::engine;
using onednn::thread_stream;
using onednn::view;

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

std::atomic<std::size_t> kernels_made = 0;

struct Shape {
  Precision precision;
  std::int64_t rows;
  std::int64_t depth;
  std::int64_t columns;
  bool as_convolution = false;
};

// Bytes that look random, and are numbers near 1 of either sign when read as f32 or bf16.
hwy::AlignedVector<std::uint8_t> noise(std::size_t size, Precision precision) {
  hwy::AlignedVector<std::uint8_t> bytes(size);
  std::minstd_rand random(size);
  for (std::size_t i = 0; i < size; ++i) {
    const auto bits = static_cast<std::uint8_t>(random() >> 8);
    if (precision == Precision::int8) {
      bytes[i] = bits & 0x3f;  // which no sum of two products saturates
    } else {
      bytes[i] = i % 2 == 0 ? bits : (bits & 0x80) | 0x3f;
    }
  }
  return bytes;
}

}  // namespace

struct TileProduct::Kernel {
  // Null if oneDNN has none. It chooses the weights' layout unless one is given.
  static std::unique_ptr<Kernel> make(Shape shape, const dnnl::memory::desc* layout = nullptr) {
    const auto [precision, height, depth, columns, as_convolution] = shape;
    const Type floating = precision == Precision::bf16 ? Type::bf16 : Type::f32;
    const Type in = precision == Precision::int8 ? Type::u8 : floating;
    const Type weights = precision == Precision::int8 ? Type::s8 : floating;
    const dnnl::memory::dims sizes = as_convolution ? dnnl::memory::dims{columns, depth, 1, 1}
                                                    : dnnl::memory::dims{depth, columns};
    const dnnl::memory::desc wanted =
        layout ? *layout : dnnl::memory::desc(sizes, weights, Layout::any);
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    const OneThread one_thread;
    dnnl::primitive_desc description;
    if (as_convolution) {
      description = dnnl::convolution_forward::primitive_desc(
          engine(), dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct,
          {{1, depth, 1, height}, in, Layout::nhwc}, wanted,
          {{1, columns, 1, height}, Type::f32, Layout::nhwc}, {1, 1}, {0, 0}, {0, 0}, attributes,
          /*allow_empty=*/true);
    } else {
      description = dnnl::matmul::primitive_desc(engine(), {{height, depth}, in, Layout::ab},
                                                 wanted, {{height, columns}, Type::f32, Layout::ab},
                                                 attributes, /*allow_empty=*/layout != nullptr);
    }
    if (!description) return nullptr;
    return std::make_unique<Kernel>(
        Kernel{.shape = shape,
               .primitive = dnnl::primitive(description),
               .name = description.impl_info_str(),
               .input = description.src_desc(0),
               .unpacked = {sizes, weights, as_convolution ? Layout::oihw : Layout::ba},
               .packed = description.weights_desc(0),
               .sums = description.dst_desc(0),
               .scratch = description.scratchpad_desc()});
  }

  Shape shape;
  std::size_t serial = ++kernels_made;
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

TileProduct::TileProduct(std::unique_ptr<Kernel> kernel) : kernel_(std::move(kernel)) {}

TileProduct::TileProduct(Precision precision, std::int64_t depth, std::int64_t columns)
    : kernel_(Kernel::make({precision, rows, depth, columns})) {
  if (uses_packed_weights(kernel_->name)) return;
  // Without VNNI, oneDNN's int8 matmul packs the weights again on every call. Its 1×1 convolution
  // computes the same product and does not.
  auto convolution = Kernel::make({precision, rows, depth, columns, /*as_convolution=*/true});
  if (convolution && uses_packed_weights(convolution->name)) kernel_ = std::move(convolution);
}

// oneDNN may add in another order for fewer rows, and only a trial tells.
bool TileProduct::agrees_with(const TileProduct& shorter) const {
  const Shape& shape = kernel_->shape;
  const auto input = noise(kernel_->input.get_size(), shape.precision);
  hwy::AlignedVector<char> packed(packed_bytes());
  pack(noise(kernel_->unpacked.get_size(), shape.precision).data(), packed.data());
  std::vector<float> whole(rows * shape.columns);
  std::vector<float> part(shorter.height() * shape.columns);
  run(input.data(), packed.data(), whole.data());
  shorter.run(input.data(), packed.data(), part.data());
  return std::equal(part.begin(), part.end(), whole.begin());
}

const TileProduct& TileProduct::shortened(std::int64_t needed) const {
  constexpr std::array<std::int64_t, 8> heights = {1, 2, 4, 8, 16, 24, 32, 48};
  for (const std::int64_t height : heights) {
    if (height < needed) continue;
    const auto [entry, is_new] = shortened_.try_emplace(height);
    if (is_new) {
      Shape shape = kernel_->shape;
      shape.rows = height;
      auto kernel = Kernel::make(shape, &kernel_->packed);
      if (kernel && kernel->name == kernel_->name) {
        std::unique_ptr<TileProduct> shorter(new TileProduct(std::move(kernel)));
        if (agrees_with(*shorter)) entry->second = std::move(shorter);
      }
    }
    if (entry->second) return *entry->second;
  }
  return *this;
}

std::int64_t TileProduct::height() const { return kernel_->shape.rows; }

TileProduct::~TileProduct() = default;

std::size_t TileProduct::packed_bytes() const { return kernel_->packed.get_size(); }

void TileProduct::pack(const void* weights, void* packed) const {
  dnnl::memory from = view(kernel_->unpacked, weights);
  dnnl::memory to = view(kernel_->packed, packed);
  dnnl::reorder(from, to).execute(thread_stream(), from, to);
  thread_stream().wait();
}

void TileProduct::run(const void* input, const void* packed, float* sums) const {
  // Making oneDNN's handles takes as long as a small product, so each thread keeps its own.
  thread_local std::map<std::size_t, std::array<dnnl::memory, 4>> handles;
  thread_local hwy::AlignedVector<char> scratch;
  const Kernel& kernel = *kernel_;
  auto& own = handles[kernel.serial];
  if (!own[0]) {
    scratch.resize(std::max(scratch.size(), kernel.scratch.get_size()));
    own = {view(kernel.input, input), view(kernel.packed, packed), view(kernel.sums, sums),
           view(kernel.scratch, scratch.data())};
  }
  own[0].set_data_handle(const_cast<void*>(input));
  own[1].set_data_handle(const_cast<void*>(packed));
  own[2].set_data_handle(sums);
  own[3].set_data_handle(scratch.data());
  const std::array<dnnl_exec_arg_t, 4> arguments = {{{DNNL_ARG_SRC, own[0].get()},
                                                     {DNNL_ARG_WEIGHTS, own[1].get()},
                                                     {DNNL_ARG_DST, own[2].get()},
                                                     {DNNL_ARG_SCRATCHPAD, own[3].get()}}};
  const OneThread one_thread;
  dnnl::error::wrap_c_api(dnnl_primitive_execute(kernel.primitive.get(), thread_stream().get(),
                                                 arguments.size(), arguments.data()),
                          "oneDNN could not multiply");
}

}  // namespace assay
