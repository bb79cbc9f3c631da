#include "assay/io/pages/html_clutter.h"

#include <algorithm>
#include <ranges>

#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace xml;

const scan::WordSet unread_tags(
    "audio button canvas datalist iframe nav noscript object script select style svg template "
    "title video");
const scan::WordSet unread_roles("contentinfo menu menubar navigation search");
const scan::WordSet unread_classes(
    "breadcrumb breadcrumbs cookie-banner cookie-notice headerlink mw-editsection mw-jump-link "
    "skip-link");
// These may also name real content, such as a restaurant's menu, so they go only if all is links.
const scan::WordSet link_list_classes(
    "footer header main-menu menu nav navbar navbox navigation pagination sidebar site-nav toc");

bool is_within(Node node, const scan::WordSet& tags) {
  for (node = node->parent; node; node = node->parent) {
    if (tags.has(name_of(node))) return true;
  }
  return false;
}

bool has_class(Node element, const scan::WordSet& names) {
  const std::string words =
      attribute(element, "class").value_or("") + " " + attribute(element, "id").value_or("");
  return std::ranges::any_of(std::views::split(words, ' '),
                             [&](auto word) { return names.has({word.begin(), word.end()}); });
}

bool is_hidden(Node element) {
  std::string style = scan::ascii_lower(attribute(element, "style").value_or(""));
  std::erase(style, ' ');
  // "until-found" folds a section that the reader can open.
  return attribute(element, "hidden").value_or("until-found") != "until-found" ||
         style.find("display:none") != std::string::npos ||
         style.find("visibility:hidden") != std::string::npos;
}

std::size_t linked_bytes(Node node) {
  if (name_of(node) == "a") return scan::on_one_line(text_of(node)).size() + 1;
  std::size_t bytes = 0;
  for (Node child : children_of(node)) bytes += linked_bytes(child);
  return bytes;
}

bool is_mostly_links(Node element) {
  return !contains(element, "h1") &&
         3 * linked_bytes(element) > 2 * scan::on_one_line(text_of(element)).size();
}

}  // namespace

bool is_clutter(Node element) {
  static const scan::WordSet content_tags("article blockquote figure main section");
  static const scan::WordSet frame_tags("aside header menu");
  static const scan::WordSet list_tags("div ol p section table td ul");
  const std::string_view tag = name_of(element);
  if (tag == "html" || tag == "body") return false;
  if (unread_tags.has(tag) || unread_roles.has(attribute(element, "role").value_or("")))
    return true;
  if (is_hidden(element) || has_class(element, unread_classes)) return true;
  if (tag == "footer") return !is_within(element, content_tags);
  const bool is_frame =
      frame_tags.has(tag) || (list_tags.has(tag) && has_class(element, link_list_classes));
  // The title of a post often links to it.
  if (!is_frame || (contains(element, "h2") && is_within(element, content_tags))) return false;
  return is_mostly_links(element);
}

}  // namespace assay
