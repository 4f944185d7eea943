// calibrant_shell_files MAN BASH ZSH: writes calibrant-cli's man page and completions from the commands' own
// descriptions. It runs during the build.

#include "base/text.h"
#include "cli/command.h"

#include <algorithm>
#include <fstream>

using namespace calibrant;
using namespace calibrant::cli;

namespace {

std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char c : text) {
        escaped += c == '\\' ? "\\e" : (c == '-' ? "\\-" : std::string(1, c));
    }
    return escaped;
}

std::string manPage() {
    std::string page = ".\\\" -*- coding: utf-8 -*-\n.TH CALIBRANT\\-CLI 1\n.SH NAME\ncalibrant\\-cli \\- " +
                       roff(kProgramSummary) +
                       "\n.SH SYNOPSIS\n.B calibrant\\-cli\n.I COMMAND\n.RI [ OPTION ...]\n.SH COMMANDS\n";
    for (const Command& command : allCommands()) {
        page +=
            ".SS " + command.name + '\n' + roff(command.summary) + ".\n.PP\n.EX\n" + roff(command.examples) + "\n.EE\n";
        for (const Option& option : command.options) {
            page += ".TP\n\\fB" + roff(option.spellings()) + "\\fR \\fI" + roff(option.value) + "\\fR\n" +
                    roff(option.help) + (option.occurs == Occurs::Required ? ". Required.\n" : ".\n");
        }
    }
    return page + ".SH EXIT STATUS\n" + roff(kExitStatuses) +
           "\n.SH SEE ALSO\n.BR calibrant (1),\nand the manual in\n.IR /usr/share/doc/calibrant .\n";
}

std::string commandNames() {
    std::vector<std::string> names;
    std::ranges::transform(allCommands(), std::back_inserter(names), &Command::name);
    return join(names, " ");
}

/// The arms of a shell's `case` on the command, which set `options`.
std::string optionsByCommand() {
    std::string arms;
    for (const Command& command : allCommands()) {
        arms += "    " + command.name + ") options='--help";
        for (const Option& option : command.options) {
            arms += option.name.starts_with('-') ? ' ' + option.name : "";
        }
        arms += "' ;;\n";
    }
    return arms;
}

std::string bashCompletion() {
    return "_calibrant_cli() {\n    local options word=${COMP_WORDS[COMP_CWORD]}\n    case ${COMP_WORDS[1]} in\n" +
           optionsByCommand() + "    esac\n    if ((COMP_CWORD == 1)); then\n        COMPREPLY=($(compgen -W '" +
           commandNames() +
           " --help --version' -- \"$word\"))\n    elif [[ $word == -* ]]; then\n"
           "        COMPREPLY=($(compgen -W \"$options\" -- \"$word\"))\n    fi\n}\n"
           "complete -o default -F _calibrant_cli calibrant-cli\n";
}

std::string zshCompletion() {
    return "#compdef calibrant-cli\nlocal options\ncase $words[2] in\n" + optionsByCommand() +
           "esac\nif ((CURRENT == 2)); then\n    compadd -- " + commandNames() +
           "\nelif [[ $PREFIX == -* ]]; then\n    compadd -- ${=options}\nelse\n    _files\nfi\n";
}

} // namespace

int main(int argc, char** argv) {
    const auto write = [](const char* path, const std::string& text) {
        return (std::ofstream(path) << text << std::flush).good();
    };
    return argc == 4 && write(argv[1], manPage()) && write(argv[2], bashCompletion()) && write(argv[3], zshCompletion())
               ? 0
               : 1;
}
