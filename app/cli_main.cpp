#include "base/error.h"
#include "cli/command.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace {

using namespace calibrant;
using namespace calibrant::cli;

void declare(CLI::App& parent, const Command& command) {
    CLI::App* app = parent.add_subcommand(command.name, command.summary);
    app->footer("Examples:\n" + command.examples);
    for (const Option& option : command.options) {
        const std::string names = option.spellings();
        CLI::Option* added = option.value.empty() ? app->add_flag(names)->disable_flag_override()
                                                  : app->add_option(names)->type_name(option.value);
        added->description(option.help)->required(option.occurs == Occurs::Required);
        if (option.occurs == Occurs::Repeated) {
            added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
        }
        if (!option.group.empty()) {
            added->group(option.group);
        }
    }
}

int run(int argc, char** argv) {
    const std::vector<Command> commands = allCommands();
    CLI::App app(kProgramSummary, "calibrant-cli");
    app.set_version_flag("--version", "calibrant-cli " CALIBRANT_VERSION);
    app.require_subcommand(0, 1);
    app.footer(std::string("Run calibrant-cli COMMAND --help for its options and examples.\nExit status: ") +
               kExitStatuses);
    for (const Command& command : commands) {
        declare(app, command);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? kDone : kBadInput;
    }
    for (const Command& command : commands) {
        if (const CLI::App* chosen = app.get_subcommand(command.name); chosen->parsed()) {
            Arguments arguments;
            for (const Option& option : command.options) {
                arguments.set(option.name, chosen->get_option(option.name)->results());
            }
            return command.run(arguments);
        }
    }
    std::cerr << app.help();
    return kBadInput;
}

} // namespace

int main(int argc, char** argv) {
    try {
        const int status = run(argc, argv);
        if (!std::cout.flush()) {
            throw InputError("The output could not be written in full. Check that there is room for it.");
        }
        return status;
    } catch (const Refusal& refusal) {
        std::cerr << refusal.what() << '\n';
        return kRefused;
    } catch (const InputError& error) {
        std::cerr << error.what() << (error.optionHint().empty() ? "" : "\n") << error.optionHint() << '\n';
    } catch (const std::bad_alloc&) {
        std::cerr << "There is not enough memory for this input. Filter it, or group its rows by score.\n";
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    return kBadInput;
}
