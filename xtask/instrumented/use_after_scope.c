// flags: -fsanitize=address
// reports: stack-use-after-scope
#include <string.h>

char *volatile kept;

int main(int count, char **words) {
    char sized[count + 40];
    kept = memset(sized, 1, sizeof sized);
    {
        char inner[24] = "text";
        kept = inner;
    }
    return kept[count];
}
