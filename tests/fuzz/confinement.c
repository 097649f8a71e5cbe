#include "confinement.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/landlock.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    READ = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    WRITE = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
            LANDLOCK_ACCESS_FS_REMOVE_FILE,
    EVERY_ACCESS = 2 * LANDLOCK_ACCESS_FS_MAKE_SYM - 1 /* of Landlock's first version */
};

static const struct {
    const char *path;
    unsigned access;
} allowed[] = {{".", READ},
               {"corpus", WRITE},
               {"findings", WRITE},
               {"/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE},
               {"/usr/share/lammps/potentials", READ},
               {"/proc/self", READ}}; /* for the leak check */

/* The leak check traces its own process, which a change of user would forbid. */
static bool give_up_root(void) {
    enum { NOBODY = 65534 };
    return geteuid() != 0 || (setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 &&
                              setuid(NOBODY) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0);
}

/* A path that is not there needs no rule. */
static bool allow(int rules, const char *path, unsigned access) {
    struct landlock_path_beneath_attr rule = {access, open(path, O_PATH)};
    return rule.parent_fd < 0 ||
           (syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0 &&
            close(rule.parent_fd) == 0);
}

static bool restrict_files(void) {
    struct landlock_ruleset_attr handled = {.handled_access_fs = EVERY_ACCESS};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    TRY(rules >= 0);
    for (int k = 0; k < COUNT_OF(allowed); k++)
        TRY(allow(rules, allowed[k].path, allowed[k].access));
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_landlock_restrict_self, rules, 0) == 0 && close(rules) == 0;
}

bool confine_to_working_folder(void) {
    TRY(restrict_files() || FAIL("cannot confine the fuzzer with Landlock: %s", strerror(errno)));
    return give_up_root() || FAIL("cannot become the user nobody: %s", strerror(errno));
}
