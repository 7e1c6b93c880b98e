#pragma once

#include <cstdlib>
#include <ctime>
#include <optional>
#include <string>

namespace cronx::test {

/// Sets `TZ` for this process, and for the C library, until it goes out of scope.
class SystemZone {
public:
  explicit SystemZone(const std::string& setting) {
    if (const char* before = std::getenv("TZ")) before_ = before;
    setenv("TZ", setting.c_str(), 1);
    tzset();
  }
  SystemZone(const SystemZone&) = delete;
  SystemZone& operator=(const SystemZone&) = delete;
  ~SystemZone() {
    before_ ? setenv("TZ", before_->c_str(), 1) : unsetenv("TZ");
    tzset();
  }

private:
  std::optional<std::string> before_;
};

}  // namespace cronx::test
