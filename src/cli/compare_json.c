/* A comparison as JSON. docs/modes.md lists the fields. */
#include "base/json.h"
#include "cli/compare_result.h"
#include "script/log_file.h"

static void write_contender(Json *json, const Comparison *comparison, const Contender *contender) {
    const Placement *placement = &contender->placement;
    json_open_object(json, NULL);
    json_text(json, "name", contender->name);
    json_text(json, "mode", mode_names[placement->mode]);
    json_text(json, "precision", precision_names[placement->precision]);
    json_flag(json, "overlap", placement->overlap);
    json_flag(json, "tuned", contender->tuned);
    json_integer(json, "threads", contender->threads);
    json_integer(json, "steps", contender->steps);
    json_number(json, "seconds_per_step", contender->seconds);
    json_number(json, "time_per_day", contender_time_per_day(comparison, contender));
    json_number(json, "atom_steps_per_second", (double)comparison->atoms / contender->seconds);
    json_number(json, "speedup", contender_speedup(comparison, contender));
    json_open_object(json, "phase_seconds_per_step");
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        json_number(json, phase_names[phase], contender->phase_seconds[phase]);
    json_close(json);
    json_number(json, "host_kspace_seconds_per_step", contender->host_kspace_seconds);
    json_number(json, "kspace_hidden", contender->kspace_hidden);
    json_number(json, "bytes_copied_per_step", contender->bytes_copied);
    json_number(json, "coulomb_cutoff", contender->coulomb_cutoff);
    json_number(json, "skin", contender->skin);
    json_number(json, "force_difference", contender->force_difference);
    json_close(json);
}

static void write_comparison(Json *json, const Comparison *comparison) {
    json_open_object(json, NULL);
    json_text(json, "version", DUOMD_VERSION);
    json_text(json, "input", comparison->input);
    json_integer(json, "atoms", comparison->atoms);
    json_text(json, "units", comparison->units->name);
    json_text(json, "time_unit", comparison_time_unit(comparison));
    json_integer(json, "ranks", comparison->ranks);
    json_text(json, "device", comparison->device);
    json_open_array(json, "rows");
    for (int c = 0; c < comparison->contender_count; c++)
        write_contender(json, comparison, &comparison->contenders[c]);
    json_close(json);
    json_open_array(json, "notes");
    for (int n = 0; n < comparison->note_count; n++)
        json_text(json, NULL, comparison->notes[n]);
    json_close(json);
    json_text(json, "fastest", comparison->best->name);
    json_text(json, "command", comparison->command);
    json_close(json);
}

bool comparison_write_json(const Comparison *comparison, const Comm *comm, const char *path) {
    Json json = {0};
    TRY(log_file_open(&json.stream, comm, "JSON file", path, false));
    write_comparison(&json, comparison);
    return log_file_close(&json.stream, comm, "JSON file");
}
