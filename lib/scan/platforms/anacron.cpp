#include <fmt/format.h>

#include "core/crontab/anacron.hpp"
#include "core/crontab/lines.hpp"
#include "core/text/text.hpp"
#include "core/text/words.hpp"
#include "scan/platforms/finders.hpp"

namespace cronx::scan {
namespace {

constexpr Platform anacron_platform{.name = "anacron", .is_in_utc = false};

}  // namespace

void find_anacron(SourceFile& file) {
  bool is_continued = false;
  for (Lines lines{file.text()}; const auto line = lines.next();) {
    const std::string_view content = trim(line->text);
    const Span period = word_from(content, 0);
    const Span delay = word_from(content, period.end());
    const Span name = word_from(content, delay.end());
    const bool is_variable = period.in(content).contains('=') || delay.in(content).starts_with('=');
    if (std::exchange(is_continued, content.ends_with('\\')) || content.empty() ||
        content.starts_with('#') || is_variable)
      continue;

    Mention mention{&anacron_platform,
                    {std::string{period.in(content)}, span_of(period.in(content), file.text())},
                    std::string{name.in(content)}};
    mention.command = trim(content.substr(name.end()));
    const AnacronLine job{period.in(content), delay.in(content), name.in(content)};
    if (has_valid_times(job) && !mention.command.empty()) {
      mention.untimed = fmt::format("Runs {}", describe_times(job));
    } else {
      mention.written.is_literal = !is_placeholder(content);
      mention.objection =
          Objection{.message =
                        "an anacron job is a period in days or an @ word, a delay in "
                        "minutes, a name and a command"};
    }
    file.add(std::move(mention));
  }
}

}  // namespace cronx::scan
