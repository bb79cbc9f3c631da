#pragma once

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "assay/io/lenient_json.h"

namespace assay {

// For Json::sax_parse(). Json::parse() searches all of an object's keys for each new one, and a
// saved table can have a key for every row.
class JsonBuilder {
 public:
  explicit JsonBuilder(Json& root) : next_(&root) {}

  bool null() { return put(nullptr); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(Json::number_integer_t value) { return put(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return put(value); }
  bool number_float(double value, const std::string& /*text*/) { return put(value); }
  bool string(std::string& value) { return put(std::move(value)); }
  bool binary(Json::binary_t& value) { return put(std::move(value)); }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  // Of two values with one key, the last stands in the place of the first.
  bool key(std::string& name) {
    auto& members = open_.back().value->get_ref<Json::object_t&>();
    const std::size_t place = open_.back().place_of(name, members);
    if (place == members.size()) members.emplace_back(std::move(name), nullptr);
    next_ = &members.data()[place].second;
    return true;
  }

  template <typename Fault>
  bool parse_error(std::size_t /*place*/, const std::string& /*token*/, const Fault& fault) {
    throw Fault(fault);
  }

 private:
  struct Level {
    Json* value;
    std::unordered_map<std::string, std::size_t> places;  // of the keys after the first few

    // A new key's place is the end.
    std::size_t place_of(const std::string& name, const Json::object_t& members) {
      constexpr std::size_t few = 16;
      for (std::size_t i = 0; i < std::min(few, members.size()); ++i) {
        if (members.data()[i].first == name) return i;
      }
      if (members.size() < few) return members.size();
      return places.try_emplace(name, members.size()).first->second;
    }
  };

  bool put(Json value) {
    if (!open_.empty() && open_.back().value->is_array())
      next_ = &open_.back().value->emplace_back();
    *next_ = std::move(value);
    return true;
  }
  bool open(Json empty) {
    put(std::move(empty));
    open_.push_back({next_, {}});
    return true;
  }
  bool close() {
    open_.pop_back();
    return true;
  }

  Json* next_;
  std::vector<Level> open_;
};

}  // namespace assay
