// flags: -fsanitize=address,undefined
// reports: total=4950
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>

int main() {
    std::map<std::string, int> numbers;
    for (int number = 0; number < 100; number++) numbers[std::to_string(number)] = number;
    int total = 0;
    for (int number = 0; number < 110; number++) {
        try { total += numbers.at(std::to_string(number)); } catch (const std::out_of_range &) {}
    }
    std::printf("total=%d\n", total);
}
