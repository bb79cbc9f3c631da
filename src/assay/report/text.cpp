#include <fmt/ranges.h>

#include <cmath>

#include "assay/base/log.h"
#include "assay/report/report.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

constexpr std::string_view bold = "1";
constexpr std::string_view faint = "2";
constexpr std::string_view red = "31";
constexpr std::string_view green = "32";
constexpr std::string_view yellow = "33";

// The width of "  ✓ contradicted 0.03  ".
constexpr std::size_t indent = 23;
constexpr std::size_t narrowest_text = 30;

std::string paint(std::string_view text, std::string_view code, const TextStyle& style) {
  return style.colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

// `text` for the column beside the verdicts, broken at spaces where there are any.
std::string wrap(const std::string& text, const TextStyle& style) {
  if (style.width < indent + narrowest_text) return text;
  std::string wrapped;
  std::size_t line_begin = 0;
  std::size_t last_space = 0;
  std::size_t columns = 0;
  for (std::size_t at = 0; at < text.size();) {
    const scan::Char next = scan::char_at(text, at);
    if (next.code == ' ') last_space = at;
    columns += scan::is_unspaced(next.code) ? 2 : 1;
    if (columns <= style.width - indent) {
      at += next.size;
      continue;
    }
    const bool at_space = last_space > line_begin;
    wrapped += Span{line_begin, at_space ? last_space : at}.of(text);
    wrapped += "\n" + std::string(indent, ' ');
    at = line_begin = at_space ? last_space + 1 : at;
    columns = 0;
  }
  return wrapped + text.substr(line_begin);
}

std::string verdict_column(const CheckedClaim& claim, const TextStyle& style) {
  // Rounded down, so that 0.499 does not read as the 0.50 of a supported claim.
  const double shown = std::floor(claim.support * 100 + 1e-9) / 100;
  const auto column = [&](std::string_view mark, std::string_view colour) {
    return paint(fmt::format("  {} {:<12} {:.2f}  ", mark, name_of(claim.verdict), shown), colour,
                 style);
  };
  if (claim.verdict == Verdict::supported) return column("✓", green);
  return claim.verdict == Verdict::contradicted ? column("✗", red) : column("?", yellow);
}

std::string quoted(const Quote& quote) {
  std::string place =
      quote.page > 0 ? fmt::format(", page {}", quote.page) : fmt::format(":{}", quote.line);
  if (quote.source.find("://") != std::string::npos || quote.page + quote.line == 0) place.clear();
  return fmt::format("“{}” ({}{})", quote.text, quote.source, place);
}

void add_branches(const BeliefNode& node, const std::string& margin,
                  std::vector<std::string>& lines) {
  for (const BeliefNode& child : node.children) {
    const bool is_last = &child == &node.children.back();
    lines.push_back(fmt::format("{}{} {:.2f} {}: {}", margin, is_last ? "└" : "├",
                                child.score.value_or(0), name_of(child.relation), child.text));
    add_branches(child, margin + (is_last ? "· " : "│ "), lines);
  }
}

// How the verdict was reached, where that took more than one reading.
std::vector<std::string> workings_of(const CheckedClaim& claim) {
  std::vector<std::string> lines;
  if (!claim.queries.empty())
    lines.push_back(fmt::format("searched: {}", fmt::join(claim.queries, " | ")));
  if (claim.escalated_from)
    lines.push_back(fmt::format("escalated from {:.2f}", *claim.escalated_from));
  if (!claim.reasoning.empty()) lines.push_back("reasoning: " + claim.reasoning);
  if (claim.belief_tree) {
    lines.push_back(fmt::format("{:.2f} alone", claim.belief_tree->score.value_or(0)));
    add_branches(*claim.belief_tree, "", lines);
  }
  return lines;
}

std::string claim_lines(const CheckedClaim& claim, const TextStyle& style) {
  std::string lines = verdict_column(claim, style) + wrap(printable(claim.text), style) + "\n";
  const auto add_note = [&](const std::string& note, std::string_view colour) {
    lines += std::string(indent, ' ') + paint(wrap(printable(note), style), colour, style) + "\n";
  };
  if (claim.evidence.empty()) add_note("nothing in the evidence bears on it", faint);
  for (const Quote& quote : claim.evidence) {
    if (claim.verdict == Verdict::unverifiable) {
      add_note("closest: " + quoted(quote), faint);
      break;
    }
    add_note((quote.opposes ? "conflict: " : "") + quoted(quote), quote.opposes ? yellow : faint);
  }
  for (const Citation& citation : claim.citations) {
    if (citation.status == CitationStatus::ok) continue;
    add_note(fmt::format("citation {} is {}: {}", citation.mark, name_of(citation.status),
                         citation.source ? *citation.source + " does not support the claim"
                                         : "the context has no such item"),
             yellow);
  }
  for (const std::string& line : workings_of(claim)) add_note(line, faint);
  return lines;
}

std::string citation_totals(const Summary& summary, const TextStyle& style) {
  const std::size_t ok = summary.citations(CitationStatus::ok);
  const std::size_t wrong = summary.citations(CitationStatus::wrong);
  const std::size_t dangling = summary.citations(CitationStatus::dangling);
  if (!summary.right_citations()) return "";
  return fmt::format("{}: {} ok, {} wrong, {} dangling\n",
                     paint(count_of(ok + wrong + dangling, "citation"), bold, style), ok, wrong,
                     dangling);
}

std::string change_totals(const Summary& summary, const TextStyle& style) {
  const std::size_t newly = summary.records(Change::newly_fails);
  const std::size_t still = summary.records(Change::still_fails);
  const std::size_t fixed = summary.records(Change::fixed);
  if (newly + still + fixed + summary.records(Change::passes) == 0) return "";
  return fmt::format("since the baseline: {}, {} still failing, {} fixed\n",
                     paint(fmt::format("{} newly failing", newly), newly > 0 ? red : bold, style),
                     still, fixed);
}

std::string percent(std::optional<double> share) {
  return share ? fmt::format("{:.1f}%", 100 * *share) : "undefined";
}

}  // namespace

