/* A script is checked, as `duomd check` does, and then run. */
#include "harness.h"

#include "script/rehearsal.h"

void fuzz(const char *text, const char *path) {
    (void)text;
    Findings findings = {0};
    for (RehearsalKind kind = REHEARSAL_FOLLOW; kind <= REHEARSAL_SURVEY; kind++) {
        Script *scratch = harness_begin();
        rehearsal_run(scratch, path, kind, &findings);
        harness_end(scratch);
    }
    findings_release(&findings);

    Script *script = harness_begin();
    script_run_file(script, path);
    harness_end(script);
}
