#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace assay {

// Of the products with weights. Norms, attention and residuals on a CPU are always f32.
enum class Precision { f32, bf16, int8 };
enum class Device { cpu, cuda };
// A decoder has few rows in most steps, and a few values that dwarf the rest of their row.
enum class Workload { encoder, decoder };

const char* name_of(Precision precision);

// Sets the threads of LibTorch, oneDNN and the kernels, which share one OpenMP runtime.
// Call it on the thread that runs the models.
void set_compute_threads(int threads);

// Runs `task(0)` to `task(count - 1)`, each thread taking the next that is free.
// The first exception is thrown again once all have ended.
void parallel_tasks(std::int64_t count, const std::function<void(std::int64_t)>& task);

bool cpu_has_bf16();

// Names what the layout of packed weights depends on: oneDNN's version and instruction set.
std::string packing_signature();

}  // namespace assay
