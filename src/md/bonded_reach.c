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

/* Names two atoms that are beyond the limit, if this rank has them. */
static bool check_spans(const BondedReach *bonded, Locator *locator) {
    SurveyArgs arguments = survey_arguments(bonded, locator, HOST);
    for (int i = 0; i < locator->system->atoms.count; i++) {
        FarthestPartner farthest = farthest_partner(&arguments, i);
        if (farthest.squared <= bonded->limit * bonded->limit)
            continue;
        int64_t own = arguments.topology.id[i], other = own + farthest.offset;
        const char *article = farthest.kind == BONDS || farthest.kind == DIHEDRALS ? "a" : "an";
        if (!bonded->is_settled || (bonded->reach == 0 && isinf(farthest.squared)))
            return FAIL("atom %" PRId64 " is missing, but shares %s %s with atom %" PRId64, other,
                        article, kind_names[farthest.kind], own);
        return FAIL_BLOWN_UP(
            BEFORE_FORCES, own,
            "atoms %" PRId64 " and %" PRId64 " share %s %s, but are more than %g apart; "
            "look for overlapping atoms or too long a timestep, or allow the distance "
            "with 'comm_modify cutoff'",
            own < other ? own : other, own < other ? other : own, article,
            kind_names[farthest.kind], bonded->limit);
    }
    return true;
}

/* The limit is no less than the ghost cutoff of LAMMPS. */
static void settle(BondedReach *bonded, double span) {
    const NeighborSettings *settings = &bonded->simulation->neighbor;
    bonded->limit = fmax(fmax(bonded->list_cutoff, settings->ghost_cutoff),
                         ALLOWED_STRETCH * span + settings->skin);
    bonded->is_settled = true;
}

bool bonded_reach_review(BondedReach *bonded, Locator *locator, bool *has_grown) {
    const Comm *comm = bonded->simulation->comm;
    Side side = locator->side;
    SurveyArgs arguments = survey_arguments(bonded, locator, side);
    double survey[SURVEY_SIZE];
    survey_partners_launch(side, locator->system->atoms.count, &arguments, kernel_mailbox(side));
    kernel_collect(side, survey, SURVEY_SIZE);
    comm_max(comm, survey, SURVEY_SIZE);

    double span = sqrt(fmax(survey[LONGEST_SPAN_SQUARED], 0));
    *has_grown = comm->size > 1 && bonded->reach < bonded->limit &&
                 (isinf(span) || survey[LACKS_SPECIAL] > 0);
    if (*has_grown)
        bonded->reach = fmin(GROWTH * bonded->reach, bonded->limit);
    else if (span > bonded->limit)
        return comm_agree(comm, check_spans(bonded, locator));
    else if (!bonded->is_settled)
        settle(bonded, span);
    return true;
}
