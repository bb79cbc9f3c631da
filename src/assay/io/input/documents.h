#pragma once

#include <functional>
#include <span>
#include <string>

#include "assay/io/document.h"
#include "assay/io/input/fields.h"
#include "assay/io/input/file_list.h"

namespace assay {

// What could not be read. Each is named in a warning; of the rows of one file, the first few.
struct ReadFaults {
  std::size_t files = 0;
  std::size_t rows = 0;

  bool any() const { return files + rows > 0; }
  void add(const ReadFaults& more);
  // "2 files and 1 row could not be read".
  std::string describe() const;
};

// `fraction` is of the file, or 0 if that is not known.
using OnDocument = std::function<void(Document document, double fraction)>;

// Passes on the one document that a file is, or each of a corpus as it is read. Throws only what
// `on_document` throws.
ReadFaults read_documents_in(const std::string& path, const FieldMap& map,
                             const OnDocument& on_document);

struct Documents {
  std::vector<Document> read;
  ReadFaults faults;
};

// `list` is what list_files() finds at `paths`. Paths that give no text at all are an Error.
Documents read_documents(std::span<const std::string> paths, const FileList& list);

}  // namespace assay
