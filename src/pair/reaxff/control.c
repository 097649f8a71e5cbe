#include "pair/reaxff/control.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/text.h"
#include "pair/potential_file.h"

#include <string.h>

const ReaxControl reax_default_control = {.bond_cutoff = 5.0,
                                          .hbond_cutoff = 7.5,
                                          .angle_least_order = 0.001,
                                          .angle_least_product = 0.00001,
                                          .reported_least_order = 0.3,
                                          .lone_atoms_have_energy = true};

typedef struct {
    ReaxControl control;
    int table_size;
} Settings;

static const Field keywords[] = {
    {"nbrhood_cutoff", FIELD_POSITIVE, AT(Settings, control.bond_cutoff)},
    {"hbond_cutoff", FIELD_NON_NEGATIVE, AT(Settings, control.hbond_cutoff)},
    {"thb_cutoff", FIELD_NON_NEGATIVE, AT(Settings, control.angle_least_order)},
    {"thb_cutoff_sq", FIELD_NON_NEGATIVE, AT(Settings, control.angle_least_product)},
    {"bond_graph_cutoff", FIELD_NON_NEGATIVE, AT(Settings, control.reported_least_order)},
    {"tabulate_long_range", FIELD_COUNT, AT(Settings, table_size)},
};

/* Settings of the stand-alone program PuReMD, which published control files still carry. LAMMPS
 * ignores them too. */
static const char idle_keywords[] =
    " angle_info atom_forces atom_info atom_velocities bond_info compress debug_level"
    " diffusion_coef dipole_anal dt energy_update_freq ensemble_type freq_diffusion_coef"
    " freq_dipole_anal geo_format ghost_cutoff ignore ilu_droptol ilu_refactor molecular_analysis"
    " nsteps p_mass press_mode pressure proc_by_dim pt_mass q_err qeq_freq random_vel"
    " remove_CoM_vel reneighbor reposition_atoms restart_format restart_freq restrict_bonds"
    " restrict_type simulation_name t_freq t_mass t_mode t_rate temp_final temp_init traj_compress"
    " traj_method traj_title vlist_buffer write_freq ";

static bool read_row(Words *words, Settings *settings, Text *ignored) {
    char *spaced = memory_printf(" %s ", words_peek(words));
    bool is_idle = strstr(idle_keywords, spaced);
    if (is_idle)
        text_append(ignored, spaced, strlen(spaced) - 1);
    free(spaced);
    words->count = int_min(words->count, 2); /* a remark may follow without a mark */
    return is_idle ||
           fields_read_keywords(words, "control keyword", keywords, COUNT_OF(keywords), settings);
}

bool reax_control_read(ReaxControl *control, int *table_size, const PairContext *context,
                       const char *name) {
    Settings settings = {*control, *table_size};
    Text ignored = {0};
    PotentialFile file;
    TRY(potential_file_open(&file, context, "control file", name, "!#"));
    bool ok = true;
    while (ok && potential_file_next_row(&file))
        ok = read_row(&file.words, &settings, &ignored);
    if (ok && ignored.chars)
        log_warn(context->log, "%s: these keywords have no effect:%s", file.path, ignored.chars);
    free(ignored.chars);
    *control = settings.control;
    *table_size = settings.table_size;
    return potential_file_close(&file, ok);
}
