/* The halo of a host's pair loop that is the only user of the ghosts, in the including file's
 * precision. Its sites and sums travel as they are, which spares the ghosts the way through
 * positions and forces. The time counts as communication. */
#pragma once

#include "pair/site_list.h"
#include "system/force_term.h"

/* Once the owned atoms' sites are packed. The ghosts get those that their positions would give. */
void WITH_PRECISION(site_halo_send)(SiteList *sites, const ForceStep *step);
void WITH_PRECISION(site_halo_receive)(SiteList *sites, const ForceStep *step);

/* For a team of one thread, after its boundary: moves its sums on ghosts to their owners', and
 * leaves the ghosts' at zero. */
void WITH_PRECISION(site_halo_begin_return)(SiteList *sites, const ForceStep *step);
void WITH_PRECISION(site_halo_finish_return)(SiteList *sites, const ForceStep *step);
