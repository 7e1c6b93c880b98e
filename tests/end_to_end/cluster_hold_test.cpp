// Holds last 20 s, so all of this file's waiting is done at once.

#include <doctest/doctest.h>

#include <csignal>
#include <deque>

#include "support/running.hpp"
#include "support/shared_store.hpp"

using namespace cronx::test;

namespace {

/// One runner in the middle of a long run, and another that would like to start one.
struct Rivals {
  explicit Rivals(const std::string& kind)
      : store{kind}, holder{store.folder, store.job({"@yearly", "--now"}, hold)} {
    await_file(store.folder, "held");
    rival.emplace(store.folder, store.job({every_second}));
  }

  SharedStore store;
  Running holder;
  std::optional<Running> rival;
};

}  // namespace

TEST_CASE(
    "a run blocks other runners for as long as its runner or its job lives, and not much longer") {
  std::deque<Rivals> living;
  std::deque<Rivals> orphaned;
  std::deque<Rivals> dying;
  for (const std::string& kind : SharedStore::kinds()) living.emplace_back(kind);
  for (const std::string& kind : SharedStore::kinds()) orphaned.emplace_back(kind);
  for (const std::string& kind : SharedStore::kinds()) dying.emplace_back(kind);
  for (const std::deque<Rivals>* const group : {&orphaned, &dying}) {
    for (const Rivals& pair : *group) {
      CHECK(pair.rival.value().await("skip").at("reason") == "overlap");
      wait_until([&] { return contains(pair.store.record("job"), "process%3D"); });
      pair.holder.signal(SIGKILL);
    }
  }
  for (const Rivals& pair : dying) release_hold(pair.store.folder);

  for (const Rivals& pair : dying) {
    pair.rival.value().await("start");
    CHECK(pair.rival.value().events("skip").size() <= 30);  // One a second.
  }
  // These runs are older than the ones whose holds have just ended.
  for (const std::deque<Rivals>* const group : {&living, &orphaned}) {
    for (const Rivals& pair : *group) {
      pair.rival.value().await_more("skip");
      CHECK(pair.rival.value().events("start").empty());
      release_hold(pair.store.folder);
    }
  }
  for (const Rivals& pair : orphaned) pair.rival.value().await("start");
  for (const Rivals& pair : living) pair.rival.value().await("start");
}
