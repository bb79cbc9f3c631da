// Runs the program as its users do.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <sstream>

#include "assay/base/files.h"
#include "support/fixtures.h"
#include "support/scratch.h"

namespace assay::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;

  std::vector<nlohmann::json> lines() const {
    std::vector<nlohmann::json> values;
    std::istringstream stream(out);
    for (std::string line; std::getline(stream, line);)
      values.push_back(nlohmann::json::parse(line));
    return values;
  }
};

class Program : public testing::Test {
 protected:
  // In the scratch folder, with the program as $A and the examples as $E.
  Outcome shell(const std::string& commands) const {
    const ScopedEnv program("A", ASSAY_PROGRAM);
    const ScopedEnv examples("E", source_folder / "examples");
    const ScopedEnv here("HERE", folder.path());
    const std::string script = "cd \"$HERE\" && (" + commands + ") </dev/null >.out 2>.err";
    // NOLINTNEXTLINE(bugprone-command-processor): the tests are about what a shell's user sees
    const int status = std::system(script.c_str());
    return {WEXITSTATUS(status), read_file(folder.path() / ".out"),
            read_file(folder.path() / ".err")};
  }
  Outcome check(const std::string& arguments) const { return shell("\"$A\" check " + arguments); }
  Outcome lexical(const std::string& records, const std::string& arguments = "") const {
    folder.write("in.jsonl", records);
    return check("in.jsonl --verifier lexical --format jsonl " + arguments);
  }

  ScratchFolder folder;
};

}  // namespace assay::test
