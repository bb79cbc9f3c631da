#include "assay/server/listener.h"

// A trainer opens a connection for each sample of a step, all at once.
#define CPPHTTPLIB_LISTEN_BACKLOG 4096
#include <httplib.h>
#include <poll.h>
#include <sys/resource.h>

#include <array>
#include <chrono>

#include "assay/base/error.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using Clock = std::chrono::steady_clock;

Clock::time_point seconds_from_now(double seconds) {
  return Clock::now() +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

// The library limits each wait, so a client that drips bytes could stay for ever. This limits all.
class TimedStream : public httplib::Stream {
 public:
  TimedStream(int socket, const ListenOptions& options, const std::atomic<bool>& is_stopping)
      : socket_(socket),
        seconds_(options.client_seconds),
        bytes_left_(2 * options.body_bytes + head_bytes),
        deadline_(seconds_from_now(seconds_)),
        is_stopping_(&is_stopping) {}

  bool is_readable() const override { return !unread_.empty(); }
  bool wait_readable() const override { return is_readable() || wait_for(POLLIN); }
  bool wait_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  int socket() const override { return socket_; }
  time_t duration() const override { return 0; }

  ssize_t read(char* place, std::size_t size) override {
    if (unread_.empty()) {
      const ssize_t count = bytes_left_ > 0 ? receive() : -1;
      if (count <= 0) return count;
      unread_ = {block_.data(), static_cast<std::size_t>(count)};
      bytes_left_ -= std::min(bytes_left_, unread_.size());
    }
    const std::size_t count = unread_.copy(place, size);
    unread_.remove_prefix(count);
    return static_cast<ssize_t>(count);
  }

  ssize_t write(const char* bytes, std::size_t size) override {
    if (!is_writing_) deadline_ = seconds_from_now(seconds_);
    is_writing_ = true;
    for (std::string_view rest(bytes, size); !rest.empty();) {
      if (!wait_for(POLLOUT)) return -1;
      const ssize_t count = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (count < 0 && errno != EAGAIN && errno != EINTR) return -1;
      rest.remove_prefix(std::max<ssize_t>(count, 0));
    }
    return static_cast<ssize_t>(size);
  }

  // Closing on unread bytes would reset the connection, and the client could lose its answer.
  void linger() {
    constexpr double most_seconds = 2;
    shutdown(socket_, SHUT_WR);
    deadline_ = seconds_from_now(most_seconds);
    while (receive() > 0) {
    }
  }

 private:
  static constexpr std::size_t head_bytes = 1'000'000;

  ssize_t receive() {
    if (!wait_for(POLLIN)) return -1;
    has_heard_ = true;
    is_writing_ = false;  // it may have been told to continue
    return recv(socket_, block_.data(), block_.size(), MSG_DONTWAIT);
  }

  bool wait_for(short event) const {
    constexpr int slice_milliseconds = 500;
    pollfd watched{.fd = socket_, .events = event};
    while (Clock::now() < deadline_) {
      if (poll(&watched, 1, slice_milliseconds) > 0) return true;
      if (*is_stopping_ && !has_heard_) break;  // a browser connects before it needs to
    }
    return false;
  }

  int socket_;
  double seconds_;
  std::size_t bytes_left_;
  Clock::time_point deadline_;
  const std::atomic<bool>* is_stopping_;
  std::array<char, 16384> block_{};
  std::string_view unread_;
  bool has_heard_ = false;
  bool is_writing_ = false;
};

Incoming incoming_of(const httplib::Request& request) {
  Incoming incoming{.method = request.method,
                    .path = request.path,
                    .query = {request.params.begin(), request.params.end()}};
  for (const auto& [name, value] : request.headers)
    incoming.headers[scan::ascii_lower(name)] = value;
  return incoming;
}

void send_back(Outgoing outgoing, httplib::Response& response) {
  response.status = outgoing.status;
  for (const auto& [name, value] : outgoing.headers) response.set_header(name, value);
  response.set_content(std::move(outgoing.body), outgoing.type);
}

void allow_many_connections() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

class Listener::Server : public httplib::Server {
 public:
  std::string body_of(const httplib::Request& request, const httplib::ContentReader& reader) const {
    std::string body;
    bool fits = request.get_header_value_u64("Content-Length") <= options.body_bytes;
    const bool is_whole = fits && reader([&](const char* bytes, std::size_t size) {
                            fits = body.append(bytes, size).size() <= options.body_bytes;
                            return fits;
                          });
    if (!fits)
      throw Refusal(413, "the body has more than {} bytes; send less at once, or raise --max-body",
                    options.body_bytes);
    if (!is_whole)
      throw Refusal(408, "the body did not arrive whole within {} s; send it again, uncompressed",
                    options.client_seconds);
    return body;
  }

  // The library's stop() does nothing until it listens.
  void close_port() {
    is_stopping = true;
    const int socket = svr_sock_.exchange(INVALID_SOCKET);
    if (socket == INVALID_SOCKET) return;
    shutdown(socket, SHUT_RDWR);
    close(socket);
  }

  ListenOptions options;
  std::atomic<bool> is_stopping = false;

 private:
  bool process_and_close_socket(int socket) override {
    TimedStream stream(socket, options, is_stopping);
    bool is_closed = false;
    const bool is_answered =
        process_request(stream, "", 0, "", 0, /*close_connection=*/true, is_closed, nullptr);
    if (is_answered) stream.linger();
    close(socket);
    return is_answered;
  }
};

Listener::Listener(const ListenOptions& options) : server_(std::make_unique<Server>()) {
  allow_many_connections();
  server_->options = options;
  server_->set_tcp_nodelay(true);
  server_->set_payload_max_length(2 * options.body_bytes);
  // The library's own choice would let a second server share the port in silence.
  server_->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  int& port = server_->options.port;
  if (port == 0) {
    port = server_->bind_to_any_port(options.host);
  } else if (!server_->bind_to_port(options.host, port)) {
    port = -1;
  }
  if (port < 0)
    throw Error("cannot listen on {} port {}; it may be taken, so give another --port or --host",
                options.host, options.port);
}

Listener::~Listener() { stop(); }

std::string Listener::url() const {
  const std::string& host = server_->options.host;
  return fmt::format("http://{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]",
                     server_->options.port);
}

void Listener::serve(std::size_t workers, const Handler& handler) {
  using Handling = httplib::Server::HandlerResponse;
  // NOLINTNEXTLINE(cppcoreguidelines-owning-memory): the library takes it
  server_->new_task_queue = [workers] { return new httplib::ThreadPool(workers); };
  server_->set_pre_routing_handler([&](const auto& request, httplib::Response& response) {
    const bool has_body =
        request.has_header("Content-Length") || request.has_header("Transfer-Encoding");
    if (request.method == "POST" && has_body) return Handling::Unhandled;
    Incoming incoming = incoming_of(request);
    incoming.read_body = [] { return std::string(); };
    send_back(handler(incoming), response);
    return Handling::Handled;
  });
  server_->Post(".*", [&](const httplib::Request& request, httplib::Response& response,
                          const httplib::ContentReader& reader) {
    Incoming incoming = incoming_of(request);
    incoming.read_body = [&] { return server_->body_of(request, reader); };
    send_back(handler(incoming), response);
  });
  server_->listen_after_bind();
}

void Listener::stop() { server_->close_port(); }

}  // namespace assay
