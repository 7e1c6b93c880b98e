#include <doctest/doctest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <thread>

#include "store/store.hpp"
#include "support/stores.hpp"

using namespace cronx;
using namespace cronx::store;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

std::set<std::string> tree_of(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator{folder}) {
    names.insert(entry.path().lexically_relative(folder));
  }
  return names;
}

/// Runs `body` in a child, which exits with what it returns.
template <class Body>
pid_t in_child(const Body& body) {
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child != 0) return child;
  try {
    _exit(body());
  } catch (...) {
    _exit(99);
  }
}

int status_of(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

TEST_CASE("the directory is made when it is needed, private, and holds all that is written") {
  const test::TempDir home;
  test::StoreClient store{home / "a/b/"};
  CHECK(store.reports(test::current_time()).empty());
  CHECK_FALSE(store.forget("job"));
  CHECK(tree_of(home.path()).empty());

  store.register_job("../..", {"@daily"}, test::current_time());
  CHECK(tree_of(home.path()) == std::set<std::string>{"a", "a/b", "a/b/..%2F...job",
                                                      "a/b/..%2F...job/lock",
                                                      "a/b/..%2F...job/record"});
  for (const std::string& name : tree_of(home.path())) {
    CHECK((fs::status(home / name).permissions() & ~fs::perms::owner_all) == fs::perms::none);
  }
  CHECK(store.forget("../.."));
  CHECK(tree_of(home / "a/b").empty());
}

TEST_CASE("a file is no store") {
  const test::TempDir home;
  test::StoreClient store{home.write("file", "")};
  CHECK_THROWS_WITH_AS(store.register_job("job", {"@daily"}, test::current_time()),
                       doctest::Contains("Not a directory"), StoreError);
  CHECK_THROWS_AS(store.reports(test::current_time()), StoreError);
}

TEST_CASE("a write that runs out of room claims nothing and harms nothing") {
  const test::DirectorySite site;
  test::StoreClient store{site.location()};
  const auto now = test::current_time();
  store.register_job("job", {"* * * * * *"}, now);
  const auto before = test::read_one(*site.backend(), "job");

  const pid_t child = in_child([&] {
    const rlimit room{40, 40};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &room);
    try {
      store.claim("job", test::new_run(now + 1s, now));
    } catch (const StoreError& error) {
      return test::contains(error.what(), "cannot write") ? 0 : 2;
    }
    return 1;
  });
  CHECK(status_of(child) == 0);
  CHECK(test::read_one(*site.backend(), "job") == before);
  CHECK(tree_of(site.location()).size() == 3);
  CHECK(store.claim("job", test::new_run(now + 1s, now)) == Claim::won);
}

TEST_CASE("a writer killed at any moment leaves a whole record, and its litter is cleared") {
  const test::DirectorySite site;
  test::StoreClient store{site.location()};
  const auto now = test::current_time();
  store.register_job("job", {"* * * * * *"}, now);
  std::mt19937 random{3};
  for (int round = 0; round < 40; ++round) {
    const auto before = test::read_one(*site.backend(), "job");
    const pid_t child = in_child([&]() -> int {
      for (;;) store.finish("job", test::new_run(std::nullopt, now), {});
    });
    test::wait_until([&] { return test::read_one(*site.backend(), "job") != before; });
    std::this_thread::sleep_for(std::chrono::microseconds{random() % 3000});
    kill(child, SIGKILL);
    REQUIRE(status_of(child) == 128 + SIGKILL);
    REQUIRE(store.report("job", now).value().problem.empty());
  }
  CHECK(store.claim("job", test::new_run(now + 1s, now)) == Claim::won);
  CHECK(tree_of(site.location()).size() == 3);
}

TEST_CASE("no change is lost even when the lock excludes no one") {
  const test::DirectorySite site;
  const auto add_one = [&](const Backend::Content& content, StoreTime) {
    unlink((site.location() + "/key.job/lock").c_str());
    return content.value_or("") + 'x';
  };
  const auto write = [&] {
    const auto backend = site.backend();
    for (int done = 0; done < 50;) {
      try {
        test::update_one(*backend, "key", add_one);
        ++done;
      } catch (const StoreError&) {
        continue;  // It timed out, and wrote nothing.
      }
    }
  };
  {
    std::array<std::jthread, 3> writers;
    for (std::jthread& writer : writers) writer = std::jthread{write};
  }
  CHECK(test::read_one(*site.backend(), "key").value().size() == 150);
}

TEST_CASE("a writer that has lost deletes no draft of the writer that comes next") {
  const test::DirectorySite site;
  const auto append = [](const Backend::Content& content, StoreTime) {
    return content.value_or("") + 'x';
  };
  test::update_one(*site.backend(), "key", append);
  const fs::path next_draft = site.location() + "/key.job/draft-next";
  const auto overtake = [&] {
    test::update_one(*site.backend(), "key", append);
    std::ofstream{next_draft} << "xxx";
  };

  bool is_overtaken_before_drafting = false;
  SUBCASE("its own draft has been deleted") {}
  SUBCASE("its own draft is out of date") { is_overtaken_before_drafting = true; }
  const auto change_once = [&](const Backend::Content& content, StoreTime) -> Backend::Content {
    if (content != "x") return content;
    if (is_overtaken_before_drafting) overtake();
    return "lost";
  };
  const auto change_nothing = [&](const Backend::Content& content, StoreTime) {
    if (!is_overtaken_before_drafting) overtake();
    return content;
  };
  const std::array<Backend::Change, 2> changes{{{"key", change_once}, {"other", change_nothing}}};
  CHECK(site.backend()->update(changes).front().has_value());
  CHECK(test::read_one(*site.backend(), "key") == "xx");
  CHECK(fs::exists(next_draft));
}
