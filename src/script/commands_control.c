/* Commands that define variables and print. */
#include "script/commands.h"

#include "base/memory.h"
#include "script/destination.h"
#include "script/log_file.h"
#include "script/syntax.h"
#include "script/variables.h"

typedef struct {
    Destination destination;
    bool screen, universe;
} PrintOptions;

static const Field print_keywords[] = {
    DESTINATION_FIELDS(PrintOptions, destination),
    {"screen", FIELD_FLAG, AT(PrintOptions, screen)},
    {"universe", FIELD_FLAG, AT(PrintOptions, universe)}, /* there is one partition */
};

static bool print_to_file(const Comm *comm, Destination destination, const char *text) {
    Log log = {0};
    TRY(log_file_open(&log.file, comm, "print file", destination.path, destination.append));
    log_printf(&log, "%s\n", text);
    return log_file_close(&log.file, comm, "print file") || FAIL_AT("%s", destination.path);
}

static bool print(Script *script, Words *words) {
    const char *written = NULL;
    char *text = NULL;
    PrintOptions options = {.screen = true};
    TRY(words_text(words, "text", &written));
    if (!fields_read_keywords(words, "print keyword", print_keywords, COUNT_OF(print_keywords),
                              &options))
        return FAIL("%s; text with spaces needs quotes", error_message());
    TRY(syntax_substitute(script, written, &text));
    if (options.screen)
        log_printf(script->simulation.log, "%s\n", text);
    bool ok = !options.destination.path ||
              print_to_file(script->simulation.comm, options.destination, text);
    free(text);
    return ok;
}

static bool change_log(Script *script, Words *words) {
    const char *path = NULL;
    TRY(words_text(words, "file name", &path));
    bool append = words_accept(words, "append");
    TRY(words_end(words));
    return log_file_open(&script->simulation.log->file, script->simulation.comm, "log file", path,
                         append);
}

static bool echo(Script *script, Words *words) {
    int style = 0;
    TRY(words_choice(words, "echo style", echo_names, &style));
    script->echo = (Echo)style;
    return true;
}

static const Command commands[] = {
    {"variable", variables_define, ANY_TIME, NOT_JOURNALED,
     "NAME index|world|universe VALUE...\nNAME loop [FIRST] LAST [pad]\nNAME uloop COUNT "
     "[pad]\nNAME string TEXT\nNAME getenv ENVIRONMENT_NAME\nNAME file|atomfile FILE\nNAME format "
     "VARIABLE FORMAT\nNAME equal|vector|atom FORMULA\nNAME internal NUMBER\nNAME timer\nNAME "
     "delete",
     "Defines or deletes a variable."},
    {"print", print, ANY_TIME, NOT_JOURNALED, "TEXT [file FILE] [append FILE] [screen yes|no]",
     "Prints a line, with its variables replaced."},
    {"log", change_log, ANY_TIME, NOT_JOURNALED, "FILE|none [append]",
     "Closes the log file and opens another."},
    {"echo", echo, ANY_TIME, NOT_JOURNALED, "none|screen|log|both",
     "Chooses where commands are repeated as they are read."},
};
const CommandTable control_commands = {commands, COUNT_OF(commands)};
