#pragma once

#include <chrono>
#include <optional>

#include "assay/io/http.h"

namespace assay {

// True if the same request may well succeed later.
bool is_transient(const HttpReply& reply);

// The wait that the server asks for, in Retry-After or RateLimit.
std::optional<std::chrono::seconds> requested_wait(const HttpReply& reply);

// How long to wait after the `failures`th failure in a row: what the server asks for, else 1, 2,
// 4, 8 and 8 seconds. Nothing if it is time to give up.
std::optional<std::chrono::seconds> wait_before_retry(const HttpReply& reply, int failures);

}  // namespace assay
