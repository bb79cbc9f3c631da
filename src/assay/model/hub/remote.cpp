#include "assay/model/hub/remote.h"

#include <algorithm>
#include <utility>

#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/io/ascii.h"
#include "assay/io/retry.h"

namespace assay {
namespace {

bool is_redirect(const HttpReply& reply) { return reply.status / 100 == 3; }

bool is_missing_file(const HttpReply& reply) {
  return reply.status == 404 &&
         reply.header("x-error-code").value_or("EntryNotFound") == "EntryNotFound";
}

std::string bare_etag(std::string_view etag) {
  if (etag.starts_with("W/")) etag.remove_prefix(2);
  return std::string(ascii::trim(etag, "\""));
}

std::string cause_of(const HttpReply& reply) {
  return reply.fault == HttpFault::none ? fmt::format("HTTP status {}", reply.status)
                                        : reply.fault_text;
}

}  // namespace

RemoteRepo::RemoteRepo(ModelId id, HubSettings settings)
    : id_(std::move(id)), settings_(std::move(settings)), host_(host_of(settings_.endpoint)) {}

RemoteFile RemoteRepo::look_up(const std::string& revision, const std::string& name) {
  HttpReply reply = head(revision, name);
  if (is_missing_file(reply) && !reply.header("x-repo-commit")) {
    // A mirror may give the same bare 404 for a missing file as for a missing model. A file that
    // every model has tells them apart.
    if (served_commit_.empty()) {
      const HttpReply config = name == "config.json" ? reply : head(revision, "config.json");
      if (config.status == 404) fail(config);
      served_commit_ = describe(config, revision, "config.json").commit;
    }
    reply.headers["x-repo-commit"] = served_commit_;
  }
  RemoteFile file = describe(reply, revision, name);
  served_commit_ = file.commit;
  return file;
}

void RemoteRepo::download(const RemoteFile& file, const std::filesystem::path& blob) {
  PartialBlob partial(blob, file.size);
  // What an earlier run left may be the damaged part, so that earns a second try from the start.
  for (int tries = partial.size() > 0 ? 2 : 1; tries > 0; --tries) {
    fetch_rest(file, partial);
    if (partial.matches(file.etag)) {
      partial.commit();
      return;
    }
    partial.clear();
  }
  throw Error(
      "{}: {} arrived damaged (its checksum is wrong) and was deleted; run again, and if this "
      "recurs check your proxy or HF_ENDPOINT",
      id_.text(), file.name);
}

HttpRequest RemoteRepo::request_for(const std::string& revision, const std::string& name) const {
  return {.url = fmt::format("{}/{}/resolve/{}/{}", settings_.endpoint, id_.repo,
                             percent_encode(revision), percent_encode(name, "/")),
          .headers = {"Accept-Encoding: identity"},
          .bearer_token = settings_.token};
}

// The last reply, with the Hub's own headers from the redirects that led to it.
HttpReply RemoteRepo::head(const std::string& revision, const std::string& name) {
  std::map<std::string, std::string> hub_headers;
  HttpRequest request = request_for(revision, name);
  request.method = HttpRequest::Method::head;
  request.longest_silence = settings_.lookup_timeout;
  request.on_headers = [&](const HttpReply& reply) {
    for (const char* header : {"x-repo-commit", "x-linked-etag", "x-linked-size"}) {
      if (const auto value = reply.header(header)) hub_headers.emplace(header, *value);
    }
    // A redirect to the storage servers says all there is to know.
    return !is_redirect(reply) || !reply.header("x-linked-size");
  };
  for (int failures = 1;; ++failures) {
    hub_headers.clear();
    HttpReply reply = http_.send(request);
    if (wait_to_retry(reply, failures)) continue;
    reply.headers.merge(hub_headers);
    return reply;
  }
}

RemoteFile RemoteRepo::describe(const HttpReply& reply, const std::string& revision,
                                const std::string& name) const {
  const bool exists = reply.succeeded() || is_redirect(reply);
  if (reply.fault != HttpFault::none || !(exists || is_missing_file(reply))) fail(reply);
  const auto either = [&](const char* first, const char* second) {
    return reply.header(first).value_or(reply.header(second).value_or(""));
  };
  const auto size = ascii::parse<std::uint64_t>(either("x-linked-size", "content-length"));
  RemoteFile file{.name = name,
                  .commit = reply.header("x-repo-commit").value_or(""),
                  .exists = exists,
                  .etag = bare_etag(either("x-linked-etag", "etag")),
                  .size = size.value_or(0)};
  const bool usable_etag = stays_inside(file.etag) && file.etag.find('/') == std::string::npos;
  if (!is_sha1(file.commit) || (exists && !(size && usable_etag))) {
    throw HubUnavailable(
        "{}: {} does not answer as the Hugging Face Hub does; check HF_ENDPOINT, your proxy, and "
        "whether the network wants you to log in",
        id_.text(), host_);
  }
  if (is_sha1(revision) && file.commit != revision) {
    throw Error("{}: {} offers commit {} in place of {}; add \"@{}\" to the model's id to use it",
                id_.repo, host_, file.commit, revision, file.commit);
  }
  return file;
}

void RemoteRepo::fetch_rest(const RemoteFile& file, PartialBlob& partial) {
  Progress progress(fmt::format("Downloading {}", file.name));
  int failures = 0;
  std::uint64_t furthest = partial.size();
  while (partial.size() < file.size) {
    // Each try starts at the Hub, since the signed address that it redirects to expires.
    HttpRequest request = request_for(file.commit, file.name);
    request.longest_silence = settings_.download_timeout;
    if (partial.size() > 0) {
      request.headers.push_back(fmt::format("Range: bytes={}-", partial.size()));
    }
    request.on_headers = [&](const HttpReply& reply) {
      if (reply.status == 200) partial.clear();  // the server ignored the range
      return true;
    };
    request.on_body = [&](std::string_view bytes) {
      if (partial.size() + bytes.size() > file.size) {
        partial.clear();
        throw Error("{}: {} arrived longer than announced; check your proxy or HF_ENDPOINT",
                    id_.text(), file.name);
      }
      partial.append(bytes);
      progress.update(
          static_cast<double>(partial.size()) / static_cast<double>(file.size),
          fmt::format("{} of {} MB", partial.size() / 1'000'000, file.size / 1'000'000));
    };
    HttpReply reply = http_.send(request);
    if (partial.size() == file.size) return;
    if (reply.succeeded()) reply = {.fault = HttpFault::interrupted, .fault_text = "cut short"};
    failures = partial.size() > furthest ? 1 : failures + 1;
    furthest = std::max(furthest, partial.size());
    if (wait_to_retry(reply, failures)) continue;
    if (reply.fault == HttpFault::none || !is_transient(reply)) fail(reply);
    throw Error("{}: the download of {} broke off ({}); run again to resume it", id_.text(),
                file.name, reply.fault_text);
  }
}

bool RemoteRepo::wait_to_retry(const HttpReply& reply, int failures) {
  has_answered_ = has_answered_ || reply.status != 0;
  // With no sign of life so far, there is most likely no network, and waiting will not bring one.
  if (!has_answered_ && (reply.fault == HttpFault::unreachable || failures > 1)) return false;
  const auto wait = wait_before_retry(reply, failures);
  if (!wait) return false;
  if (*wait >= std::chrono::seconds(4)) {
    log_note(fmt::format("{}: {}; trying again in {}s", host_, cause_of(reply), wait->count()));
  }
  settings_.sleep(*wait);
  return true;
}

void RemoteRepo::fail(const HttpReply& reply) const {
  const std::string model = id_.text();
  const std::string code = reply.header("x-error-code").value_or("");
  if (reply.fault == HttpFault::untrusted) {
    throw HubUnavailable(
        "{}: cannot verify the certificate of {} ({}); set SSL_CERT_FILE to the bundle of "
        "certificates that your network uses",
        model, host_, reply.fault_text);
  }
  if (reply.fault != HttpFault::none) {
    throw HubUnavailable(
        "{} has to be downloaded, but {} cannot be reached ({}); check the network, HTTPS_PROXY "
        "and HF_ENDPOINT, or give a folder that holds the model",
        model, host_, reply.fault_text);
  }
  if (code == "GatedRepo") {
    throw Error("{} is gated; accept its terms on its page at {}/{}, and set HF_TOKEN to {}", model,
                host_, id_.repo, "a token of that account");
  }
  if (code == "RevisionNotFound") {
    throw Error("{}: {} has no such revision; after \"@\" give a branch, a tag or a full commit",
                model, host_);
  }
  if (code == "RepoNotFound" || reply.status == 404) {
    throw Error(
        "{} is neither a folder nor a model at {}; check the spelling, or set HF_TOKEN if the "
        "model is private",
        model, host_);
  }
  if (reply.status == 401 || reply.status == 403) {
    throw Error("{}: {} refused access ({}); check the spelling, and {}", model, host_,
                cause_of(reply),
                settings_.token.empty() ? "set HF_TOKEN if the model is private"
                                        : "that your token (HF_TOKEN) is valid and may read it");
  }
  if (reply.status == 429) {
    throw HubUnavailable("{}: {} is limiting requests; try again later, or set HF_TOKEN", model,
                         host_);
  }
  throw HubUnavailable("{}: {} answered with {}; try again later", model, host_, cause_of(reply));
}

}  // namespace assay
