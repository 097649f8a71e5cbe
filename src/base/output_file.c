#include "base/output_file.h"

#include "base/ledger.h"

static bool discarding;
static OutputWatcher *present_watcher;
static void *watcher_context;

FILE *output_file_open(const char *path, bool append) {
    output_file_announce(path);
    FILE *stream = fopen(discarding ? "/dev/null" : path, append ? "a" : "w");
    if (stream)
        ledger_note(stream, true);
    return stream;
}

int output_file_close(FILE *stream) {
    ledger_note(stream, false);
    return fclose(stream);
}

void output_files_discard(bool discard) {
    discarding = discard;
}

bool output_files_discarded(void) {
    return discarding;
}

void output_files_watch(OutputWatcher *watcher, void *context) {
    present_watcher = watcher;
    watcher_context = context;
}

bool output_file_announce(const char *name) {
    if (present_watcher)
        present_watcher(watcher_context, name);
    return present_watcher != NULL;
}
