#include "assay/server/bodies.h"

#include <mutex>

#include "assay/base/error.h"
#include "assay/io/encoding.h"
#include "assay/io/input/single_document.h"
#include "assay/server/exchange.h"

namespace assay {
namespace {

constexpr std::size_t most_records = 10'000;
constexpr std::size_t most_keys = 2'000;

// An object that keeps its order finds each key by a scan of them all.
void refuse_wide_objects(std::string_view json) {
  std::vector<std::size_t> keys = {0};
  bool is_in_string = false;
  for (std::size_t at = 0; at < json.size() && keys.size() <= limits::json_depth + 1; ++at) {
    const char next = json[at];
    if (next == '\\') ++at;
    if (next == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    if (next == '{') keys.push_back(0);
    if (next == '}' && keys.size() > 1) keys.pop_back();
    if (next == ':' && ++keys.back() > most_keys)
      throw Refusal(400, "an object has more than {} keys; give it as a list or as text",
                    most_keys);
  }
}

}  // namespace

Json json_body(const std::string& body) {
  const std::string_view text =
      std::string_view(body).substr(body.starts_with(utf8_mark) ? utf8_mark.size() : 0);
  refuse_wide_objects(text);
  Json json;
  try {
    json = parse_json(text, 1);
  } catch (const Error& error) {
    throw Refusal(400, "the body: {}", error.what());
  }
  if (!json.is_object())
    throw Refusal(400, "the body is a JSON {}; give an object, as /openapi.json describes",
                  json.type_name());
  return json;
}

std::vector<Record> records_in(Json list, RecordKind kind, const FieldMap& map) {
  if (!list.is_array()) throw Refusal(400, R"("records" is not a list; give {{"records": […]}})");
  if (list.size() > most_records)
    throw Refusal(413, "there are more than {} records; send fewer at once", most_records);
  std::vector<Record> records;
  records.reserve(list.size());
  for (Json& fields : list) {
    const std::string place = fmt::format("records[{}]", records.size());
    Record& record = records.emplace_back(Record{.id = place, .place = place});
    try {
      read_fields({std::move(fields), place}, kind, map, record);
    } catch (const Error& error) {
      record.error = fmt::format("{}: {}", place, error.what());
    }
  }
  return records;
}

Json document_in(const std::string& name, std::string bytes, std::size_t most_bytes) {
  // A small file may unpack to a large one, so only one is open at a time.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  try {
    ByteStream stream(name, std::move(bytes));
    const Format format = detect_format(stream);
    if (format == Format::parquet || format == Format::sqlite)
      throw Error("{} is a corpus; give it to the server as --against or in an index", name);
    const Document document = read_single_document(stream, format);
    if (document.text.size() > most_bytes)
      throw Refusal(413, "{} has more than {} bytes of text; put it in an index", name, most_bytes);
    return {{"id", document.source}, {"title", document.title}, {"text", document.text}};
  } catch (const Error& error) {
    throw Refusal(400, "{}", error.what());
  }
}

}  // namespace assay
