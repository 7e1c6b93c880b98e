#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "support/process.hpp"

namespace cronx::test {

inline void openssl(std::vector<std::string> arguments, const TempDir& folder) {
  arguments.insert(arguments.begin(), "openssl");
  const Result result = Process{arguments, {.directory = folder.path()}}.wait();
  INFO(result.err);
  REQUIRE(result.status == 0);
}

/// A certificate authority. What it issues as NAME is in the files NAME.crt and NAME.key.
class Authority {
public:
  Authority() {
    make_key("ca");
    openssl({"req", "-x509", "-key", "ca.key", "-subj", "/CN=" + files.path().filename().string(),
             "-out", "ca.crt"},
            files);
  }

  /// With 0 `days`, the certificate expires at the end of this second.
  void issue(const std::string& name, const std::string& hosts = "IP:127.0.0.1",
             const std::string& days = "1") const {
    make_key(name);
    openssl({"req", "-new", "-key", name + ".key", "-subj", "/CN=test", "-out", "request"}, files);
    files.write("extensions", "subjectAltName=" + hosts);
    openssl({"x509", "-req", "-in", "request", "-CA", "ca.crt", "-CAkey", "ca.key", "-days", days,
             "-extfile", "extensions", "-out", name + ".crt"},
            files);
  }

  TempDir files;

private:
  void make_key(const std::string& name) const {
    openssl({"genpkey", "-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256", "-out",
             name + ".key"},
            files);
  }
};

}  // namespace cronx::test
