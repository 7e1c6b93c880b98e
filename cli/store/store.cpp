#include "store/store.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <map>
#include <utility>

#include "core/text/text.hpp"
#include "store/backend.hpp"
#include "store/record.hpp"
#include "store/rules.hpp"

namespace cronx::cli {
namespace {

using std::chrono::sys_seconds;
using Content = Backend::Content;

std::unique_ptr<Backend> open_backend(const std::optional<std::string>& location) {
  if (!location) return open_directory({});
  if (location->empty()) throw StoreError{"--store is empty; give a directory or a redis:// URL"};
  const auto address = redis_address(*location);
  if (!address) return open_directory(*location);
#ifdef CRONX_HAS_REDIS
  return open_redis(*address);
#else
  throw StoreError{
      "this cronx was built without Redis; install hiredis and build it again, or use a directory"};
#endif
}

Record decode_filed(const std::string& key, const std::string& text) {
  Record record = decode_record(text);
  if (key_for(record.name) != key) throw BadRecord{"is damaged: it belongs to another job"};
  return record;
}

}  // namespace

/// A backend seen as decoded records.
class Store::Records {
public:
  using Edit = std::function<void(Record&, StoreTime)>;

  explicit Records(std::unique_ptr<Backend> backend) : backend_(std::move(backend)) {}

  std::string description() const { return printable(backend_->description()); }

  /// Makes `name` one of the jobs that can be edited.
  void adopt(const std::string& name) {
    if (last_seen_.empty()) remove_abandoned();
    last_seen_.try_emplace(name, Record{.name = name});
  }

  void edit(const std::string& name, const Edit& edit) {
    const std::string key = key_for(name);
    Record& last_seen = last_seen_.at(name);
    Record record;
    const auto change = [&](const Content& content, StoreTime now) -> Content {
      record = content ? decode_filed(key, *content) : restored(last_seen);
      const Record before = record;
      edit(record, now);
      if (content && record == before) return content;
      record.written = now;
      std::string text = encode_record(record);
      if (text.size() > max_record_bytes) throw StoreError{"the job's name is too long to record"};
      return text;
    };
    try {
      naming_store([&] { backend_->update(key, change); });
    } catch (const BadRecord& error) {
      throw StoreError{
          fmt::format("store {}: the record of \"{}\" {}\n`cronx status NAME --forget` removes it",
                      description(), printable(name), error.what())};
    }
    last_seen = std::move(record);
  }

  std::vector<std::string> keys() {
    return naming_store([&] { return backend_->keys(); });
  }

  /// `name` is for a record that cannot tell its own.
  std::optional<JobReport> report(const std::string& key, const std::string& name,
                                  sys_seconds now) {
    const Backend::Snapshot snapshot = naming_store([&] { return backend_->read(key); });
    if (!snapshot.content) return std::nullopt;
    try {
      return rules::report(decode_filed(key, *snapshot.content), now, snapshot.now);
    } catch (const BadRecord& error) {
      return JobReport{.name = name, .problem = std::string{"its record "} + error.what()};
    }
  }

  bool remove(const std::string& key) {
    return naming_store([&] {
      if (!backend_->read(key).content) return false;
      backend_->update(key, [](const Content&, StoreTime) { return Content{}; });
      return true;
    });
  }

private:
  template <class Call>
  std::invoke_result_t<Call> naming_store(const Call& call) {
    try {
      return call();
    } catch (const StoreError& error) {
      throw StoreError{fmt::format("store {}: {}", description(), printable(error.what()))};
    }
  }

  /// A record that has vanished, as when Redis restarts with no persistence, is put back as it was
  /// last seen. Runs that were going then may have ended since; those that have not will be
  /// renewed.
  static Record restored(Record record) {
    std::erase_if(record.runs, [](const RunEntry& entry) { return !entry.result; });
    return record;
  }

  void remove_abandoned() {
    for (const std::string& key : keys()) {
      try {
        const auto [content, now] = backend_->read(key);
        if (!content || !rules::is_abandoned(decode_record(*content), now)) continue;
        backend_->update(key, [](const Content& current, StoreTime store_now) {
          return current && rules::is_abandoned(decode_record(*current), store_now) ? Content{}
                                                                                    : current;
        });
      } catch (const BadRecord&) {
        continue;  // It is reported to its own runners and by `status`, and must not stop other
                   // jobs.
      } catch (const StoreError&) {
        return;  // If the fault is not that record's alone, the caller is about to meet it.
      }
    }
  }

  std::unique_ptr<Backend> backend_;
  std::map<std::string, Record> last_seen_;
};

std::optional<std::string> store_location(const Arguments& arguments) {
  if (auto given = arguments.value(store_option)) return given;
  const char* const inherited = std::getenv(store_variable);
  if (inherited == nullptr || *inherited == '\0') return std::nullopt;
  return inherited;
}

std::uint64_t random_id() {
  std::uint64_t id = 0;
  if (getentropy(&id, sizeof id) != 0) throw StoreError{"the system gives no random numbers"};
  return id;
}

Run new_run(std::optional<sys_seconds> scheduled, sys_seconds now) {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), host.size() - 1);
  return {random_id(), scheduled, now, host.data()};
}

Store::Store(const std::optional<std::string>& location) : Store(open_backend(location)) {}
Store::Store(std::unique_ptr<Backend> backend)
    : records_(std::make_unique<Records>(std::move(backend))) {}
Store::~Store() = default;

std::string Store::description() const { return records_->description(); }

std::optional<sys_seconds> Store::register_job(const std::string& name, const JobDefinition& job,
                                               sys_seconds now) {
  records_->adopt(name);
  std::optional<sys_seconds> missed;
  records_->edit(name, [&](Record& record, StoreTime store_now) {
    rules::define(record, job, now, store_now);
    missed = rules::missed_time(record, now, store_now);
  });
  return missed;
}

Claim Store::claim(const std::string& name, const Run& run, ClaimOptions options) {
  Claim outcome = Claim::taken;
  records_->edit(name, [&](Record& record, StoreTime now) {
    outcome = rules::claim(record, run, options, now);
  });
  return outcome;
}

void Store::renew(const std::string& name, const Run& run) {
  records_->edit(name, [&](Record& record, StoreTime now) { rules::renew(record, run, now); });
}

void Store::finish(const std::string& name, const Run& run, RunResult result) {
  records_->edit(name,
                 [&](Record& record, StoreTime now) { rules::finish(record, run, result, now); });
}

void Store::release(const std::string& name, const Run& run) {
  records_->edit(name, [&](Record& record, StoreTime) { rules::release(record, run); });
}

void Store::pass_over(const std::string& name, sys_seconds time, Passed reason) {
  records_->edit(
      name, [&](Record& record, StoreTime now) { rules::pass_over(record, time, reason, now); });
}

std::optional<JobReport> Store::report(const std::string& name, sys_seconds now) {
  return records_->report(key_for(name), name, now);
}

std::vector<JobReport> Store::reports(sys_seconds now) {
  std::vector<JobReport> jobs;
  for (const std::string& key : records_->keys()) {
    if (auto job = records_->report(key, percent_decoded(key).value_or(key), now))
      jobs.push_back(std::move(*job));
  }
  std::ranges::sort(jobs, {}, &JobReport::name);
  return jobs;
}

bool Store::forget(const std::string& name) { return records_->remove(key_for(name)); }

}  // namespace cronx::cli