std::string text_report(const Result& result, const TextStyle& style) {
  std::string report = paint(printable(result.id), bold, style) + "\n";
  if (result.status == Status::failed) {
    report += paint("  failed: " + printable(result.error), red, style) + "\n";
  }
  if (result.status == Status::abstained) report += "  abstained: it declines to answer\n";
  if (result.status == Status::no_claims) report += "  no claims to check\n";
  for (const CheckedClaim& claim : result.claims) {
    if (!result.change || claim.verdict != Verdict::supported) report += claim_lines(claim, style);
  }
  for (const CheckedClaim& claim : result.irrelevant)
    report +=
        paint(fmt::format("{:{}}{}", "  - irrelevant", indent, wrap(printable(claim.text), style)),
              faint, style) +
        "\n";
  return report + "\n";
}

std::string text_summary(const Summary& summary, const TextStyle& style) {
  std::vector<std::string> records = {fmt::format("{} checked", summary.records(Status::checked))};
  for (const auto& [status, words] : {std::pair{Status::abstained, "abstained"},
                                      {Status::no_claims, "without claims"},
                                      {Status::failed, "failed"}}) {
    if (summary.records(status) > 0)
      records.push_back(fmt::format("{} {}", summary.records(status), words));
  }
  const ClaimCounts& claims = summary.claims();
  std::string remarks;
  if (summary.conflicts() > 0)
    remarks += "; " + count_of(summary.conflicts(), "conflict") + " between sources";
  if (summary.escalated() > 0) remarks += fmt::format("; {} escalated", summary.escalated());
  return fmt::format(
      "{}: {}\n{}: {} supported, {} contradicted, {} unverifiable{}\n{}"
      "faithful {}, precision {}, answered {}\n{}",
      paint(count_of(summary.records(), "record"), bold, style), fmt::join(records, ", "),
      paint(count_of(claims.total(), "claim"), bold, style), claims.supported, claims.contradicted,
      claims.unverifiable, remarks, citation_totals(summary, style), percent(summary.faithful()),
      percent(summary.precision()), percent(summary.answered()), change_totals(summary, style));
}

}  // namespace assay
