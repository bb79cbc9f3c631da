#include "assay/tensor/kernels/compute.h"

#include <ATen/Parallel.h>
#include <fmt/format.h>
#include <omp.h>
#include <oneapi/dnnl/dnnl.h>
#include <unistd.h>

#include <exception>
#include <filesystem>

#include "assay/base/env.h"

namespace assay {
namespace {

// libomp maps a file that is named for the process. If a full disk left an earlier process of the
// same id with an empty one, reading it ends in SIGBUS.
void remove_empty_openmp_registration() {
  const std::string name = fmt::format("__KMP_REGISTERED_LIB_{}_{}", getpid(), getuid());
  for (const char* folder : {"/dev/shm", "/tmp"}) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    std::error_code ignored;
    if (std::filesystem::file_size(path, ignored) == 0) std::filesystem::remove(path, ignored);
  }
}

}  // namespace

const char* name_of(Precision precision) {
  if (precision == Precision::int8) return "int8";
  return precision == Precision::bf16 ? "bf16" : "f32";
}

void set_compute_threads(int threads) {
  remove_empty_openmp_registration();
  at::set_num_threads(threads);
  // Long enough to span the gap between two operations. The default, 200 ms, would spend a cgroup
  // quota on spinning.
  if (!env("KMP_BLOCKTIME")) kmp_set_blocktime(1);
}

void parallel_tasks(std::int64_t count, const std::function<void(std::int64_t)>& task) {
  if (count == 1) {
    task(0);
    return;
  }
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic)
  for (std::int64_t index = 0; index < count; ++index) {
    try {
      task(index);
    } catch (...) {
#pragma omp critical
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

bool cpu_has_bf16() {
  // Each of oneDNN's x86 levels holds the bits of those below it.
  constexpr auto needed = static_cast<unsigned>(dnnl_cpu_isa_avx512_core_bf16);
  return (static_cast<unsigned>(dnnl_get_effective_cpu_isa()) & needed) == needed;
}

std::string packing_signature() {
  const dnnl_version_t& version = *dnnl_version();
  return fmt::format("onednn-{}.{}.{}-isa-{:x}", version.major, version.minor, version.patch,
                     static_cast<unsigned>(dnnl_get_effective_cpu_isa()));
}

}  // namespace assay
