#include "assay/io/pages/xml_tree.h"

#include <libxml/HTMLparser.h>
#include <libxml/parser.h>

#include <algorithm>

#include "assay/base/error.h"
#include "assay/io/ascii.h"

namespace assay::xml {
namespace {

using Context = std::unique_ptr<xmlParserCtxt, void (*)(xmlParserCtxt*)>;

std::string_view view(const xmlChar* text) {
  return text ? reinterpret_cast<const char*>(text) : "";
}

std::string owned(xmlChar* text) {
  std::string copy(view(text));
  xmlFree(text);
  return copy;
}

// The parsers stop at a fatal error, and what they return then is not all of the text.
void note_if_fatal(void* first_fault, const xmlError* error) {
  auto& fault = *static_cast<std::string*>(first_fault);
  if (error->level != XML_ERR_FATAL || !fault.empty()) return;
  const std::string_view message = ascii::trim(error->message ? error->message : "unreadable");
  fault = message.starts_with("Excessive depth")
              ? "its elements nest deeper than the limit of 2,048"
              : message;
}

template <typename Read>
Tree read_whole(const std::string& name, const Context& context, const Read& read) {
  std::string fault;
  xmlCtxtSetErrorHandler(context.get(), note_if_fatal, &fault);
  Tree tree(read(), xmlFreeDoc);
  if (!fault.empty())
    throw Error("{}: cannot read it ({}); open it and save it again", name, fault);
  return tree;
}

}  // namespace

Tree parse(const std::string& name, std::string_view bytes) {
  const Context context(xmlNewParserCtxt(), xmlFreeParserCtxt);
  Tree tree = read_whole(name, context, [&] {
    return xmlCtxtReadMemory(context.get(), bytes.data(), static_cast<int>(bytes.size()), nullptr,
                             nullptr, XML_PARSE_NONET | XML_PARSE_NO_XXE | XML_PARSE_HUGE);
  });
  if (!tree || tree->intSubset) {
    throw Error("{}: its XML is not what Word writes; open it and save it again", name);
  }
  return tree;
}

Tree parse_html(const std::string& name, std::string_view utf8) {
  const Context context(htmlNewParserCtxt(), htmlFreeParserCtxt);
  return read_whole(name, context, [&] {
    return htmlCtxtReadMemory(context.get(), utf8.data(), static_cast<int>(utf8.size()), nullptr,
                              "UTF-8", HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | HTML_PARSE_HUGE);
  });
}

std::string_view name_of(Node node) {
  return node && node->type == XML_ELEMENT_NODE ? view(node->name) : "";
}

std::vector<Node> children_of(Node node) {
  std::vector<Node> children;
  if (name_of(node).empty()) return children;
  for (Node child = node->children; child; child = child->next) children.push_back(child);
  return children;
}

Node child_named(Node node, std::string_view name) {
  const std::vector<Node> children = children_of(node);
  const auto child = std::ranges::find(children, name, name_of);
  return child == children.end() ? nullptr : *child;
}

Node find(Node node, std::string_view name) {
  for (Node child : children_of(node)) {
    if (name_of(child) == name) return child;
    if (Node found = find(child, name)) return found;
  }
  return nullptr;
}

std::optional<std::string> attribute(Node node, std::string_view name) {
  if (name_of(node).empty()) return std::nullopt;
  for (const xmlAttr* entry = node->properties; entry; entry = entry->next) {
    if (view(entry->name) == name)
      return owned(xmlNodeListGetString(node->doc, entry->children, 1));
  }
  return std::nullopt;
}

std::size_t count_attribute(Node node, std::string_view name) {
  const auto count = ascii::parse<std::size_t>(ascii::trim(attribute(node, name).value_or("")));
  return std::clamp<std::size_t>(count.value_or(1), 1, 1000);
}

std::string text_of(Node node) { return node ? owned(xmlNodeGetContent(node)) : ""; }

}  // namespace assay::xml
