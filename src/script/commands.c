#include "script/commands.h"

#include "base/memory.h"

#include <limits.h>
#include <string.h>

static const CommandTable *const tables[] = {
    &control_commands,  &box_commands,      &create_commands, &property_commands,
    &velocity_commands, &model_commands,    &bonded_commands, &neighbor_commands,
    &hint_commands,     &measure_commands,  &dump_commands,   &edit_commands,
    &run_commands,      &minimize_commands, &data_commands,   &molecule_commands};

static bool find_command(Words *words, Command *command) {
    Command *all = NULL;
    int count = 0, index = 0;
    for (int t = 0; t < COUNT_OF(tables); count += tables[t++]->count) {
        all = memory_resize(all, (size_t)count + (size_t)tables[t]->count, sizeof *all);
        for (int c = 0; c < tables[t]->count; c++)
            all[count + c] = tables[t]->commands[c];
    }
    bool found = words_row(words, "command", all, count, sizeof *all, &index);
    if (found)
        *command = all[index];
    free(all);
    return found;
}

static bool check_order(const Command *command, bool has_box) {
    if (command->when == BEFORE_BOX && has_box)
        return FAIL("%s must come before create_box or read_data", command->name);
    if (command->when == AFTER_BOX && !has_box)
        return FAIL("%s needs a box; put it after create_box or read_data", command->name);
    return true;
}

/* Whether the message is about a word too few or too many. */
static bool is_usage_error(void) {
    static const char missing[] = "missing ", unexpected[] = "unexpected word ";
    return strncmp(error_message(), missing, strlen(missing)) == 0 ||
           strncmp(error_message(), unexpected, strlen(unexpected)) == 0;
}

bool commands_run(Script *script, Words *words) {
    Command command = {0};
    TRY(find_command(words, &command));
    TRY(check_order(&command, script->simulation.system.has_box));
    if (command.run(script, words) && words_end(words))
        return true;
    if (!script->error_located && is_usage_error())
        error_set("%s; usage: %s %s", error_message(), command.name, command.usage);
    return false;
}

bool commands_skip_count(Words *words, void *unused) {
    (void)unused;
    int count = 0;
    return words_int(words, "the number to reserve", 0, INT_MAX, &count);
}

void commands_strip_suffix(Words *words) {
    static const char *const suffixes[] = {"/kk",  "/kk/device", "/kk/host", "/gpu",
                                           "/omp", "/opt",       "/intel"};
    if (words_left(words) == 0)
        return;
    char *style = words->word[words->next];
    size_t length = strlen(style);
    for (int i = 0; i < COUNT_OF(suffixes); i++) {
        size_t suffix_length = strlen(suffixes[i]);
        if (length > suffix_length && strcmp(style + length - suffix_length, suffixes[i]) == 0) {
            style[length - suffix_length] = '\0';
            return;
        }
    }
}
