// service CONTRACT TRUST SCOPE: decides each score on standard input.

#include <calibrant/serving.h>

#include <fstream>
#include <iostream>

static std::string contentsOf(const char* path) {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
}

int main(int argc, char** argv) {
    using namespace calibrant::serving;
    if (argc != 4) {
        std::cerr << "Usage: service CONTRACT TRUST SCOPE\n";
        return 2;
    }
    try {
        const Policy policy = Policy::verify(contentsOf(argv[1]), contentsOf(argv[2]), contentsOf(argv[3]));
        for (double score = 0; std::cin >> score;) {
            const Decision decision = policy.decide(score);
            std::cout << decision.action << ' ' << decision.reason << '\n';
        }
    } catch (const std::runtime_error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
