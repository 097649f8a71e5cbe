#include "cli/check.h"

#include "script/log_file.h"
#include "script/rehearsal.h"

#include <sys/stat.h>
#include <unistd.h>

/* One that is not there will say so itself. */
static bool can_be_read_twice(const char *path) {
    struct stat status;
    if (path)
        return stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode);
    return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

/* Returns whether it got to the script's end. */
static bool rehearse(const Options *options, RehearsalKind kind, Findings *findings) {
    off_t start = options->input ? 0 : ftello(stdin);
    Log silence = {0};
    Script scratch;
    script_init(&scratch, comm_alone(), &silence, (Placement){.mode = MODE_CPU});
    bool is_complete = options_define_variables(options, &scratch) &&
                       rehearsal_run(&scratch, options->input, kind, findings);
    script_release(&scratch);
    log_file_close(&silence.file, comm_alone(), "log file");
    if (!options->input)
        fseeko(stdin, start, SEEK_SET);
    return is_complete;
}

static bool list_findings(Log *log, const Options *options) {
    if (!can_be_read_twice(options->input))
        return FAIL("check needs a script that is a file, not a pipe or a terminal; use -in FILE");
    Findings findings = {0};
    int certain = 0;
    bool is_complete = rehearse(options, REHEARSAL_FOLLOW, &findings);
    rehearse(options, REHEARSAL_SURVEY, &findings);
    for (const Finding *finding = findings.at; finding < findings.at + findings.count; finding++) {
        log_printf(log, "%s%s\n", finding->message,
                   finding->is_certain ? "" : " (only if this is reached)");
        certain += finding->is_certain;
    }
    findings_release(&findings);
    if (certain > 0)
        return FAIL("%d %s would stop the script", certain, certain > 1 ? "problems" : "problem");
    log_printf(log, "Nothing was found that is sure to stop the script%s.\n",
               is_complete ? "" : ", as far as its course can be known ahead");
    return true;
}

bool check_command(Log *log, const Comm *comm, const Options *options) {
    return comm_agree(comm, comm->rank > 0 || list_findings(log, options));
}

static const Finding *first_certain(const Findings *findings) {
    for (int k = 0; k < findings->count; k++)
        if (findings->at[k].is_certain)
            return &findings->at[k];
    return NULL;
}

/* What comes before the first run is left to the script, which may meet another error sooner. */
static bool look_ahead(Log *log, const Options *options) {
    Findings findings = {0};
    if (!rehearse(options, REHEARSAL_FOLLOW, &findings) && !first_certain(&findings))
        rehearse(options, REHEARSAL_SURVEY, &findings);
    const Finding *fatal = first_certain(&findings);
    for (int k = 0; k < findings.count && !fatal; k++)
        if (findings.at[k].follows_run)
            log_warn(log, "%s (this will stop the script if it is reached)",
                     findings.at[k].message);
    bool ok = !fatal || !fatal->follows_run || FAIL("%s", fatal->message);
    findings_release(&findings);
    return ok;
}

bool check_first(Log *log, const Comm *comm, const Options *options) {
    return comm_agree(comm, comm->rank > 0 || !can_be_read_twice(options->input) ||
                                look_ahead(log, options));
}
