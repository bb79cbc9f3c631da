#include <archive.h>
#include <archive_entry.h>

#include <sstream>

#include "assay/check/belief/tables.h"
#include "assay/check/calibration.h"
#include "assay/io/encoding.h"
#include "assay/io/input/documents.h"
#include "assay/io/input/record_reader.h"
#include "assay/io/pages/converters.h"
#include "assay/io/pages/pdf_layout.h"
#include "assay/recipe/recipe_file.h"
#include "assay/recipe/settings.h"
#include "assay/reward/preset_file.h"
#include "assay/tensor/nn/torch_file.h"
#include "assay/text/unicode.h"
#include "fuzz/targets.h"

namespace assay::fuzz {
namespace {

void read_as_records(const std::string& path, RecordKind kind) {
  RecordReader reader(path, kind);
  while (const std::optional<Record> record = reader.next()) {
    require(is_valid_utf8(record->id) && is_valid_utf8(record->prompt) &&
                is_valid_utf8(record->history) && is_valid_utf8(record->text),
            "a record is UTF-8");
  }
}

void read_as_rows(const std::string& path) {
  for (const RecordKind kind : {RecordKind::to_check, RecordKind::query})
    allowing_refusal([&] { read_as_records(path, kind); });
  read_documents_in(path, {}, [](const Document& document, double) {
    require(is_valid_utf8(document.title) && is_valid_utf8(document.text), "a document is UTF-8");
    for (const Unit& unit : document.units)
      require(unit.span.end <= document.text.size(), "a unit lies in its document");
  });
}

void read_json(std::string_view bytes) { read_as_rows(saved_as("rows.jsonl", bytes)); }

void read_table(std::string_view bytes) { read_as_rows(saved_as("rows.csv", bytes)); }

void require_utf8(const Converted& page) {
  require(is_valid_utf8(page.title) && is_valid_utf8(page.text), "a page is UTF-8");
}

void read_html(std::string_view bytes) {
  allowing_refusal([&] { require_utf8(convert_html("page.html", bytes)); });
}

// Form feeds part the members, so that mutations reach the XML and not only the ZIP's checksums.
std::string docx_of(std::string_view parts) {
  std::string zip(parts.size() + 4096, '\0');
  std::size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_zip_set_compression_store(writer);
  archive_write_set_bytes_per_block(writer, 0);
  archive_write_open_memory(writer, zip.data(), zip.size(), &size);
  for (const char* name : {"word/document.xml", "word/styles.xml", "word/footnotes.xml"}) {
    const std::string_view part = parts.substr(0, parts.find('\f'));
    if (part.empty()) break;
    parts.remove_prefix(std::min(part.size() + 1, parts.size()));
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(writer, entry);
    archive_write_data(writer, part.data(), part.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return zip.substr(0, size);
}

void read_docx(std::string_view bytes) {
  allowing_refusal([&] { require_utf8(convert_docx("page.docx", docx_of(bytes))); });
}

// Poppler reads the PDF itself. Here a line is "LEFT TOP WIDTH HEIGHT TEXT", or else a new page.
void lay_out_pdf(std::string_view bytes) {
  std::vector<pdf::Page> pages;
  std::istringstream lines(decode_text(bytes).text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    pdf::Run run;
    double width = 0;
    cells >> run.left >> run.top >> width >> run.height >> std::ws;
    const bool is_run = static_cast<bool>(std::getline(cells, run.text));
    if (!is_run || pages.empty()) pages.push_back({.height = 800});
    if (!is_run) continue;
    run.right = run.left + width;
    run.height = std::max(run.height, 0.1);
    run.words = 1 + std::ranges::count(run.text, ' ');
    run.first_word_width = width / static_cast<double>(run.words);
    pages.back().runs.push_back(run);
  }
  allowing_refusal([&] { require_utf8({.text = pdf::pages_as_text(pages)}); });
}

void read_all(const std::map<std::string, StoredTensor>& tensors) {
  for (const auto& [name, tensor] : tensors)
    require(tensor.read().sizes().vec() == tensor.shape(), "a tensor has its stated shape");
}

void read_weights(std::string_view bytes) {
  const std::filesystem::path path = saved_as("weights", bytes);
  allowing_refusal([&] { read_all(open_safetensors(path).tensors); });
  allowing_refusal([&] { read_all(open_torch_file(path)); });
}

void read_settings(std::string_view bytes) {
  const std::filesystem::path path = saved_as("settings.toml", bytes);
  allowing_refusal([&] { read_preset(path); });
  allowing_refusal([&] { Calibration::read(path); });
  allowing_refusal([&] { read_belief_tables(path); });
  allowing_refusal([&] {
    const RecipeFile recipe = RecipeFile::read(path, {});
    for (const StageEntry& stage : recipe.stages) Settings(recipe).expanded(stage.command.value);
  });
}

}  // namespace

Targets file_targets() {
  return {{"json", read_json},        {"table", read_table}, {"html", read_html},
          {"docx", read_docx},        {"pdf", lay_out_pdf},  {"weights", read_weights},
          {"settings", read_settings}};
}

}  // namespace assay::fuzz
