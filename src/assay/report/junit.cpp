#include <fmt/format.h>

#include "assay/base/log.h"
#include "assay/report/writer.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

// What XML cannot hold becomes U+FFFD.
std::string escaped(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const auto [code, size] = scan::char_at(text, at);
    if (scan::is_one_of(code, U"<>&\"'\t\r")) {
      result += fmt::format("&#{};", static_cast<int>(code));
    } else if ((code < ' ' && code != '\n') || (code >= 0xfffd && code <= 0xffff)) {
      result += "\uFFFD";
    } else {
      result += text.substr(at, size);
    }
    at += size;
  }
  return result;
}

// The counts come first, so nothing is written before the end.
class JunitWriter : public ResultWriter {
 public:
  explicit JunitWriter(std::string_view title) : title_(escaped(title)) {}

  std::string add(const Result& result) override {
    cases_ += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", title_,
                          escaped(result.id), outcome_of(result));
    return "";
  }

  std::string finish(const Summary& summary) override {
    const std::string counts = fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")",
                                           summary.records(), failures_, errors_, skipped_);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"assay\" {0}>\n"
        "  <testsuite name=\"{1}\" {0}>\n{2}  </testsuite>\n</testsuites>\n",
        counts, title_, cases_);
  }

 private:
  std::string outcome_of(const Result& result) {
    if (result.status == Status::failed) {
      ++errors_;
      return fmt::format(R"(<error type="failed" message="{}"/>)", escaped(result.error));
    }
    const ClaimCounts counts = result.counts();
    if (counts.total() == 0 && result.change == Change::newly_fails) {
      ++failures_;
      return fmt::format(R"(<failure type="{}" message="it was answered in the baseline"/>)",
                         name_of(result.status));
    }
    if (counts.total() == 0 || result.change == Change::still_fails) {
      ++skipped_;
      return fmt::format(R"(<skipped message="{}"/>)", counts.total() == 0
                                                           ? name_of(result.status)
                                                           : "it fails in the baseline too");
    }
    if (counts.supported == counts.total()) return "";
    ++failures_;
    Result faults = result;
    std::erase_if(faults.claims,
                  [](const auto& claim) { return claim.verdict == Verdict::supported; });
    return fmt::format(R"(<failure type="{}" message="{} of {} not supported">{}</failure>)",
                       counts.contradicted > 0 ? "contradicted" : "unverifiable",
                       faults.claims.size(), count_of(counts.total(), "claim"),
                       escaped(text_report(faults, {})));
  }

  std::string title_;
  std::string cases_;
  std::size_t failures_ = 0;
  std::size_t errors_ = 0;
  std::size_t skipped_ = 0;
};

}  // namespace

std::unique_ptr<ResultWriter> make_junit_writer(const WriterOptions& options) {
  return std::make_unique<JunitWriter>(options.title);
}

}  // namespace assay
