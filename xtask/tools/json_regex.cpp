// A small program that makes the compiler instantiate much of two large libraries.
#include <iostream>
#include <nlohmann/json.hpp>
#include <regex>

int main(int, char **words) {
    const std::regex pattern(words[1]);
    const auto document = nlohmann::json::parse(std::cin).flatten();
    for (const auto &[path, value] : document.items())
        if (std::regex_search(path, pattern)) std::cout << value.dump(2) << '\n';
}
