#pragma once

#include <array>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>

namespace assay::test {

inline const std::filesystem::path source_folder = ASSAY_SOURCE_DIR;

inline constexpr std::array tiny_models = {"bert",       "roberta",    "bart",
                                           "deberta-v2", "deberta-v3", "deberta-unshared"};

inline std::filesystem::path tiny_model(const std::string& name) {
  return source_folder / "tests/fixtures/models" / name;
}

inline std::filesystem::path sample_document(const std::string& name) {
  return source_folder / "tests/fixtures/documents" / name;
}

inline nlohmann::json read_json(const std::filesystem::path& path) {
  return nlohmann::json::parse(std::ifstream(path));
}

}  // namespace assay::test
