#include "assay/cli/index_run.h"

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/cli/inputs.h"
#include "assay/cli/output.h"
#include "assay/io/encoding.h"
#include "assay/io/input/corpus_rows.h"
#include "assay/io/input/file_list.h"
#include "assay/report/index_report.h"

namespace assay {
namespace {

ExitStatus commit_and_report(IndexWriter& writer, const IndexOptions& options) {
  const IndexChanges changes = writer.commit();
  Output(options.common.output)
      .write(changes_report(changes, describe_index(options.folder), options.common.format()));
  return changes.faults.any() ? ExitStatus::some_failed : ExitStatus::done;
}

class Searcher {
 public:
  Searcher(const IndexOptions& options, OutputFormat format)
      : index_(options.folder, options.search, options.common.models),
        output_(options.common.output),
        count_(options.count),
        format_(format) {}

  void answer(std::span<const Record> records) {
    std::vector<Query> queries;
    for (const Record& record : records) {
      if (!record.error) queries.push_back({record.prompt, record.titles});
    }
    std::vector<Found> results = index_.search(queries, count_);
    std::vector<Found> by_record;
    auto next = results.begin();
    for (const Record& record : records) {
      const Found& found =
          by_record.emplace_back(record.error ? Found{.error = record.error} : std::move(*next++));
      if (found.error) ++failed_;
      if (falls_back(record, found)) ++fallbacks_;
    }
    std::vector<std::string> reports(records.size());
    parallel_tasks(std::ssize(records), [&](std::int64_t i) {
      reports[i] = hits_report(records[i], by_record[i], format_);
    });
    output_.write(fmt::format("{}", fmt::join(reports, "")));
    done_ += records.size();
  }

  std::size_t done() const { return done_; }

  ExitStatus conclude() const {
    warn_of_title_fallbacks(fallbacks_);
    if (done_ == 0) log_warning("the input holds no queries");
    if (failed_ == 0) return ExitStatus::done;
    log_warning(fmt::format("{} of {} queries failed; their results say why", failed_, done_));
    return ExitStatus::some_failed;
  }

 private:
  Index index_;
  Output output_;
  std::size_t count_;
  OutputFormat format_;
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
  std::size_t fallbacks_ = 0;
};

}  // namespace

ExitStatus run_index_add(const IndexOptions& options) {
  const FieldMap fields(options.fields, corpus_roles);
  const FileList list = list_files(options.paths);
  for (const std::string& file : list.files) refuse_to_overwrite(options.common.output, file);
  set_compute_threads(options.common.threads);
  IndexWriter writer(
      IndexFolder::open_or_create(options.folder),
      {options.dense, options.embedder, options.common.models, fields, options.common.threads});
  writer.add(options.paths, list);
  return commit_and_report(writer, options);
}

ExitStatus run_index_remove(const IndexOptions& options) {
  IndexWriter writer(IndexFolder::open(options.folder), {.threads = options.common.threads});
  for (const std::string& name : options.paths) {
    if (writer.remove(name)) continue;
    throw Error(
        "{} holds no file, folder or id \"{}\", so nothing was removed; give a source as `assay "
        "index search` shows it",
        options.folder, name);
  }
  return commit_and_report(writer, options);
}

ExitStatus run_index_info(const IndexOptions& options) {
  const IndexInfo info = describe_index(options.folder);
  Output(options.common.output).write(info_report(info, options.common.format()));
  return ExitStatus::done;
}

ExitStatus run_index_search(const IndexOptions& options) {
  set_compute_threads(options.common.threads);
  if (options.queries.empty()) {
    if (options.words.empty())
      throw Error("there is nothing to search for; give a QUERY, or --queries FILE");
    const Record query{.id = "query",
                       .prompt = decode_text(fmt::format("{}", fmt::join(options.words, " "))).text,
                       .titles = options.titles};
    Searcher searcher(options, options.common.format());
    searcher.answer({&query, 1});
    return searcher.conclude();
  }
  Inputs inputs({options.queries}, RecordKind::query, FieldMap(options.fields, query_roles));
  refuse_to_overwrite(options.common.output, options.queries);
  Searcher searcher(options, options.common.format(OutputFormat::jsonl));
  Progress progress("Searching");
  for (auto group = inputs.next_group(); !group.empty(); group = inputs.next_group()) {
    searcher.answer(group);
    progress.update(inputs.fraction_taken(), fmt::format("{} done", searcher.done()));
  }
  return searcher.conclude();
}

}  // namespace assay
