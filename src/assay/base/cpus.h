#pragma once

#include <filesystem>
#include <optional>

namespace assay {

// The threads worth starting: the physical cores in the affinity mask, within the cgroup quota.
int available_cpus();

// The tightest CPU quota, in CPUs, of this process's cgroup (v1 or v2) and of those above it.
// `root` stands for "/".
std::optional<double> cgroup_cpu_quota(const std::filesystem::path& root = "/");

}  // namespace assay
