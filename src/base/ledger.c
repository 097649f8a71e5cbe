#include "base/ledger.h"

#include "base/home.h"
#include "base/memory.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* It changes only while no dump is being written. */
static char *ledger_path;

void ledger_keep(const char *path) {
    free(ledger_path);
    ledger_path = path ? memory_text(path) : NULL;
}

static bool is_standard_output(int descriptor) {
    struct stat own, standard;
    return fstat(descriptor, &own) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
           own.st_dev == standard.st_dev && own.st_ino == standard.st_ino;
}

/* The system is asked, since a script may have changed folders or renamed the file. */
char *ledger_name_of(FILE *stream) {
    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(stream));
    bool has_name = readlink(link, path, sizeof path - 1) > 0 && *path == '/';
    return has_name && !is_standard_output(fileno(stream)) ? home_name_of(path)
                                                           : memory_text("/dev/stdout");
}

void ledger_note(FILE *stream, bool is_opening) {
    struct stat status;
    if (!ledger_path || !(fcntl(fileno(stream), F_GETFL) & O_APPEND) || fflush(stream) != 0 ||
        fstat(fileno(stream), &status) != 0 || !S_ISREG(status.st_mode) ||
        is_standard_output(fileno(stream)))
        return;
    FILE *ledger = fopen(ledger_path, "a");
    if (!ledger)
        return;
    char *name = ledger_name_of(stream);
    fprintf(ledger, "%c%" PRId64 " %s\n", is_opening ? '+' : '-', (int64_t)status.st_size, name);
    fclose(ledger);
    free(name);
}

typedef struct Account {
    char *name;
    int64_t first_length, last_length;
    int open_streams;
    bool is_shared;
    struct Account *next;
} Account;

static void enter(Account **link, bool is_opening, int64_t length, const char *name) {
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    if (!*link) {
        *link = NEW(Account);
        **link = (Account){memory_text(name), length, length, .open_streams = !is_opening};
    }
    Account *account = *link;
    account->is_shared |= account->open_streams == 0 && length != account->last_length;
    account->open_streams += is_opening ? 1 : -1;
    account->last_length = length;
}

static Account *read_accounts(FILE *ledger) {
    Account *accounts = NULL;
    char line[PATH_MAX + 64], *name = NULL;
    while (fgets(line, sizeof line, ledger)) {
        char *end = strchr(line, '\n');
        int64_t length = strtoll(line + 1, &name, 10);
        if (!end || *name != ' ')
            break;
        *end = '\0';
        enter(&accounts, line[0] == '+', length, name + 1);
    }
    return accounts;
}

static void settle(const Account *account, Log *log) {
    char *path = home_path_of(account->name);
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > account->first_length) {
        bool is_shared = account->is_shared ||
                         (account->open_streams == 0 && status.st_size != account->last_length);
        if (is_shared || truncate(path, account->first_length) != 0)
            log_warn(log,
                     "'%s' has been written to in other ways too, so what the job appended after "
                     "its checkpoint stays, and may be repeated",
                     account->name);
    }
    free(path);
}

void ledger_take_back(const char *path, Log *log) {
    FILE *ledger = fopen(path, "r");
    if (!ledger)
        return;
    for (Account *account = read_accounts(ledger), *next = NULL; account; account = next) {
        next = account->next;
        settle(account, log);
        free(account->name);
        free(account);
    }
    fclose(ledger);
    unlink(path);
}
