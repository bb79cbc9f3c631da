#include "assay/report/index_report.h"

#include <cmath>

#include "assay/base/log.h"
#include "assay/report/json_values.h"
#include "assay/text/unicode.h"

namespace assay {
namespace {

std::string hits_line(const Record& query, const Found& found) {
  Json line = {{"hits", Json::array()}};
  for (const auto& [excerpt, score] : found.hits) {
    const std::size_t begin = excerpt.start.code_point;
    Json& hit = line["hits"].emplace_back(Json::object());
    hit["source"] = excerpt.source;
    hit["title"] = excerpt.title;
    hit["span"] = json_of({begin, begin + count_code_points(excerpt.text)});
    if (excerpt.start.page > 0) hit["page"] = excerpt.start.page;
    hit["text"] = excerpt.text;
    hit["score"] = std::round(score * 1e6) / 1e6;
  }
  if (falls_back(query, found)) line["title_fallback"] = true;
  if (found.error) line["error"] = *found.error;
  return line_with_id(query.id, query.id_is_number, line);
}

Json json_of(const IndexInfo& info) {
  const bool is_dense = !info.embedder.empty();
  return {{"format_version", info.format_version},
          {"files", info.files},
          {"documents", info.documents},
          {"passages", info.passages},
          {"embedder", is_dense ? Json(info.embedder) : Json()},
          {"dimensions", is_dense ? Json(info.dimensions) : Json()},
          {"bytes", info.bytes}};
}

}  // namespace

std::string hits_report(const Record& query, const Found& found, OutputFormat format) {
  if (format == OutputFormat::jsonl) return hits_line(query, found);
  std::string report = query.place.empty() ? "" : printable(query.id + ": " + query.prompt) + "\n";
  if (found.error) report += "failed: " + printable(*found.error) + "\n";
  if (!found.error && found.hits.empty()) report += "nothing found\n";
  std::size_t rank = 0;
  for (const auto& [excerpt, score] : found.hits) {
    const std::size_t page = excerpt.start.page;
    report += fmt::format("{:2}. {}{}  {}  ({:.2f})\n    {}\n", ++rank, printable(excerpt.source),
                          page > 0 ? fmt::format(", page {}", page) : "", printable(excerpt.title),
                          score, printable(excerpt.text));
  }
  return query.place.empty() ? report : report + "\n";
}

std::string info_report(const IndexInfo& info, OutputFormat format) {
  if (format == OutputFormat::jsonl) return dump(json_of(info)) + "\n";
  return fmt::format(
      "format version   {}\nfiles            {}\ndocuments        {}\npassages         {}\n"
      "embedding model  {}\nsize             {:.1f} MB\n",
      info.format_version, info.files, info.documents, info.passages,
      info.embedder.empty()
          ? "none"
          : fmt::format("{} ({} dimensions)", printable(info.embedder), info.dimensions),
      static_cast<double>(info.bytes) / 1e6);
}

std::string changes_report(const IndexChanges& changes, const IndexInfo& info,
                           OutputFormat format) {
  if (format == OutputFormat::jsonl) {
    Json line = {{"added", changes.added},
                 {"unchanged", changes.unchanged},
                 {"removed", changes.removed},
                 {"embedded_passages", changes.embedded_passages},
                 {"failed_files", changes.faults.files},
                 {"failed_rows", changes.faults.rows}};
    line.update(json_of(info));
    return dump(line) + "\n";
  }
  return fmt::format("{} added, {} unchanged, {} removed{}{}. The index holds {} in {}.\n",
                     count_of(changes.added, "document"), changes.unchanged, changes.removed,
                     info.embedder.empty()
                         ? ""
                         : "; " + count_of(changes.embedded_passages, "passage") + " embedded",
                     changes.faults.any() ? "; " + changes.faults.describe() : "",
                     count_of(info.documents, "document"), count_of(info.passages, "passage"));
}

std::string document_line(const Document& document, std::string_view text) {
  return dump({{"id", document.source}, {"title", document.title}, {"text", text}}) + "\n";
}

}  // namespace assay
