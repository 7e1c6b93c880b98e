#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "support/redis_server.hpp"

namespace cronx::test {

/// A folder for runners to work in, and a store for them to share.
struct SharedStore {
  static std::vector<std::string> kinds() { return {"directory", "redis"}; }

  explicit SharedStore(const std::string& kind) {
    if (kind == "redis") redis.emplace();
  }

  std::string location() const { return redis ? redis->url() : folder / "store"; }

  /// The arguments of a runner whose job, called `job`, adds its scheduled time to the file `runs`.
  std::vector<std::string> job(std::vector<std::string> arguments,
                               const std::string& then = "") const {
    arguments.insert(arguments.end(), {"--store", location(), "--name", "job", "--", "sh", "-c",
                                       "date -d \"$CRONX_SCHEDULED\" +%s >>runs; " + then});
    return arguments;
  }

  std::vector<long> runs() const {
    std::vector<long> times;
    for (const std::string& line : lines_of(folder.read("runs"))) times.push_back(std::stol(line));
    return times;
  }

  void await_runs(std::size_t more) const {
    const std::size_t wanted = runs().size() + more;
    wait_until([&] { return runs().size() >= wanted; });
  }

  /// These two go round the store's code, and so pin where a record is kept. `name` must be plain.
  std::string record(const std::string& name) const {
    return redis ? redis->ask({"hget", "cronx:jobs", name})
                 : folder.read("store/" + name + ".job/record");
  }
  void plant(const std::string& name, const std::string& text) const {
    if (redis) {
      redis->ask({"hset", "cronx:jobs", name, text});
      return;
    }
    std::filesystem::create_directories(folder / ("store/" + name + ".job"));
    folder.write("store/" + name + ".job/record", text);
  }

  TempDir folder;
  std::optional<RedisServer> redis;
};

}  // namespace cronx::test
