#include <map>
#include <utility>

#include "assay/base/error.h"
#include "assay/io/archives.h"
#include "assay/io/ascii.h"
#include "assay/io/pages/converters.h"
#include "assay/io/pages/xml_tree.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace xml;

struct Style {
  int heading_level = 0;
  bool is_item = false;
};

using Styles = std::map<std::string, Style>;

std::string value_of(Node parent, std::string_view child) {
  return attribute(child_named(parent, child), "val").value_or("");
}

bool is_on(Node parent, std::string_view property) {
  const std::string value = value_of(parent, property);
  return has_child(parent, property) && value != "0" && value != "false" && value != "off";
}

// `style`, as the paragraph properties `properties` change it.
Style with_properties(Style style, Node properties) {
  constexpr int body_text = 9;
  if (const auto level = ascii::parse<int>(value_of(properties, "outlineLvl"))) {
    style.heading_level = *level < body_text ? *level + 1 : 0;
  }
  if (Node numbering = child_named(properties, "numPr")) {
    style.is_item = value_of(numbering, "numId") != "0";
  }
  return style;
}

// A style's id is in the language of the author's Word, and its name is not.
Styles styles_in(Node root) {
  constexpr std::string_view heading = "heading ";
  Styles styles;
  for (Node entry : children_of(root)) {
    const std::string name = scan::ascii_lower(value_of(entry, "name"));
    Style style{.heading_level = name == "title" ? 1 : 0};
    if (name.starts_with(heading)) {
      style.heading_level = ascii::parse<int>(name.substr(heading.size())).value_or(0);
    }
    styles[attribute(entry, "styleId").value_or("")] =
        with_properties(style, child_named(entry, "pPr"));
  }
  return styles;
}

// Deleted and hidden text, and the second copy of a text box.
bool is_unread(Node node) {
  const std::string_view tag = name_of(node);
  return tag == "del" || tag == "moveFrom" || tag == "Fallback" || tag == "pPr" ||
         (tag == "r" && is_on(child_named(node, "rPr"), "vanish")) ||
         (tag == "tr" && has_child(child_named(node, "trPr"), "del"));
}

void append_runs(Node node, std::string& words) {
  const std::string_view tag = name_of(node);
  if (is_unread(node)) return;
  if (tag == "t") words += text_of(node);
  if (tag == "tab" || tag == "tc") words += ' ';
  if (tag == "noBreakHyphen") words += '-';
  if (tag == "br" || tag == "cr" || tag == "p") words += '\n';
  const std::size_t start = words.size();
  for (Node child : children_of(node)) append_runs(child, words);
  if (tag == "p") words += '\n';
  // Else ten squared would read as 102.
  if (tag == "r" && start > 0 && scan::is_digit(words[start - 1]) && scan::is_digit(words[start]) &&
      value_of(child_named(node, "rPr"), "vertAlign") == "superscript") {
    words.insert(start, "^");
  }
}

std::string text_of_runs(Node node) {
  std::string words;
  append_runs(node, words);
  return words;
}

// Content controls may stand between a table, its rows and its cells.
void collect(Node parent, std::string_view tag, std::vector<Node>& found) {
  for (Node child : children_of(parent)) {
    if (is_unread(child)) continue;
    if (name_of(child) == tag) {
      found.push_back(child);
    } else {
      collect(child, tag, found);
    }
  }
}

Table table_of(Node node) {
  Table table;
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> above;  // column -> row and cell
  std::vector<Node> rows;
  collect(node, "tr", rows);
  for (Node row : rows) {
    auto& cells = table.emplace_back();
    const bool is_header = is_on(child_named(row, "trPr"), "tblHeader");
    std::vector<Node> nodes;
    collect(row, "tc", nodes);
    std::size_t column = 0;
    for (Node cell : nodes) {
      Node properties = child_named(cell, "tcPr");
      const std::size_t columns = count_attribute(child_named(properties, "gridSpan"), "val");
      if (has_child(properties, "vMerge") && value_of(properties, "vMerge") != "restart" &&
          above.contains(column)) {
        ++table[above[column].first][above[column].second].rows;
      } else {
        above[column] = {table.size() - 1, cells.size()};
        cells.push_back({text_of_runs(cell), columns, 1, is_header});
      }
      column += columns;
    }
  }
  return table;
}

void write_paragraph(Node node, const Styles& styles, PageWriter& writer) {
  Node properties = child_named(node, "pPr");
  const auto named = styles.find(value_of(properties, "pStyle"));
  const Style style = with_properties(named == styles.end() ? Style{} : named->second, properties);
  if (style.heading_level > 0) {
    writer.heading(style.heading_level, text_of_runs(node));
  } else if (style.is_item) {
    const auto depth =
        ascii::parse<std::size_t>(value_of(child_named(properties, "numPr"), "ilvl"));
    writer.item(depth.value_or(0), 0, text_of_runs(node));
  } else {
    writer.paragraph(text_of_runs(node));
  }
}

void write_blocks(Node parent, const Styles& styles, PageWriter& writer) {
  for (Node child : children_of(parent)) {
    if (name_of(child) == "p") {
      write_paragraph(child, styles, writer);
    } else if (name_of(child) == "tbl") {
      writer.table(table_of(child));
    } else if (!is_unread(child)) {
      write_blocks(child, styles, writer);
    }
  }
}

std::string main_part(const Tree& relationships) {
  for (Node entry : children_of(root_of(relationships))) {
    if (attribute(entry, "Type").value_or("").ends_with("/officeDocument")) {
      return std::string(ascii::trim(attribute(entry, "Target").value_or(""), "/"));
    }
  }
  return "word/document.xml";
}

[[noreturn]] void refuse_kind(const std::string& name, std::string_view kind) {
  if (kind == "workbook") throw Error("{} is a spreadsheet; save it as CSV", name);
  if (kind == "presentation") throw Error("{} is a presentation; save it as PDF", name);
  throw Error("{} is not a Word document; unpack it, or save it as DOCX, PDF or CSV", name);
}

}  // namespace

Converted convert_docx(const std::string& name, std::string_view bytes) {
  const auto part = [&](const std::string& member) {
    const auto xml = zip_member(name, bytes, member);
    return xml ? parse(name, *xml) : Tree(nullptr, xmlFreeDoc);
  };
  const Tree body = part(main_part(part("_rels/.rels")));
  if (name_of(root_of(body)) != "document") refuse_kind(name, name_of(root_of(body)));
  const Styles styles = styles_in(root_of(part("word/styles.xml")));
  const Tree footnotes = part("word/footnotes.xml");
  const Tree endnotes = part("word/endnotes.xml");

  PageWriter writer;
  try {
    for (const Tree* tree : {&body, &footnotes, &endnotes})
      write_blocks(root_of(*tree), styles, writer);
  } catch (const Error& error) {
    throw Error("{}: {}", name, error.what());
  }
  return {scan::on_one_line(text_of(find(root_of(part("docProps/core.xml")), "title"))),
          std::move(writer).finish()};
}

}  // namespace assay
