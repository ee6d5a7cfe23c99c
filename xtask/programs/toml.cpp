// Parses a generated TOML document, and prints it again.
#include "workload.h"
#include <sstream>
#include <toml++/toml.h>

int main() {
    std::istringstream words(make_text(150000));
    std::ostringstream source;
    int tables = 0;
    for (std::string name, text; words >> name >> text; tables++) {
        unsigned number = next_random();
        source << "[section." << name << tables << "]  # a comment\ntitle = \"" << text << "\\t\\u00e9\"\nsize = " << number
               << "\nratio = " << number % 1000 << ".25\nsince = 20" << 10 + number % 80 << "-03-14T01:59:26Z\n"
               << "flags = [true, 0x" << number % 9999 << ", { key = '" << name << "' }]\n";
    }
    for (int round = 0; round < 3; round++) {
        std::ostringstream printed;
        toml::table document = toml::parse(source.str());
        REQUIRE(document["section"].as_table()->size() == size_t(tables));
        printed << document;
        printf("%llx\n", checksum(printed.str().data(), printed.str().size()));
    }
}
