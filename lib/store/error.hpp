#pragma once

#include "render/failure.hpp"

namespace cronx::store {

/// The message names the cause, is safe to print, and never holds a password.
class StoreError : public Failure {
public:
  using Failure::Failure;
};

}  // namespace cronx::store
