#include "core/crontab/lines.hpp"
#include "core/text/words.hpp"
#include "scan/formats/parsers.hpp"

namespace cronx::scan {
namespace {

class OutlineReader {
public:
  OutlineReader(std::string_view text, Documents& documents) : text_(text), documents_(documents) {}

  void read_all() {
    for (Lines lines{text_}; const auto line = lines.next();) {
      std::string_view content = trim(line->text);
      if (is_in_comment_ || is_comment_start(content)) {
        is_in_comment_ = !content.contains("*/");
      } else if (line->text.starts_with("---")) {
        open_.clear();
      } else if (!content.empty() && !content.starts_with('#')) {
        read_line(span_of(content, line->text).offset, content);
      }
    }
  }

private:
  struct Level {
    /// The column of its key or dash. Only what is further in belongs to it.
    std::ptrdiff_t column;
    Node* node;
  };

  static bool is_comment_start(std::string_view content) {
    return content.starts_with("{{/*") || content.starts_with("{{- /*");
  }

  void read_line(std::size_t indent, std::string_view content) {
    if (content.starts_with("- ")) {
      // A list may have its dashes level with its key, so they count as one column further in.
      Node& item =
          add_child(static_cast<std::ptrdiff_t>(indent) + 1, Node::Kind::list, "", content);
      const std::size_t start = skip_blanks(content, 1);
      content.remove_prefix(start);
      indent += start;
      if (!key_in(content)) read_value(item, content);
    }
    if (const auto key = key_in(content)) {
      Node& node =
          add_child(static_cast<std::ptrdiff_t>(indent), Node::Kind::map, unquote(*key), content);
      read_value(node, trim(content.substr(key->size() + 1)));
    }
  }

  static std::optional<std::string_view> key_in(std::string_view content) {
    const std::string_view word = word_from(content, 0).in(content);
    if (!word.ends_with(':') || word.starts_with('{')) return std::nullopt;
    return word.substr(0, word.size() - 1);
  }

  Node& add_child(std::ptrdiff_t column, Node::Kind parent_kind, std::string_view key,
                  std::string_view content) {
    const std::size_t offset = span_of(content, text_).offset;
    if (open_.empty()) {
      open_.push_back({-1, &documents_.add_node(Node::Kind::map, offset)});
      documents_.roots.push_back(open_.back().node);
    }
    while (open_.back().column >= column) open_.pop_back();
    Documents::check_depth(open_.size(), offset);
    Node& parent = *open_.back().node;
    Node& child = documents_.add_node(Node::Kind::null, offset);
    if (parent.kind == Node::Kind::null) parent.kind = parent_kind;
    parent.children.push_back({std::string{key}, &child});
    open_.push_back({column, &child});
    return child;
  }

  void read_value(Node& node, std::string_view written) const {
    if (written.empty() || written.starts_with('#')) return;
    const bool is_quoted = written.starts_with('"') || written.starts_with('\'');
    const std::size_t after_quotes = is_quoted ? written.find(written.front(), 1) : 0;
    written = trim(written.substr(0, written.find(" #", after_quotes)));
    node.place = span_of(written, text_);
    node.text = unquote(written);
    node.is_bare = !is_quoted;
    // The lines of a block scalar are not read.
    const bool is_block = written.starts_with('|') || written.starts_with('>');
    node.kind = is_block ? Node::Kind::computed : Node::Kind::scalar;
  }

  std::string_view text_;
  Documents& documents_;
  std::vector<Level> open_;
  bool is_in_comment_ = false;
};

}  // namespace

Documents parse_yaml_template(std::string_view text) {
  return Documents::read_by<OutlineReader>(text);
}

}  // namespace cronx::scan
