#include "script/commands.h"

#include "base/memory.h"
#include "script/rehearsal.h"

#include <limits.h>
#include <string.h>

enum { MOST_COMMANDS = 200 };

const CommandTable *const command_tables[] = {
    &control_commands,  &flow_commands,    &box_commands,      &create_commands, &molecule_commands,
    &property_commands, &edit_commands,    &velocity_commands, &model_commands,  &bonded_commands,
    &neighbor_commands, &balance_commands, &measure_commands,  &dump_commands,   &data_commands,
    &restart_commands,  &run_commands,     &minimize_commands, &hint_commands,   NULL};

bool commands_read(Words *words, Command *command) {
    Command all[MOST_COMMANDS];
    int count = 0, index = 0;
    for (const CommandTable *const *table = command_tables; *table; table++)
        for (int c = 0; c < (*table)->count; c++)
            all[count++] = (*table)->commands[c];
    TRY(words_row(words, "command", all, count, sizeof *all, &index));
    *command = all[index];
    return true;
}

static bool check_order(const Command *command, bool has_box) {
    if (command->when == BEFORE_BOX && has_box)
        return FAIL("%s must come before create_box or read_data", command->name);
    if (command->when == AFTER_BOX && !has_box)
        return FAIL("%s needs a box; put it after create_box or read_data", command->name);
    return true;
}

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool commands_add_usage(const char *name, const char *usage) {
    static const char lead[] = "; usage: ";
    const char *message = error_message(), *style = strstr(message, name);
    if (style && begins_with(style + strlen(name), ": "))
        message = style + strlen(name) + strlen(": ");
    if (strstr(message, lead) ||
        !(begins_with(message, "missing ") || begins_with(message, "unexpected word ")))
        return false;
    int length = (int)strcspn(usage, "\n");
    return FAIL("%s%s%s %.*s%s", error_message(), lead, name, length, usage,
                usage[length] ? " ('duomd help' has the rest)" : "");
}

bool commands_run(Script *script, Words *words) {
    return script->rehearsal ? rehearsal_take(script->rehearsal, *words)
                             : commands_perform(script, words);
}

/* After any other command, a run with `pre no` computes its first forces anew. */
static bool leaves_dynamics_alone(const char *name) {
    static const char *const names[] = {
        "run",        "variable",      "print",  "log",         "echo",   "include",
        "if",         "jump",          "label",  "next",        "shell",  "timer",
        "thermo",     "thermo_style",  "dump",   "dump_modify", "undump", "write_dump",
        "write_data", "write_restart", "restart"};
    for (int k = 0; k < COUNT_OF(names); k++)
        if (strcmp(name, names[k]) == 0)
            return true;
    return false;
}

bool commands_perform(Script *script, Words *words) {
    Command command = {0};
    TRY(commands_read(words, &command));
    TRY(check_order(&command, script->simulation.system.has_box));
    script->simulation.is_as_run_ended &= leaves_dynamics_alone(command.name);
    if (command.run(script, words) && words_end(words))
        return true;
    return !script->error_located && commands_add_usage(command.name, command.usage);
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
