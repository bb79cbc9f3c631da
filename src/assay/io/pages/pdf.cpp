// Poppler is under the GPL, so its pdftotext runs as a program. That also contains its crashes.
#include <fmt/ranges.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <ranges>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/base/subprocess.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/io/limits.h"
#include "assay/io/pages/converters.h"
#include "assay/io/pages/pdf_layout.h"
#include "assay/io/pages/xml_tree.h"
#include "assay/text/marks.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using pdf::Page;
using pdf::Run;

constexpr ProgramLimits program_limits{limits::binary_bytes, std::chrono::seconds(60)};

std::string pdftotext(const std::string& name, std::string_view bytes,
                      std::vector<std::string> options) {
  using End = ProgramOutcome::End;
  options.insert(options.end(), {"-enc", "UTF-8", "-", "-"});
  const ProgramOutcome outcome =
      run_program(helper_program("pdftotext"), std::move(options), bytes, program_limits);
  if (outcome.messages.find("Missing language pack") != std::string::npos) {
    throw Error(
        "{} needs character maps that pdftotext lacks; install poppler-data, or assay again", name);
  }
  if (outcome.end == End::exited && outcome.status == 0) return decode_text(outcome.output).text;
  if (outcome.end == End::too_slow || outcome.end == End::too_much_output) {
    throw Error("{}: its text is over the limit of size or time; split it", name);
  }
  if (outcome.messages.find("password") != std::string::npos ||
      outcome.messages.find("not allowed") != std::string::npos) {
    throw Error("{} is encrypted; save a copy without a password", name);
  }
  throw Error("{} is damaged, or is not a PDF; copy it again, or print it to a new PDF", name);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator))
    parts.emplace_back(part.begin(), part.end());
  return parts;
}

void add_word(Page& page, const Run& word) {
  constexpr double widest_space = 0.9;  // in line heights
  if (!page.runs.empty()) {
    Run& run = page.runs.back();
    const double gap = (word.left - run.right) / word.height;
    // A bullet, a list's number or a currency sign may stand far from its words.
    const bool leads = run.words == 1 && (list_marker_at(run.text + " x", 0) || run.text == "$");
    const bool is_level = std::abs(word.top - run.top) < std::max(word.height, run.height) / 2;
    if (is_level && gap > -widest_space && (gap < widest_space || leads)) {
      constexpr double no_space = 0.05;
      if (gap > no_space) run.text += ' ';
      run.text += word.text;
      run.right = word.right;
      if (leads) run.height = word.height;
      ++run.words;
      return;
    }
  }
  page.runs.push_back(word);
}

// The columns are a level (1 for a page, 5 for a word), five counters, a box, a score and the text.
std::vector<Page> pages_in(std::string_view boxes) {
  std::vector<Page> pages;
  for (const auto line : std::views::split(boxes, '\n')) {
    const std::vector<std::string_view> cells = split({line.begin(), line.end()}, '\t');
    if (cells.size() < 12) continue;
    const auto number = [&](std::size_t column) {
      return ascii::parse<double>(cells[column]).value_or(0);
    };
    if (cells[0] == "1") pages.push_back({.height = number(9)});
    if (cells[0] != "5" || pages.empty()) continue;
    add_word(pages.back(), {.text = std::string(cells[11]),
                            .left = number(6),
                            .top = number(7),
                            .right = number(6) + number(8),
                            .height = std::max(number(9), 0.1),
                            .first_word_width = number(8)});
  }
  return pages;
}

// Boxes give the words of these in the wrong order, or one to a line.
bool needs_plain_reading(std::span<const Page> pages) {
  std::size_t runs = 0;
  std::size_t odd = 0;
  for (const Page& page : pages) {
    runs += page.runs.size();
    odd += std::ranges::count_if(page.runs, [](const Run& run) {
      const auto direction = u_charDirection(static_cast<UChar32>(scan::char_at(run.text, 0).code));
      const bool is_turned = run.text.size() > 4 && run.height > 1.5 * (run.right - run.left);
      return is_turned || direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC;
    });
  }
  return 5 * odd > runs;
}

std::string plain_reading(std::string_view text) {
  PageWriter writer;
  bool first = true;
  for (const std::string_view page : split(text.substr(0, text.rfind('\f')), '\f')) {
    if (!std::exchange(first, false)) writer.page_break(/*in_sentence=*/false);
    writer.paragraph(page);
  }
  return std::move(writer).finish();
}

void require_text(const std::string& name, std::span<const Page> pages) {
  std::vector<std::size_t> empty;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    if (pages[i].runs.empty()) empty.push_back(i + 1);
  }
  if (empty.size() == pages.size()) {
    throw Error("{} has no text, so it is likely scanned; run OCR on it first", name);
  }
  if (empty.empty()) return;
  log_warning(
      fmt::format("{}: no text on {} of {} pages ({}); if they are scanned, run OCR on them", name,
                  empty.size(), pages.size(), first_few(empty)));
}

}  // namespace

Converted convert_pdf(const std::string& name, std::string_view bytes) {
  const std::string output = pdftotext(name, bytes, {"-tsv", "-htmlmeta"});
  const std::size_t body = std::min(output.find("<pre>"), output.size());
  const std::vector<Page> pages = pages_in(std::string_view(output).substr(body));
  require_text(name, pages);
  const xml::Tree head = xml::parse_html(name, std::string_view(output).substr(0, body));
  return {scan::on_one_line(xml::text_of(xml::find(xml::root_of(head), "title"))),
          needs_plain_reading(pages) ? plain_reading(pdftotext(name, bytes, {}))
                                     : pdf::pages_as_text(pages)};
}

}  // namespace assay
