#include "assay/recipe/settings.h"

#include <algorithm>

#include "assay/base/error.h"

namespace assay {

CommandWords Settings::words_of(const std::string& name) {
  const Setting& setting = settings_->at(name);
  if (setting.kind == Setting::Kind::required) {
    unset.insert(name);
    return {"‹" + name + "›"};
  }
  if (!under_way_.insert(name).second)
    throw Error("the setting {} ({}) needs itself; give it a value", name, setting.place);
  const CommandWords words = expanded(setting.words);
  under_way_.erase(name);
  return words;
}

CommandWords Settings::expanded(const CommandWords& words) {
  CommandWords result;
  for (const std::string& word : words) {
    const bool is_name = word.starts_with("${") && word.find('}') + 1 == word.size();
    if (const std::string name = is_name ? word.substr(2, word.size() - 3) : "";
        settings_->contains(name)) {
      std::ranges::move(words_of(name), std::back_inserter(result));
      continue;
    }
    result.push_back(with_values(word, [&](const std::string& name) {
      if (!settings_->contains(name)) return "${" + name + "}";
      const CommandWords own = words_of(name);
      if (own.size() != 1) throw Error("{} has the list {} within it; set that apart", word, name);
      return own[0];
    }));
  }
  return result;
}

bool Settings::is_on(const std::string& name) const {
  CommandWords switches;
  for (const auto& [known, setting] : *settings_) {
    if (setting.kind == Setting::Kind::list && known == name) return !setting.words.empty();
    if (setting.kind != Setting::Kind::flag) continue;
    if (known == name) return setting.words[0] == "true";
    switches.push_back(known);
  }
  throw Error(R"(no setting "{}" is true or false; {})", name, advice_on(name, switches));
}

}  // namespace assay
