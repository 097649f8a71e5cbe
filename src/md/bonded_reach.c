#include "md/bonded_reach.h"

#include "base/blow_up.h"
#include "md/bonded_reach_kernels.h"

#include <inttypes.h>

static const double GROWTH = 1.3;
/* Whatever the cutoffs are, terms may stretch to this many times the longest of a run's start. */
static const double ALLOWED_STRETCH = 2;

/* No two atoms in the box are further apart. */
static double box_diameter(const Box *box) {
    return vec3_norm(box_lengths(box)) + fabs(box->xy) + fabs(box->xz) + fabs(box->yz);
}

void bonded_reach_init(BondedReach *bonded, Simulation *simulation, double list_cutoff) {
    System *system = &simulation->system;
    const Box *box = system_box(system, HOST);
    double spacing = pow(box_volume(box) / (double)system->atoms.total, 1.0 / box->dimension);
    double first_reach = fmin(spacing, list_cutoff > 0 ? list_cutoff : box_diameter(box)) / 2;
    *bonded = (BondedReach){.reach = simulation->comm->size > 1 ? first_reach : 0,
                            .simulation = simulation,
                            .list_cutoff = list_cutoff,
                            .limit = box_diameter(box)};
}

static SurveyArgs survey_arguments(const BondedReach *bonded, Locator *locator, Side side) {
    System *system = &bonded->simulation->system;
    return (SurveyArgs){.topology = topology_view(system, side),
                        .locator = locator_view_on(locator, side),
                        .box = system_box(system, side),
                        .position = array_read(&system->atoms.position, side),
                        .seeks_specials = bonded->reach > 0 && bonded->reach < bonded->list_cutoff};
}

/* Two atoms of a term, of which `other` is beyond the limit or was not found. */
typedef struct {
    int64_t own, other;
    int kind;
} Breach;

/* The one whose own atom has the lowest id on any rank. */
static Breach find_breach(const BondedReach *bonded, Locator *locator) {
    const Comm *comm = bonded->simulation->comm;
    SurveyArgs arguments = survey_arguments(bonded, locator, HOST);
    Breach mine = {.own = INT64_MAX};
    for (int i = 0; i < locator->system->atoms.count; i++) {
        FarthestPartner farthest = farthest_partner(&arguments, i);
        int64_t own = arguments.topology.id[i];
        if (farthest.squared > bonded->limit * bonded->limit && own < mine.own)
            mine = (Breach){own, own + farthest.offset, farthest.kind};
    }
    int64_t own = -comm_max_int64(comm, -mine.own);
    return (Breach){own, comm_sum_int64(comm, mine.own == own ? mine.other : 0),
                    (int)comm_sum_int64(comm, mine.own == own ? mine.kind : 0)};
}

/* Fails if an atom is on no rank, or else if the reach is at its limit. */
static bool check_breach(const BondedReach *bonded, Locator *locator, bool may_grow) {
    Breach breach = find_breach(bonded, locator);
    if (breach.own == INT64_MAX)
        return true; /* the span is at the limit, to rounding */
    LocatorView view = locator_view_on(locator, HOST);
    int64_t own = breach.own, other = breach.other;
    const char *article = breach.kind == BONDS || breach.kind == DIHEDRALS ? "a" : "an";
    if (!comm_max_int64(bonded->simulation->comm, locate(&view, other) != NO_ATOM))
        return FAIL("atom %" PRId64 " is missing, but shares %s %s with atom %" PRId64, other,
                    article, kind_names[breach.kind], own);
    return may_grow ||
           FAIL_BLOWN_UP(BEFORE_FORCES, own,
                         "atoms %" PRId64 " and %" PRId64
                         " share %s %s, but are more than %g apart; "
                         "look for overlapping atoms or too long a timestep, or allow the distance "
                         "with 'comm_modify cutoff'",
                         own < other ? own : other, own < other ? other : own, article,
                         kind_names[breach.kind], bonded->limit);
}

/* The limit is no less than the ghost cutoff of LAMMPS. */
static void settle(BondedReach *bonded, double span) {
    const NeighborSettings *settings = &bonded->simulation->neighbor;
    bonded->limit = fmax(fmax(bonded->list_cutoff, settings->ghost_cutoff),
                         ALLOWED_STRETCH * span + settings->skin);
    bonded->is_settled = true;
}

bool bonded_reach_survey(BondedReach *bonded, Locator *locator) {
    const Atoms *atoms = &locator->system->atoms;
    Side side = locator->side;
    SurveyArgs arguments = survey_arguments(bonded, locator, side);
    survey_partners_launch(side, atoms->count, &arguments, reply_open(&bonded->survey, side));
    return bonded->simulation->comm->size == 1 && bonded->reviewed_atoms == atoms->total;
}

bool bonded_reach_review(BondedReach *bonded, Locator *locator, bool *has_grown) {
    const Comm *comm = bonded->simulation->comm;
    double survey[SURVEY_SIZE];
    reply_read(&bonded->survey, survey, SURVEY_SIZE);
    bonded->reviewed_atoms = locator->system->atoms.total;
    comm_max(comm, survey, SURVEY_SIZE);

    double span = sqrt(fmax(survey[LONGEST_SPAN_SQUARED], 0));
    *has_grown = comm->size > 1 && bonded->reach < bonded->limit &&
                 (isinf(span) || survey[LACKS_SPECIAL] > 0);
    /* A search for an atom that is gone would bring the whole box to every rank. */
    if (span > bonded->limit && (!*has_grown || bonded->reach >= bonded->list_cutoff))
        TRY(check_breach(bonded, locator, *has_grown));
    if (*has_grown)
        bonded->reach = fmin(GROWTH * bonded->reach, bonded->limit);
    else if (!bonded->is_settled)
        settle(bonded, span);
    return true;
}
