#include "runner/env_file.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>

#include "support/process.hpp"

using namespace cronx::runner;
using namespace cronx::test;

namespace {

std::string value_in(std::string_view text) { return parse_env_file(text).value().at("A"); }
std::string error_in(std::string_view text) { return parse_env_file(text).error_or("none"); }

}  // namespace

TEST_CASE("values are read as dotenv files mean them") {
  CHECK(value_in("A=plain") == "plain");
  CHECK(value_in("A=") == "");
  CHECK(value_in("  export\tA = two words  # why\n") == "two words");
  CHECK(value_in("A= # nothing") == "");
  CHECK(value_in("A=a#b=c'd") == "a#b=c'd");
  CHECK(value_in("A=#fff") == "#fff");
  CHECK(value_in("A=$HOME/${B}`c`\\n") == "$HOME/${B}`c`\\n");
  CHECK(value_in(R"(A=' a # \n "b" \' # why)") == R"( a # \n "b" \)");
  CHECK(value_in(R"(A="a\n\t\"b\" \\ \$ C:\dir")") == "a\n\t\"b\" \\ $ C:\\dir");
  CHECK(value_in("A=\"first\n\n# second\nB=third\"\n") == "first\n\n# second\nB=third");
  CHECK(value_in("A=old\nA=new") == "new");
  CHECK(parse_env_file("# only this\n\nexport=1\nspring.main-x=2").value() ==
        Variables{{"export", "1"}, {"spring.main-x", "2"}});
}

TEST_CASE("a file from another system gives the same values") {
  const Variables clean{{"A", "one"}, {"B", "two\nlines"}};
  CHECK(parse_env_file("\xEF\xBB\xBF"
                       "A=one\r\nB=\"two\r\nlines\"\r\n")
            .value() == clean);
  CHECK(parse_env_file("A=one\rB='two\rlines'").value() == clean);
  CHECK(parse_env_file("A\u00A0=\u00A0one\u00A0\nB='two\nlines'\n\n\n").value() == clean);
}

TEST_CASE("an error names the line, and quotes none of it") {
  CHECK(error_in("A=1\nsesame\n") == "line 2 is not NAME=value");
  CHECK(error_in("open sesame=1") == "line 1 is not NAME=value");
  CHECK(error_in("=sesame") == "line 1 is not NAME=value");
  CHECK(error_in("A='sesame\nB=2\n") == "line 1 has a quote that is not closed");
  CHECK(error_in("A='ses'ame") == "line 1 has text after its closing quote");
  CHECK(error_in("A=\u201Csesame\u201D") == "line 1 has a curly quote; use straight ones");
  CHECK(contains(error_in(std::string_view{"\xFF\xFE"
                                           "A\0=\0",
                                           6}),
                 "UTF-16"));
}

TEST_CASE("a pipe, a folder or a huge file is refused at once") {
  const TempDir folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  CHECK(read_env_file(folder / "pipe").error_or("").ends_with("pipe: it is not a regular file"));
  CHECK(read_env_file(folder.path()).error_or("").ends_with("it is not a regular file"));
  std::filesystem::resize_file(folder.write("huge", ""), 1ULL << 32);
  CHECK(read_env_file(folder / "huge").error_or("").ends_with("it is over 1 MiB"));
}
