#include "script/shell.h"

#include "base/memory.h"
#include "base/text.h"
#include "script/batch/batch.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Each action takes its arguments, and returns 0 or else -1 with errno. */

static int change_folder(char **word) {
    return chdir(*word);
}

static int set_environment(char **word) {
    size_t length = strcspn(*word, "=");
    char *name = memory_printf("%.*s", (int)length, *word);
    int result = setenv(name, (*word)[length] ? *word + length + 1 : "", 1);
    free(name);
    return result;
}

static int make_folders(char **word) {
    char *path = *word;
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, ACCESSPERMS);
        *slash = '/';
    }
    return is_folder(path) ? 0 : mkdir(path, ACCESSPERMS);
}

static int remove_folder(char **word) {
    return rmdir(*word);
}

static int remove_file(char **word) {
    return unlink(*word);
}

static int move(char **word) {
    char *target = is_folder(word[1]) ? memory_printf("%s/%s", word[1], basename(word[0]))
                                      : memory_text(word[1]);
    int result = rename(word[0], target);
    free(target);
    return result;
}

typedef struct {
    const char *name;
    int (*act)(char **word);
    int arguments;    /* exactly; 0 for one action on each of several */
    const char *flag; /* that may come first, and silences warnings */
    bool on_every_rank;
} Action;

static const Action actions[] = {{"cd", change_folder, 1, .on_every_rank = true},
                                 {"putenv", set_environment, .on_every_rank = true},
                                 {"mkdir", make_folders, .flag = "-p"},
                                 {"rm", remove_file, .flag = "-f"},
                                 {"rmdir", remove_folder, .arguments = 0},
                                 {"mv", move, .arguments = 2}};

static bool perform(const Action *action, Words *words, Log *log, bool may_touch_files) {
    bool quiet = action->flag && words_accept(words, action->flag);
    int count = words_left(words), stride = action->arguments ? action->arguments : 1;
    if (count == 0 || (action->arguments && count != action->arguments))
        return FAIL("shell %s takes %s", action->name,
                    stride == 2         ? "two names"
                    : action->arguments ? "one name"
                                        : "one name or more");
    for (; words_left(words) > 0; words->next += stride)
        if ((action->on_every_rank || may_touch_files) &&
            action->act(words->word + words->next) != 0 && !quiet)
            log_warn(log, "shell %s %s failed: %s", action->name, words_peek(words),
                     strerror(errno));
    return true;
}

/* The words are the script's own shell code, so they are joined as they stand. Returns whether a
 * signal cut the command short. */
static bool hand_to_shell(Words *words, Log *log) {
    Text line = {0};
    for (int k = words->next; k < words->count; k++) {
        text_append_all(&line, k > words->next ? " " : "");
        text_append_all(&line, words->word[k]);
    }
    fflush(NULL);
    int status = system(line.chars); // NOLINT(cert-env33-c): that is what the command is for
    if (status != 0)
        log_warn(log, "shell command '%s' ended with status %d", line.chars,
                 WIFEXITED(status) ? WEXITSTATUS(status) : status);
    free(line.chars);
    bool is_cut_short = status != -1 && WIFSIGNALED(status);
    if (is_cut_short && WTERMSIG(status) == SIGINT)
        raise(SIGINT); /* which system() has kept from this process */
    return is_cut_short;
}

static bool dispatch(Words *words, Log *log, bool may_touch_files, bool *is_cut_short) {
    for (int k = 0; k < COUNT_OF(actions); k++)
        if (words_accept(words, actions[k].name))
            return perform(&actions[k], words, log, may_touch_files);
    *is_cut_short = may_touch_files && hand_to_shell(words, log);
    words->next = words->count;
    return true;
}

bool shell_run(Script *script, Words *words) {
    const Comm *comm = script->simulation.comm;
    if (words_left(words) == 0)
        return FAIL("missing the shell command");
    bool is_cut_short = false;
    /* A script that is only being timed leaves all files alone. */
    TRY(dispatch(words, script->simulation.log, comm->rank == 0 && !script->holds_run,
                 &is_cut_short));
    comm_barrier(comm);
    comm_broadcast(comm, &is_cut_short, sizeof is_cut_short);
    return !is_cut_short || batch_after_cut_command(script);
}
