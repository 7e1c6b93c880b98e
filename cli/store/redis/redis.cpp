// The Redis store: one hash, with a field for each job, changed by compare-and-swap.
//
// A change is worked out from the record and the server's clock as they were last seen, and sent
// with both. If either has moved, the reply brings what is needed to work it out again. So an
// uncontested change takes one round trip, and a request that a frozen server gets to long after it
// was given up on does nothing.

#include <map>
#include <utility>

#include "core/text/text.hpp"
#include "store/backend.hpp"
#include "store/record.hpp"
#include "store/redis/connection.hpp"

namespace cronx::cli {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr std::string_view hash_key = "cronx:jobs";

// The arguments are the field, the expected clock, and the expected and new contents, each of them
// empty for none or else `=` and the record. The reply is the clock, then the content unless it was
// as expected.
constexpr std::string_view swap_script = R"(
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local record = redis.call('HGET', KEYS[1], ARGV[1])
local content = record and '=' .. record or ''
local clock = string.format('%.0f', now)
if content ~= ARGV[3] or math.abs(now - ARGV[2]) > 2000 then return {clock, content} end
if ARGV[4] == content then return {clock} end
if ARGV[4] == '' then
  redis.call('HDEL', KEYS[1], ARGV[1])
else
  redis.call('HSET', KEYS[1], ARGV[1], string.sub(ARGV[4], 2))
end
return {clock}
)";

std::string tagged(const Backend::Content& content) {
  return content ? "=" + *content : std::string{};
}

class Redis final : public Backend {
public:
  explicit Redis(RedisAddress address) : address_(std::move(address)) {}

  std::string description() const override { return public_url(address_); }

  void update(const std::string& key, const Change& change) override {
    const auto deadline = steady_clock::now() + store_timeout;
    // Taken out, so that after a failure the next change starts from what the server has.
    auto remembered = last_seen_.extract(key);
    Content content = remembered ? std::move(remembered.mapped()) : read(key).content;
    for (bool fresh = !remembered;; fresh = true) {
      const StoreTime now = server_time();
      const Content changed = change(content, now);
      if ((fresh && changed == content) || try_replace(key, content, changed, now)) break;
      if (fresh && steady_clock::now() > deadline)
        throw StoreError{"other writers keep getting in first"};
    }
    if (content) last_seen_.emplace(key, std::move(content));
  }

  Snapshot read(const std::string& key) override {
    Content content;
    try_replace(key, content, std::nullopt, StoreTime{});
    return {std::move(content), server_time()};
  }

  std::vector<std::string> keys() override { return call({"HKEYS", hash_key}); }

private:
  StoreTime server_time() const {
    return clock_ + std::chrono::floor<milliseconds>(steady_clock::now() - clock_read_at_);
  }

  /// Leaves in `content` what the server now has.
  bool try_replace(const std::string& key, Content& content, const Content& replacement,
                   StoreTime now) {
    const std::vector<std::string> reply = call({"EVAL", swap_script, "1", hash_key, key,
                                                 std::to_string(now.time_since_epoch().count()),
                                                 tagged(content), tagged(replacement)});
    const auto clock = reply.empty() ? std::nullopt : whole_number(reply[0]);
    if (!clock) throw StoreError{"the server does not answer as Redis does"};
    clock_ = StoreTime{milliseconds{*clock}};
    clock_read_at_ = steady_clock::now();
    if (reply.size() == 1) {
      content = replacement;
      return true;
    }
    content = reply[1].empty() ? std::nullopt : Content{reply[1].substr(1)};
    return false;
  }

  /// Every command here is safe to send twice, so a connection that died while idle costs no error.
  std::vector<std::string> call(std::initializer_list<std::string_view> command) {
    for (bool reused = connection_.has_value();; reused = false) {
      try {
        if (!connection_) connection_.emplace(address_);
        return connection_->call(command);
      } catch (const Disconnected&) {
        connection_.reset();
        if (!reused) throw;
      } catch (const StoreError&) {
        connection_.reset();  // After a failover, the name may lead to another server.
        throw;
      }
    }
  }

  RedisAddress address_;
  std::optional<RedisConnection> connection_;
  std::map<std::string, Content> last_seen_;
  StoreTime clock_;
  steady_clock::time_point clock_read_at_;
};

}  // namespace

std::unique_ptr<Backend> open_redis(const RedisAddress& address) {
  RedisConnection::check_support(address);
  return std::make_unique<Redis>(address);
}

}  // namespace cronx::cli
