// Google Cloud Scheduler, in Terraform.

#include <fmt/format.h>

#include "core/text/ascii.hpp"
#include "scan/platforms/finders.hpp"

namespace cronx::scan {
namespace {

/// Its rule for the two day fields is Kubernetes', but it also takes 7 for Sunday.
constexpr Platform google_platform{
    .name = "google", .dialect = Dialect::kubernetes, .is_lenient = true};

/// As in `every 5 minutes` or `1st monday of month 09:00`.
bool is_in_words(std::string_view text) {
  return !looks_like_cron(text) && (lowered(text).starts_with("every ") || text.contains(" of "));
}

}  // namespace

void find_google(SourceFile& file) {
  constexpr std::string_view type = "resource google_cloud_scheduler_job ";
  if (!file.has("google_cloud_scheduler_job")) return;
  for (const Cursor& block : file.select({"*"})) {
    if (!block.key().starts_with(type)) continue;
    Mention details{&google_platform,
                    {},
                    std::string{block.key().substr(type.size())},
                    block["time_zone"].value(),
                    block["paused"].is_true()};
    if (const std::string_view text = block["schedule"].text(); is_in_words(text))
      details.untimed = fmt::format("Cloud Scheduler reads the words: {}", text);
    file.add(block["schedule"].value(), std::move(details));
  }
}

}  // namespace cronx::scan
