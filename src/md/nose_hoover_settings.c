#include "md/nose_hoover_settings.h"

#include "base/memory.h"
#include "md/cell_keywords.h"

enum { DEFAULT_CHAIN_LENGTH = 3 };

typedef struct {
    CellKeywords cell;
    NoseHooverSettings settings;
    const char *dilated;
    bool is_psllod;
} Keywords;

static bool read_temperature(Words *words, void *field) {
    Ramp *ramp = field;
    return words_positive(words, "Tstart", &ramp->start) &&
           words_positive(words, "Tstop", &ramp->stop) &&
           words_positive(words, "Tdamp", &ramp->damping);
}

static bool read_dilate(Words *words, void *group) {
    return words_text(words, "the group to dilate", group);
}

#define SETTING(member) AT(Keywords, settings.member)
static const Field fields[] = {
    {"temp", FIELD_CUSTOM, SETTING(temperature), .parse = read_temperature},
    CELL_FIELDS,
    {"drag", FIELD_NON_NEGATIVE, SETTING(drag)},
    {"tchain", FIELD_NATURAL, SETTING(chain.length)},
    {"tloop", FIELD_NATURAL, SETTING(chain.loops)},
    {"pchain", FIELD_COUNT, SETTING(barostat.chain.length)},
    {"ploop", FIELD_NATURAL, SETTING(barostat.chain.loops)},
    {"mtk", FIELD_FLAG, SETTING(barostat.mtk)},
    {"ptemp", FIELD_POSITIVE, SETTING(barostat_temperature)},
    {"dilate", FIELD_CUSTOM, AT(Keywords, dilated), .parse = read_dilate},
    {"flip", FIELD_FLAG, SETTING(flips)},
    {"psllod", FIELD_FLAG, AT(Keywords, is_psllod)}, /* last, as only nvt/sllod has it */
};

/* A tilt that is 0 is not scaled, which leaves it to fix deform. */
static Keywords default_keywords(const Box *box, bool follows_flow) {
    ChainSettings chain = {.length = DEFAULT_CHAIN_LENGTH, .loops = 1};
    Keywords keywords = {
        .cell = cell_keywords_default(box, true),
        .settings = {.chain = {.length = follows_flow ? 1 : DEFAULT_CHAIN_LENGTH, .loops = 1},
                     .barostat = {.mtk = true, .chain = chain},
                     .flips = true,
                     .follows_flow = follows_flow},
        .dilated = "all"};
    for (int tilt = XY; tilt < TENSOR_SIZE; tilt++)
        keywords.cell.components[tilt].scales = cell_matrix(box).at[tilt] != 0;
    return keywords;
}

bool nose_hoover_read_settings(Words *words, System *system, bool follows_flow,
                               NoseHooverSettings *settings, const char **dilated) {
    Keywords keywords = default_keywords(system_box(system, HOST), follows_flow);
    TRY(fields_read_keywords(words, "keyword", fields, COUNT_OF(fields) - !follows_flow,
                             &keywords));
    if (keywords.is_psllod)
        return FAIL("duomd lacks 'psllod yes'");
    *dilated = keywords.dilated;
    *settings = keywords.settings;
    if (int_max(settings->chain.length, settings->barostat.chain.length) > MOST_CHAIN_LINKS)
        return FAIL("tchain and pchain must be at most %d", MOST_CHAIN_LINKS);
    TRY(cell_keywords_settle(&keywords.cell, system, &settings->barostat));
    settings->has_barostat = settings->barostat.driven_count > 0;
    if (!nose_hoover_has_thermostat(settings))
        settings->chain.length = 0;
    if (!settings->has_barostat)
        settings->barostat.chain.length = 0;
    settings->flips &= settings->has_barostat && system_box(system, HOST)->triclinic;
    return true;
}
