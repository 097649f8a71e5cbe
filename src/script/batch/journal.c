#include "script/batch/journal.h"

#include "base/home.h"
#include "base/memory.h"
#include "script/activity.h"
#include "script/commands.h"

#include <string.h>
#include <unistd.h>

enum { MOST_WARNINGS = 5 };

void journal_release(Journal *journal) {
    free(journal->entries.chars);
    free(journal->lasting.chars);
    free(journal->potential_folder);
    free(journal->folder);
}

typedef struct {
    Words words;
    char *folder; /* NULL if the setting is that of the entry before */
    Box box;
    bool has_box;
} Entry;

static void carry_entry(Entry *entry, Carrier *carrier) {
    carry_words(carrier, &entry->words);
    carry_text(carrier, &entry->folder);
    if (!entry->folder)
        return;
    CARRY(carrier, entry->box);
    CARRY(carrier, entry->has_box);
}

static void replace(char **text, char *replacement) {
    free(*text);
    *text = replacement;
}

static void add(Journal *journal, System *system, Words words) {
    Entry entry = {words, home_name_of("."), *system_box(system, HOST), system->has_box};
    bool is_as_before =
        journal->folder && strcmp(entry.folder, journal->folder) == 0 &&
        entry.has_box == journal->has_box &&
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): at worst, an entry more
        memcmp(&entry.box, &journal->box, sizeof(Box)) == 0;
    replace(&journal->folder, entry.folder);
    journal->box = entry.box;
    journal->has_box = entry.has_box;
    if (is_as_before)
        entry.folder = NULL;
    carry_entry(&entry, &(Carrier){.bytes = &journal->entries});
}

static void forget_simulation(Journal *journal) {
    journal->entries.length = 0;
    if (journal->lasting.length > 0)
        text_append(&journal->entries, journal->lasting.chars, journal->lasting.length);
    replace(&journal->folder, NULL);
}

static void add_lasting(Journal *journal, Words words) {
    carry_entry(&(Entry){.words = words}, &(Carrier){.bytes = &journal->lasting});
    carry_entry(&(Entry){.words = words}, &(Carrier){.bytes = &journal->entries});
}

Journaling journal_note(Journal *journal, Script *script, Words words) {
    Command command;
    Words arguments = words;
    if (!commands_read(&arguments, &command)) /* it will fail by itself */
        return NOT_JOURNALED;
    if (command.journaling == JOURNALED)
        add(journal, &script->simulation.system, words);
    else if (command.journaling == FOLDER_JOURNALED)
        replace(&journal->potential_folder, home_name_of("."));
    else if (command.journaling == EMPTIES_JOURNAL)
        forget_simulation(journal);
    else if (command.journaling == CHANGES_SURROUNDINGS && words_accept(&arguments, "putenv"))
        add_lasting(journal, words);
    return command.journaling;
}

static bool repeat(Journal *journal, Script *script, Entry *entry) {
    System *system = &script->simulation.system;
    if (entry->folder) {
        *system_modify_box(system, HOST) = entry->box;
        system->has_box = entry->has_box;
        home_enter(entry->folder);
    }
    journal_note(journal, script, entry->words);
    return commands_run(script, &entry->words);
}

bool journal_repeat(Journal *journal, Script *script, Text *entries, Log *log) {
    Carrier carrier = {.comm = script->simulation.comm, .bytes = entries, .loads = true};
    snprintf(carrier.owner, sizeof carrier.owner, "the script's definitions");
    int failures = 0;
    while (!carrier_is_used_up(&carrier)) {
        Entry entry = {0};
        carry_entry(&entry, &carrier);
        Words *words = &entry.words;
        if (!carrier.is_lost && !repeat(journal, script, &entry) && ++failures <= MOST_WARNINGS)
            log_warn(log,
                     "'%s %s' cannot be repeated, which matters only if it is still in use: %s",
                     words->word[0], words->count > 1 ? words->word[1] : "", error_message());
        words_free(words);
        free(entry.folder);
    }
    script->simulation.system.has_box = true;
    return carrier_check(&carrier);
}
