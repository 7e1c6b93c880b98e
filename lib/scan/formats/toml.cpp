// TOML, from toml++. It is slow to compile, so this file is a unit of its own.

#include <algorithm>

#include "core/text/text.hpp"
#include "scan/formats/parsers.hpp"
#include "scan/formats/toml_library.hpp"

namespace cronx::scan {
namespace {

/// toml++ makes a level for each dot of a key, and goes through levels by recursion.
constexpr std::ptrdiff_t most_dots = 5000;

class TomlReader {
public:
  TomlReader(std::string_view text, Documents& documents)
      : text_(text), offsets_(text), documents_(documents) {
    std::size_t characters = 0;
    for (const std::string_view line : split(text, '\n')) {
      line_starts_.push_back(characters);
      characters += character_count(line) + 1;
    }
  }

  void read_all() {
    if (std::ranges::count(text_, '.') > most_dots)
      throw FormatError{"it has over 5,000 dots, which may nest too deep"};
    try {
      documents_.roots.push_back(convert(toml::parse(text_), 0));
    } catch (const toml::parse_error& error) {
      throw FormatError{std::string{error.description()}, offset_of(error.source().begin)};
    }
  }

private:
  std::size_t offset_of(const toml::source_position& position) {
    if (!position || position.line > line_starts_.size()) return 0;
    return offsets_.of_character(line_starts_[position.line - 1] + position.column - 1);
  }

  const Node* convert(const toml::node& source, std::size_t depth) {
    Node& node = documents_.add_node(Node::Kind::scalar, offset_of(source.source().begin));
    Documents::check_depth(depth, node.place.offset);
    node.place.length =
        std::max(offset_of(source.source().end), node.place.offset) - node.place.offset;
    if (const toml::table* const table = source.as_table()) {
      node.kind = Node::Kind::map;
      for (const auto& [key, child] : *table)
        node.children.push_back({std::string{key.str()}, convert(child, depth + 1)});
    } else if (const toml::array* const array = source.as_array()) {
      node.kind = Node::Kind::list;
      for (const toml::node& child : *array)
        node.children.push_back({"", convert(child, depth + 1)});
    } else if (const auto* const flag = source.as_boolean()) {
      node.text = flag->get() ? "true" : "false";
    } else {
      node.text = source.value_or("");
    }
    return &node;
  }

  std::string_view text_;
  ByteOffsets offsets_;
  Documents& documents_;
  /// In characters.
  std::vector<std::size_t> line_starts_;
};

}  // namespace

Documents parse_toml(std::string_view text) { return Documents::read_by<TomlReader>(text); }

}  // namespace cronx::scan
