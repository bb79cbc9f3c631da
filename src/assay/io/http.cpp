#include "assay/io/http.h"

#include <curl/curl.h>

#include <algorithm>
#include <cctype>
#include <exception>

#include "assay/base/env.h"
#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/io/certificates.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using Clock = std::chrono::steady_clock;
using HeaderList = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

// However patient the caller is with a slow server, a dead network should be told soon.
constexpr std::chrono::milliseconds longest_connect = std::chrono::seconds(20);

// What libcurl's callbacks share during one request.
struct Exchange {
  const HttpRequest& request;
  HttpReply reply;
  Clock::time_point last_heard = Clock::now();
  bool ended_by_caller = false;
  std::exception_ptr exception;

  void take_header_line(std::string_view line) {
    line = ascii::trim(line);
    if (line.starts_with("HTTP/")) {
      const auto code = line.substr(line.find(' ') + 1, 3);
      reply = {.status = ascii::parse<int>(code).value_or(0)};
    } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
      reply.headers[scan::ascii_lower(line.substr(0, colon))] = ascii::trim(line.substr(colon + 1));
    } else if (line.empty() && reply.status >= 200 && request.on_headers) {
      ended_by_caller = !request.on_headers(reply);
    }
  }

  void take_body(std::string_view bytes) {
    constexpr std::size_t longest_error = 2000;
    if (!reply.succeeded()) {
      reply.error_body += bytes.substr(0, longest_error - reply.error_body.size());
    } else if (request.on_body) {
      request.on_body(bytes);
    }
  }
};

// An exception must not pass through libcurl, which is C.
template <auto Take>
std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* context) {
  auto& exchange = *static_cast<Exchange*>(context);
  try {
    (exchange.*Take)({bytes, count});
  } catch (...) {
    exchange.exception = std::current_exception();
  }
  exchange.last_heard = Clock::now();
  return exchange.exception || exchange.ended_by_caller ? CURL_WRITEFUNC_ERROR : count;
}

int abort_if_silent(void* context, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  const auto& exchange = *static_cast<const Exchange*>(context);
  return Clock::now() - exchange.last_heard > exchange.request.longest_silence ? 1 : 0;
}

HttpFault fault_of(CURLcode code) {
  switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_PROXY:
      return HttpFault::unreachable;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return HttpFault::untrusted;
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
    case CURLE_TOO_MANY_REDIRECTS:
      return HttpFault::unusable;
    default:
      return HttpFault::interrupted;
  }
}

HeaderList header_list(const HttpRequest& request) {
  curl_slist* list = nullptr;
  for (const std::string& header : request.headers) list = curl_slist_append(list, header.c_str());
  if (!request.bearer_token.empty()) {
    // libcurl withholds this header once a redirect changes the scheme, host or port.
    list = curl_slist_append(list, ("Authorization: Bearer " + request.bearer_token).c_str());
  }
  return {list, curl_slist_free_all};
}

void apply_environment(CURL* curl, const std::string& url) {
  const CertificateStore store = find_certificates();
  for (const CURLoption option : {CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO}) {
    if (!store.file.empty()) curl_easy_setopt(curl, option, store.file.c_str());
  }
  for (const CURLoption option : {CURLOPT_CAPATH, CURLOPT_PROXY_CAPATH}) {
    if (!store.folder.empty()) curl_easy_setopt(curl, option, store.folder.c_str());
  }
  // libcurl reads every proxy variable but this one.
  const auto proxy = env("HTTP_PROXY");
  if (proxy && !env("http_proxy") && url.starts_with("http://")) {
    curl_easy_setopt(curl, CURLOPT_PROXY, proxy->c_str());
  }
}

}  // namespace

std::optional<std::string> HttpReply::header(const std::string& name) const {
  const auto found = headers.find(name);
  if (found == headers.end()) return std::nullopt;
  return found->second;
}

HttpClient::HttpClient() : curl_(nullptr, curl_easy_cleanup) {}

HttpReply HttpClient::send(const HttpRequest& request) {
  // Made on first use, so that a run which needs no network does not pay to start TLS.
  if (!curl_) curl_.reset(curl_easy_init());
  CURL* curl = curl_.get();
  if (curl == nullptr) throw Error("cannot start libcurl; check that there is free memory");

  Exchange exchange{.request = request};
  const HeaderList headers = header_list(request);
  const long connect_ms = std::min(request.longest_silence, longest_connect).count();
  curl_easy_reset(curl);
  apply_environment(curl, request.url);
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_NOBODY, request.method == HttpRequest::Method::head ? 1L : 0L);
  if (request.method == HttpRequest::Method::post) {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.c_str());
  }
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "assay");
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, request.follows_redirects ? 1L : 0L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 1L << 19);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, connect_ms);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, &receive<&Exchange::take_header_line>);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &exchange);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &receive<&Exchange::take_body>);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &exchange);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, &abort_if_silent);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &exchange);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);

  CURLcode code = curl_easy_perform(curl);
  if (exchange.exception) std::rethrow_exception(exchange.exception);
  if (code == CURLE_ABORTED_BY_CALLBACK) code = CURLE_OPERATION_TIMEDOUT;
  if (code != CURLE_OK && !exchange.ended_by_caller) {
    exchange.reply.fault = fault_of(code);
    exchange.reply.fault_text = curl_easy_strerror(code);
  }
  return exchange.reply;
}

std::string percent_encode(std::string_view text, std::string_view keep) {
  const std::string marks = fmt::format("-._~{}", keep);
  std::string result;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if ((byte < 0x80 && std::isalnum(byte) != 0) || marks.find(character) != std::string::npos) {
      result += character;
    } else {
      result += fmt::format("%{:02X}", byte);
    }
  }
  return result;
}

std::string host_of(std::string_view url) {
  if (const auto scheme = url.find("://"); scheme != std::string_view::npos) {
    url.remove_prefix(scheme + 3);
  }
  url.remove_prefix(url.rfind('@') + 1);
  return std::string(url.substr(0, url.find_first_of("/?#")));
}

}  // namespace assay
