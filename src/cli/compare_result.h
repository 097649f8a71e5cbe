/* What `duomd compare` measures, and its three reports. A figure that does not apply is NaN. */
#pragma once

#include "base/log.h"
#include "cli/compare_timeline.h"
#include "md/placement.h"
#include "system/units.h"

enum { MOST_CONTENDERS = 16, CONTENDER_NAME_SIZE = 48, MOST_NOTES = 4 };

/* One way to run the script. Its figures are per step, and means over the ranks unless it says. */
typedef struct {
    char name[CONTENDER_NAME_SIZE];
    Placement placement;
    int threads; /* of a rank, at most */

    int64_t steps; /* that were timed */
    double seconds, phase_seconds[PHASE_COUNT], host_kspace_seconds;
    double bytes_copied;  /* by all ranks */
    double kspace_hidden; /* as a share of the host's kspace time */
    bool tuned, too_slow_to_tune;
    double coulomb_cutoff, skin;
    double force_difference; /* relative RMS, from cpu in double */
    Timeline timeline;       /* of this rank */
} Contender;

typedef struct {
    const char *input;
    const Units *units;
    int64_t atoms;
    double timestep;
    int ranks;
    char *device; /* its name; NULL without one */
    Contender
        contenders[MOST_CONTENDERS]; /* the first is the cpu mode, as the options ask for it */
    int contender_count;
    const Contender *best;
    char *command; /* that runs `best`, for a POSIX shell */
    char *notes[MOST_NOTES];
    int note_count;
} Comparison;

static inline double contender_speedup(const Comparison *comparison, const Contender *contender) {
    return comparison->contenders[0].seconds / contender->seconds;
}

/* In ns, or in tau if the units are reduced. */
static inline double contender_time_per_day(const Comparison *comparison,
                                            const Contender *contender) {
    const double seconds_per_day = 86400, femtoseconds_per_nanosecond = 1e6;
    const Units *units = comparison->units;
    double unit = units->reduced ? 1 : units->femtosecond * femtoseconds_per_nanosecond;
    return comparison->timestep / unit * seconds_per_day / contender->seconds;
}

static inline const char *comparison_time_unit(const Comparison *comparison) {
    return comparison->units->reduced ? "tau" : "ns";
}

void comparison_print(const Comparison *comparison, Log *log);
/* Collective. */
bool comparison_write_json(const Comparison *comparison, const Comm *comm, const char *path);
/* For rank 0 alone. */
bool comparison_write_page(const Comparison *comparison, const char *path);
