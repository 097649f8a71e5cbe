#include "cli/help.h"

#include "base/memory.h"
#include "script/commands.h"
#include "script/styles.h"

#include <string.h>

enum { LINE_WIDTH = 100, FORM_INDENT = 4, RUN_ON_INDENT = 8 };

/* A command or a style. Its forms begin with `lead`. */
typedef struct {
    const char *lead, *name, *usage, *summary;
} Entry;

typedef void Printer(Log *log, Entry entry);

static Entry command_entry(const Command *command) {
    return (Entry){"", command->name, command->usage, command->summary};
}

static Entry fix_entry(const FixStyle *style) {
    return (Entry){"fix ID GROUP ", style->name, style->usage, style->summary};
}

static Entry compute_entry(const ComputeStyle *style) {
    return (Entry){"compute ID GROUP ", style->name, style->usage, style->summary};
}

static void print_commands(Log *log, Printer *print) {
    for (const CommandTable *const *table = command_tables; *table; table++)
        for (int c = 0; c < (*table)->count; c++)
            print(log, command_entry(&(*table)->commands[c]));
}

static void print_fixes(Log *log, Printer *print) {
    for (const FixStyle *const *family = fix_families; *family; family++)
        for (const FixStyle *style = *family; style->name; style++)
            print(log, fix_entry(style));
}

static void print_computes(Log *log, Printer *print) {
    for (const ComputeStyle *const *family = compute_families; *family; family++)
        for (const ComputeStyle *style = *family; style->name; style++)
            print(log, compute_entry(style));
}

/* NULL after the last, and for a command that chooses no potential. */
static const char *potential_of(const char *command, int number) {
    static const char *const bonded[] = {"bond_style", "angle_style", "dihedral_style",
                                         "improper_style"};
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (strcmp(command, bonded[kind]) == 0)
            return bonded_style_listed((TermKind)kind, number);
    return strcmp(command, "pair_style") == 0 ? pair_style_listed(number) : NULL;
}

static void print_potentials(Log *log, const char *command) {
    for (int k = 0; potential_of(command, k); k++)
        log_printf(log, "%s%s%s", k == 0 ? "\nStyles: " : "", potential_of(command, k),
                   potential_of(command, k + 1) ? ", " : ".\n");
}

/* Sentences after the first explain the usage, and mean nothing without it. */
static void print_summary(Log *log, Entry entry) {
    const char *stop = strstr(entry.summary, ". ");
    int length = stop ? (int)(stop + 1 - entry.summary) : (int)strlen(entry.summary);
    log_printf(log, "  %-16s %.*s\n", entry.name, length, entry.summary);
}

/* Breaks a long line before an optional part, or else at a space. Frees `text`. */
static void print_wrapped(Log *log, int indent, char *text) {
    const char *rest = text;
    for (; (int)strlen(rest) > LINE_WIDTH - indent; indent = indent ? RUN_ON_INDENT : 0) {
        const char *space = NULL, *bracket = NULL;
        for (const char *at = rest + 1; at <= rest + LINE_WIDTH - indent; at++) {
            space = *at == ' ' ? at : space;
            bracket = *at == ' ' && at[1] == '[' ? at : bracket;
        }
        const char *end = bracket ? bracket : space;
        if (!end)
            break;
        log_printf(log, "%*s%.*s\n", indent, "", (int)(end - rest), rest);
        rest = end + 1;
    }
    log_printf(log, "%*s%s\n", indent, "", rest);
    free(text);
}

/* A line of the usage that begins with a space goes on with the form before it. */
static void print_in_full(Log *log, Entry entry) {
    print_wrapped(log, 0, memory_text(entry.summary));
    log_printf(log, "\n");
    for (const char *form = entry.usage; form;) {
        int length = (int)strcspn(form, "\n"), spaces = (int)strspn(form, " ");
        if (spaces > 0)
            print_wrapped(log, RUN_ON_INDENT,
                          memory_printf("%.*s", length - spaces, form + spaces));
        else
            print_wrapped(log, FORM_INDENT,
                          memory_printf("%s%s%s%.*s", entry.lead, entry.name, length ? " " : "",
                                        length, form));
        form = form[length] ? form + length + 1 : NULL;
    }
    print_potentials(log, entry.name);
}

static void print_section(Log *log, Entry entry) {
    log_printf(log, "\n**%s** ", entry.name);
    print_in_full(log, entry);
}

static void print_markdown(Log *log) {
    log_printf(log, "# Command reference\n\n"
                    "`make reference` writes this page from the tables that the interpreter reads, "
                    "and `duomd help COMMAND`\n"
                    "prints a part of it. Each entry means what the LAMMPS manual says. Capitals "
                    "stand for values,\n"
                    "`[...]` is optional, `a|b` is a choice, and `...` repeats.\n\n## Commands\n");
    print_commands(log, print_section);
    log_printf(log, "\n## Fixes\n");
    print_fixes(log, print_section);
    log_printf(log, "\n## Computes\n");
    print_computes(log, print_section);
}

static bool print_style(Log *log, Words *words, bool is_fix) {
    FixStyle fix;
    ComputeStyle compute;
    TRY(is_fix ? styles_read_fix(words, &fix) : styles_read_compute(words, &compute));
    print_in_full(log, is_fix ? fix_entry(&fix) : compute_entry(&compute));
    return true;
}

/* Takes the next word for the name of a fix or a compute. Returns whether it is one. */
static bool print_bare_style(Log *log, Words *words) {
    Words as_fix = *words, as_compute = *words;
    bool is_fix = print_style(log, &as_fix, true);
    bool is_compute = !is_fix && print_style(log, &as_compute, false);
    words->next += is_fix || is_compute;
    return is_fix || is_compute;
}

static bool print_command(Log *log, Words *words) {
    Command command;
    Words as_command = *words;
    if (!commands_read(&as_command, &command) && print_bare_style(log, words))
        return true;
    TRY(commands_read(words, &command));
    bool is_fix = strcmp(command.name, "fix") == 0;
    bool has_styles = is_fix || strcmp(command.name, "compute") == 0;
    if (has_styles && words_left(words) > 0)
        return print_style(log, words, is_fix);
    print_in_full(log, command_entry(&command));
    if (has_styles) {
        log_printf(log, "\nStyles ('duomd help %s STYLE' tells more):\n", command.name);
        (is_fix ? print_fixes : print_computes)(log, print_summary);
    }
    return true;
}

bool help_print(Log *log, Words *words) {
    if (words_accept(words, "--markdown")) {
        print_markdown(log);
    } else if (words_left(words) > 0) {
        TRY(print_command(log, words));
    } else {
        log_printf(
            log,
            "Commands ('duomd help COMMAND' tells more, and 'duomd --help' has the options):\n");
        print_commands(log, print_summary);
    }
    return words_end(words);
}
