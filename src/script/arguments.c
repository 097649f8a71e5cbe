/* What the handlers of several commands read or report. */
#include "script/script.h"

#include "system/groups.h"

#include <ctype.h>
#include <inttypes.h>

bool script_read_id(Words *words, const char *what, const char **id) {
    TRY(words_text(words, what, id));
    const char *at = *id;
    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return (at > *id && !*at) ||
           FAIL("%s '%s' must consist of letters, digits and underscores", what, *id);
}

bool script_read_group(Script *script, Words *words, GroupMask *group) {
    const char *names[MOST_GROUPS];
    int count = 0, index = 0;
    for (int bit = 0; bit < MOST_GROUPS; bit++)
        if (script->groups->names[bit])
            names[count++] = script->groups->names[bit];
    TRY(words_row(words, "group", names, count, sizeof *names, &index));
    *group = groups_find(script->groups, names[index]);
    return true;
}

bool script_read_region(Script *script, Words *words, const Region **region) {
    const char *id = NULL;
    Region *found = NULL;
    TRY(words_text(words, "region ID", &id));
    TRY(region_find(script->regions, id, &found));
    *region = found;
    return region_update(found, script_variables(script));
}

bool script_read_value(Script *script, Words *words, const char *what, double *value) {
    if (!text_is_variable(words_peek(words)))
        return words_number(words, what, value);
    return script_evaluate_variable(script, words->word[words->next++] + 2, value);
}

void script_log_box(Script *script, const char *prefix) {
    Log *log = script->simulation.log;
    const Box *box = system_box(&script->simulation.system, HOST);
    log_printf(log, "%s%s box = (%.8g %.8g %.8g) to (%.8g %.8g %.8g)", prefix,
               box->triclinic ? "triclinic" : "orthogonal", box->lo.x, box->lo.y, box->lo.z,
               box->hi.x, box->hi.y, box->hi.z);
    if (box->triclinic)
        log_printf(log, " with tilt (%.8g %.8g %.8g)", box->xy, box->xz, box->yz);
    log_printf(log, "\n");
}

void script_log_terms(Script *script) {
    const int64_t *total = script->simulation.system.topology.total;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (total[kind] > 0)
            log_printf(script->simulation.log, "  %" PRId64 " %ss\n", total[kind],
                       kind_names[kind]);
}

bool script_log_grid(Script *script) {
    Simulation *simulation = &script->simulation;
    Decomposition decomposition;
    TRY(decomposition_choose(&decomposition, system_box(&simulation->system, HOST),
                             simulation->processors, simulation->comm->rank,
                             simulation->comm->size));
    log_printf(simulation->log, "  %d by %d by %d MPI processor grid\n", decomposition.grid.x,
               decomposition.grid.y, decomposition.grid.z);
    return true;
}
