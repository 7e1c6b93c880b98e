#include "commands/commands.hpp"

#include "options.hpp"

namespace cronx::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands{
      explain_command(),

      next_command(),     prev_command(), check_command(),

      calendar_command(),

      make_command(),

      convert_command(),  diff_command(),

      run_command(),

      status_command(),
  };
  for (Command& command : commands) {
    if (command.groups.empty() || command.groups.back().title != "Output")
      command.groups.push_back({"Output", {}});
    std::vector<Option>& options = command.groups.back().options;
    options.insert(options.end(), {color_option, help_option});
  }
  return commands;
}

}  // namespace cronx::cli
