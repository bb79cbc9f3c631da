#include <algorithm>
#include <utility>

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/io/pages/converters.h"
#include "assay/io/pages/html_clutter.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/unicode.h"

namespace assay {
namespace {

using namespace xml;

const scan::WordSet block_tags(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section "
    "summary table td th tr ul");

// Valid UTF-8 outranks a declared charset, which editors seldom keep true.
std::string decode_page(const std::string& name, std::string_view bytes) {
  static const Pattern declaration(R"((?:charset|encoding) ?= ?["]?\x27?([-\w]{2,20}))");
  constexpr std::size_t head_bytes = 4096;
  if (!is_valid_utf8(bytes)) {
    const std::string head = decode_text(bytes.substr(0, head_bytes)).text;
    if (const auto charset = declaration.find(head, 1)) {
      if (auto text = decode_as(bytes, std::string(charset->of(head)))) return *text;
    }
  }
  return FileDecoder().decode(bytes, name);
}

int heading_level(std::string_view tag) {
  return tag.size() == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6' ? tag[1] - '0' : 0;
}

bool is_text(Node node) {
  return node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE;
}

bool is_read(Node node) { return is_text(node) || (!name_of(node).empty() && !is_clutter(node)); }

// Adds the words of a node that is read, with a line end for each break and block.
void append_words(Node node, std::string& words) {
  const std::string_view tag = name_of(node);
  if (is_text(node)) {
    std::string text = text_of(node);
    std::ranges::replace(text, '\n', ' ');
    words += text;
    return;
  }
  const bool parts_lines = tag == "br" || block_tags.has(tag);
  if (parts_lines) words += '\n';
  const std::size_t start = words.size();
  for (Node child : children_of(node)) {
    if (is_read(child)) append_words(child, words);
  }
  // Else ten squared would read as 102, and a note on "1934" as 19345.
  if (tag == "sup" && start > 0 && scan::is_digit(words[start - 1]) &&
      scan::is_digit(words[start])) {
    words.insert(start, "^");
  }
  if (parts_lines) words += '\n';
}

std::string words_of(Node element) {
  std::string words;
  append_words(element, words);
  return words;
}

void add_rows(Node parent, bool in_head, Table& table) {
  for (Node child : children_of(parent)) {
    const std::string_view tag = name_of(child);
    if (!is_read(child) || tag == "caption" ||
        (is_text(child) && !scan::has_words(text_of(child)))) {
      continue;
    }
    if (tag == "tr" || table.empty()) table.emplace_back();
    if (tag == "td" || tag == "th" || is_text(child)) {
      table.back().push_back({words_of(child), count_attribute(child, "colspan"),
                              count_attribute(child, "rowspan"), in_head || tag == "th"});
    } else {
      add_rows(child, in_head || tag == "thead", table);
    }
  }
}

// Old pages and e-mails use tables to lay out everything else.
bool is_layout(Node table) {
  return attribute(table, "role") == "presentation" || contains(table, "h1") ||
         contains(table, "h2") || (contains(table, "table") && !contains(table, "th"));
}

class PageWalker {
 public:
  std::string read(Node root) && {
    if (root) walk(root);
    flush();
    return std::move(writer_).finish();
  }

 private:
  struct List {
    bool numbered = false;
    std::size_t next = 1;
  };

  void walk(Node node) {
    if (!is_read(node)) return;
    const std::string_view tag = name_of(node);
    if (is_text(node) || tag == "br" || tag == "sup") {
      append_words(node, words_);
    } else if (tag == "dd" && scan::trim(words_).ends_with(':')) {
      walk_children(node);
      flush();
    } else if (block_tags.has(tag)) {
      flush();
      walk_block(node, tag);
    } else {
      walk_children(node);
    }
  }

  void walk_children(Node node) {
    for (Node child : children_of(node)) walk(child);
  }

  void walk_block(Node node, std::string_view tag) {
    if (const int level = heading_level(tag)) {
      writer_.heading(level, words_of(node));
    } else if (tag == "pre") {
      write_preformatted(node);
    } else if (tag == "table" && !is_layout(node)) {
      Table table;
      add_rows(node, /*in_head=*/false, table);
      if (Node caption = child_named(node, "caption")) writer_.paragraph(words_of(caption));
      writer_.table(table);
    } else if (tag == "dt") {
      words_ = scan::on_one_line(words_of(node));
      words_ += words_.ends_with(':') ? " " : ": ";
    } else {
      const bool is_list = tag == "ul" || tag == "ol";
      if (is_list) lists_.push_back({tag == "ol", count_attribute(node, "start")});
      if (tag == "li") starts_item_ = !lists_.empty();
      walk_children(node);
      flush();
      if (is_list) lists_.pop_back();
      if (is_list || tag == "li") starts_item_ = false;
    }
  }

  void write_preformatted(Node node) {
    if (contains(node, "code")) {
      writer_.code(text_of(node));
    } else {
      writer_.paragraph(text_of(node));
    }
  }

  void flush() {
    const std::string words = std::exchange(words_, "");
    if (!scan::has_words(words)) return;
    if (std::exchange(starts_item_, false)) {
      List& list = lists_.back();
      writer_.item(lists_.size() - 1, list.numbered ? list.next++ : 0, words);
    } else {
      writer_.paragraph(words);
    }
  }

  PageWriter writer_;
  std::string words_;
  std::vector<List> lists_;
  bool starts_item_ = false;
};

}  // namespace

Converted convert_html(const std::string& name, std::string_view bytes) {
  const std::string page = decode_page(name, bytes);
  if (ascii::trim(page).empty()) return {};
  const Tree tree = parse_html(name, page);
  Converted converted{
      .title = scan::on_one_line(text_of(find(child_named(root_of(tree), "head"), "title")))};
  try {
    // What follows a stray </html> is a second root.
    for (Node root = root_of(tree); root; root = root->next) {
      const std::string text = PageWalker().read(root);
      converted.text += (converted.text.empty() || text.empty() ? "" : "\n") + text;
    }
  } catch (const Error& error) {
    throw Error("{}: {}", name, error.what());
  }
  return converted;
}

}  // namespace assay
