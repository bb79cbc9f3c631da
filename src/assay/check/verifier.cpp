#include "assay/check/verifier.h"

#include "assay/base/error.h"
#include "assay/check/lexical_verifier.h"
#include "assay/check/nli_verifier.h"
#include "assay/check/panel_verifier.h"

namespace assay {
namespace {

ModelSource source_of(const std::string& model, const CheckerEntry& entry,
                      const ModelOptions& options) {
  ModelSource source =
      ModelSource::open(entry.base.empty() ? model : entry.base, options.hub, options.compute);
  if (!entry.base.empty()) {
    source.base_files = std::exchange(source.files, open_model(model, options.hub));
    source.name = model;
  }
  if (!entry.answer_tokens.empty())
    source.config = source.config.with("answer_tokens", entry.answer_tokens);
  return source;
}

std::unique_ptr<Verifier> load_one(const std::string& model, CheckerEntry entry,
                                   const VerifierOptions& options) {
  std::unique_ptr<Verifier> verifier;
  if (model == "lexical") {
    verifier = std::make_unique<LexicalVerifier>();
  } else {
    const ModelSource source = source_of(model, entry, options.models);
    // An adapter reads and answers as its base does.
    if (source.adapter) {
      const CheckerEntry base = options.catalogue.entry_of(source.name);
      if (entry.input.empty()) entry.input = base.input;
      if (entry.labels.empty()) entry.labels = base.labels;
      if (entry.languages.empty()) entry.languages = base.languages;
    }
    verifier = std::make_unique<NliVerifier>(source, entry, options.with_rules);
  }
  verifier->entry = std::move(entry);
  return verifier;
}

}  // namespace

bool Verifier::knows(const std::optional<Language>& language) const {
  return !language || entry.languages.empty() ||
         std::ranges::count(entry.languages, language->code) > 0;
}

std::unique_ptr<Verifier> load_verifier(const std::string& model, const VerifierOptions& options) {
  const CheckerEntry entry = options.catalogue.entry_of(model);
  if (entry.members.empty()) return load_one(model, entry, options);
  std::vector<std::unique_ptr<Verifier>> members;
  for (const std::string& member : entry.members) {
    const CheckerEntry own = options.catalogue.entry_of(member);
    if (!own.members.empty())
      throw Error("the panel {} has the panel {} as a member; list that one's models", model,
                  member);
    members.push_back(load_one(member, own, options));
  }
  auto panel = std::make_unique<PanelVerifier>(std::move(members));
  panel->entry = entry;
  return panel;
}

}  // namespace assay
