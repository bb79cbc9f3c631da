#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace assay::test {

// A Hub on the loopback interface that serves the model "acme/tiny". As on the real one, weights
// are redirected to a storage server on another port, and small files to another path.
class FakeHub {
 public:
  struct Request {
    std::string method;
    std::string target;
    std::string authorization;
    std::string range;
    bool to_storage = false;
  };
  struct Refusal {
    int status = 0;
    std::map<std::string, std::string> headers;
  };
  // Change these only between requests.
  struct State {
    std::map<std::string, std::string> branches;                        // name -> commit
    std::map<std::string, std::map<std::string, std::string>> commits;  // commit -> name -> bytes
    std::deque<Refusal> refusals;  // the next replies, whatever is asked
    std::deque<std::size_t> cuts;  // the next bodies break off after so many bytes
    bool bare_404 = false;         // as some mirrors do
    bool ignores_range = false;
    bool damages_bodies = false;
    std::vector<Request> requests;
  };

  FakeHub();
  ~FakeHub();
  FakeHub(const FakeHub&) = delete;
  FakeHub& operator=(const FakeHub&) = delete;

  std::string url() const;
  void stop();

  State state;

 private:
  class Servers;
  std::unique_ptr<Servers> servers_;
};

}  // namespace assay::test
