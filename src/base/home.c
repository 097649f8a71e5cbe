#include "base/home.h"

#include "base/memory.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char home[PATH_MAX];

static void find_working_folder(char folder[PATH_MAX]) {
    if (!getcwd(folder, PATH_MAX))
        snprintf(folder, PATH_MAX, ".");
}

void home_remember(void) {
    find_working_folder(home);
}

char *home_name_of(const char *path) {
    char folder[PATH_MAX];
    find_working_folder(folder);
    char *name = *path == '/' ? memory_text(path) : memory_printf("%s/%s", folder, path);
    size_t length = strlen(home);
    if (length > 0 && strncmp(name, home, length) == 0 && name[length] == '/')
        memmove(name, name + length + 1, strlen(name + length));
    return name;
}

char *home_path_of(const char *name) {
    return *name == '/' || !*home ? memory_text(name) : memory_printf("%s/%s", home, name);
}

bool home_enter(const char *name) {
    char *path = home_path_of(name);
    bool entered = chdir(path) == 0;
    free(path);
    return entered;
}
