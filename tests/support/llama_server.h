#pragma once

#include <httplib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "assay/model/model_source.h"
#include "support/decoders.h"
#include "support/scratch.h"

namespace assay::test {

// The real llama-server of deps/test.txt, with the real decoder, on the loopback interface.
class LlamaServer {
 public:
  static constexpr const char* key = "key-of-the-test";

  LlamaServer() {
    const ModelSource source = ModelSource::read(real_decoder, {}, {});
    for (const char* name : {"tokenizer.json", "tokenizer_config.json"}) source.files->find(name);
    const auto model = folder_.path() / "model.gguf";
    int status = 1;
    waitpid(start({"python", source_folder / "scripts/make_gguf.py",
                   source.checkpoint().weights.at(0).parent_path(), model, "BF16"}),
            &status, 0);
    if (status != 0)
      throw std::runtime_error("cannot convert the model; run the tests with `make test`");
    process_ = start({"llama-server", "--model", model, "--host", "127.0.0.1", "--port",
                      std::to_string(port_), "--api-key", key, "--parallel", "2", "--ctx-size",
                      "2048", "--log-disable"});
    httplib::Client client("127.0.0.1", port_);
    for (auto health = client.Get("/health"); !health || health->status != 200;
         health = client.Get("/health")) {
      if (waitpid(process_, &status, WNOHANG) != 0)
        throw std::runtime_error("llama-server has stopped");
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
  ~LlamaServer() {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  LlamaServer(const LlamaServer&) = delete;
  LlamaServer& operator=(const LlamaServer&) = delete;

  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_) + "/v1"; }

 private:
  static int free_port() {
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    if (bind(probe, any, size) != 0 || getsockname(probe, any, &size) != 0)
      throw std::runtime_error("there is no free port");
    close(probe);
    return ntohs(address.sin_port);
  }

  static pid_t start(std::vector<std::string> words) {
    words[0] = source_folder / ".deps/test/bin" / words[0];
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    const pid_t child = fork();
    if (child < 0) throw std::runtime_error("cannot start " + words[0]);
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execv(arguments[0], arguments.data());
    _exit(127);
  }

  ScratchFolder folder_;
  int port_ = free_port();
  pid_t process_ = 0;
};

}  // namespace assay::test
