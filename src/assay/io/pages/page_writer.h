#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

// What a web page, a PDF or a Word file says, as Markdown.
struct Converted {
  std::string title;  // from its properties; may be empty
  std::string text;
};

struct TableCell {
  std::string text;
  std::size_t columns = 1;
  std::size_t rows = 1;
  bool is_header = false;
};

using Table = std::vector<std::vector<TableCell>>;

// A number with its signs and a short unit, such as "$1,200", "(4.5%)" or "3 kg".
bool is_figure(std::string_view text);

// Writes blocks as Markdown. Their words stay words, and a block without any is left out.
class PageWriter {
 public:
  void heading(int level, std::string_view text);
  // A line end in `text` is kept.
  void paragraph(std::string_view text);
  // `number` is 0 for a bullet.
  void item(std::size_t depth, std::size_t number, std::string_view text);
  void code(std::string_view text);
  // Merged cells are repeated, and stacked headers joined, so that each row can stand alone.
  void table(const Table& table);

  // A form feed counts the page. With `in_sentence`, the next paragraph goes on from the last.
  void page_break(bool in_sentence);

  std::string finish() &&;

 private:
  void start_block(bool is_item = false);

  std::string text_;
  std::size_t open_items_ = 0;  // the depth of the last block, if that was an item
  bool in_sentence_ = false;
};

}  // namespace assay
