#include "support/registry.h"

#include <filesystem>
#include <iostream>
#include <map>

namespace {

auto& testsByFile() {
    static std::map<std::string, int (*)(int, char**)> tests;
    return tests;
}

} // namespace

bool calibrant::test::registerTest(const char* file, int (*run)(int argc, char** argv)) {
    return testsByFile().emplace(std::filesystem::path(file).stem(), run).second;
}

int main(int argc, char** argv) {
    const auto test = testsByFile().find(argc > 1 ? argv[1] : "");
    if (test == testsByFile().end()) {
        std::cerr << "Name one of these, and then any options of Qt Test:\n";
        for (const auto& each : testsByFile()) {
            std::cerr << "  " << each.first << '\n';
        }
        return 2;
    }
    argv[1] = argv[0];
    return test->second(argc - 1, argv + 1);
}
