/* Lists of names, and searches among a command's words. */
#include "base/memory.h"
#include "script/rehearsal/state.h"

#include <string.h>

static int place_of(const Names *names, const char *name) {
    int place = 0;
    while (place < names->count && strcmp(names->at[place], name) != 0)
        place++;
    return place;
}

bool names_have(const Names *names, const char *name) {
    return place_of(names, name) < names->count;
}

void names_add(Names *names, const char *name) {
    names->at = memory_resize(names->at, (size_t)names->count + 1, sizeof *names->at);
    names->at[names->count++] = memory_text(name);
}

void names_remove(Names *names, const char *name) {
    int place = place_of(names, name);
    if (place == names->count)
        return;
    free(names->at[place]);
    names->at[place] = names->at[--names->count];
}

void names_release(Names *names) {
    while (names->count > 0)
        free(names->at[--names->count]);
    free(names->at);
    names->at = NULL;
}

bool word_is_among(const char *word, const char *list) {
    for (size_t length = 0; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (strncmp(word, list, length) == 0 && !word[length])
            return true;
    }
    return false;
}

bool word_is_guessed(const char *word) {
    return strstr(word, SOME_NUMBER) || strstr(word, SOME_WORDS);
}

int words_find(Words words, const char *text) {
    int place = 0;
    while (place < words.count && !strstr(words.word[place], text))
        place++;
    return place;
}

bool words_contain(Words words, const char *text) {
    return words_find(words, text) < words.count;
}
