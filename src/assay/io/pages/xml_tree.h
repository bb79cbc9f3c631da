// A thin view of libxml2's trees. Neither parser fetches anything or expands entities of its own.
#pragma once

#include <libxml/tree.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::xml {

using Node = const xmlNode*;
using Tree = std::unique_ptr<xmlDoc, void (*)(xmlDoc*)>;

// Both throw an Error that starts with `name` if they cannot read to the end.
Tree parse(const std::string& name, std::string_view bytes);
Tree parse_html(const std::string& name, std::string_view utf8);

inline Node root_of(const Tree& tree) { return xmlDocGetRootElement(tree.get()); }

// Without its prefix; empty for what is no element. These all take a null node.
std::string_view name_of(Node node);
std::vector<Node> children_of(Node node);
Node child_named(Node node, std::string_view name);
// The first at any depth.
Node find(Node node, std::string_view name);
inline bool has_child(Node node, std::string_view name) {
  return child_named(node, name) != nullptr;
}
inline bool contains(Node node, std::string_view name) { return find(node, name) != nullptr; }
std::optional<std::string> attribute(Node node, std::string_view name);
// A whole number from 1 to 1,000; 1 if there is none.
std::size_t count_attribute(Node node, std::string_view name);
// Of the node and all below it.
std::string text_of(Node node);

}  // namespace assay::xml
