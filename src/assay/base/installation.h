#pragma once

#include <filesystem>

namespace assay {

// The folder that holds bin/ and lib/, wherever it has been moved to.
std::filesystem::path installation_folder();

}  // namespace assay
