// The steps of `assay data` that make rows with a model or from a corpus.
#include "assay/base/log.h"
#include "assay/cli/data_step.h"
#include "assay/cli/flags.h"
#include "assay/cli/number_flag.h"
#include "assay/cli/output.h"
#include "assay/data/corpus.h"
#include "assay/data/edited_claims.h"
#include "assay/data/knowledge.h"
#include "assay/data/long_context.h"
#include "assay/data/writing.h"
#include "assay/model/generator/generators.h"

namespace assay {
namespace {

struct WritingStep : DataStep {
  std::string model;
  GenerateRequest request;
  std::vector<std::string> style;
  std::vector<std::string> facts;
  std::vector<std::string> topics;
  std::vector<std::string> prompts;
  std::size_t count = 0;
  std::size_t examples = Grounding().examples;

  template <typename Write>
  Rows written(const Write& write) {
    Generators generators(common.models, common.remote_options());
    Rows made = write(generators.get(model));
    for (const std::string& line : generators.usage()) log_note(line);
    return made;
  }
};

void add_writer_flags(CLI::App& command, WritingStep& step) {
  command.add_option("--model", step.model, "A Hugging Face id, a folder, or openai:NAME")
      ->required()
      ->type_name("MODEL");
  command.remove_option(command.get_option("--system"));
  add_reply_flags(command, step.request, step.system);
  add_compute_flags(command, step.common);
  add_remote_flags(command, step.common);
}

void add_prompts(CLI::App& data) {
  const auto [command, step] = add_step<WritingStep>(
      data,
      {"prompts", "Have a model write new prompts, after two sets of examples", nullptr,
       "assay data prompts --style wildchat.jsonl --facts longfact.jsonl -n 7000 --model "
       "openai:NAME"},
      [](WritingStep& given) {
        const Prompts prompts(given.prompts);
        const Grounding grounding{read_rows(given.style, RecordKind::query),
                                  read_rows(given.facts, RecordKind::query),
                                  read_rows(given.topics), given.examples};
        return given.written([&](Generator& generator) {
          return new_prompts(grounding, given.count, {&generator, &prompts}, given.request,
                             given.seed(), given.drops);
        });
      });
  step.request = {.sampling = {.temperature = 1}, .max_tokens = 128};
  add_list(command, "--style", step.style, "FILE", "Prompts as people write them")->required();
  add_list(command, "--facts", step.facts, "FILE", "Prompts that need knowledge")->required();
  add_list(command, "--topics", step.topics, "FILE",
           "Rows whose titles the prompts are about, in turn. They keep their fields");
  command.add_option("-n", step.count, "The prompts to ask for")
      ->required()
      ->check(CLI::Range(1, 10'000'000).description(""))
      ->type_name("N");
  add_number(command, "--examples", step.examples, 1, 100, "Of each set, in a call");
  add_list(command, "--prompt", step.prompts, "NAME=FILE", "Replace the prompt `question`");
  add_writer_flags(command, step);
}

void add_references(CLI::App& data) {
  const auto [command, step] = add_step<WritingStep>(
      data,
      {"references", "Add a model's answer to each prompt, as the one to beat",
       "Records with a prompt, or one prompt a line",
       "assay data references prompts.jsonl --model M -o rl.jsonl"},
      [](WritingStep& given) {
        const Rows rows = read_rows(given.files, RecordKind::query);
        return given.written([&](Generator& generator) {
          return with_references(rows, generator, given.request, given.system, given.seed(),
                                 given.drops);
        });
      });
  step.request = {.sampling = {.temperature = 0}, .max_tokens = 1024};
  add_writer_flags(command, step);
}

struct CorpusStep : DataStep {
  std::vector<std::string> corpus;
  std::string documents;
  std::string tokenizer;
  PaddingOptions padding;
  std::size_t per_document = 2;
};

void add_knowledge(CLI::App& data) {
  const auto [command, step] = add_step<CorpusStep>(
      data,
      {"knowledge", "Link questions to documents, and keep those that they answer",
       "Questions with their answers",
       "assay data knowledge questions.jsonl --corpus enwiki/ --base pages.jsonl -o linked.jsonl"},
      [](CorpusStep& given) {
        for (const auto* inputs : {&given.files, &given.corpus}) {
          for (const std::string& input : *inputs) refuse_to_overwrite(given.documents, input);
        }
        require_writable(given.documents);
        Knowledge knowledge = knowledge_for(given.rows(), given.corpus, given.drops);
        if (!knowledge.documents.empty()) write_rows(given.documents, knowledge.documents);
        log_note("the base has " + count_of(knowledge.documents.size(), "document"));
        return std::move(knowledge.questions);
      });
  add_list(command, "--corpus", step.corpus, "PATH", "Documents with titles")->required();
  command
      .add_option("--base", step.documents, "Write the linked documents here, for `assay index`")
      ->required()
      ->type_name("FILE");
}

void add_claims(CLI::App& data) {
  const auto [command, step] = add_step<CorpusStep>(
      data,
      {"claims", "Make labelled claims from documents, by controlled edits",
       "Documents, corpora or folders", "assay data claims docs/ -o claims.jsonl"},
      [](CorpusStep& given) {
        return edited_claims(documents_at(given.files), given.per_document, given.seed(),
                             given.drops);
      });
  add_number(command, "--per-document", step.per_document, 1, 1e9, "The sentences to use");
}

void add_long(CLI::App& data) {
  const auto [command, step] = add_step<CorpusStep>(
      data,
      {"long", "Pad the evidence of claims to a number of tokens", "Claims with their evidence",
       "assay data long claims.jsonl --corpus pages.jsonl --tokenizer M --tokens 2048,4096"},
      [](CorpusStep& given) {
        given.padding.seed = given.seed();
        given.padding.count_tokens = length_counter(given.tokenizer, given.common.models.hub);
        const Rows claims = given.rows();
        return padded(claims, documents_at(given.corpus), given.padding, given.drops);
      });
  add_list(command, "--corpus", step.corpus, "PATH", "Documents to pad with")->required();
  command.add_option("--tokenizer", step.tokenizer, "The model whose tokens count")
      ->required()
      ->type_name("MODEL");
  command
      .add_option("--tokens", step.padding.lengths,
                  "The lengths, taken in turn. Default: 2048 to 32768, doubling")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 10'000'000).description(""))
      ->type_name("N,…");
  command.add_flag("--spread", step.padding.spreads, "Put the evidence's sentences far apart");
}

}  // namespace

void add_source_steps(CLI::App& data) {
  for (const auto add : {add_prompts, add_references, add_knowledge, add_claims, add_long})
    add(data);
}

}  // namespace assay
