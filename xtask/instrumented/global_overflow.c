// flags: -fsanitize=address
// reports: global-buffer-overflow
int cells[5] = {1};
static const char *const names[] = {"first", "second"};

int main(int count, char **words) { return names[count][count] + cells[count + 4]; }
