#pragma once

// How <cronx/scheduler.hpp> takes in its callers' functions. Nothing here is for callers to name.

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

namespace cronx::detail {

template <typename Function, typename Argument>
concept callable_with_or_without = std::invocable<Function&, Argument> || std::invocable<Function&>;

/// `function` as one that takes an `Argument`. The result is empty if `function` is.
template <typename Argument, callable_with_or_without<Argument> Function>
std::move_only_function<void(Argument)> taking(Function function) {
  if constexpr (std::is_assignable_v<Function&, std::nullptr_t>) {
    if (!function) return nullptr;
  }
  if constexpr (std::invocable<Function&, Argument>) {
    return function;
  } else {
    return [plain = std::move(function)](Argument) mutable { static_cast<void>(plain()); };
  }
}

/// A std::function that also takes a function which cannot be copied. Its copies then share that.
template <typename Argument>
class Handler : public std::function<void(Argument)> {
public:
  Handler() = default;
  Handler(std::nullptr_t) {}
  template <std::invocable<Argument> Function>
  Handler(Function handler) : std::function<void(Argument)>(copyable(std::move(handler))) {}

private:
  template <typename Function>
  static std::function<void(Argument)> copyable(Function handler) {
    if constexpr (std::copy_constructible<Function>) {
      return handler;
    } else {
      auto owned = taking<Argument>(std::move(handler));
      if (!owned) return nullptr;
      return [shared = std::make_shared<decltype(owned)>(std::move(owned))](Argument argument) {
        (*shared)(std::move(argument));
      };
    }
  }
};

}  // namespace cronx::detail
