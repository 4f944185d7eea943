// service CONTRACT TRUST SCOPE: decides each score on standard input.

#include <calibrant/serving.h>

#include <charconv>
#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>

static std::string contentsOf(const char* path) {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
}

// What is not a number is passed on as NaN, so that it is held and the answers stay in step with the input.
static double scoreIn(std::string_view word) {
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    double score = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), score);
    return error == std::errc() && end == word.data() + word.size() ? score : NAN;
}

int main(int argc, char** argv) {
    using namespace calibrant::serving;
    if (argc != 4) {
        std::cerr << "Usage: service CONTRACT TRUST SCOPE\n";
        return 2;
    }
    try {
        const Policy policy = Policy::verify(contentsOf(argv[1]), contentsOf(argv[2]), contentsOf(argv[3]));
        for (std::string line; std::getline(std::cin, line);) {
            // A blank line is a case whose score is missing.
            std::istringstream words(line);
            std::string word;
            for (bool isFirst = true; words >> word || isFirst; isFirst = false) {
                const Decision decision = policy.decide(scoreIn(word));
                std::cout << decision.action << ' ' << decision.reason << '\n';
            }
        }
    } catch (const std::runtime_error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
