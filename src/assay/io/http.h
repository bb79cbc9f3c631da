#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// Why an exchange did not run to its end.
enum class HttpFault {
  none,
  unreachable,  // no such host, no connection, or silence
  interrupted,  // the connection broke
  untrusted,    // the certificate could not be verified
  unusable,     // a bad address or a loop of redirects, which trying again cannot mend
};

struct HttpReply {
  int status = 0;                              // 0 if no reply came
  std::map<std::string, std::string> headers;  // the names are in lower case
  HttpFault fault = HttpFault::none;
  std::string error_body;  // the start of the body of a reply that is not 2xx
  std::string fault_text;  // never holds an address or a secret

  std::optional<std::string> header(const std::string& name) const;
  bool succeeded() const { return fault == HttpFault::none && status / 100 == 2; }
};

struct HttpRequest {
  enum class Method { get, head, post };

  Method method = Method::get;
  std::string url;
  std::vector<std::string> headers;  // "Name: value"
  std::string body;                  // of a POST
  bool follows_redirects = true;     // turn it off if a header holds a secret
  std::string bearer_token;          // not sent on to another host or port
  std::chrono::milliseconds longest_silence = std::chrono::seconds(10);
  // Sees every reply, redirects too, before its body. Returning false makes it the last.
  std::function<bool(const HttpReply&)> on_headers;
  // Receives the body of a 2xx reply, piece by piece.
  std::function<void(std::string_view)> on_body;
};

// Follows redirects, obeys the proxy and certificate variables, and keeps connections open between
// requests. For one thread at a time.
class HttpClient {
 public:
  HttpClient();

  // A failure is told in the reply. Throws only what the request's callbacks throw.
  HttpReply send(const HttpRequest& request);

 private:
  std::unique_ptr<void, void (*)(void*)> curl_;
};

// Escapes all but letters, digits, "-._~" and the characters in `keep`.
std::string percent_encode(std::string_view text, std::string_view keep = "");

// The host and port of `url`, without any password: the part that a message may show.
std::string host_of(std::string_view url);

}  // namespace assay
