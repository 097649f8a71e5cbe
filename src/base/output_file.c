#include "base/output_file.h"

static bool discarding;

FILE *output_file_open(const char *path, bool append) {
    return fopen(discarding ? "/dev/null" : path, append ? "a" : "w");
}

void output_files_discard(bool discard) {
    discarding = discard;
}

bool output_files_discarded(void) {
    return discarding;
}
